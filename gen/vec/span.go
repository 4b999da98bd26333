package vec

import (
	"math/bits"

	"github.com/mmcloughlin/avo/reg"
)

// A Span is the elements that one step of a loop covers: a whole bundle, or
// only its first few lanes. Loads give zero in the other lanes, and no access
// touches their memory.
type Span struct {
	k         *Kernel
	registers int
	tail      *tail // nil if the span is whole
}

// A tail is a count below the span's width, with the masks that express it.
type tail struct {
	count      Int
	mayBeWhole bool           // count may equal the width
	lanes      []reg.Register // a mask for each register of the bundle
	extra      []reg.Register // what else the backend needs
}

// Whole returns the span of a bundle of this many registers.
func (k *Kernel) Whole(registers int) Span { return Span{k: k, registers: registers} }

// Partial returns the span of the first count lanes of a bundle, from 1 to all.
func (k *Kernel) Partial(count Int, registers int) Span {
	s := Span{k, registers, &tail{count: count, mayBeWhole: true}}
	k.prepareTail(s.tail, registers)
	return s
}

// Whole returns the span of all of s's bundle.
func (s Span) Whole() Span { return s.k.Whole(s.registers) }

// Width returns the number of lanes in the bundle.
func (s Span) Width() int { return s.registers * s.k.Target.Lanes }

// IsWhole reports whether the span covers its whole bundle.
func (s Span) IsWhole() bool { return s.tail == nil }

// Clear returns x with zero in the lanes that the span does not cover.
func (s Span) Clear(x F32) F32 {
	if s.tail == nil {
		return x
	}
	return x.Where(Mask{s.k, s.tail.lanes})
}

// Pad returns x with a value in the lanes that the span does not cover.
func (s Span) Pad(x F32, value Operand) F32 {
	if s.tail == nil {
		return x
	}
	return Mask{s.k, s.tail.lanes}.Select(x, value)
}

func (s Span) count() Int {
	if s.tail == nil {
		return s.k.Int(s.Width())
	}
	return s.tail.count
}

// A Run is a number of elements cut into whole spans and a partial one.
type Run struct {
	steps       Int
	whole, rest Span
}

// Run cuts n elements into bundles of a power of two of registers. It builds
// the masks of the last one, so call it outside the loops that reuse them.
func (k *Kernel) Run(n Int, registers int) Run {
	whole := k.Whole(registers)
	rest := whole
	rest.tail = &tail{count: n.And(Imm(whole.Width() - 1))}
	k.prepareTail(rest.tail, registers)
	return Run{n.Shr(bits.TrailingZeros(uint(whole.Width()))), whole, rest}
}

// Each runs step on every span in turn, so one description serves the body and
// the tail.
func (r Run) Each(step func(Span)) {
	k := r.whole.k
	k.Repeat(r.steps, func() { step(r.whole) })
	k.when(r.rest.tail.count.NonZero(), 1, func() { step(r.rest) })
}

// Advance moves an index on for the next span. After the tail there is none.
func (s Span) Advance(index Int, by Scalar) {
	if s.tail == nil {
		index.Advance(by)
	}
}

// LimitUnroll keeps the bundles of Sweep to so many registers, a power of two.
func (k *Kernel) LimitUnroll(registers int) { k.unroll = min(k.unroll, registers) }

// Sweep runs step on every span of n elements, with i at the span's first. Its
// bundles are the widest that stay in registers. What they leave is done a
// register at a time, so a short call does not pay for a whole bundle.
func (k *Kernel) Sweep(n Int, step func(s Span, i Int)) {
	k.unrolls = true
	whole, one, i := k.Whole(k.unroll), k.Whole(1), k.Int(0)
	end := n.And(Imm(-whole.Width()))
	k.While(i.Less(end), func() {
		step(whole, i)
		i.Advance(Imm(whole.Width()))
	})
	k.Aside(func() {
		k.While(i.Less(n), func() {
			step(k.Partial(n.Sub(i).AtMost(Imm(one.Width())), 1), i)
			i.Advance(Imm(one.Width()))
		})
	})
}
