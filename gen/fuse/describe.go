package fuse

import (
	"maps"
	"math"

	"github.com/avokern/avokern/gen/elementwise"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/gen/vmath"
)

// library holds the descriptions that package kernels is generated from.
var library = func() map[string]elementwise.Function {
	byName := map[string]elementwise.Function{}
	for _, f := range elementwise.All() {
		byName[f.Name] = f
	}
	return byName
}()

var comparisons = map[string]func(vec.F32, vec.Operand) vec.Mask{
	"==": vec.F32.Equal, "!=": vec.F32.NotEqual,
	"<": vec.F32.Less, "<=": vec.F32.LessEqual, ">": vec.F32.Greater, ">=": vec.F32.GreaterEqual,
}

// describe computes what is the same for every element once, and then sweeps.
func (f *kernel) describe(k *vec.Kernel) {
	arrays := map[*argument]vec.Array{}
	var inputs []vec.Array
	for _, a := range f.Arguments() {
		if !a.IsScalar {
			arrays[a] = k.SliceArg(a.Local, a.elem())
		}
	}
	for _, a := range f.Params {
		if !a.IsScalar {
			inputs = append(inputs, arrays[a])
		}
	}
	stream := k.BoolArg("stream")
	once := evaluator{k, k.Whole(1), map[*node]any{}, func(param int) vec.F32 { return vec.FloatArg[float32](k, f.Params[param].Local) }}
	once.uniforms(f.results, map[*node]bool{})

	// A long body has enough to do without more chains, and would outgrow the instruction cache.
	if f.cost > 8*mathCost {
		k.LimitUnroll(1)
	} else if f.cost > 4*mathCost {
		k.LimitUnroll(2)
	}
	k.Sweep(k.LenArg(f.Results[0].Local), func(s vec.Span, i vec.Int) {
		elementwise.Prefetch(k, stream, inputs, s, i)
		e := evaluator{k, s, maps.Clone(once.known), func(param int) vec.F32 { return arrays[f.Params[param]].At(i).Load(s) }}
		var results []vec.F32 // all come before the first store, which may replace an input
		for _, n := range f.results {
			results = append(results, e.floats(n))
		}
		for r, a := range f.Results {
			arrays[a].Streaming(stream).At(i).Store(s, results[r])
		}
	})
	k.Fence()
}

// An evaluator turns nodes into vector values, each when it is first needed.
type evaluator struct {
	k     *vec.Kernel
	span  vec.Span
	known map[*node]any
	param func(index int) vec.F32
}

func (e evaluator) uniforms(nodes []*node, seen map[*node]bool) {
	for _, n := range nodes {
		if n == nil || seen[n] {
			continue
		}
		if seen[n] = true; n.uniform {
			e.value(n)
		} else {
			e.uniforms(n.args[:], seen)
		}
	}
}

func (e evaluator) floats(n *node) vec.F32 { return e.value(n).(vec.F32) }
func (e evaluator) mask(n *node) vec.Mask  { return e.value(n).(vec.Mask) }

func (e evaluator) value(n *node) any {
	if e.known[n] == nil {
		e.known[n] = e.compute(n)
	}
	return e.known[n]
}

func (e evaluator) compute(n *node) any {
	a, b, c := n.args[0], n.args[1], n.args[2]
	switch n.op {
	case opParam:
		return e.param(n.index)
	case opConstant:
		return e.k.Const(0).Bits().Const(uint64(n.bits)).Floats()
	case opRoundToBF16:
		return vmath.RoundToBF16(e.floats(a))
	case opSelect:
		x, y := e.floats(b), e.floats(c)
		if c.op == opConstant && c.bits == math.Float32bits(0) {
			return x.Where(e.mask(a))
		}
		return e.mask(a).Select(x, y)
	case opCompare:
		return comparisons[n.name](e.floats(a), e.floats(b))
	case opSignBit:
		return e.floats(a).Bits().Negative()
	case opAnd:
		return e.mask(a).And(e.mask(b))
	case opAndNot:
		return e.mask(a).AndNot(e.mask(b))
	case opOr:
		return e.mask(a).Or(e.mask(b))
	}
	var args []any
	for _, arg := range n.args[:len(library[n.name].Args)] {
		x := e.floats(arg)
		if arg.uniform && n.cost() > 1 {
			x = e.span.Var(x) // the math functions take arguments of one width
		}
		args = append(args, x)
	}
	return library[n.name].Apply(args...)
}
