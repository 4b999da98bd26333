package vec

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/reg"
)

// An Operand is a vector of the receiver's type, or a Go number for every lane.
type Operand any

// Const returns x in every lane.
func (k *Kernel) Const(x float32) F32 { return F32{k: k}.Const(x) }

// Zero returns zero in every lane. Unlike a constant, it holds no register before
// this point.
func (k *Kernel) Zero() F32 { return F32{k, []reg.Register{k.zero()}} }

// Kernel returns the kernel that a belongs to.
func (a Floats[L]) Kernel() *Kernel { return a.k }

// Const returns x as a vector of a's type. A number is rounded to nearest.
func (a Floats[L]) Const(x Operand) Floats[L] {
	var value float64
	switch x := x.(type) {
	case Floats[L]:
		return x
	case int:
		value = float64(x)
	case float32:
		value = float64(x)
	case float64:
		value = x
	default:
		panic(fmt.Sprintf("a %T is no operand for a %T", x, a))
	}
	lane := bytesOf(math.Float64bits(value))
	if laneBytes[L]() == 4 {
		lane = bytesOf(math.Float32bits(float32(value)))
	}
	return a.with([]reg.Register{a.k.splat(lane)})
}

func (a Floats[L]) with(regs []reg.Register) Floats[L] { return Floats[L]{a.k, regs} }

// Var returns a new variable as wide as the span that starts at a.
func (s Span) Var(a F32) F32 { return a.with(s.k.variables(a.regs, s.registers)) }

// Var returns a new variable as wide as a that starts at x.
func (a Floats[L]) Var(x Operand) Floats[L] {
	return a.with(a.k.variables(a.Const(x).regs, len(a.regs)))
}

// Set assigns b to a, which must not be a constant.
func (a Floats[L]) Set(b Operand) { a.k.assignAll(a.regs, a.Const(b).regs) }

func (a Floats[L]) binary(op lanewise, b Operand) Floats[L] {
	return a.with(a.k.binary(op, laneBytes[L](), a.regs, a.Const(b).regs))
}

// Add returns a + b.
func (a Floats[L]) Add(b Operand) Floats[L] { return a.binary(addFloats, b) }

// Sub returns a − b.
func (a Floats[L]) Sub(b Operand) Floats[L] { return a.binary(subFloats, b) }

// From returns b − a.
func (a Floats[L]) From(b Operand) Floats[L] { return a.Const(b).Sub(a) }

// Mul returns a · b.
func (a Floats[L]) Mul(b Operand) Floats[L] { return a.binary(mulFloats, b) }

// Div returns a / b.
func (a Floats[L]) Div(b Operand) Floats[L] { return a.binary(divFloats, b) }

// Reciprocal returns 1 / a, correctly rounded.
func (a Floats[L]) Reciprocal() Floats[L] { return a.Const(1).Div(a) }

// AtLeast returns bound where a < bound, and a elsewhere, so a NaN in a stays.
func (a Floats[L]) AtLeast(bound Operand) Floats[L] { return a.Const(bound).binary(firstIfGreater, a) }

// AtMost returns bound where a > bound, and a elsewhere, so a NaN in a stays.
func (a Floats[L]) AtMost(bound Operand) Floats[L] { return a.Const(bound).binary(firstIfLess, a) }

func (a Floats[L]) fused(op fusedOp, b, c Operand) Floats[L] {
	fuse := func(r ...reg.Register) reg.Register { return a.k.fused(op, laneBytes[L](), r[0], r[1], r[2]) }
	return a.with(each(fuse, a.regs, a.Const(b).regs, a.Const(c).regs))
}

// MulAdd returns a·b + c, rounded once.
func (a Floats[L]) MulAdd(b, c Operand) Floats[L] { return a.fused(mulAdd, b, c) }

// MulSub returns a·b − c, rounded once.
func (a Floats[L]) MulSub(b, c Operand) Floats[L] { return a.fused(mulSub, b, c) }

// MulFrom returns c − a·b, rounded once.
func (a Floats[L]) MulFrom(b, c Operand) Floats[L] { return a.fused(mulFrom, b, c) }

// Poly returns c[0] + c[1]·a + c[2]·a² + ..., by Horner's rule.
func (a Floats[L]) Poly(c ...float64) Floats[L] {
	sum := a.Const(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = sum.MulAdd(a, c[i])
	}
	return sum
}

func (a Floats[L]) unary(op func(x reg.Register, laneBytes int) reg.Register) Floats[L] {
	return a.with(each(func(r ...reg.Register) reg.Register { return op(r[0], laneBytes[L]()) }, a.regs))
}

// Sqrt returns the square root, correctly rounded.
func (a Floats[L]) Sqrt() Floats[L] { return a.unary(a.k.sqrt) }

// Round returns an integer near a, with a's sign.
func (a Floats[L]) Round(mode Rounding) Floats[L] {
	return a.unary(func(x reg.Register, laneBytes int) reg.Register { return a.k.round(x, laneBytes, mode) })
}

func (a Floats[L]) signBit() Ints[L] { return a.Const(math.Copysign(0, -1)).Bits() }

// Sign returns a zero with the sign of a.
func (a Floats[L]) Sign() Floats[L] { return a.Bits().And(a.signBit()).Floats() }

// Abs clears the sign bit.
func (a Floats[L]) Abs() Floats[L] { return a.Bits().And(uint64(1)<<(8*laneBytes[L]()-1) - 1).Floats() }

// Neg flips the sign bit.
func (a Floats[L]) Neg() Floats[L] { return a.Bits().Xor(a.signBit()).Floats() }

// TimesSignOf flips a's sign where b's sign bit is set.
func (a Floats[L]) TimesSignOf(b Floats[L]) Floats[L] { return a.Bits().Xor(b.Sign().Bits()).Floats() }

// Fold adds the registers of a bundle, a power of two of them, pairwise.
func (a Floats[L]) Fold() Floats[L] { return a.fold(Floats[L].Add) }

func (a Floats[L]) fold(op func(a Floats[L], b Operand) Floats[L]) Floats[L] {
	for n := len(a.regs) / 2; n > 0; n /= 2 {
		a = op(a.with(a.regs[:n]), a.with(a.regs[n:]))
	}
	return a
}

// Reduce combines all of a bundle's lanes pairwise, and returns one register with
// the result in every lane. op must commute.
func Reduce(a F32, op func(a F32, b Operand) F32) F32 {
	a = a.fold(op)
	for distance := a.k.Target.Lanes / 2; distance > 0; distance /= 2 {
		a = op(a, a.with([]reg.Register{a.k.pick32(a.regs[0], func(i int) int { return i ^ distance })}))
	}
	return a
}

// Widen converts exactly.
func Widen(a F32) F64 {
	var regs []reg.Register
	for _, r := range a.regs {
		regs = append(regs, a.k.widenF32(r)...)
	}
	if len(a.regs) == 1 && a.k.uniform[a.regs[0].ID()] {
		regs = regs[:1]
	}
	return F64{a.k, regs}
}

// Narrow rounds to nearest.
func Narrow(a F64) F32 {
	regs := stretch(a.regs, max(2, len(a.regs)))
	return F32{a.k, times(len(regs)/2, func(i int) reg.Register {
		return a.k.joinHalves(a.k.narrowF64(regs[2*i]), a.k.narrowF64(regs[2*i+1]))
	})}
}

// Scale returns a·2^n, rounded once. n is an integer from −250 to 250, or NaN
// where a is NaN. The targets agree as long as a·2^floor(n/2) is exact.
func Scale(a, n F32) F32 { return a.k.scale(a, n) }

// Normalize returns m in [2/3, 4/3) and the integer e with a = m·2^e, for a
// positive and finite a, subnormal or not. Elsewhere e is arbitrary, and m is
// in range or NaN, which it is only if a is.
func Normalize(a F32) (m, e F32) { return a.k.normalize(a) }

// LogEdges returns y where x is positive and finite, and log(x) elsewhere.
func LogEdges(x, y F32) F32 { return x.k.logEdges(x, y) }
