package vmath

import "github.com/avokern/avokern/gen/vec"

// Erf is a polynomial of degree 7 on each of eight intervals up to 4.
func Erf(x f32) f32 { return erfPieces.odd(x) }

// Erfc is e^(−a²) times a polynomial of degree 10 in 1/(a + 2.5), for a = |x|, in
// float64, where a² is exact. Below zero it is 2 minus that.
func Erfc(x f32) f32 {
	const zeroFrom = 10.1
	wide := vec.Widen(x.AtLeast(-zeroFrom).AtMost(zeroFrom))
	a := wide.Abs()
	u := erfcVariable(a)
	tail := expWide(a.Mul(a.Neg())).Mul(u).Mul(u.Poly(erfcPoly...))
	return vec.Narrow(wide.Less(0).Select(tail.From(2), tail))
}

// erfcVariable returns the u of erfcPoly.
func erfcVariable(a f64) f64 { return a.Add(2.5).Reciprocal() }
