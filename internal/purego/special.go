package purego

import (
	"math"

	"github.com/avokern/avokern/internal/special"
)

// Erfinv returns the inverse of the error function.
func Erfinv(x float32) float32 { return float32(math.Erfinv(float64(x))) }

// Lgamma returns log|Γ(x)|.
func Lgamma(x float32) float32 { return float32(special.Lgamma(float64(x))) }

// I0 returns the modified Bessel function of the first kind and order 0.
func I0(x float32) float32 { return float32(special.I0(float64(x))) }

// I0e returns e^−|x|·I0(x).
func I0e(x float32) float32 { return float32(special.I0e(float64(x))) }

// Igamma returns the regularised lower incomplete gamma function.
func Igamma(a, x float32) float32 { return float32(special.Igamma(float64(a), float64(x))) }

// Igammac returns the regularised upper incomplete gamma function.
func Igammac(a, x float32) float32 { return float32(special.Igammac(float64(a), float64(x))) }
