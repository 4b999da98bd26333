package kernels_test

import (
	"math"
	"math/rand/v2"

	"github.com/avokern/avokern/internal/accuracy"
	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/special"
)

// aroundBothSigns returns the values within n places of x and of −x.
func aroundBothSigns(x float64, n int) []accuracy.Args {
	return append(accuracy.Around(float32(x), n), accuracy.Around(float32(-x), n)...)
}

func nearOne() []accuracy.Args { return aroundBothSigns(1, harness.Effort(4096)) }

// nearHalves is where rounding to an integer turns, up to the last halves.
func nearHalves() (inputs []accuracy.Args) {
	for i := range 300 {
		inputs = append(inputs, aroundBothSigns(float64(i+1)/2, 1)...)
	}
	return append(inputs, aroundBothSigns(0x1p23, 8)...)
}

// nearRightAngles is the first multiples of π/2, and the values of each exponent
// that are nearest to any. Those are the unit times the denominators of the
// convergents of unit/(π/2), which Euclid's algorithm finds.
func nearRightAngles() (inputs []accuracy.Args) {
	for i := range harness.Effort(2048) {
		inputs = append(inputs, aroundBothSigns(float64(i+1)*math.Pi/2, 1)...)
	}
	distance := func(x float64) float64 { return math.Asin(min(math.Abs(special.Sin(x)), math.Abs(special.Cos(x)))) }
	for unit := 0x1p-23; unit <= 0x1p104; unit *= 2 {
		last, lastDistance := 0.0, math.Pi/2
		for m := 1.0; m < 1<<24; {
			inputs = append(inputs, aroundBothSigns(m*unit, 0)...)
			d := distance(m * unit)
			m, last, lastDistance = last+math.Floor(lastDistance/d)*m, m, d
		}
	}
	return inputs
}

// drawScaled returns a value of any size, and one within 2^spread of it.
func drawScaled(r *rand.Rand, spread int) (x, y float32) {
	x = accuracy.Magnitude(r, -149, 128)
	return accuracy.Signed(r, x), accuracy.Signed(r, x*accuracy.Magnitude(r, -spread, spread))
}

func drawAlike(r *rand.Rand) (x, y float32)  { return drawScaled(r, 2) }
func drawUnlike(r *rand.Rand) (x, y float32) { return drawScaled(r, 30) }

// drawBoth returns two values between 2^low and 2^high in size.
func drawBoth(r *rand.Rand, low, high int) (x, y float32) {
	return accuracy.Signed(r, accuracy.Magnitude(r, low, high)), accuracy.Signed(r, accuracy.Magnitude(r, low, high))
}

func drawBothHuge(r *rand.Rand) (x, y float32) { return drawBoth(r, 125, 128) }
func drawBothTiny(r *rand.Rand) (x, y float32) { return drawBoth(r, -149, -120) }

// drawNearProduct returns y, and an x at or next to factor·y.
func drawNearProduct(r *rand.Rand, factor float64) (x, y float32) {
	y = accuracy.Magnitude(r, -40, 40)
	return accuracy.Signed(r, accuracy.Jitter(r, factor*float64(y), 2)), accuracy.Signed(r, y)
}

func drawSimpleRatio(r *rand.Rand) (x, y float32) {
	return drawNearProduct(r, float64(1+r.IntN(4))/float64(1+r.IntN(4)))
}

// drawNearMultiple is where a rounded quotient is off by one.
func drawNearMultiple(r *rand.Rand) (x, y float32) {
	return drawNearProduct(r, math.Floor(float64(accuracy.Magnitude(r, 0, 26))))
}

func drawHugeQuotient(r *rand.Rand) (x, y float32) {
	return accuracy.Signed(r, accuracy.Magnitude(r, 0, 128)), accuracy.Signed(r, accuracy.Magnitude(r, -149, 0))
}

// powDraws aim at results in range, which random pairs seldom give.
var powDraws = []accuracy.Draw{
	drawPower(anyBase, -152, 130),
	drawPower(baseNearOne, -152, 130),
	drawPower(baseOfOneBinade, -152, 130), // y·log x magnifies the logarithm's error most
	drawPower(baseOfOneBinade, -8, 8),
	drawPower(anyBase, 127.9999, 128.0001),
	drawPower(baseOfOneBinade, 127, 128.01),
	drawPower(baseOfOneBinade, -151, -125),
	drawNegativeBase(drawPower(baseNearOne, -152, 130)),
	drawNegativeBase(drawPower(baseOfOneBinade, -152, 130)),
	func(r *rand.Rand) (x, y float32) { return accuracy.Signed(r, anyBase(r)), float32(r.IntN(17)-8) / 2 },
}

func anyBase(r *rand.Rand) float32 { return accuracy.Magnitude(r, -149, 128) }

func baseNearOne(r *rand.Rand) float32 { return 1 + accuracy.Signed(r, accuracy.Magnitude(r, -24, -3)) }

func baseOfOneBinade(r *rand.Rand) float32 { return float32(accuracy.Uniform(r, 0.7, 1.5)) }

// drawPower chooses y so that x^y lies between 2^low and 2^high.
func drawPower(base func(*rand.Rand) float32, low, high float64) accuracy.Draw {
	return func(r *rand.Rand) (x, y float32) {
		x = base(r)
		return x, float32(accuracy.Uniform(r, low, high) / special.Log2(float64(x)))
	}
}

func drawNegativeBase(draw accuracy.Draw) accuracy.Draw {
	return func(r *rand.Rand) (x, y float32) {
		x, y = draw(r)
		return -x, float32(math.Round(float64(y)))
	}
}
