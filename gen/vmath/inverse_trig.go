package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// arcsine reduces |x| to an s of at most 1/2, and returns arcsin s as s + tail.
// Above 1/2, where outer holds, s = √((1 − |x|)/2) and arcsin |x| = π/2 − 2·arcsin s.
// The tail then also holds the root's rounding error.
func arcsine(x f32) (s, tail f32, outer vec.Mask) {
	a := x.Abs()
	outer = a.Greater(0.5)
	square := outer.Select(a.MulFrom(0.5, 0.5), a.Mul(a))
	root := square.Sqrt()
	s = outer.Select(root, a)
	lost := root.MulFrom(root, square).Mul(roughReciprocal(root.Add(root))).Where(outer)
	return s, s.Mul(square).MulAdd(square.Poly(asinPoly...), lost), outer
}

// quarterTurnsPlus returns quarters·π/2 + factor·(s + tail), for 0 to 2 quarters
// and a factor of ±1 or ±2, with little more than one rounding.
func quarterTurnsPlus(quarters, factor, s, tail f32) f32 {
	high, low := split(math.Pi/2, 24)
	base := quarters.Mul(high)
	sum := factor.MulAdd(s, base)
	lost := factor.MulAdd(s, base.Sub(sum))
	return sum.Add(factor.MulAdd(tail, quarters.MulAdd(low, lost)))
}

// Asin is an odd polynomial of degree 11, after the reduction of arcsine.
func Asin(x f32) f32 {
	s, tail, outer := arcsine(x)
	return withSignOf(x, quarterTurnsPlus(outer.Keep(1), outer.Select(-2, 1), s, tail))
}

// Acos is π/2 − arcsin x, with the multiples of π/2 taken together.
func Acos(x f32) f32 {
	s, tail, outer := arcsine(x)
	return quarterTurnsPlus(outer.Select(x.Less(0).Keep(2), 1), outer.Select(2, -1).TimesSignOf(x), s, tail)
}

// arctangent returns quarters·π/2 + arctan(small/large), for a ratio from −1 to
// 1. It is an odd polynomial of degree 17, in float64.
func arctangent(quarters, small, large f32) f32 {
	q := vec.Widen(small).Div(vec.Widen(large))
	return vec.Narrow(vec.Widen(quarters).MulAdd(math.Pi/2, q.Mul(q.Mul(q).Poly(atanPoly...))))
}

// Atan is π/2 + arctan(−1/|x|) above 1.
func Atan(x f32) f32 {
	a := x.Abs()
	steep := a.Greater(1)
	return withSignOf(x, arctangent(steep.Keep(1), steep.Select(-1, a), a.AtLeast(1)))
}

// Atan2 divides the smaller coordinate by the larger, and turns the result into
// its octant. Two zeros count as 0/1, and two infinities as 1/1.
func Atan2(y, x f32) f32 {
	a, b := y.Abs(), x.Abs()
	steep := a.Greater(b)
	small, large := a.AtMost(b), b.AtLeast(a) // one of them keeps a NaN
	bothInfinite := a.Equal(inf).And(b.Equal(inf))
	small, large = bothInfinite.Select(1, small), bothInfinite.Or(large.Equal(0)).Select(1, large)
	quarters := steep.Select(1, x.Bits().Negative().Keep(2))
	return withSignOf(y, arctangent(quarters, steep.Select(small.Neg(), small).TimesSignOf(x), large))
}
