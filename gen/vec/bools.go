package vec

import "github.com/mmcloughlin/avo/reg"

func (a Floats[L]) compare(predicate uint8, b Operand) Bools[L] {
	compare := func(r ...reg.Register) reg.Register { return a.k.compare(predicate, laneBytes[L](), r[0], r[1]) }
	return Bools[L]{a.k, each(compare, a.regs, a.Const(b).regs)}
}

// Equal returns a == b. Like the next four, it is false for NaN.
func (a Floats[L]) Equal(b Operand) Bools[L] { return a.compare(equal, b) }

// Less returns a < b.
func (a Floats[L]) Less(b Operand) Bools[L] { return a.compare(less, b) }

// LessEqual returns a <= b.
func (a Floats[L]) LessEqual(b Operand) Bools[L] { return a.compare(lessOrEqual, b) }

// Greater returns a > b.
func (a Floats[L]) Greater(b Operand) Bools[L] { return a.compare(greater, b) }

// GreaterEqual returns a >= b.
func (a Floats[L]) GreaterEqual(b Operand) Bools[L] { return a.compare(greaterOrEqual, b) }

// NotEqual returns a != b. Like the next three, it is true for NaN.
func (a Floats[L]) NotEqual(b Operand) Bools[L] { return a.compare(notEqual, b) }

// NotLess returns !(a < b).
func (a Floats[L]) NotLess(b Operand) Bools[L] { return a.compare(notLess, b) }

// NotLessEqual returns !(a <= b).
func (a Floats[L]) NotLessEqual(b Operand) Bools[L] { return a.compare(notLessOrEqual, b) }

// NotGreater returns !(a > b).
func (a Floats[L]) NotGreater(b Operand) Bools[L] { return a.compare(notGreater, b) }

// EitherNaN returns whether a or b is NaN.
func (a Floats[L]) EitherNaN(b Operand) Bools[L] { return a.compare(unordered, b) }

// IsNaN returns a != a.
func (a Floats[L]) IsNaN() Bools[L] { return a.EitherNaN(a) }

func (m Bools[L]) combine(op logic, n Bools[L]) Bools[L] {
	return Bools[L]{m.k, each(func(r ...reg.Register) reg.Register { return m.k.combineMasks(op, r[0], r[1]) }, m.regs, n.regs)}
}

// A logic is a way to combine two masks.
type logic int

const (
	both logic = iota
	either
	secondOnly
)

// And returns m && n.
func (m Bools[L]) And(n Bools[L]) Bools[L] { return m.combine(both, n) }

// Or returns m || n.
func (m Bools[L]) Or(n Bools[L]) Bools[L] { return m.combine(either, n) }

// AndNot returns m && !n.
func (m Bools[L]) AndNot(n Bools[L]) Bools[L] { return n.combine(secondOnly, m) }

// Where returns a where m holds, and zero elsewhere.
func (a Floats[L]) Where(m Bools[L]) Floats[L] {
	return a.with(each(func(r ...reg.Register) reg.Register { return a.k.keep(laneBytes[L](), r[0], r[1]) }, m.regs, a.regs))
}

// Select returns a where m holds, and b elsewhere.
func (m Bools[L]) Select(a, b Operand) Floats[L] {
	v := Floats[L]{k: m.k}
	blend := func(r ...reg.Register) reg.Register { return m.k.blend(laneBytes[L](), r[0], r[1], r[2]) }
	return v.with(each(blend, m.regs, v.Const(a).regs, v.Const(b).regs))
}

// Keep returns x where m holds, and zero elsewhere.
func (m Bools[L]) Keep(x Operand) Floats[L] { return Floats[L]{k: m.k}.Const(x).Where(m) }

// Any tests whether m holds in any lane of the bundle, a tail's spare lanes
// included. A result must not depend on it.
func (m Bools[L]) Any() Cond {
	all := m.regs[0]
	for _, r := range m.regs[1:] {
		all = m.k.combineMasks(either, all, r)
	}
	return Cond{func() { m.k.testMask(all) }, jumpIfNotZero, jumpIfZero}
}

// WhileAny runs body until test holds in no lane. Body must leave the finished
// lanes as they are, or a result would depend on its neighbours.
func WhileAny[L Lane](k *Kernel, test func() Bools[L], body func(unfinished Bools[L])) {
	top, done := k.newLabel("loop"), k.newLabel("done")
	k.node(top)
	k.weighted(k.loopWeight, func() {
		unfinished := test()
		k.jumpIf(unfinished.Any().Not(), done)
		body(unfinished)
		k.jump(top)
	})
	k.node(done)
}

// Patch returns y, but slow(args...) in the lanes where rare holds. The slow
// path is emitted once, for one register, and runs only on registers that need
// it. It must cope with whatever their other lanes hold.
func Patch(y F32, rare Mask, slow func(args ...F32) F32, args ...F32) F32 {
	k, n := y.k, len(y.regs)
	y = y.Var(y)
	k.Rarely(rare.Any(), func() {
		if n == 1 {
			y.Set(rare.Select(slow(args...), y))
			return
		}
		whole, one := k.Whole(n), k.Whole(1)
		var saved []Array
		for _, v := range append([]F32{y, rare.Keep(1)}, args...) {
			saved = append(saved, Array{k: k}.buffer(whole))
			saved[len(saved)-1].Store(whole, v)
		}
		i := k.Int(0)
		k.until(i.Less(Imm(whole.Width())).Not(), func() {
			load := func(a Array) F32 { return a.At(i).Load(one) }
			k.If(load(saved[1]).NotEqual(0).Any(), func() {
				var parts []F32
				for _, a := range saved[2:] {
					parts = append(parts, load(a))
				}
				result := slow(parts...)
				saved[0].At(i).Store(one, load(saved[1]).NotEqual(0).Select(result, load(saved[0])))
			})
			i.Advance(Imm(one.Width()))
		})
		y.Set(saved[0].Load(whole))
	})
	return y
}
