package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// ln2High has so few bits that its product with an exponent is exact.
var ln2High, ln2Low = split(math.Ln2, 15)

// reduceByLn2 returns the integer n and the r, at most ln(2)/2 in size, for which
// x = n·ln 2 + r.
func reduceByLn2(x f32) (n, r f32) {
	n = nearest32(x, math.Log2E)
	return n, n.MulFrom(ln2Low, n.MulFrom(ln2High, x))
}

// expm1Reduced returns e^r − 1 for a reduced r.
func expm1Reduced(r f32) f32 { return r.Mul(r).MulAdd(r.Poly(expPoly...), r) }

// unlessBelow returns f(x), or zero where x < least. It keeps such x away from f,
// because a product that underflows takes a slow assist on some processors.
func unlessBelow(least float64, x f32, f func(f32) f32) f32 {
	live := x.NotLess(least)
	return f(x.Where(live)).Where(live)
}

// Exp is 2^n·e^r, with a polynomial of degree 6 for e^r.
func Exp(x f32) f32 {
	return unlessBelow(-104, x.AtMost(89), func(x f32) f32 {
		n, r := reduceByLn2(x)
		return vec.Scale(r.Poly(after(expPoly, 1, 1)...), n)
	})
}

// Exp2 is 2^n·2^r, with r = x − n exact and a polynomial of degree 6.
func Exp2(x f32) f32 {
	return unlessBelow(-151, x.AtMost(129), func(x f32) f32 {
		n := x.Round(vec.NearestEven)
		return vec.Scale(x.Sub(n).Poly(after(exp2Poly, 1)...), n)
	})
}

// reduceByLn2Wide is reduceByLn2 in float64, and returns n in an exponent's place.
func reduceByLn2Wide(x f64) (exponent vec.Ints[float64], r f64) {
	n, lowBits := nearest64(x, math.Log2E)
	return lowBits.Shl(52), n.MulFrom(math.Ln2, x)
}

func expm1ReducedWide(r f64) f64 { return r.Mul(r).MulAdd(r.Poly(expm1Poly...), r) }

// expWide returns e^x to about 2^-27, for |x| below 700. A NaN must have come
// from a float32, so that its low bits are clear.
func expWide(x f64) f64 {
	exponent, r := reduceByLn2Wide(x)
	return r.Poly(after(expm1Poly, 1, 1)...).Bits().Add(exponent).Floats()
}

// Expm1 is 2^n·(e^r − 1) + (2^n − 1), in float64.
func Expm1(x f32) f32 {
	wide := vec.Widen(x.AtLeast(-20).AtMost(89))
	exponent, r := reduceByLn2Wide(wide)
	power := exponent.Add(wide.Const(1).Bits()).Floats()
	result := vec.Narrow(power.MulAdd(expm1ReducedWide(r), power.Sub(1)))
	return negativeWith(x, result)
}

// hyperbolic returns, in float64, what the addition formulas need for |x| =
// n·ln 2 + r: the sinh and cosh of n·ln 2, and of r.
func hyperbolic(x f32) (sinhN, coshN, sinhR, coshR f64) {
	a := vec.Widen(x.Abs().AtMost(90))
	exponent, r := reduceByLn2Wide(a)
	up, down := exponent.Add(a.Const(0.5).Bits()).Floats(), exponent.From(a.Const(0.5).Bits()).Floats()
	square := r.Mul(r)
	return up.Sub(down), up.Add(down),
		r.Mul(square.Poly(after(sinhPoly, 1)...)), square.Poly(after(coshPoly, 1)...)
}

// Sinh uses the addition formula, which needs no division and does not cancel
// near zero.
func Sinh(x f32) f32 {
	sinhN, coshN, sinhR, coshR := hyperbolic(x)
	return withSignOf(x, vec.Narrow(sinhN.MulAdd(coshR, coshN.Mul(sinhR))))
}

// Cosh uses the addition formula.
func Cosh(x f32) f32 {
	sinhN, coshN, sinhR, coshR := hyperbolic(x)
	return vec.Narrow(coshN.MulAdd(coshR, sinhN.Mul(sinhR)))
}

// Tanh is a polynomial of degree 8 on each of eight intervals up to 10.
func Tanh(x f32) f32 { return tanhPieces.odd(x) }
