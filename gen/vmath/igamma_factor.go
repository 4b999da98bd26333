package vmath

import "math"

// An igammaFactor is x^a·e^−x/Γ(1 + a), with the parts that the methods use again.
// By Stirling's formula it is e^−exponent·P(1/z)/√z. z is a if that is large, and
// otherwise 1 + a.
type igammaFactor struct {
	value       f64
	logRatio    f64 // ln(x/z)
	exponent    f64 // x − z − a·ln(x/z)
	decay       f64 // e^−exponent, but never so small as to underflow
	inverse     f64 // 1/z
	inverseRoot f64 // 1/√z
}

func newIgammaFactor(a, x f64) (f igammaFactor) {
	shift := a.Less(igammaLargeA).Keep(1)
	z := a.Add(shift)
	f.inverse = z.Reciprocal()
	var shortfall f64
	f.logRatio, shortfall = igammaLog(x, z)
	f.inverseRoot = f.inverse.Sqrt()
	stirling := igammaPoly(f.inverse, igammaStirlingPoly).Mul(f.inverseRoot)
	f.exponent = shift.MulAdd(f.logRatio, shortfall)
	power, rest := igammaExp(f.exponent.AtMost(200).Neg())
	f.decay = power.MulAdd(rest, power)
	f.value = f.decay.Mul(stirling)
	return f
}

// igammaLog returns ln(x/z), and x − z − z·ln(x/z) without cancellation. With
// x = 2^e·m and s = (m − z)/(m + z), the logarithm is e·ln 2 + 2s + s³·P(s²), and
// m − z − 2sz is (m − z)·s.
func igammaLog(x, z f64) (log, shortfall f64) {
	// The difference of the bits is near enough to log₂(x/z) to keep |s| <= 1/5.
	const bias, exponentAndSign uint64 = 1 << 10, 0xFFF << 52
	inPlace := x.Bits().Sub(z.Bits()).Add(uint64(1) << 51).And(exponentAndSign)
	e := inPlace.Add(bias << 52).Shr(52).Or(x.Const(rounder64).Bits()).Floats().Sub(rounder64 + float64(bias))
	m := x.Bits().Sub(inPlace).Floats()

	gap := m.Sub(z)
	s := gap.Div(m.Add(z))
	square := s.Mul(s)
	rest := s.Mul(square).MulAdd(square.Poly(igammaLogPoly...), e.Mul(math.Ln2))
	return s.MulAdd(2, rest), z.MulFrom(rest, gap.MulAdd(s, x.Sub(m)))
}

// igammaExp returns e^x as power·(1 + rest), ten bits better than expWide.
func igammaExp(x f64) (power, rest f64) {
	exponent, r := reduceByLn2Wide(x)
	return exponent.Add(x.Const(1).Bits()).Floats(), r.Mul(r).MulAdd(igammaPoly(r, igammaExpPoly), r)
}

// igammaPoly is Poly with the even and odd powers apart. That halves the chain of
// operations, which is what limits a function too large to unroll.
func igammaPoly(x f64, c []float64) f64 {
	var parts [2][]float64
	for i := range c {
		parts[i%2] = append(parts[i%2], c[i])
	}
	square := x.Mul(x)
	return square.Poly(parts[1]...).MulAdd(x, square.Poly(parts[0]...))
}
