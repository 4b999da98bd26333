package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// Max takes both orders of the operands, which differ only for zeros and NaN.
func Max(x, y f32) f32 {
	return x.EitherNaN(y).Select(math.NaN(), x.AtLeast(y).Bits().And(y.AtLeast(x).Bits()).Floats())
}

// Min takes both orders of the operands. Or-ing them keeps −0, and NaN.
func Min(x, y f32) f32 { return x.AtMost(y).Bits().Or(y.AtMost(x).Bits()).Floats() }

// Clamp is min(hi, max(lo, x)).
func Clamp(x, lo, hi f32) f32 { return Min(hi, Max(lo, x)) }

// Angle is π below zero.
func Angle(x f32) f32 { return x.IsNaN().Select(x, x.Less(0).Keep(math.Pi)) }

// Nextafter adds one to the bits of x to move away from zero, and takes one off
// to move toward it. A zero first takes the sign of y.
func Nextafter(x, y f32) f32 {
	from := x.Equal(0).Select(y.Sign(), x)
	away := y.TimesSignOf(from).Greater(from.Abs())
	next := away.Select(from.Bits().Add(1).Floats(), from.Bits().Sub(1).Floats())
	return x.EitherNaN(y).Select(math.NaN(), x.Equal(y).Select(x, next))
}

// Mod takes one step of long division in float32, which is exact while the
// quotient is below 2^23.
func Mod(x, y f32) f32 {
	a, b := x.Abs(), y.Abs()
	quotient := a.Div(b)
	rest := a.Less(b).Select(a, remainder(a, b, quotient))
	long := quotient.GreaterEqual(0x1p23).And(a.Less(inf)).And(b.Greater(0))
	return withSignOf(x, vec.Patch(rest, long, longMod, a, b))
}

// remainder corrects for a quotient that was rounded up to the next integer.
func remainder[L vec.Lane](a, b, quotient vec.Floats[L]) vec.Floats[L] {
	r := quotient.Round(vec.TowardZero).MulFrom(b, a)
	return r.Add(b.Where(r.Less(0)))
}

// longMod takes off 40 bits of the quotient at a time, in float64, with the
// divisor scaled up to within 2^40 of what remains.
func longMod(args ...f32) f32 {
	const exponentBits, mantissaBits uint64 = 0x7FF << 52, 1<<52 - 1
	a, b := vec.Widen(args[0]), vec.Widen(args[1])
	r, mantissa := a.Var(a), b.Bits().And(mantissaBits)
	unfinished := func() vec.Bools[float64] { return r.GreaterEqual(b).And(r.Less(inf)).And(b.Greater(0)) }
	vec.WhileAny(a.Kernel(), unfinished, func(active vec.Bools[float64]) {
		divisor := r.Mul(0x1p-40).Bits().And(exponentBits).Or(mantissa).Floats().AtLeast(b)
		r.Set(active.Select(remainder(r, divisor, r.Div(divisor)), r))
	})
	return vec.Narrow(r)
}

// RoundToBF16 returns the nearest bf16 value, ties to even.
func RoundToBF16(x f32) f32 {
	bits := x.Bits()
	rounded := bits.Add(bits.Shr(16).And(1)).Add(0x7FFF).And(-1 << 16)
	return x.IsNaN().Select(bits.Const(0x7FC00000).Floats(), rounded.Floats())
}
