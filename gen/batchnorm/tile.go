package batchnorm

import (
	"reflect"
	"strings"

	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/bntile"
)

// A tile describes the loops of a bntile.Tile, which all passes share.
type tile struct {
	k     *vec.Kernel
	shape bntile.Shape
	elem  vec.Elem

	address vec.Int
	options vec.Int
	strip   vec.Span
	width   vec.Imm // of the strip
	run     vec.Run
	column  vec.Int
	walks   []*walk // those that the pass uses
}

// A walk follows a bntile.Walk.
type walk struct {
	name     string
	group    vec.Int // where the current group starts
	position vec.Int
	step     vec.Scalar // from one span to the next
	ahead    vec.Int
}

// A tensor is an array at the position of its walk.
type tensor struct {
	vec.Array
	base vec.Array
	walk *walk
}

func newTile(k *vec.Kernel, shape bntile.Shape, elem vec.Elem) *tile {
	t := &tile{k: k, shape: shape, elem: elem, address: k.IntArg("t"), strip: k.Whole(bntile.StripRegisters)}
	t.options = t.field("Options")
	t.run = k.Run(t.field("Run"), bntile.StripRegisters)
	t.width, t.column = vec.Imm(t.strip.Width()), t.field("Column")
	return t
}

// field loads an integer of the tile, or the start of one of its slices.
func (t *tile) field(path string) vec.Int {
	typ, offset := reflect.TypeFor[bntile.Tile](), uintptr(0)
	for name := range strings.SplitSeq(path, ".") {
		f, ok := typ.FieldByName(name)
		if !ok {
			panic("a tile has no field " + path)
		}
		typ, offset = f.Type, offset+f.Offset
	}
	return t.address.Field(offset)
}

func (t *tile) has(option bntile.Options) vec.Cond { return t.options.HasAny(int(option)) }

func (t *tile) walk(name string, step vec.Scalar) *walk {
	for _, w := range t.walks {
		if w.name == name {
			return w
		}
	}
	w := &walk{name, t.field(name + ".Start"), t.k.Int(0), step, t.field(name + ".Ahead")}
	t.walks = append(t.walks, w)
	return w
}

func (t *tile) tensor(name string, elem vec.Elem, w *walk) tensor {
	base := t.field(name).Array(elem)
	return tensor{base.At(w.position), base, w}
}

func (t *tile) input(name string) tensor {
	if t.shape != bntile.Sampled {
		return t.tensor(name, t.elem, t.walk("In", t.width))
	}
	stride := t.field("InStride")
	x := t.tensor(name, t.elem, t.walk("In", stride.Mul(t.width)))
	x.Array = x.Strided(stride)
	return x
}

func (t *tile) output(name string) tensor { return t.tensor(name, t.elem, t.walk("Out", t.width)) }
func (t *tile) mask() tensor              { return t.tensor("Mask", vec.Bits, t.walk("Bits", t.width/8)) }

func (t *tile) prefetch(s vec.Span, x tensor) {
	if t.shape != bntile.Sampled {
		t.k.If(t.has(bntile.Prefetch), func() { x.base.At(x.walk.position.Add(x.walk.ahead)).Prefetch(s) })
	}
}

func (t *tile) store(s vec.Span, dst tensor, v vec.F32) {
	dst.Streaming(t.has(bntile.Stream)).Store(s, v)
}

// coefficient loads the current group's columns of an array.
func (t *tile) coefficient(name string) vec.F32 {
	columns := t.field(name).Array(vec.Float32).At(t.column)
	if t.shape == bntile.Interleaved {
		return columns.Load(t.strip)
	}
	return columns.Broadcast()
}

func (t *tile) eachGroup(body func()) {
	t.k.Repeat(t.field("Groups"), func() {
		body()
		for _, w := range t.walks {
			w.group.Advance(t.field(w.name + ".Group"))
		}
		if t.shape == bntile.Interleaved {
			t.column.Advance(t.width)
		} else {
			t.column.Advance(vec.Imm(1))
		}
	})
}

// eachSpan runs step on all of the current group.
func (t *tile) eachSpan(step func(vec.Span)) {
	var rows, strides []vec.Int
	for _, w := range t.walks {
		rows, strides = append(rows, w.group.Var()), append(strides, t.field(w.name+".Row"))
	}
	t.k.Repeat(t.field("Rows"), func() {
		for i, w := range t.walks {
			w.position.Set(rows[i])
			rows[i].Advance(strides[i])
		}
		t.run.Each(func(s vec.Span) {
			step(s)
			for _, w := range t.walks {
				s.Advance(w.position, w.step)
			}
		})
	})
}

// sum is eachSpan for a step that adds to two float32 sums. They are moved to
// the float64 columns Sum and Sum2 before they grow long enough to lose digits.
func (t *tile) sum(step func(s vec.Span, sum, sum2 vec.F32)) {
	k := t.k
	sum, sum2 := t.strip.Var(k.Const(0)), t.strip.Var(k.Const(0))
	room := k.Int(bntile.MaxChain + 1)
	flush := func() {
		t.accumulate("Sum", sum)
		t.accumulate("Sum2", sum2)
	}
	t.eachSpan(func(s vec.Span) {
		k.Rarely(room.CountDown(), func() {
			flush()
			sum.Set(k.Const(0))
			sum2.Set(k.Const(0))
			room.Set(k.Int(bntile.MaxChain))
		})
		step(s, sum, sum2)
	})
	flush()
}

func (t *tile) accumulate(name string, x vec.F32) {
	columns := t.field(name).Array(vec.Float64).At(t.column)
	if t.shape != bntile.Interleaved {
		columns.AccumulateTotal(x)
		return
	}
	for i, part := range x.Split() {
		columns.Skip(i * t.k.Target.Lanes).Accumulate(part.Widen())
	}
}
