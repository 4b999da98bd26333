package vec

// This file holds the instructions that AVX2 and AVX-512 share.

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

var (
	moveGeneral   = x86.MOVQ
	moveVector    = x86.VMOVUPS
	moveMask      = x86.KMOVQ
	jumpIfZero    = x86.JEQ
	jumpIfNotZero = x86.JNE
)

// A lanewise is an instruction that combines two vectors lane by lane.
type lanewise struct {
	constructor any
	laneBytes   int
	commutes    bool
}

var (
	addF32         = lanewise{x86.VADDPS, 4, true}
	mulF32         = lanewise{x86.VMULPS, 4, true}
	firstIfGreater = lanewise{x86.VMAXPS, 4, false} // a > b ? a : b
	addF64         = lanewise{x86.VADDPD, 8, true}
	andBits        = lanewise{x86.VANDPS, 4, true}
)

func (k *Kernel) lanewise(op lanewise, a, b reg.Register) reg.Register {
	f := formOf(op.constructor, b, a)
	f.Commutes, f.LaneBytes = op.commutes, op.laneBytes
	return k.define(k.code.NewRegister(reg.KindVector), f)
}

// A fusedOp is the three encodings of a fused multiply-add.
type fusedOp struct {
	form132, form213, form231 any
	laneBytes                 int
}

var (
	mulAddF32 = fusedOp{x86.VFMADD132PS, x86.VFMADD213PS, x86.VFMADD231PS, 4}
	mulSubF32 = fusedOp{x86.VFMSUB132PS, x86.VFMSUB213PS, x86.VFMSUB231PS, 4}
)

// fused computes a·b ± c in whichever operand's register is free.
func (k *Kernel) fused(op fusedOp, a, b, c reg.Register) reg.Register {
	// Only the first operand can come from memory, so a constant goes there.
	intoFactor := func(factor, other reg.Register) form {
		if k.code.IsConstant(other) && !k.code.IsConstant(c) {
			return form{Constructor: op.form132, Operands: []operand.Op{other, c, factor}, LaneBytes: op.laneBytes}
		}
		return form{Constructor: op.form213, Operands: []operand.Op{c, other, factor}, LaneBytes: op.laneBytes}
	}
	intoAddend := form{Constructor: op.form231, Operands: []operand.Op{b, a, c}, LaneBytes: op.laneBytes, Commutes: true}
	return k.overwriting(intoAddend, intoFactor(a, b), intoFactor(b, a))
}

// Predicates of VCMPPS that raise no exception on a quiet NaN.
const (
	unordered      = 0x03
	notLessOrEqual = 0x16
)

const canonicalBF16NaN = 0x7FC0

func (k *Kernel) broadcastF32(at operand.Mem) reg.Register { return k.vector(x86.VBROADCASTSS, at) }

// widenF32 returns two registers of float64 lanes.
func (k *Kernel) widenF32(x reg.Register) []reg.Register {
	return []reg.Register{k.vector(x86.VCVTPS2PD, lowHalf(x)), k.vector(x86.VCVTPS2PD, lowHalf(k.upperHalf(x)))}
}

func (k *Kernel) widenF16(x reg.Register) reg.Register { return k.vector(x86.VCVTPH2PS, lowHalf(x)) }

func (k *Kernel) narrowF16(x reg.Register, mode Rounding) reg.Register {
	control := map[Rounding]operand.U8{TowardZero: 3}[mode] // 0 is to nearest
	return k.shortVector(k.Target.registerBytes()/2, x86.VCVTPS2PH, control, x)
}

// addTotalTo adds the sum of x's float32 lanes to a float64 in memory.
func (k *Kernel) addTotalTo(at operand.Mem, x reg.Register) {
	for bytes := k.Target.registerBytes() / 2; bytes >= 16; bytes /= 2 {
		x = k.shortVector(bytes, x86.VADDPS, low(k.upperHalf(low(x, 2*bytes)), bytes), low(x, bytes))
	}
	short := func(constructor any, operands ...operand.Op) reg.Register {
		return low(k.shortVector(16, constructor, operands...), 16)
	}
	x = low(x, 16)
	x = short(x86.VADDPS, short(x86.VUNPCKHPD, x, x), x)
	x = short(x86.VADDPS, short(x86.VMOVSHDUP, x), x)
	k.do(x86.VMOVSD, short(x86.VADDSD, at, short(x86.VCVTPS2PD, x)), at)
}

func (k *Kernel) loadWhole(at operand.Mem, registers int) []reg.Register {
	return times(registers, func(i int) reg.Register { return k.vector(moveVector, at.Offset(i*k.Target.registerBytes())) })
}

func (k *Kernel) storeWhole(at operand.Mem, regs []reg.Register) { k.storeWith(moveVector, at, regs) }
func (k *Kernel) streamWhole(at operand.Mem, regs []reg.Register) {
	k.storeWith(x86.VMOVNTPS, at, regs)
}

func (k *Kernel) storeWith(constructor any, at operand.Mem, regs []reg.Register) {
	for i, r := range regs {
		k.do(constructor, r, at.Offset(i*k.Target.registerBytes()))
	}
}

// Fence orders the streaming stores so far before all later stores, so that
// other goroutines see them.
func (k *Kernel) Fence() { k.do(x86.SFENCE) }

func (k *Kernel) prefetch(at operand.Mem) { k.do(x86.PREFETCHT0, at) }

// leaveVectorCode spares Go's SSE code the cost of dirty upper halves.
func (k *Kernel) leaveVectorCode() { k.do(x86.VZEROUPPER) }
