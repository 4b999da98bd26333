package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// Lgamma works in float64 on a = |x|, with one logarithm. Its zeros are factors:
//
//	ln Γ(a) = a·(a − 1)·P(a) − ln a                 below 3/2
//	ln Γ(a) = (a − 1/2)·ln(a/2) + (a − 2)·Q(1/a)    from there on
//
// Below zero it is −ln|a·sin(πa)/π| − ln Γ(a), which is skipped if no lane needs
// it. Where that cancels, next to the zeros from −2 down, it is done again with
// polynomials as good as float64.
func Lgamma(x f32) f32 {
	size := x.Abs().AtMost(math.MaxFloat32)
	a := vec.Widen(size)
	logA := ordinaryLgamma.log(a)
	low := a.MulSub(a, a).MulSub(a.Poly(lgammaLowPoly...), logA)
	positive := a.Less(1.5).Select(low, ordinaryLgamma.stirling(a, logA))

	whole := x.Round(vec.NearestEven).Equal(x)
	y := vec.Narrow(positive)
	y = y.Var(whole.And(x.LessEqual(0)).Select(x.Equal(-inf).Select(x, inf), y))
	reflected := x.Less(0).AndNot(whole)
	x.Kernel().If(reflected.Any(), func() {
		negative := vec.Narrow(ordinaryLgamma.reflect(size, positive))
		cancels := reflected.And(negative.Abs().Less(0x1p-7))
		y.Set(vec.Patch(reflected.Select(negative, y), cancels, lgammaNearZero, size))
	})
	return y
}

// lgammaNearZero returns ln|Γ(−a)| to about 2^-50, for an a above 2.
func lgammaNearZero(args ...f32) f32 {
	p, a := preciseLgamma, vec.Widen(args[0])
	return vec.Narrow(p.reflect(args[0], p.stirling(a, p.log(a))))
}

// lgammaPolys sets the precision of Lgamma's steps.
type lgammaPolys struct{ stirlingPoly, logPoly, sinePoly []float64 }

var (
	ordinaryLgamma = lgammaPolys{lgammaStirlingPoly, lgammaLogPoly, lgammaSinePoly}
	preciseLgamma  = lgammaPolys{lgammaZeroStirlingPoly, lgammaZeroLogPoly, lgammaZeroSinePoly}
)

// stirling returns ln Γ(a), for an a of 3/2 or more.
func (p lgammaPolys) stirling(a, logA f64) f64 {
	return a.Sub(2).MulAdd(a.Reciprocal().Poly(p.stirlingPoly...), a.Sub(0.5).Mul(logA.Sub(math.Ln2)))
}

// reflect returns ln|Γ(−a)|, given ln Γ(a).
func (p lgammaPolys) reflect(a f32, positive f64) f64 {
	r := vec.Widen(a.Sub(a.Round(vec.NearestEven)).Abs())
	return p.log(vec.Widen(a).Mul(r).Mul(r.Mul(r).Poly(p.sinePoly...))).Add(positive).Neg()
}

// log splits a positive, normal a into 2^e·m with m between √½ and √2, and takes
// an odd polynomial in s = (m − 1)/(m + 1).
func (p lgammaPolys) log(a f64) f64 {
	const bias = 1023
	biased := a.Bits().Add(math.Float64bits(1) - math.Float64bits(math.Sqrt2/2)).Shr(52)
	power := biased.Shl(52).Floats()
	e := biased.Or(a.Const(rounder64).Bits()).Floats().Sub(rounder64 + bias)
	s := a.Sub(power).Div(a.Add(power))
	return s.MulAdd(s.Mul(s).Poly(p.logPoly...), e.Mul(math.Ln2))
}
