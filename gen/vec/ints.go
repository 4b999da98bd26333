package vec

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/reg"
)

// Bits returns a's lanes as integers, bit for bit.
func (a Floats[L]) Bits() Ints[L] { return Ints[L](a) }

// Floats returns a's lanes as floating-point numbers, bit for bit.
func (a Ints[L]) Floats() Floats[L] { return Floats[L](a) }

// Const returns x as a vector of a's type. A number keeps its low bits.
func (a Ints[L]) Const(x Operand) Ints[L] {
	var bits uint64
	switch x := x.(type) {
	case Ints[L]:
		return x
	case int:
		bits = uint64(x)
	case uint64:
		bits = x
	default:
		panic(fmt.Sprintf("a %T is no operand for a %T", x, a))
	}
	return Ints[L]{a.k, []reg.Register{a.k.splat(bytesOf(bits)[:laneBytes[L]()])}}
}

func (a Ints[L]) binary(op lanewise, b Operand) Ints[L] {
	return a.Floats().binary(op, a.Const(b).Floats()).Bits()
}

// Add returns a + b, wrapping around.
func (a Ints[L]) Add(b Operand) Ints[L] { return a.binary(addInts, b) }

// Sub returns a − b, wrapping around.
func (a Ints[L]) Sub(b Operand) Ints[L] { return a.binary(subInts, b) }

// From returns b − a, wrapping around.
func (a Ints[L]) From(b Operand) Ints[L] { return a.Const(b).Sub(a) }

// And returns a & b.
func (a Ints[L]) And(b Operand) Ints[L] { return a.binary(andBits, b) }

// Or returns a | b.
func (a Ints[L]) Or(b Operand) Ints[L] { return a.binary(orBits, b) }

// Xor returns a ^ b.
func (a Ints[L]) Xor(b Operand) Ints[L] { return a.binary(xorBits, b) }

func (a Ints[L]) shift(op byWidth, n int) Ints[L] {
	return a.Floats().unary(func(x reg.Register, laneBytes int) reg.Register { return a.k.shift(op, laneBytes, x, n) }).Bits()
}

// Shl returns a << n.
func (a Ints[L]) Shl(n int) Ints[L] { return a.shift(shiftLeft, n) }

// Shr returns a >> n, unsigned.
func (a Ints[L]) Shr(n int) Ints[L] { return a.shift(shiftRight, n) }

// Sar returns a >> n, signed. AVX2 has it for 32-bit lanes only.
func (a Ints[L]) Sar(n int) Ints[L] { return a.shift(shiftRightSigned, n) }

// Greater returns a > b, signed.
func (a Ints[L]) Greater(b Operand) Bools[L] {
	greater := func(r ...reg.Register) reg.Register { return a.k.greaterInts(laneBytes[L](), r[0], r[1]) }
	return Bools[L]{a.k, each(greater, a.regs, a.Const(b).regs)}
}

// Negative returns a < 0, which for the bits of a number is its sign bit.
func (a Ints[L]) Negative() Bools[L] { return a.Const(0).Greater(a) }

// AddInt16Products adds to each lane of sum the products of its two int16 values
// in a and b, wrapping around.
func AddInt16Products(sum, a, b Ints[float32]) Ints[float32] {
	k := sum.k
	return Ints[float32]{k, each(func(r ...reg.Register) reg.Register {
		return k.lanewise(addInts, 4, r[0], k.int16Products(r[1], r[2]))
	}, sum.regs, a.regs, b.regs)}
}

// AddByteProducts adds to each lane of sum the products of its four bytes, which
// are unsigned in a and signed in b, wrapping around. It needs AVX512VNNI.
func AddByteProducts(sum, a, b Ints[float32]) Ints[float32] {
	return Ints[float32]{sum.k, each(func(r ...reg.Register) reg.Register { return sum.k.addByteProducts(r[0], r[1], r[2]) }, sum.regs, a.regs, b.regs)}
}

// ToInts rounds toward zero. NaN, and what does not fit, gives −2^31.
func ToInts(a F32) Ints[float32] { return a.unary(a.k.truncateToInt32).Bits() }

// ToFloats converts, rounding to nearest.
func ToFloats(a Ints[float32]) F32 { return a.Floats().unary(a.k.int32ToFloat) }

// Lookup returns values[index&7] in each lane.
func Lookup(values [8]float32, index Ints[float32]) F32 {
	k := index.k
	entries := table(k, func(i int) uint32 { return math.Float32bits(values[i%8]) })
	entries = k.clone(entries) // if the table stays in memory, the bundle shares one load
	return index.Floats().unary(func(x reg.Register, _ int) reg.Register { return k.permute(entries, x) })
}

// Iota returns 0, 1, 2, ... across the span's lanes.
func (s Span) Iota() F32 {
	return F32{s.k, times(s.registers, func(r int) reg.Register {
		return table(s.k, func(i int) uint32 { return math.Float32bits(float32(r*s.k.Target.Lanes + i)) })
	})}
}
