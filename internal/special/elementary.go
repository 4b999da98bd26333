package special

import "math"

// Log2 returns the binary logarithm. Just above 1, [math.Log2] cancels 23 bits.
func Log2(x float64) float64 { return math.Log(x) * math.Log2E }

// Pow returns x^y, with the special cases of [math.Pow]. That function squares
// repeatedly, whose error shows in float32 when x is near 1 and y is huge.
func Pow(x, y float64) float64 {
	switch size := math.Abs(x); {
	case !(size > 0 && size <= math.MaxFloat64 && math.Abs(y) <= math.MaxFloat64):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && y/2 != math.Trunc(y/2):
		return -math.Exp(y * math.Log(size))
	default:
		return math.Exp(y * math.Log(size))
	}
}

// Lgamma returns log|Γ(x)|: [math.Lgamma] without the sign.
func Lgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}
