package rows

import (
	"math"

	"github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/avokern/avokern/internal/special"
	"github.com/avokern/avokern/kernels"
)

// A function is an operation that is approximated, with its exact value.
type function struct {
	operation
	exact formula
}

// The ranges hold ordinary arguments: every result is finite, and no library is
// driven into the slow path that it keeps for huge ones.
var (
	moderate = interval{-10, 10}
	positive = interval{0.001, 100}
	unit     = interval{-0.9999, 0.9999}
	gamma    = interval{0.1, 20}
)

var mathFunctions = []function{
	oneArgument("Exp", kernels.Exp, math.Exp, moderate).inGo(vekUnary(vek32.Exp_Into), unary(f32.Exp)),
	oneArgument("Exp2", kernels.Exp2, math.Exp2, moderate),
	oneArgument("Expm1", kernels.Expm1, math.Expm1, moderate),
	oneArgument("Log", kernels.Log, math.Log, positive).inGo(vekUnary(vek32.Log_Into), unary(f32.Log)),
	oneArgument("Log2", kernels.Log2, special.Log2, positive).inGo(vekUnary(vek32.Log2_Into), unary(f32.Log2)),
	oneArgument("Log10", kernels.Log10, math.Log10, positive).inGo(vekUnary(vek32.Log10_Into), unary(f32.Log10)),
	oneArgument("Log1p", kernels.Log1p, math.Log1p, interval{-0.9, 10}),
	oneArgument("Sin", kernels.Sin, special.Sin, moderate).inGo(vekUnary(vek32.Sin_Into), nil),
	oneArgument("Cos", kernels.Cos, special.Cos, moderate).inGo(vekUnary(vek32.Cos_Into), nil),
	oneArgument("Tan", kernels.Tan, special.Tan, moderate),
	oneArgument("Asin", kernels.Asin, math.Asin, unit),
	oneArgument("Acos", kernels.Acos, math.Acos, unit),
	oneArgument("Atan", kernels.Atan, math.Atan, moderate),
	oneArgument("Sinh", kernels.Sinh, math.Sinh, moderate),
	oneArgument("Cosh", kernels.Cosh, math.Cosh, moderate),
	oneArgument("Tanh", kernels.Tanh, math.Tanh, moderate).inGo(nil, unary(f32.Tanh)),
	oneArgument("Erf", kernels.Erf, math.Erf, interval{-4, 4}),
	oneArgument("Erfc", kernels.Erfc, math.Erfc, interval{-4, 9}),
	oneArgument("Erfinv", kernels.Erfinv, math.Erfinv, unit),
	oneArgument("Lgamma", kernels.Lgamma, special.Lgamma, gamma),
	oneArgument("I0", kernels.I0, special.I0, moderate),
	oneArgument("I0e", kernels.I0e, special.I0e, moderate),
	twoArguments("Atan2", kernels.Atan2, math.Atan2, moderate, moderate),
	twoArguments("Hypot", kernels.Hypot, math.Hypot, moderate, moderate),
	twoArguments("Pow", kernels.Pow, special.Pow, positive, interval{-4, 4}).inGo(vekBinary(vek32.Pow_Into), binary(f32.PowElem)),
	twoArguments("Igamma", kernels.Igamma, special.Igamma, gamma, gamma),
	twoArguments("Igammac", kernels.Igammac, special.Igammac, gamma, gamma),
}

var activations = []function{
	oneArgument("Sigmoid", kernels.Sigmoid, special.Sigmoid, moderate).inGo(nil, unary(f32.Sigmoid)),
	oneArgument("GELU", kernels.GELU, special.GELU, moderate),
	oneArgument("SiLU", kernels.SiLU, special.SiLU, moderate),
	oneArgument("Softplus", kernels.Softplus, special.Softplus, moderate),
}

func oneArgument(name string, ours func(dst, x []float32), exact func(float64) float64, x interval) function {
	return function{operation{name: name, inputs: []interval{x}, ours: unary(ours)}, ofOne(exact)}
}

func twoArguments(name string, ours func(dst, x, y []float32), exact formula, x, y interval) function {
	return function{operation{name: name, inputs: []interval{x, y}, ours: binary(ours)}, exact}
}

// inGo adds the Go peers' versions.
func (f function) inGo(vek, simd kernel) function {
	f.vek, f.simd = vek, simd
	return f
}
