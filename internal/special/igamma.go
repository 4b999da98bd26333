package special

import "math"

// Igamma returns the regularised lower incomplete gamma function P(a, x).
//
// Its edges are SciPy's. It is NaN if an argument is negative or NaN, or if both
// are 0 or both +Inf. Otherwise it is 0 if x is 0 or a is +Inf, and 1 if a is 0
// or x is +Inf.
func Igamma(a, x float64) float64 {
	p, _ := incompleteGamma(a, x)
	return p
}

// Igammac returns Q(a, x) = 1 − [Igamma](a, x), without the cancellation.
func Igammac(a, x float64) float64 {
	_, q := incompleteGamma(a, x)
	return q
}

// incompleteGamma returns P and Q. It takes one from the other only where that
// one is not small. No method needs more than about 70 terms where it is used.
func incompleteGamma(a, x float64) (p, q float64) {
	switch {
	case !(a >= 0 && x >= 0) || a == x && (a == 0 || math.IsInf(a, 1)):
		return math.NaN(), math.NaN()
	case x == 0 || math.IsInf(a, 1):
		return 0, 1
	case a == 0 || math.IsInf(x, 1):
		return 1, 0
	case a < 1 && x < 2:
		return gammaNearOrigin(a, x)
	case a >= 20 && math.Abs(x-a) <= 0.4*a:
		return gammaUniform(a, x)
	}
	// This is x^a·e^−x/Γ(a). With x away from a, it underflows long before the
	// terms of its logarithm are large enough for their rounding to matter.
	scale := math.Exp(a*math.Log(x) - x - Lgamma(a))
	if x < a+1 {
		p = scale * lowerSeries(a, x)
		return p, 1 - p
	}
	q = scale / upperFraction(a, x)
	return 1 - q, q
}

// lowerSeries sums x^n / (a·(a+1)···(a+n)).
func lowerSeries(a, x float64) float64 {
	sum, term := 1.0, 1.0
	for n := 1.0; term > negligible*sum; n++ {
		term *= x / (a + n)
		sum += term
	}
	return sum / a
}

// upperFraction evaluates Legendre's continued fraction
// x+1−a + 1(a−1)/(x+3−a + 2(a−2)/(x+5−a + ···)), by Lentz's method.
func upperFraction(a, x float64) float64 {
	b := x - a + 1
	value, c, d := b, b, 0.0
	for n := 1.0; ; n++ {
		b += 2
		c, d = b+n*(a-n)/c, 1/(b+n*(a-n)*d)
		value *= c * d
		if math.Abs(c*d-1) < negligible {
			return value
		}
	}
}

// gammaNearOrigin uses P = x^a/Γ(1+a) · (1 + a·Σ (−x)^n/(n!·(a+n))), summed from
// n = 1. Keeping the ones apart leaves Q accurate when a, and so Q, is tiny.
func gammaNearOrigin(a, x float64) (p, q float64) {
	sum, term := 0.0, 1.0
	for n := 1.0; math.Abs(term) > negligible; n++ {
		term *= -x / n
		sum += term / (a + n)
	}
	logScale := a*math.Log(x) - lgamma1p(a)
	scale := math.Exp(logScale)
	return scale * (1 + a*sum), -math.Expm1(logScale) - scale*a*sum
}

// lgamma1p returns log Γ(1+a), even where 1+a would round.
func lgamma1p(a float64) float64 {
	if a < 0x1p-22 {
		return a * (a*(math.Pi*math.Pi/12) - eulerGamma)
	}
	return Lgamma(1 + a)
}

// gammaUniform is Temme's expansion for large a. With μ = x/a − 1 and
// η²/2 = μ − log(1+μ),
//
//	Q = erfc(η·√(a/2))/2 + e^(−aη²/2)/√(2πa) · Σ b[m]·η^m / (1 + b[1]/a)
//
// where b[m] = f[m+1] + (m+2)·b[m+2]/a, and f is the series of η/μ in η.
func gammaUniform(a, x float64) (p, q float64) {
	mu := (x - a) / a
	halfSquare := log1pShortfall(mu)
	eta := math.Copysign(math.Sqrt(2*halfSquare), mu)

	var sum, b0, b1 float64 // b[m] and b[m+1], after each step
	for m := len(etaOverMu) - 2; m >= 0; m-- {
		b0, b1 = etaOverMu[m+1]+float64(m+2)/a*b1, b0
		sum = sum*eta + b0
	}
	rest := math.Exp(-a*halfSquare) * sum / ((1 + b1/a) * math.Sqrt(2*math.Pi*a))
	tail := math.Erfc(math.Abs(eta)*math.Sqrt(a/2)) / 2
	// As the two terms underflow, their sum may round below 0.
	if mu < 0 {
		p = max(tail-rest, 0)
		return p, 1 - p
	}
	q = max(tail+rest, 0)
	return 1 - q, q
}

// log1pShortfall returns μ − log(1+μ) without cancellation, for small μ. With
// t = μ/(2+μ), the logarithm is 2·(t + t³/3 + ···), and μ − 2t is μt.
func log1pShortfall(mu float64) float64 {
	t := mu / (2 + mu)
	sum, power := mu*t, 2*t
	for n := 3.0; math.Abs(power) > negligible*sum; n += 2 {
		power *= t * t
		sum -= power / n
	}
	return sum
}
