package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// ReLU keeps what is positive or NaN.
func ReLU(x f32) f32 { return x.Where(x.NotLessEqual(0)) }

// LeakyReLU is a·x below zero.
func LeakyReLU(x, a f32) f32 { return x.Less(0).Select(finiteIfZero(x, a).Mul(a), x) }

// Affine is a·x + b.
func Affine(x, a, b f32) f32 { return finiteIfZero(x, a).MulAdd(a, b) }

// finiteIfZero makes an infinite x finite if its factor is zero, so that their
// product is the limit, zero.
func finiteIfZero(x, factor f32) f32 {
	largest := factor.Equal(0).Select(math.MaxFloat32, inf)
	return x.AtMost(largest).AtLeast(largest.Neg())
}

// ELU is Expm1's formula in float32, which is close enough below zero.
func ELU(x, a f32) f32 {
	n, r := reduceByLn2(x.AtLeast(-20).AtMost(0))
	power := vec.Scale(x.Const(1), n)
	return x.Less(0).Select(power.MulAdd(expm1Reduced(r), power.Sub(1)).Mul(a), x)
}

// ScaledTanh takes the product in another order where b·x would lose digits to
// underflow, and tanh is the identity.
func ScaledTanh(x, a, b f32) f32 {
	t := finiteIfZero(x, b).Mul(b)
	tiny := t.Abs().Less(0x1p-126).And(x.NotEqual(0)).And(b.NotEqual(0))
	return vec.Patch(Tanh(t).Mul(a), tiny, func(v ...f32) f32 {
		return vec.Narrow(vec.Widen(v[0]).Mul(vec.Widen(v[1])).Mul(vec.Widen(v[2])))
	}, x, a, b)
}

// HardSwish clamps x at −3 first, so that −Inf gives −0.
func HardSwish(x f32) f32 {
	x = x.AtLeast(-3)
	return x.Mul(x.Add(3).AtMost(6).Mul(1.0 / 6))
}

// decay returns e^−|x| as 2^n·(1 + p), and where it is not zero. Elsewhere p and
// n are zero, for the reason that unlessBelow gives.
func decay(x f32, zeroFrom float64) (p, n f32, live vec.Mask) {
	a := x.Abs()
	live = a.NotGreater(zeroFrom)
	n, r := reduceByLn2(a.Where(live).Neg())
	return expm1Reduced(r), n, live
}

// Sigmoid is 1/(1 + e) or e/(1 + e), with e = e^−|x|. One step on the residual
// removes the roundings of the sum and the quotient.
func Sigmoid(x f32) f32 {
	p, n, live := decay(x, 104)
	e := vec.Scale(p.Add(1), n).Where(live)
	numerator := x.Less(0).Select(e, 1)
	inverse := e.Add(1).Reciprocal()
	q := numerator.Mul(inverse)
	return q.MulFrom(e, numerator.Sub(q)).MulAdd(inverse, q)
}

// SiLU is x/(1 + e) or x·e/(1 + e), with e = e^−|x|. Below zero both sides of the
// quotient are 2^32 times as large, so that only the result can be subnormal.
func SiLU(x f32) f32 {
	p, n, live := decay(x, 110)
	lifted := vec.Scale(p.Add(1), n.Add(32)).Where(live)
	negative := x.Less(0)
	numerator := negative.Select(x.AtLeast(-110).Mul(lifted), x)
	return numerator.Div(negative.Select(lifted.Add(0x1p32), lifted.MulAdd(0x1p-32, 1)))
}

// Softplus is max(x, 0) + ln(1 + e), with e = e^−|x| and a polynomial of degree 10.
func Softplus(x f32) f32 {
	p, n, live := decay(x, 104)
	e := vec.Scale(p.Add(1), n).Where(live)
	return x.AtLeast(0).Add(e.Mul(e).MulAdd(e.Poly(softplusPoly...), e))
}

// GELU is max(x, 0) − a·Φ(−a), with a = |x|. Φ(−a) is one exponential, of −a²/2
// plus a piecewise polynomial, so the tail keeps its relative accuracy. The large
// terms of the exponent cancel exactly, in one fused step.
func GELU(x f32) f32 {
	a := x.Abs()
	a = a.Where(a.NotGreater(geluPieces.last))
	base, _, poly := geluPieces.at(a)
	half := a.Mul(0.5)
	n := nearest32(half.MulFrom(a, base.Add(poly)), math.Log2E)
	r := half.MulFrom(a, n.MulFrom(ln2High, base)).Add(n.MulFrom(ln2Low, poly))
	tail := vec.Scale(a.MulAdd(expm1Reduced(r), a), n)
	return x.AtLeast(math.Copysign(0, -1)).Sub(tail)
}
