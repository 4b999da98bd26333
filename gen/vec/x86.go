package vec

// This file holds the instructions that AVX2 and AVX-512 share.

import (
	"errors"

	"github.com/mmcloughlin/avo/ir"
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

// A byWidth is an instruction for 32-bit lanes, and the same for 64-bit ones.
type byWidth [2]any

func (w byWidth) of(laneBytes int) any { return w[laneBytes/8] }

// A lanewise is an instruction that combines two vectors lane by lane.
type lanewise struct {
	byWidth
	commutes bool
}

var (
	addFloats      = lanewise{byWidth{x86.VADDPS, x86.VADDPD}, true}
	subFloats      = lanewise{byWidth{x86.VSUBPS, x86.VSUBPD}, false}
	mulFloats      = lanewise{byWidth{x86.VMULPS, x86.VMULPD}, true}
	divFloats      = lanewise{byWidth{x86.VDIVPS, x86.VDIVPD}, false}
	firstIfGreater = lanewise{byWidth{x86.VMAXPS, x86.VMAXPD}, false} // a > b ? a : b
	firstIfLess    = lanewise{byWidth{x86.VMINPS, x86.VMINPD}, false} // a < b ? a : b
	addInts        = lanewise{byWidth{x86.VPADDD, x86.VPADDQ}, true}
	subInts        = lanewise{byWidth{x86.VPSUBD, x86.VPSUBQ}, false}
	andBits        = lanewise{byWidth{x86.VANDPS, x86.VANDPD}, true}
	orBits         = lanewise{byWidth{x86.VORPS, x86.VORPD}, true}
	xorBits        = lanewise{byWidth{x86.VXORPS, x86.VXORPD}, true}
	secondBitsOnly = lanewise{byWidth{x86.VANDNPS, x86.VANDNPD}, false} // b &^ a

	compareFloats    = byWidth{x86.VCMPPS, x86.VCMPPD}
	compareGreater   = byWidth{x86.VPCMPGTD, x86.VPCMPGTQ}
	shiftLeft        = byWidth{x86.VPSLLD, x86.VPSLLQ}
	shiftRight       = byWidth{x86.VPSRLD, x86.VPSRLQ}
	shiftRightSigned = byWidth{x86.VPSRAD, x86.VPSRAQ}
)

// laneForm is the form of an instruction that can broadcast its memory operand.
func laneForm(op byWidth, laneBytes int, operands ...operand.Op) form {
	return form{Constructor: op.of(laneBytes), Operands: operands, LaneBytes: laneBytes}
}

func (k *Kernel) lanewise(op lanewise, laneBytes int, a, b reg.Register) reg.Register {
	f := laneForm(op.byWidth, laneBytes, b, a)
	f.Commutes = op.commutes
	return k.define(k.code.NewRegister(reg.KindVector), f)
}

// A fusedOp is the three encodings of a fused multiply-add.
type fusedOp struct{ form132, form213, form231 byWidth }

var (
	mulAdd = fusedOp{
		byWidth{x86.VFMADD132PS, x86.VFMADD132PD}, byWidth{x86.VFMADD213PS, x86.VFMADD213PD}, byWidth{x86.VFMADD231PS, x86.VFMADD231PD},
	}
	mulSub = fusedOp{
		byWidth{x86.VFMSUB132PS, x86.VFMSUB132PD}, byWidth{x86.VFMSUB213PS, x86.VFMSUB213PD}, byWidth{x86.VFMSUB231PS, x86.VFMSUB231PD},
	}
	mulFrom = fusedOp{
		byWidth{x86.VFNMADD132PS, x86.VFNMADD132PD}, byWidth{x86.VFNMADD213PS, x86.VFNMADD213PD}, byWidth{x86.VFNMADD231PS, x86.VFNMADD231PD},
	}
)

// fused computes ±a·b ± c in whichever operand's register is free.
func (k *Kernel) fused(op fusedOp, laneBytes int, a, b, c reg.Register) reg.Register {
	// Only the first operand can come from memory, so a constant goes there.
	intoFactor := func(factor, other reg.Register) form {
		if k.code.IsConstant(other) && !k.code.IsConstant(c) {
			return laneForm(op.form132, laneBytes, other, c, factor)
		}
		return laneForm(op.form213, laneBytes, c, other, factor)
	}
	intoAddend := laneForm(op.form231, laneBytes, b, a, c)
	intoAddend.Commutes = true
	return k.overwriting(intoAddend, intoFactor(a, b), intoFactor(b, a))
}

// Predicates of VCMPPS that raise no exception on a quiet NaN.
const (
	equal          = 0x00
	unordered      = 0x03
	notEqual       = 0x04
	less           = 0x11
	lessOrEqual    = 0x12
	notLess        = 0x15
	notLessOrEqual = 0x16
	notGreater     = 0x1A
	greaterOrEqual = 0x1D
	greater        = 0x1E
)

// control returns the rounding's code in an instruction's immediate.
func (mode Rounding) control() operand.U8 {
	return map[Rounding]operand.U8{Down: 1, Up: 2, TowardZero: 3}[mode]
}

func (k *Kernel) sqrt(x reg.Register, laneBytes int) reg.Register {
	return k.vector(byWidth{x86.VSQRTPS, x86.VSQRTPD}.of(laneBytes), x)
}

func (k *Kernel) shift(op byWidth, laneBytes int, x reg.Register, n int) reg.Register {
	return k.vector(op.of(laneBytes), operand.U8(n), x)
}

func (k *Kernel) truncateToInt32(x reg.Register, _ int) reg.Register {
	return k.vector(x86.VCVTTPS2DQ, x)
}
func (k *Kernel) int32ToFloat(x reg.Register, _ int) reg.Register { return k.vector(x86.VCVTDQ2PS, x) }

func (k *Kernel) permute(entries, index reg.Register) reg.Register {
	return k.vector(x86.VPERMPS, entries, index)
}

func (k *Kernel) int16Products(a, b reg.Register) reg.Register { return k.vector(x86.VPMADDWD, b, a) }

func (k *Kernel) addByteProducts(sum, unsigned, signed reg.Register) reg.Register {
	return k.overwriting(formOf(x86.VPDPBUSD, signed, unsigned, sum))
}

func (k *Kernel) zero() reg.Register {
	return k.vector(clearVector)
}

// clearVector hides from the allocator that it reads r, whose value does not matter.
func clearVector(r operand.Op) (*ir.Instruction, error) {
	if x, ok := r.(reg.Register); ok {
		return x86.VXORPS(x, x, x)
	}
	return nil, errors.New("only a register can be cleared")
}

func (k *Kernel) narrowF64(x reg.Register) reg.Register {
	half := k.Target.RegisterBytes() / 2
	return k.shortVector(half, map[int]any{16: x86.VCVTPD2PSY, 32: x86.VCVTPD2PS}[half], x)
}

const canonicalBF16NaN = 0x7FC0

var broadcastLane = byWidth{x86.VBROADCASTSS, x86.VBROADCASTSD}

func (k *Kernel) broadcast(at operand.Mem, laneBytes int) []reg.Register {
	r := k.vector(broadcastLane.of(laneBytes), at)
	k.uniform[r.ID()] = true
	return []reg.Register{r}
}

// widenF32 returns two registers of float64 lanes.
func (k *Kernel) widenF32(x reg.Register) []reg.Register {
	return []reg.Register{k.vector(x86.VCVTPS2PD, lowHalf(x)), k.vector(x86.VCVTPS2PD, lowHalf(k.upperHalf(x)))}
}

func (k *Kernel) widenF16(x reg.Register) reg.Register { return k.vector(x86.VCVTPH2PS, lowHalf(x)) }

func (k *Kernel) narrowF16(x reg.Register, mode Rounding) reg.Register {
	return k.shortVector(k.Target.RegisterBytes()/2, x86.VCVTPS2PH, mode.control(), x)
}

// addTotalTo adds the sum of x's float32 lanes to a float64 in memory.
func (k *Kernel) addTotalTo(at operand.Mem, x reg.Register) {
	for bytes := k.Target.RegisterBytes() / 2; bytes >= 16; bytes /= 2 {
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
	return times(registers, func(i int) reg.Register { return k.vector(moveVector, at.Offset(i*k.Target.RegisterBytes())) })
}

func (k *Kernel) storeWhole(at operand.Mem, regs []reg.Register) { k.storeWith(moveVector, at, regs) }
func (k *Kernel) streamWhole(at operand.Mem, regs []reg.Register) {
	k.storeWith(x86.VMOVNTPS, at, regs)
}

func (k *Kernel) storeWith(constructor any, at operand.Mem, regs []reg.Register) {
	for i, r := range regs {
		k.do(constructor, r, at.Offset(i*k.Target.RegisterBytes()))
	}
}

// Fence orders the streaming stores so far before all later stores, so that
// other goroutines see them.
func (k *Kernel) Fence() { k.do(x86.SFENCE) }

func (k *Kernel) prefetch(at operand.Mem)    { k.do(x86.PREFETCHT0, at) }
func (k *Kernel) prefetchFar(at operand.Mem) { k.do(x86.PREFETCHT1, at) }

// leaveVectorCode spares Go's SSE code the cost of dirty upper halves.
func (k *Kernel) leaveVectorCode() { k.do(x86.VZEROUPPER) }
