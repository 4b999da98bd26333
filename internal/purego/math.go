package purego

import (
	"math"

	"github.com/avokern/avokern/internal/special"
)

// Exp returns e^x.
func Exp(x float32) float32 { return float32(math.Exp(float64(x))) }

// Exp2 returns 2^x.
func Exp2(x float32) float32 { return float32(math.Exp2(float64(x))) }

// Expm1 returns e^x − 1.
func Expm1(x float32) float32 { return float32(math.Expm1(float64(x))) }

// Log returns ln x.
func Log(x float32) float32 { return float32(math.Log(float64(x))) }

// Log2 returns log₂ x.
func Log2(x float32) float32 { return float32(special.Log2(float64(x))) }

// Log10 returns log₁₀ x.
func Log10(x float32) float32 { return float32(math.Log10(float64(x))) }

// Log1p returns ln(1 + x).
func Log1p(x float32) float32 { return float32(math.Log1p(float64(x))) }

// Sin returns sin x.
func Sin(x float32) float32 { return float32(special.Sin(float64(x))) }

// Cos returns cos x.
func Cos(x float32) float32 { return float32(special.Cos(float64(x))) }

// Tan returns tan x.
func Tan(x float32) float32 { return float32(special.Tan(float64(x))) }

// Asin returns arcsin x.
func Asin(x float32) float32 { return float32(math.Asin(float64(x))) }

// Acos returns arccos x.
func Acos(x float32) float32 { return float32(math.Acos(float64(x))) }

// Atan returns arctan x.
func Atan(x float32) float32 { return float32(math.Atan(float64(x))) }

// Sinh returns sinh x.
func Sinh(x float32) float32 { return float32(math.Sinh(float64(x))) }

// Cosh returns cosh x.
func Cosh(x float32) float32 { return float32(math.Cosh(float64(x))) }

// Tanh returns tanh x.
func Tanh(x float32) float32 { return float32(math.Tanh(float64(x))) }

// Erf returns erf x.
func Erf(x float32) float32 { return float32(math.Erf(float64(x))) }

// Erfc returns 1 − erf x.
func Erfc(x float32) float32 { return float32(math.Erfc(float64(x))) }

// Rsqrt returns 1/√x.
func Rsqrt(x float32) float32 { return float32(1 / math.Sqrt(float64(x))) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float32) float32 { return float32(math.Atan2(float64(y), float64(x))) }

// Hypot returns √(x² + y²).
func Hypot(x, y float32) float32 { return float32(math.Hypot(float64(x), float64(y))) }

// Pow returns x^y.
func Pow(x, y float32) float32 { return float32(special.Pow(float64(x), float64(y))) }

// ReLU returns max(0, x).
func ReLU(x float32) float32 { return keep(x, !(x <= 0)) }

// LeakyReLU returns a·x below zero, and x elsewhere.
func LeakyReLU(x, a float32) float32 { return Select(x < 0, a*finiteIfZero(x, a), x) }

// Affine returns a·x + b.
func Affine(x, a, b float32) float32 { return FMA(finiteIfZero(x, a), a, b) }

// finiteIfZero makes the product of an infinite x and a zero its limit.
func finiteIfZero(x, factor float32) float32 {
	if factor == 0 {
		return Clamp(x, -math.MaxFloat32, math.MaxFloat32)
	}
	return x
}

// ELU returns a·(e^x − 1) below zero, and x elsewhere.
func ELU(x, a float32) float32 {
	if x < 0 {
		return float32(float64(a) * math.Expm1(float64(x)))
	}
	return x
}

// ScaledTanh returns a·tanh(b·x).
func ScaledTanh(x, a, b float32) float32 {
	return float32(float64(a) * math.Tanh(float64(b)*float64(finiteIfZero(x, b))))
}

// HardSwish returns x·min(6, max(0, x + 3))/6.
func HardSwish(x float32) float32 {
	wide := max(float64(x), -3)
	return float32(wide * (min(6, wide+3) / 6))
}

// Square returns x².
func Square(x float32) float32 { return x * x }

// Softplus returns ln(1 + e^x).
func Softplus(x float32) float32 { return float32(special.Softplus(float64(x))) }

// Sigmoid returns 1/(1 + e^−x).
func Sigmoid(x float32) float32 { return float32(special.Sigmoid(float64(x))) }

// GELU returns x·Φ(x).
func GELU(x float32) float32 { return float32(special.GELU(float64(x))) }

// SiLU returns x/(1 + e^−x).
func SiLU(x float32) float32 { return float32(special.SiLU(float64(x))) }
