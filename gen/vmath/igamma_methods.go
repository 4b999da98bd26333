package vmath

import "math"

// The sums here run from the last term to the first, and keep a numerator and a
// denominator apart, so that each divides once.

// igammaSeries returns P over the factor: 1 + x/(a+1)·(1 + x/(a+2)·(1 + ···)).
func igammaSeries(a, x f64) f64 {
	const terms = 26
	den := a.Add(terms)
	num := den.Add(x)
	for n := terms - 1; n >= 1; n-- {
		den = den.Mul(a.Add(n))
		num = num.MulAdd(x, den)
	}
	return num.Div(den)
}

// igammaFraction returns Q over the factor:
// a/(x−a+1 + 1(a−1)/(x−a+3 + 2(a−2)/(x−a+5 + ···))).
func igammaFraction(a, x f64) f64 {
	const terms = 12
	gap := x.Sub(a)
	num, den := gap.Add(2*terms+1), a.Const(1)
	for n := terms; n >= 1; n-- {
		num, den = num.MulAdd(gap.Add(2*n-1), a.MulSub(n, n*n).Mul(den)), num
	}
	return a.Mul(den).Div(num)
}

// igammaUniform returns Q for a side of 1, and P for −1. With gap = x − a, and
// t = ±√exponent of the same sign, Temme's expansion is
//
//	Q = erfc(t)/2 + factor·Σ P_k(η)/a^k, η = t·√(2/a)
func igammaUniform(f igammaFactor, gap f64, side float64) f64 {
	root := f.exponent.Abs().Sqrt() // other lanes' exponents may be negative
	eta := root.TimesSignOf(gap).Mul(f.inverseRoot.Mul(math.Sqrt2))
	sum := eta.Poly(igammaTemme4...)
	for _, term := range [][]float64{igammaTemme3, igammaTemme2, igammaTemme1, igammaTemme0} {
		sum = sum.MulAdd(f.inverse, eta.Poly(term...))
	}
	u := erfcVariable(root)
	small := f.decay.Mul(0.5).Mul(u).Mul(igammaPoly(u, erfcPoly))
	return f.value.Mul(side).MulAdd(sum, gap.Mul(side).Less(0).Select(small.From(1), small))
}

// igammaTiny returns Q from P = e^y·(1 + a·Σ (−x)^n/(n!·(a+n))), summed from n = 1,
// where e^y = x^a/Γ(1+a). Keeping the ones apart leaves Q accurate however small
// a is. logRatio is ln(x/(1+a)).
func igammaTiny(a, x, logRatio f64) f64 {
	const terms = 20
	a, x = a.AtMost(igammaTinyA), x.AtMost(igammaSmallX) // keeps other lanes in range
	num, den := a.Const(0), a.Const(1)
	for n := terms; n >= 1; n-- {
		coefficient := 1.0
		for i := 1; i <= n; i++ {
			coefficient /= float64(-i)
		}
		next := a.Add(n)
		num, den = num.MulAdd(next, den.Mul(coefficient)).Mul(x), den.Mul(next)
	}
	power, rest := igammaExp(a.Mul(logRatio.Add(a.Poly(igammaTinyPoly...))))
	return power.MulAdd(rest, power).MulFrom(a.Mul(num).Div(den), power.MulFrom(rest, power.From(1)))
}
