package elementwise

import (
	"slices"

	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/gen/vmath"
)

var (
	withA  = slices.Concat(oneInput, scalars("a"))
	withAB = slices.Concat(oneInput, scalars("a", "b"))
)

var activations = []Function{
	{Name: "ReLU", Args: oneInput, Body: vmath.ReLU, Doc: `
sets dst[i] = max(0, x[i]). It is NaN for NaN, and +0 for −0.`},
	{Name: "LeakyReLU", Args: withA, Body: vmath.LeakyReLU, Doc: `
sets dst[i] to a·x[i] where x[i] < 0, correctly rounded, and to x[i] elsewhere.
With a = 0 it is −0 for −Inf.`},
	{Name: "ELU", Args: withA, Body: vmath.ELU, Doc: `
sets dst[i] to a·(e^x[i] − 1) where x[i] < 0, within 4 ULP, and to x[i]
elsewhere. It is −a for −Inf.`},
	{Name: "Softplus", Args: oneInput, Body: vmath.Softplus, Doc: `
sets dst[i] = ln(1 + e^x[i]), within 2 ULP and with no overflow on the way. It
is 0 for −Inf, and +Inf for +Inf.`},
	{Name: "Sigmoid", Args: oneInput, Body: vmath.Sigmoid, Doc: `
sets dst[i] = 1/(1 + e^−x[i]), within 2 ULP. It is 0 for −Inf, and 1 for +Inf.`},
	{Name: "ScaledTanh", Args: withAB, Body: vmath.ScaledTanh, Doc: `
sets dst[i] = a·tanh(b·x[i]), within 4 ULP. With b = 0 it is zero for ±Inf too.`},
	{Name: "HardSwish", Args: oneInput, Body: vmath.HardSwish, Doc: `
sets dst[i] = x[i]·min(6, max(0, x[i] + 3))/6, within 4 ULP. It is −0 from −3
down to −Inf, and x from 3 up.`},
	{Name: "GELU", Args: oneInput, Body: vmath.GELU, Doc: `
sets dst[i] = x[i]·(1 + erf(x[i]/√2))/2, within 2 ULP, in the negative tail
too. It is −0 for −Inf, and +Inf for +Inf.`},
	{Name: "SiLU", Args: oneInput, Body: vmath.SiLU, Doc: `
sets dst[i] = x[i]/(1 + e^−x[i]), within 4 ULP. It is −0 for −Inf, and +Inf
for +Inf.`},
	{Name: "Affine", Args: withAB, Body: vmath.Affine, Doc: `
sets dst[i] = a·x[i] + b, rounded once. With a = 0 it is b for ±Inf too.`},
	{Name: "Square", Args: oneInput, Body: func(x vec.F32) vec.F32 { return x.Mul(x) }, Doc: `
sets dst[i] = x[i]², correctly rounded.`},
}
