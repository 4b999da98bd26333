package kernels_test

import (
	"math"

	"github.com/avokern/avokern/internal/accuracy"
	"github.com/avokern/avokern/internal/special"
	"github.com/avokern/avokern/kernels"
)

func init() {
	accuracyTable = append(accuracyTable,
		accuracy.Unary("Erfinv", kernels.Erfinv, math.Erfinv, 1, accuracy.Odd).Aim(nearOne),
		accuracy.Unary("Lgamma", kernels.Lgamma, special.Lgamma, 1, accuracy.Asymmetric).Aim(nearLgammaZeros, nearHalves),
		accuracy.Unary("I0", kernels.I0, special.I0, 1, accuracy.Even),
		accuracy.Unary("I0e", kernels.I0e, special.I0e, 1, accuracy.Even),
	)
}

// nearLgammaZeros is around 1 and 2, and the zero on each side of each pole
// below −2. Further down than these, the poles' neighbours are past the zeros.
func nearLgammaZeros() []accuracy.Args {
	inputs := append(accuracy.Around(1, 256), accuracy.Around(2, 256)...)
	isPositive := func(x float32) bool { return special.Lgamma(float64(x)) > 0 }
	for middle := float32(-2.5); middle > -12; middle-- {
		for _, pole := range []float32{middle + 0.5, middle - 0.5} {
			inputs = append(inputs, accuracy.Around(accuracy.Bisect(middle, pole, isPositive), 64)...)
		}
	}
	return inputs
}
