package vec

import (
	"fmt"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/x86"

	"github.com/avokern/avokern/gen/vec/regalloc"
)

// A Cond is a test on scalars. It is evaluated anew at each branch on it.
type Cond struct {
	test                    func()
	jumpIfTrue, jumpIfFalse any
}

// Not returns the opposite test.
func (c Cond) Not() Cond { return Cond{c.test, c.jumpIfFalse, c.jumpIfTrue} }

// NonZero tests a != 0.
func (a Int) NonZero() Cond {
	return Cond{func() { a.k.do(x86.CMPQ, a.r, operand.I8(0)) }, x86.JNE, x86.JEQ}
}

// HasAny tests a&bits != 0.
func (a Int) HasAny(bits int) Cond {
	return Cond{func() { a.k.do(x86.TESTQ, Imm(bits).operand(), a.r) }, x86.JNE, x86.JEQ}
}

// Less tests a < b.
func (a Int) Less(b Scalar) Cond {
	return Cond{func() { a.k.do(x86.CMPQ, a.r, b.operand()) }, x86.JLT, x86.JGE}
}

// CountDown decrements a, and tests whether that made it zero.
func (a Int) CountDown() Cond {
	decrement := func() { a.k.record(&regalloc.Instr{Form: formOf(x86.DECQ, a.r), Effect: regalloc.Updates}) }
	return Cond{decrement, x86.JEQ, x86.JNE}
}

// Guesses of how often a block runs, which decide what stays in registers.
const (
	loopWeight   = 8
	branchWeight = 0.5
	rareWeight   = 1.0 / 32
)

func (k *Kernel) weighted(factor float64, body func()) {
	outer := k.weight
	k.weight *= factor
	body()
	k.weight = outer
}

func (k *Kernel) newLabel(name string) ir.Label {
	k.labels++
	return ir.Label(fmt.Sprintf("%s%d", name, k.labels))
}

func (k *Kernel) jump(to ir.Label) { k.do(x86.JMP, operand.LabelRef(to)) }

func (k *Kernel) jumpIf(c Cond, to ir.Label) {
	c.test()
	k.do(c.jumpIfTrue, operand.LabelRef(to))
}

func (k *Kernel) when(c Cond, weight float64, body func()) {
	skip := k.newLabel("skip")
	k.jumpIf(c.Not(), skip)
	k.weighted(weight, body)
	k.node(skip)
}

// If runs body when c holds. Values leave a branch through Set.
func (k *Kernel) If(c Cond, body func()) { k.when(c, branchWeight, body) }

// Rarely is If for a body whose speed matters little.
func (k *Kernel) Rarely(c Cond, body func()) { k.when(c, rareWeight, body) }

// IfElse runs then when c holds, and otherwise when it does not.
func (k *Kernel) IfElse(c Cond, then, otherwise func()) { k.ifAll([]Cond{c}, then, otherwise) }

func (k *Kernel) ifAll(conds []Cond, then, otherwise func()) {
	other, done := k.newLabel("else"), k.newLabel("done")
	for _, c := range conds {
		k.jumpIf(c.Not(), other)
	}
	k.weighted(branchWeight, then)
	k.jump(done)
	k.node(other)
	k.weighted(branchWeight, otherwise)
	k.node(done)
}

// until runs body, and again until done holds.
func (k *Kernel) until(done Cond, body func()) {
	top := k.newLabel("loop")
	k.node(top)
	k.weighted(loopWeight, func() {
		body()
		k.jumpIf(done.Not(), top)
	})
}

// While runs body for as long as c holds.
func (k *Kernel) While(c Cond, body func()) {
	k.when(c, 1, func() { k.until(c.Not(), body) })
}

// Repeat runs body n times, for n that is not negative.
func (k *Kernel) Repeat(n Int, body func()) {
	left := n.Var()
	k.when(left.NonZero(), 1, func() { k.until(left.CountDown(), body) })
}
