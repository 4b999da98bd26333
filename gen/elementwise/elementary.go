package elementwise

import "github.com/avokern/avokern/gen/vmath"

var pow = Function{Name: "Pow", Args: twoInputs, Body: vmath.Pow, Doc: `
sets dst[i] = x[i]^y[i], within 1 ULP, with the special cases of [math.Pow].
So Pow(x, ±0) and Pow(1, y) are 1 even for NaN, and a finite x below zero
needs an integer y.`}

var elementary = []Function{
	{Name: "Exp", Args: oneInput, Body: vmath.Exp, Doc: `
sets dst[i] = e^x[i], within 1 ULP. It is 0 for −Inf, and overflows to +Inf.`},
	{Name: "Exp2", Args: oneInput, Body: vmath.Exp2, Doc: `
sets dst[i] = 2^x[i], within 1 ULP and exact for integers. It is 0 for −Inf,
and overflows to +Inf.`},
	{Name: "Expm1", Args: oneInput, Body: vmath.Expm1, Doc: `
sets dst[i] = e^x[i] − 1, within 1 ULP. It is ±0 for ±0 and −1 for −Inf, and
overflows to +Inf.`},
	{Name: "Log", Args: oneInput, Body: vmath.Log, Doc: `
sets dst[i] = ln x[i], within 1 ULP. It is −Inf for ±0, +Inf for +Inf, and NaN
below zero.`},
	{Name: "Log2", Args: oneInput, Body: vmath.Log2, Doc: `
sets dst[i] = log₂ x[i], within 1 ULP and exact for powers of two, with the
special values of [Log].`},
	{Name: "Log10", Args: oneInput, Body: vmath.Log10, Doc: `
sets dst[i] = log₁₀ x[i], within 1 ULP, with the special values of [Log].`},
	{Name: "Log1p", Args: oneInput, Body: vmath.Log1p, Doc: `
sets dst[i] = ln(1 + x[i]), within 1 ULP. It is ±0 for ±0, −Inf for −1, +Inf
for +Inf, and NaN below −1.`},
	{Name: "Sin", Args: oneInput, Body: vmath.Sin, Slow: true, Doc: `
sets dst[i] = sin x[i], within 1 ULP however large x is. It is ±0 for ±0, and
NaN for ±Inf.`},
	{Name: "Cos", Args: oneInput, Body: vmath.Cos, Slow: true, Doc: `
sets dst[i] = cos x[i], within 1 ULP however large x is. It is NaN for ±Inf.`},
	{Name: "Tan", Args: oneInput, Body: vmath.Tan, Slow: true, Doc: `
sets dst[i] = tan x[i], within 1 ULP however large x is. It is ±0 for ±0, and
NaN for ±Inf.`},
	{Name: "Asin", Args: oneInput, Body: vmath.Asin, Doc: `
sets dst[i] = arcsin x[i], within 1 ULP. It is ±0 for ±0, and NaN beyond ±1.`},
	{Name: "Acos", Args: oneInput, Body: vmath.Acos, Doc: `
sets dst[i] = arccos x[i], within 1 ULP. It is NaN beyond ±1.`},
	{Name: "Atan", Args: oneInput, Body: vmath.Atan, Doc: `
sets dst[i] = arctan x[i], within 1 ULP. It is ±0 for ±0, and ±π/2 for ±Inf.`},
	{Name: "Atan2", Args: floats("y", "x"), Body: vmath.Atan2, Doc: `
sets dst[i] to the angle of the point (x[i], y[i]), from −π to π, within 1 ULP
and with the special cases of [math.Atan2].`},
	{Name: "Sinh", Args: oneInput, Body: vmath.Sinh, Doc: `
sets dst[i] = sinh x[i], within 1 ULP. It is ±0 for ±0, and overflows to ±Inf.`},
	{Name: "Cosh", Args: oneInput, Body: vmath.Cosh, Doc: `
sets dst[i] = cosh x[i], within 1 ULP. It overflows to +Inf.`},
	{Name: "Tanh", Args: oneInput, Body: vmath.Tanh, Doc: `
sets dst[i] = tanh x[i], within 1 ULP. It is ±0 for ±0, and ±1 for ±Inf.`},
	{Name: "Erf", Args: oneInput, Body: vmath.Erf, Doc: `
sets dst[i] = erf x[i], within 1 ULP. It is ±0 for ±0, and ±1 for ±Inf.`},
	{Name: "Erfc", Args: oneInput, Body: vmath.Erfc, Doc: `
sets dst[i] = 1 − erf x[i], within 1 ULP. It is 0 for +Inf, and 2 for −Inf.`},
	{Name: "Rsqrt", Args: oneInput, Body: vmath.Rsqrt, Doc: `
sets dst[i] = 1/√x[i], within 1 ULP. It is ±Inf for ±0, 0 for +Inf, and NaN
below zero.`},
	{Name: "Hypot", Args: twoInputs, Body: vmath.Hypot, Doc: `
sets dst[i] = √(x[i]² + y[i]²), within 1 ULP and with no overflow on the way.
It is +Inf if either is infinite, even if the other is NaN.`},
	pow, pow.withScalars("PowScalar", "y"),
}
