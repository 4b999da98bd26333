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

	spanStride                    vec.Scalar
	rowStride, groupStride, ahead vec.Int
}

// A tensor is an array at the position of its walk.
type tensor struct {
	vec.Array
	base vec.Array
	walk *walk
}

func newTile(k *vec.Kernel, shape bntile.Shape, elem vec.Elem) *tile {
	t := &tile{k: k, shape: shape, elem: elem, address: k.IntArg("t"), strip: k.Whole(bntile.StripRegisters)}
	t.width, t.options, t.column = vec.Imm(t.strip.Width()), t.field("Options"), t.field("Column")
	t.run = k.Run(t.field("Run"), bntile.StripRegisters)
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

func (t *tile) walk(name string, spanStride vec.Scalar) *walk {
	for _, w := range t.walks {
		if w.name == name {
			return w
		}
	}
	w := &walk{name, t.field(name + ".Start"), t.k.Int(0), spanStride, t.field(name + ".Row"), t.field(name + ".Group"), t.field(name + ".Ahead")}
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

func (x tensor) prefetch(s vec.Span) { x.base.At(x.walk.position.Add(x.walk.ahead)).Prefetch(s) }

func (x tensor) read(s vec.Span) vec.F32 {
	x.prefetch(s)
	return x.Load(s)
}

func (t *tile) write(s vec.Span, dst tensor, v vec.F32) {
	dst.Rounded(vec.NearestEvenShortNaN).Streaming(t.has(bntile.Stream)).Store(s, v)
}

// columns returns a float32 array of the tile, from the current column on.
func (t *tile) columns(name string) vec.Array { return t.field(name).Array(vec.Float32).At(t.column) }

// coefficient loads the columns of the current group or strip.
func (t *tile) coefficient(columns vec.Array) vec.F32 {
	if t.shape == bntile.Planar || t.shape == bntile.Sampled {
		return columns.Broadcast()
	}
	return columns.Load(t.strip)
}

// A sweep runs a step on every span that uses the current columns.
type sweep func(step func(vec.Span))

// eachColumns calls body for each set of columns, with the sweep over its spans.
func (t *tile) eachColumns(body func(sweep)) {
	if t.shape == bntile.Wide {
		t.eachRow(func() { t.eachStrip(body) })
		return
	}
	t.k.Repeat(t.field("Groups"), func() {
		body(func(step func(vec.Span)) { t.eachRow(func() { t.alongRow(step) }) })
		for _, w := range t.walks {
			w.group.Advance(w.groupStride)
		}
		if t.shape == bntile.Periodic {
			t.column.Advance(t.width)
		} else {
			t.column.Advance(vec.Imm(1))
		}
	})
}

// eachStrip goes along a row of a Wide tile, where each span has its own columns.
func (t *tile) eachStrip(body func(sweep)) {
	t.column.Set(t.field("Column"))
	t.alongRow(func(s vec.Span) {
		body(func(step func(vec.Span)) { step(s) })
		s.Advance(t.column, t.width)
	})
}

// eachRow runs body at the start of each row of the current group.
func (t *tile) eachRow(body func()) {
	var rows []vec.Int
	for _, w := range t.walks {
		rows = append(rows, w.group.Var())
	}
	t.k.Repeat(t.field("Rows"), func() {
		for i, w := range t.walks {
			w.position.Set(rows[i])
			rows[i].Advance(w.rowStride)
		}
		body()
	})
}

// alongRow runs step on each span of the current row.
func (t *tile) alongRow(step func(vec.Span)) {
	t.run.Each(func(s vec.Span) {
		step(s)
		for _, w := range t.walks {
			s.Advance(w.position, w.spanStride)
		}
	})
}
