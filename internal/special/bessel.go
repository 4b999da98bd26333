package special

import "math"

// asymptoticFrom is where I0's asymptotic series takes over from its power
// series. Its least term, about e^−2x, is negligible from there on.
const asymptoticFrom = 16

// I0 returns the modified Bessel function of the first kind and order 0.
// I0(±Inf) is +Inf.
func I0(x float64) float64 {
	switch x = math.Abs(x); {
	case x < asymptoticFrom:
		return i0Series(x)
	case x > 700: // e^x is about to overflow
		return math.Inf(1)
	}
	return math.Exp(x) * i0eAsymptotic(x)
}

// I0e returns e^−|x|·I0(x). I0e(±Inf) is 0.
func I0e(x float64) float64 {
	if x = math.Abs(x); x < asymptoticFrom {
		return math.Exp(-x) * i0Series(x)
	}
	return i0eAsymptotic(x)
}

// i0Series sums (x/2)^2k / k!².
func i0Series(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; term > negligible*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}

// i0eAsymptotic sums (2k−1)!!² / (k!·(8x)^k), over √(2πx).
func i0eAsymptotic(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; term > negligible; k++ {
		term *= (2*k - 1) * (2*k - 1) / (8 * k * x)
		sum += term
	}
	return sum / math.Sqrt(2*math.Pi*x)
}
