package vec

import (
	"fmt"
	"slices"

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

// Equal tests a == b.
func (a Int) Equal(b Scalar) Cond {
	return Cond{func() { a.k.do(x86.CMPQ, a.r, b.operand()) }, x86.JEQ, x86.JNE}
}

// AtLeast tests a >= b.
func (a Int) AtLeast(b Scalar) Cond { return a.Less(b).Not() }

// CountDown decrements a, and tests whether that made it zero.
func (a Int) CountDown() Cond {
	decrement := func() { a.k.record(&regalloc.Instr{Form: formOf(x86.DECQ, a.r), Effect: regalloc.Updates}) }
	return Cond{decrement, x86.JEQ, x86.JNE}
}

// Guesses of how often a block runs, which decide what stays in registers.
const (
	loopWeight      = 16
	asideLoopWeight = 1.5
	branchWeight    = 0.5
	rareWeight      = 1.0 / 8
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

// Rarely is If for a body that is best kept out of the way: of the registers,
// and of the straight path through a loop.
func (k *Kernel) Rarely(c Cond, body func()) { k.Usually(c.Not(), func() {}, body) }

// Usually is IfElse with a rare second branch. That branch may Set a value that
// the first one made.
func (k *Kernel) Usually(c Cond, then, otherwise func()) {
	d := detour{k.newLabel("rare"), k.newLabel("back")}
	k.jumpIf(c.Not(), d.start)
	then()
	k.node(d.start)
	k.Aside(otherwise)
	k.jump(d.back)
	k.node(d.back)
	k.detours = append(k.detours, d)
}

// Aside runs body, and tells the register allocator that its speed matters
// little, loops and all.
func (k *Kernel) Aside(body func()) {
	outer := k.loopWeight
	k.loopWeight = asideLoopWeight
	k.weighted(rareWeight, body)
	k.loopWeight = outer
}

// A detour is rare code, from one label up to another.
type detour struct{ start, back ir.Label }

// moveDetours puts rare code after the function's end. Until its registers are
// assigned it stays in line, where its values' lifetimes are plain to see.
func (k *Kernel) moveDetours(nodes []ir.Node) []ir.Node {
	for _, d := range k.detours {
		start, back := slices.Index(nodes, ir.Node(d.start)), slices.Index(nodes, ir.Node(d.back))
		nodes = slices.Concat(nodes[:start], nodes[back:], nodes[start:back])
	}
	return nodes
}

// IfElse runs then when c holds, and otherwise when it does not.
func (k *Kernel) IfElse(c Cond, then, otherwise func()) { k.ifAll([]Cond{c}, then, otherwise) }

func (k *Kernel) ifAll(conds []Cond, then, otherwise func()) {
	k.Switch(Case{conds, then}, Case{Do: otherwise})
}

// A Case is a body that runs when all of its conditions hold.
type Case struct {
	When []Cond
	Do   func()
}

// Switch runs the first case whose conditions hold, if any does.
func (k *Kernel) Switch(cases ...Case) {
	done := k.newLabel("done")
	for i, c := range cases {
		next := k.newLabel("case")
		for _, cond := range c.When {
			k.jumpIf(cond.Not(), next)
		}
		k.weighted(branchWeight, c.Do)
		if i < len(cases)-1 {
			k.jump(done)
		}
		if len(c.When) > 0 {
			k.node(next)
		}
	}
	if len(cases) > 1 {
		k.node(done)
	}
}

// Cover runs body at 0, step, 2·step, ... to cover n, which is at least step. The
// last step moves back to end at n, so body must bear being done twice.
func (k *Kernel) Cover(n Int, step int, body func(at Int)) {
	last, next := n.Sub(Imm(step)), k.Int(0)
	k.until(next.AtLeast(n), func() {
		body(next.Min(last))
		next.Advance(Imm(step))
	})
}

// until runs body, and again until done holds.
func (k *Kernel) until(done Cond, body func()) {
	top := k.newLabel("loop")
	k.node(top)
	k.weighted(k.loopWeight, func() {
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
