package special

import "math"

// Sigmoid returns 1/(1 + e^−x).
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Softplus returns log(1 + e^x).
func Softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// GELU returns x·(1 + erf(x/√2))/2. GELU(−Inf) is −0.
func GELU(x float64) float64 { return finiteBelow(x) * math.Erfc(x*(-1/math.Sqrt2)) / 2 }

// SiLU returns x·Sigmoid(x). SiLU(−Inf) is −0.
func SiLU(x float64) float64 { return finiteBelow(x) * Sigmoid(x) }

// finiteBelow keeps −Inf from making NaN of a factor that is 0 there.
func finiteBelow(x float64) float64 { return max(x, -math.MaxFloat32) }
