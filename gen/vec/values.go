package vec

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/reg"
)

// A bundle is the registers of a vector value.
type bundle struct {
	k    *Kernel
	regs []reg.Register
}

type (
	// F32 is a bundle of float32 lanes.
	F32 bundle
	// Mask is a bundle of booleans, one for each lane of an [F32].
	Mask bundle
)

// each applies op across bundles, register by register.
func each(op func(r ...reg.Register) reg.Register, bundles ...[]reg.Register) []reg.Register {
	n := 1
	for _, b := range bundles {
		if len(b) != 1 && n != 1 && len(b) != n {
			panic(fmt.Sprintf("bundles of %d and %d registers do not combine", n, len(b)))
		}
		n = max(n, len(b))
	}
	return times(n, func(i int) reg.Register {
		args := make([]reg.Register, len(bundles))
		for j, b := range bundles {
			args[j] = b[i%len(b)]
		}
		return op(args...)
	})
}

func times(n int, register func(i int) reg.Register) []reg.Register {
	regs := make([]reg.Register, n)
	for i := range regs {
		regs[i] = register(i)
	}
	return regs
}

// Const returns x in every lane.
func (k *Kernel) Const(x float32) F32 {
	return F32{k, []reg.Register{k.splat32(math.Float32bits(x))}}
}

// Var returns a new variable as wide as the span that starts at a.
func (s Span) Var(a F32) F32 {
	return F32{s.k, times(s.registers, func(i int) reg.Register { return s.k.clone(a.regs[i%len(a.regs)]) })}
}

// Set assigns b to a, which must not be a constant.
func (a F32) Set(b F32) {
	for i, r := range a.regs {
		if a.k.code.IsConstant(r) {
			panic("assignment to a constant")
		}
		a.k.assign(r, b.regs[i%len(b.regs)])
	}
}

func (k *Kernel) binary(op lanewise, a, b []reg.Register) []reg.Register {
	return each(func(r ...reg.Register) reg.Register { return k.lanewise(op, r[0], r[1]) }, a, b)
}

// Add returns a + b.
func (a F32) Add(b F32) F32 { return F32{a.k, a.k.binary(addF32, a.regs, b.regs)} }

// Mul returns a · b.
func (a F32) Mul(b F32) F32 { return F32{a.k, a.k.binary(mulF32, a.regs, b.regs)} }

// AtLeast returns bound where a < bound, and a elsewhere, so a NaN in a stays.
func (a F32) AtLeast(bound F32) F32 { return F32{a.k, a.k.binary(firstIfGreater, bound.regs, a.regs)} }

func (a F32) fused(op fusedOp, b, c F32) F32 {
	return F32{a.k, each(func(r ...reg.Register) reg.Register { return a.k.fused(op, r[0], r[1], r[2]) }, a.regs, b.regs, c.regs)}
}

// MulAdd returns a·b + c, rounded once.
func (a F32) MulAdd(b, c F32) F32 { return a.fused(mulAddF32, b, c) }

// MulSub returns a·b − c, rounded once.
func (a F32) MulSub(b, c F32) F32 { return a.fused(mulSubF32, b, c) }

// NotAtMost returns !(a <= b), which holds for NaN.
func (a F32) NotAtMost(b F32) Mask {
	return Mask{a.k, each(func(r ...reg.Register) reg.Register { return a.k.compare(notLessOrEqual, r[0], r[1]) }, a.regs, b.regs)}
}

// Where returns a where m holds, and zero elsewhere.
func (a F32) Where(m Mask) F32 {
	return F32{a.k, each(func(r ...reg.Register) reg.Register { return a.k.keep(r[0], r[1]) }, m.regs, a.regs)}
}

// And returns m && n.
func (m Mask) And(n Mask) Mask {
	return Mask{m.k, each(func(r ...reg.Register) reg.Register { return m.k.andMasks(r[0], r[1]) }, m.regs, n.regs)}
}
