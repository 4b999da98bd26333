package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// Sin is sinusoid with no phase.
func Sin(x f32) f32 { return sinusoid(x.Abs(), 0).TimesSignOf(x) }

// Cos is sinusoid a quarter turn on.
func Cos(x f32) f32 { return sinusoid(x.Abs(), 4) }

// sinusoid returns sin(a + phase·π/8), for an a that is not negative.
//
// It writes a = n·π/8 + t, with t in two parts and π/8 in three. It looks up the
// sine S and the cosine C of the multiple, also in two parts, and adds
// S·cos t + C·sin t from the smallest term up. An infinity comes out as NaN.
func sinusoid(a f32, phase int) f32 {
	const largest = 1e5 // keeps n below 2^18, for which three parts are enough
	sum := a.MulAdd(8/math.Pi, rounder32+float64(phase))
	n, index := sum.Sub(rounder32+float64(phase)), sum.Bits()
	rough := n.MulFrom(piEighthParts[0], a) // exact
	t := rough.Sub(n.Mul(piEighthParts[1]))
	tLow := n.MulFrom(piEighthParts[2], n.MulFrom(piEighthParts[1], rough.Sub(t)))

	square := t.Mul(t)
	sinTail := t.Mul(square).MulAdd(square.Poly(nearSinPoly...), tLow)
	cosTail := square.Mul(square.Poly(nearCosPoly...))
	sin, sinLow := eighths(index, 0)
	cos, cosLow := eighths(index, 4)
	small := cos.MulAdd(sinTail, sin.MulAdd(cosTail, cosLow.MulAdd(t, sinLow)))
	y := sin.Add(cos.MulAdd(t, small)).TimesSignOf(index.Shl(28).Floats()) // bit 3 counts half turns

	return vec.Patch(y, finiteFrom(largest, a), func(a ...f32) f32 {
		r, n := reduceHugeAngle(vec.Widen(a[0]), math.Pi, float64(phase)/8)
		return vec.Narrow(r.Bits().Xor(n.Shl(63)).Floats().Mul(r.Mul(r).Poly(sinPoly...)))
	}, a)
}

// eighths looks up sin((index%8 + phase)·π/8), as a float32 and the rest.
func eighths(index vec.Ints[float32], phase int) (high, low f32) {
	// Square roots round the same everywhere, which math.Sin need not.
	quarter := [5]float64{0, math.Sqrt(2-math.Sqrt2) / 2, math.Sqrt2 / 2, math.Sqrt(2+math.Sqrt2) / 2, 1}
	var highs, lows [8]float32
	for i := range highs {
		k := i + phase
		value := quarter[min(k%8, 8-k%8)]
		if k > 8 {
			value = -value
		}
		highs[i], lows[i] = float32(value), float32(value-float64(float32(value)))
	}
	return vec.Lookup(highs, index), vec.Lookup(lows, index)
}

func finiteFrom(least float64, a f32) vec.Mask { return a.GreaterEqual(least).And(a.Less(inf)) }

// Tan writes |x| = n·π/2 + r in float64, with π in two parts. No float32 is within
// 2^-31 of a multiple of π/2, so that leaves plenty of bits up to 2^40.
func Tan(x f32) f32 {
	a := x.Abs()
	r := vec.Widen(a)
	n, lowBits := nearest64(r, 2/math.Pi)
	for _, part := range piParts {
		r = n.MulFrom(part/2, r)
	}
	return vec.Patch(tangent(r, lowBits), finiteFrom(0x1p40, a), func(a ...f32) f32 {
		return tangent(reduceHugeAngle(vec.Widen(a[0]), math.Pi/2, 0))
	}, a).TimesSignOf(x)
}

// tangent is sin r/cos r for an even n, and −cos r/sin r for an odd one.
func tangent(r f64, n vec.Ints[float64]) f32 {
	square, oddBit := r.Mul(r), n.Shl(63)
	sin, cos := r.Bits().Xor(oddBit).Floats().Mul(square.Poly(tanSinPoly...)), square.Poly(tanCosPoly...)
	odd := oddBit.Negative()
	return vec.Narrow(odd.Select(cos, sin).Div(odd.Select(sin, cos)))
}

// reduceHugeAngle writes a + phase·period = n·period + r, for a period of π or
// π/2, and returns r and the low bits of n.
//
// It multiplies by 1/π in parts of 24 bits, as Payne and Hanek do.
// Each product is exact, and so is dropping its multiples of 2. Moving the
// integers out of the running sum keeps a sum that cancels exact too.
func reduceHugeAngle(a f64, period, phase float64) (f64, vec.Ints[float64]) {
	turns, n := a.Const(phase), a.Const(rounder64)
	for _, part := range inversePiParts {
		product := a.Mul(part * (math.Pi / period))
		turns = turns.Add(product.Mul(0.5).Round(vec.NearestEven).MulFrom(2, product))
		whole := turns.Round(vec.NearestEven)
		turns, n = turns.Sub(whole), n.Add(whole)
	}
	return turns.Mul(period), n.Bits()
}
