package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// A reduction writes a = (n + phase)·period + r, for a that is not negative, and
// returns r and the low bits of the integer n. The period is π or π/2, and the
// phase 0 or −1/2.
type reduction func(a f64, period, phase float64) (r f64, n vec.Ints[float64])

// hugeAngle is where reduceAngle gives way to reduceHugeAngle.
const hugeAngle = 0x1p40

// reduceAngle takes off the multiple of π in two float64 parts. No float32 is
// within 2^-31 of a multiple of π/2, so that leaves plenty of bits.
func reduceAngle(a f64, period, phase float64) (f64, vec.Ints[float64]) {
	var n f64
	var lowBits vec.Ints[float64]
	if phase == 0 {
		n, lowBits = nearest64(a, 1/period)
	} else {
		sum := a.MulAdd(1/period, -phase).Add(rounder64)
		n, lowBits = sum.Sub(rounder64).Add(phase), sum.Bits()
	}
	for _, part := range piParts {
		a = n.MulFrom(part*(period/math.Pi), a)
	}
	return a, lowBits
}

// reduceHugeAngle multiplies by 1/π in parts of 24 bits, as Payne and Hanek do.
// Each product is exact, and so is dropping its multiples of 2. Moving the
// integers out of the running sum keeps a sum that cancels exact too.
func reduceHugeAngle(a f64, period, phase float64) (f64, vec.Ints[float64]) {
	turns, n := a.Const(-phase), a.Const(rounder64)
	for _, part := range inversePiParts {
		product := a.Mul(part * (math.Pi / period))
		turns = turns.Add(product.Mul(0.5).Round(vec.NearestEven).MulFrom(2, product))
		whole := turns.Round(vec.NearestEven)
		turns, n = turns.Sub(whole), n.Add(whole)
	}
	return turns.Mul(period), n.Bits()
}

// periodic evaluates f at |x|, with the slow reduction only where it is needed.
// An infinity comes out of the fast one as NaN.
func periodic(x f32, f func(f64, reduction) f64) f32 {
	with := func(reduce reduction) func(...f32) f32 {
		return func(a ...f32) f32 { return vec.Narrow(f(vec.Widen(a[0]), reduce)) }
	}
	a := x.Abs()
	huge := a.GreaterEqual(hugeAngle).And(a.Less(inf))
	return vec.Patch(with(reduceAngle)(a), huge, with(reduceHugeAngle), a)
}

// sine returns sin(n·π + r), by an odd polynomial of degree 9.
func sine(r f64, n vec.Ints[float64]) f64 {
	return r.Bits().Xor(n.Shl(63)).Floats().Mul(r.Mul(r).Poly(sinPoly...))
}

// Sin reduces by π, in float64.
func Sin(x f32) f32 {
	return periodic(x, func(a f64, reduce reduction) f64 { return sine(reduce(a, math.Pi, 0)) }).TimesSignOf(x)
}

// Cos is the sine of a + π/2, which the reduction adds without rounding.
func Cos(x f32) f32 {
	return periodic(x, func(a f64, reduce reduction) f64 { return sine(reduce(a, math.Pi, -0.5)) })
}

// Tan reduces by π/2, and is sin r/cos r for even n and −cos r/sin r for odd n.
func Tan(x f32) f32 {
	return periodic(x, func(a f64, reduce reduction) f64 {
		r, n := reduce(a, math.Pi/2, 0)
		square, oddBit := r.Mul(r), n.Shl(63)
		sin, cos := r.Bits().Xor(oddBit).Floats().Mul(square.Poly(tanSinPoly...)), square.Poly(tanCosPoly...)
		odd := oddBit.Negative()
		return odd.Select(cos, sin).Div(odd.Select(sin, cos))
	}).TimesSignOf(x)
}
