package kernels_test

import (
	"math"
	"math/rand/v2"

	"github.com/avokern/avokern/internal/accuracy"
	"github.com/avokern/avokern/internal/special"
	"github.com/avokern/avokern/kernels"
)

func init() {
	accuracyTable = append(accuracyTable,
		accuracy.Binary("Igamma", kernels.Igamma, special.Igamma, 2, igammaDraws...),
		accuracy.Binary("Igammac", kernels.Igammac, special.Igammac, 2, igammaDraws...),
	)
}

// igammaDraws aim at results other than 0, 1 and NaN, which random pairs seldom give.
var igammaDraws = []accuracy.Draw{
	drawGammaBox(-149, 128, -149, 128),
	drawGammaBox(-149, 0, -10, 7), // Q is about a·E1(x)
	drawGammaBox(-12, 4, -149, 0), // P is about x^a
	drawGammaBox(-3, 3, -3, 3),
	drawGammaBox(-4, 8, -4, 9),
	drawGammaPeak(0, 12, 3),
	drawGammaPeak(8, 24, 15), // out to where the results underflow
	drawGammaPeak(24, 56, 15),
	func(r *rand.Rand) (a, x float32) {
		a = accuracy.Magnitude(r, 0, 128)
		return a, accuracy.Jitter(r, float64(a), 2)
	},
	func(r *rand.Rand) (a, x float32) { // a chi-squared test
		return float32(1+r.IntN(200)) / 2, float32(accuracy.Uniform(r, 0, 300))
	},
	// Where the methods meet, each has the fewest terms to spare.
	drawGammaBox(-5, -3, 1, 2),
	drawGammaBox(-3, 4, 1, 2),
	drawGammaPeak(3, 4, 0.5),
	func(r *rand.Rand) (a, x float32) {
		a = accuracy.Magnitude(r, 3, 11)
		return a, a * float32(float64(r.IntN(2))+accuracy.Uniform(r, 0.49, 0.51))
	},
}

// drawGammaBox takes the powers of two between which a and x lie.
func drawGammaBox(aLow, aHigh, xLow, xHigh int) accuracy.Draw {
	return func(r *rand.Rand) (a, x float32) {
		return accuracy.Magnitude(r, aLow, aHigh), accuracy.Magnitude(r, xLow, xHigh)
	}
}

// drawGammaPeak puts a between 2^low and 2^high, and x within so many standard
// deviations of it.
func drawGammaPeak(low, high int, deviations float64) accuracy.Draw {
	return func(r *rand.Rand) (a, x float32) {
		a = accuracy.Magnitude(r, low, high)
		offset := accuracy.Uniform(r, -deviations, deviations) * math.Sqrt(float64(a))
		return a, float32(math.Abs(float64(a) + offset))
	}
}
