package vec

import (
	"fmt"

	"github.com/mmcloughlin/avo/reg"

	"github.com/avokern/avokern/internal/mem"
)

// A Lane is the type of a vector's lanes.
type Lane interface{ float32 | float64 }

// A bundle is the registers of a vector value.
type bundle struct {
	k    *Kernel
	regs []reg.Register
}

type (
	// Floats is a bundle of floating-point lanes.
	Floats[L Lane] bundle
	// Ints is a bundle of integers, as wide as the lanes L.
	Ints[L Lane] bundle
	// Bools is a bundle of booleans, one for each of the lanes L.
	Bools[L Lane] bundle

	// F32 is a bundle of float32 lanes.
	F32 = Floats[float32]
	// F64 is a bundle of float64 lanes. Widening an F32 doubles its registers.
	F64 = Floats[float64]
	// Mask is the booleans of an F32.
	Mask = Bools[float32]
)

func laneBytes[L Lane]() int { return mem.SizeOf[L]() }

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

// stretch repeats a bundle of one register n times.
func stretch(regs []reg.Register, n int) []reg.Register {
	return times(n, func(i int) reg.Register { return regs[i%len(regs)] })
}

func (k *Kernel) binary(op lanewise, laneBytes int, a, b []reg.Register) []reg.Register {
	return each(func(r ...reg.Register) reg.Register { return k.lanewise(op, laneBytes, r[0], r[1]) }, a, b)
}

func (k *Kernel) variables(initial []reg.Register, n int) []reg.Register {
	return each(func(r ...reg.Register) reg.Register { return k.clone(r[0]) }, stretch(initial, n))
}

func (k *Kernel) assignAll(dst, src []reg.Register) {
	if len(src) != 1 && len(src) != len(dst) {
		panic(fmt.Sprintf("a bundle of %d registers is assigned to one of %d", len(src), len(dst)))
	}
	for i, r := range dst {
		if k.code.IsConstant(r) {
			panic("assignment to a constant")
		}
		k.assign(r, src[i%len(src)])
	}
}
