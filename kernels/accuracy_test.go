package kernels_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/avokern/avokern/internal/accuracy"
	"github.com/avokern/avokern/internal/special"
	"github.com/avokern/avokern/kernels"
)

var sweepStride = flag.Int64("stride", 0, "sweep one in so many of the inputs that -exhaustive gives TestAccuracy")

// accuracyTable gives each function its reference and its bound in ULP.
var accuracyTable = []accuracy.Function{
	accuracy.Unary("Exp", kernels.Exp, math.Exp, 1, accuracy.Asymmetric),
	accuracy.Unary("Exp2", kernels.Exp2, math.Exp2, 1, accuracy.Asymmetric).Aim(nearHalves),
	accuracy.Unary("Expm1", kernels.Expm1, math.Expm1, 1, accuracy.Asymmetric),
	accuracy.Unary("Log", kernels.Log, math.Log, 1, accuracy.Asymmetric).Aim(nearOne),
	accuracy.Unary("Log2", kernels.Log2, special.Log2, 1, accuracy.Asymmetric).Aim(nearOne),
	accuracy.Unary("Log10", kernels.Log10, math.Log10, 1, accuracy.Asymmetric).Aim(nearOne),
	accuracy.Unary("Log1p", kernels.Log1p, math.Log1p, 1, accuracy.Asymmetric).Aim(nearOne),
	accuracy.Unary("Sin", kernels.Sin, special.Sin, 1, accuracy.Odd).Aim(nearRightAngles),
	accuracy.Unary("Cos", kernels.Cos, special.Cos, 1, accuracy.Even).Aim(nearRightAngles),
	accuracy.Unary("Tan", kernels.Tan, special.Tan, 1, accuracy.Odd).Aim(nearRightAngles),
	accuracy.Unary("Asin", kernels.Asin, math.Asin, 1, accuracy.Odd).Aim(nearOne),
	accuracy.Unary("Acos", kernels.Acos, math.Acos, 1, accuracy.Asymmetric).Aim(nearOne),
	accuracy.Unary("Atan", kernels.Atan, math.Atan, 1, accuracy.Odd),
	accuracy.Unary("Sinh", kernels.Sinh, math.Sinh, 1, accuracy.Odd),
	accuracy.Unary("Cosh", kernels.Cosh, math.Cosh, 1, accuracy.Even),
	accuracy.Unary("Tanh", kernels.Tanh, math.Tanh, 1, accuracy.Odd),
	accuracy.Unary("Erf", kernels.Erf, math.Erf, 1, accuracy.Odd),
	accuracy.Unary("Erfc", kernels.Erfc, math.Erfc, 1, accuracy.Asymmetric),
	accuracy.Unary("Rsqrt", kernels.Rsqrt, func(x float64) float64 { return 1 / math.Sqrt(x) }, 1, accuracy.Asymmetric),
	accuracy.Binary("Atan2", kernels.Atan2, math.Atan2, 1, drawAlike, drawUnlike, drawSimpleRatio),
	accuracy.Binary("Hypot", kernels.Hypot, math.Hypot, 1, drawAlike, drawUnlike, drawBothHuge, drawBothTiny),
	accuracy.Binary("Pow", kernels.Pow, special.Pow, 1, powDraws...).SpecialWhere(func(x, y float32) bool { return x == 1 || y == 1 }),

	accuracy.Unary("Sigmoid", kernels.Sigmoid, special.Sigmoid, 2, accuracy.Asymmetric),
	accuracy.Unary("Softplus", kernels.Softplus, special.Softplus, 2, accuracy.Asymmetric),
	accuracy.Unary("GELU", kernels.GELU, special.GELU, 2, accuracy.Asymmetric),

	accuracy.Unary("SiLU", kernels.SiLU, special.SiLU, 4, accuracy.Asymmetric),
	accuracy.Unary("HardSwish", kernels.HardSwish, exactHardSwish, 4, accuracy.Asymmetric).Aim(nearHalves),
	eluAccuracy(1),
	eluAccuracy(1.6732632),            // SELU's
	scaledTanhAccuracy(1.7159, 2.0/3), // LeCun's
	scaledTanhAccuracy(30, 1.0/30),    // a soft cap on logits

	// Rounding a float64 quotient or root again, to float32, does no harm.
	accuracy.Unary("Sqrt", kernels.Sqrt, math.Sqrt, accuracy.Exact, accuracy.Asymmetric),
	accuracy.Unary("Reciprocal", kernels.Reciprocal, func(x float64) float64 { return 1 / x }, accuracy.Exact, accuracy.Odd),
	accuracy.Unary("Ceil", kernels.Ceil, math.Ceil, accuracy.Exact, accuracy.Asymmetric).Aim(nearHalves),
	accuracy.Unary("Floor", kernels.Floor, math.Floor, accuracy.Exact, accuracy.Asymmetric).Aim(nearHalves),
	accuracy.Unary("Trunc", kernels.Trunc, math.Trunc, accuracy.Exact, accuracy.Odd).Aim(nearHalves),
	accuracy.Unary("RoundToEven", kernels.RoundToEven, math.RoundToEven, accuracy.Exact, accuracy.Odd).Aim(nearHalves),
	accuracy.Unary("Frac", kernels.Frac, func(x float64) float64 { return x - math.Trunc(x) }, accuracy.Exact, accuracy.Asymmetric).Aim(nearHalves),
	accuracy.Binary("Mod", kernels.Mod, math.Mod, accuracy.Exact, drawAlike, drawUnlike, drawBothTiny, drawNearMultiple, drawHugeQuotient),
	accuracy.Binary("Nextafter", kernels.Nextafter, exactNextafter, accuracy.Exact, drawSimpleRatio, drawBothTiny),
}

func exactHardSwish(x float64) float64 {
	// Below −3 the result is −0, which −Inf times 0 is not.
	return max(x, -3) * min(6, max(0, x+3)) / 6
}

func exactNextafter(x, y float64) float64 { return float64(math.Nextafter32(float32(x), float32(y))) }

func eluAccuracy(a float32) accuracy.Function {
	exact := func(x float64) float64 {
		if x < 0 {
			return float64(a) * math.Expm1(x)
		}
		return x
	}
	kernel := func(dst, x []float32) { kernels.ELU(dst, x, a) }
	return accuracy.Unary(fmt.Sprintf("ELU,a=%v", a), kernel, exact, 4, accuracy.Asymmetric)
}

func scaledTanhAccuracy(a, b float32) accuracy.Function {
	exact := func(x float64) float64 { return float64(a) * math.Tanh(float64(b)*x) }
	kernel := func(dst, x []float32) { kernels.ScaledTanh(dst, x, a, b) }
	return accuracy.Unary(fmt.Sprintf("ScaledTanh,a=%v,b=%v", a, b), kernel, exact, 4, accuracy.Odd)
}

// rightResults are correctly rounded values that simple methods get wrong. The
// reference must give them, and the function is held to its bound there.
var rightResults = map[string]struct {
	args accuracy.Args
	want float32
}{
	"Erf":      {accuracy.Args{1e-7}, 1.1283792e-7},
	"Erfinv":   {accuracy.Args{0.99999994}, 3.832507},
	"Sin":      {accuracy.Args{1e10}, -0.48750603},
	"Exp":      {accuracy.Args{-103}, 1.4e-45},
	"Sinh":     {accuracy.Args{89}, 2.2448064e38},
	"I0":       {accuracy.Args{90}, 5.1392386e37},
	"Mod":      {accuracy.Args{1e38, 1e-3}, 9.2319795e-5},
	"Softplus": {accuracy.Args{100}, 100},
}

func TestAccuracy(t *testing.T) {
	stride := *sweepStride
	if *exhaustive {
		stride = 1
	}
	for _, f := range accuracyTable {
		t.Run(f.Name, func(t *testing.T) {
			inputs := worstInputs[f.Name]
			if right, ok := rightResults[f.Name]; ok {
				if got := float32(f.Reference(right.args)); got != right.want {
					t.Errorf("the reference gives %v for %v, want %v", got, right.args, right.want)
				}
				inputs = append(inputs, right.args)
			}
			f.Test(t, inputs, stride)
		})
	}
}
