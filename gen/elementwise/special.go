package elementwise

import "github.com/avokern/avokern/gen/vmath"

var special = []Function{
	{Name: "Erfinv", Args: oneInput, Body: vmath.Erfinv, Doc: `
sets dst[i] to the y for which erf y = x[i], within 1 ULP. It is ±0 for ±0, ±Inf
for ±1, and NaN beyond ±1.`},
	{Name: "Lgamma", Args: oneInput, Body: vmath.Lgamma, Slow: true, Doc: `
sets dst[i] = ln|Γ(x[i])|, within 1 ULP, next to its zeros too. It is 0 for 1 and
2, and +Inf for ±0, the negative integers and +Inf. It overflows to +Inf and, like
[math.Lgamma], is −Inf for −Inf.`},
	{Name: "I0", Args: oneInput, Body: vmath.I0, Doc: `
sets dst[i] = I₀(x[i]) = Σ (x[i]/2)^2k/k!², the modified Bessel function of the
first kind and order 0, within 1 ULP. It is 1 for ±0 and +Inf for ±Inf, and
overflows to +Inf beyond about ±91.9.`},
	{Name: "I0e", Args: oneInput, Body: vmath.I0e, Doc: `
sets dst[i] = e^−|x[i]|·I₀(x[i]), within 1 ULP: [I0] scaled so that it cannot
overflow. It is 1 for ±0, and 0 for ±Inf.`},
}
