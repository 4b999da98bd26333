package rules

import (
	"math"

	k "github.com/avokern/avokern/kernels"
)

//avokern:kernel Step
//avokern:scalar rate
func step(p, rate, grad float32) (newP, change float32) {
	change = rate * grad
	return p - change, change
}

//avokern:kernel Narrow
func narrow(x float32, y k.BF16) k.BF16 { return k.NewBF16(x + y.Float32()) }

// The sign of an argument is known even if it is a NaN.
//
//avokern:kernel Signs
func signs(x, y float32) (float32, float32) {
	z := float32(math.Copysign(float64(x), float64(y)))
	if math.Signbit(float64(y)) {
		return z, -1
	}
	return z, 1
}

// Constants are worked out in float64, whatever the function.
//
//avokern:kernel Constants
func constants(x float32) float32 {
	return x*float32(math.Exp(0.1)) + float32(math.Pow(0.9, 10)) - float32(math.Sqrt(2/math.Pi))
}

//avokern:kernel Unread
func unread(x, y float32) (float32, float32, float32) { return y, 3, y }

//avokern:kernel OnlyScalars
//avokern:scalar a, b
func onlyScalars(a float32, b k.BF16) float32 { return a / b.Float32() }
