package fusedtest

import (
	"math"

	"github.com/avokern/avokern/kernels"
)

// Math1 returns a function of package kernels in the form that package math has.
// Its argument and its result are float32 values.
func Math1(f func(dst, x []float32)) func(float64) float64 {
	return func(x float64) float64 {
		s := []float32{float32(x)}
		f(s, s)
		return float64(s[0])
	}
}

// Math2 is [Math1] with two arguments.
func Math2(f func(dst, x, y []float32)) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		return Math1(func(dst, x []float32) { f(dst, x, []float32{float32(y)}) })(x)
	}
}

// Math3 is [Math1] with three arguments.
func Math3(f func(dst, x, y, z []float32)) func(x, y, z float64) float64 {
	return func(x, y, z float64) float64 {
		return Math2(func(dst, x, y []float32) { f(dst, x, y, []float32{float32(z)}) })(x, y)
	}
}

// Lgamma is [math.Lgamma] through package kernels, without the sign.
func Lgamma(x float64) (float64, int) { return Math1(kernels.Lgamma)(x), 0 }

// sawSignOfNaN marks the element in hand as one with no right answer: neither Go
// nor the kernels say which sign a NaN has.
var sawSignOfNaN bool

// Signbit is [math.Signbit].
func Signbit(x float64) bool {
	sawSignOfNaN = sawSignOfNaN || x != x
	return math.Signbit(x)
}

// Copysign is [math.Copysign].
func Copysign(x, sign float64) float64 {
	Signbit(sign)
	return math.Copysign(x, sign)
}
