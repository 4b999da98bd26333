package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// Log splits x into 2^e·(1 + f) with |f| <= 1/3, and takes a polynomial of degree
// 10 for ln(1 + f). ln 2 is unusually close to a float32, so it needs no low part.
func Log(x f32) f32 {
	m, e := vec.Normalize(x)
	f := m.Sub(1)
	return vec.LogEdges(x, e.MulAdd(math.Ln2, f.Mul(f).MulAdd(f.Poly(logPoly...), f)))
}

// logToBase returns the logarithm of 2^e·(1 + f) as e·log 2 + f·(slope + P(f)),
// plus the small term extra if there is one. It adds the two leading terms, and
// carries what that rounding lost into the small ones.
func logToBase(base, slope float64, poly []float64, e, f f32, extra ...f32) f32 {
	whole := e
	high, low := split(math.Ln2/math.Log(base), 15)
	if base != 2 {
		whole = e.Mul(high)
	}
	sum := f.MulAdd(slope, whole)
	lost := f.MulAdd(slope, whole.Sub(sum))
	if base != 2 {
		lost = e.MulAdd(low, lost)
	}
	for _, term := range extra {
		lost = lost.Add(term)
	}
	if poly[0] != 0 {
		lost = f.MulAdd(poly[0], lost)
	}
	// The square's term goes in last, so that the others' roundings stay small.
	square := f.Mul(f)
	return sum.Add(square.MulAdd(poly[1], square.Mul(f).MulAdd(f.Poly(poly[2:]...), lost)))
}

// Log2 reduces as Log does, and then takes logToBase, where e needs no factor.
func Log2(x f32) f32 {
	m, e := vec.Normalize(x)
	return vec.LogEdges(x, logToBase(2, math.Log2E, log2Poly, e, m.Sub(1)))
}

// Log10 reduces as Log does, and then takes logToBase. A slope a little above the
// true one keeps the small terms below 2^-5, where they round twice as finely.
func Log10(x f32) f32 {
	m, e := vec.Normalize(x)
	return vec.LogEdges(x, logToBase(10, 7.0/16, log10Poly, e, m.Sub(1)))
}

// Log1p is the logarithm of u = 1 + x, plus the part of x that u lost, over u.
// Where e is zero, f is x itself and nothing is lost.
func Log1p(x f32) f32 {
	u := x.Add(1)
	m, e := vec.Normalize(u)
	far := e.NotEqual(0)
	// From 2^25 on the lost part no longer counts, and the reciprocal could underflow.
	lost := x.Sub(u.Sub(1)).Mul(roughReciprocal(u.AtMost(0x1p40))).Where(far)
	return negativeWith(x, vec.LogEdges(u, logToBase(math.E, 1, after(logPoly, 0), e, far.Select(m.Sub(1), x), lost)))
}

// log2Wide returns log₂ a to about 2^-35, with the special values of Log, for an
// a that is not negative. It is an odd polynomial in s = (m − 1)/(m + 1).
func log2Wide(a f32) f64 {
	m, e := vec.Normalize(a)
	f := vec.Widen(m.Sub(1))
	s := f.Div(f.Add(2))
	return s.MulAdd(s.Mul(s).Poly(log2RatioPoly...), vec.Widen(vec.LogEdges(a, e)))
}

// Pow is 2^(y·log₂|x|) in float64. Zeros and infinities come out right by
// themselves, but for 0·Inf in the exponent, where the result is 1.
func Pow(x, y f32) f32 {
	a := x.Abs()
	t := vec.Widen(y).Mul(log2Wide(a)).AtLeast(-200).AtMost(200)
	n, lowBits := nearest64(t, 1)
	power := t.Sub(n).Mul(math.Ln2).Poly(after(expm1Poly, 1, 1)...)
	magnitude := vec.Narrow(power.Bits().Add(lowBits.Shl(52)).Floats())

	isOne := y.Equal(0).Or(x.Equal(1)).Or(a.Equal(1).And(y.Abs().Equal(inf)))
	isInteger := y.Round(vec.TowardZero).Equal(y)
	oddBit := vec.ToInts(y.Where(isInteger)).Shl(31) // a y too large to convert is even
	signed := magnitude.Bits().Or(x.Bits().And(oddBit)).Floats()
	hasNoRoot := x.Less(0).And(a.Less(inf)).AndNot(isInteger)
	return isOne.Select(1, hasNoRoot.Select(math.NaN(), signed))
}
