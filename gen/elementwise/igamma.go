package elementwise

import "github.com/avokern/avokern/gen/vmath"

var igamma = []Function{
	{Name: "Igamma", Args: floats("a", "x"), Body: vmath.Igamma, Slow: true, Doc: `
sets dst[i] = P(a[i], x[i]), the regularised lower incomplete gamma function,
within 2 ULP:

	P(a, x) = 1/Γ(a) · ∫ t^(a−1)·e^−t dt, for t from 0 to x

Its special values are SciPy's. It is NaN if an argument is below zero or NaN,
or if both are zero or both +Inf. Otherwise it is 0 if x is zero or a is +Inf,
and 1 if a is zero or x is +Inf.`},
	{Name: "Igammac", Args: floats("a", "x"), Body: vmath.Igammac, Slow: true, Doc: `
sets dst[i] = Q(a[i], x[i]) = 1 − P(a[i], x[i]), the regularised upper
incomplete gamma function, within 2 ULP however small it is. It is NaN where
[Igamma] is. Otherwise it is 1 if x is zero or a is +Inf, and 0 if a is zero or
x is +Inf.`},
}
