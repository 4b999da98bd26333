// Package pack describes the kernels that move a matrix to a packed layout and back.
package pack

import (
	"fmt"
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/packing"
)

// Kernels lists the packers and unpackers of the exchange formats, and the sums.
func Kernels() []emit.Kernel {
	var kernels []emit.Kernel
	for _, operand := range []struct {
		name   string
		layout func(elemBytes int) packing.Layout
	}{{"A", packing.SystolicA}, {"B", packing.SystolicB}} {
		for _, back := range []bool{false, true} {
			kernels = append(kernels,
				// Whole groups move, so the size of their elements does not matter.
				Packer{Name: operand.name + "Along", Layout: operand.layout(1), Back: back}.Kernel(),
				Packer{Name: operand.name + "Across8", Layout: operand.layout(1), Across: true, Back: back}.Kernel(),
				Packer{Name: operand.name + "Across16", Layout: operand.layout(2), Across: true, Back: back}.Kernel())
		}
	}
	return append(kernels, sumKernels()...)
}

// A Packer is a kernel for one layout.
type Packer struct {
	Name   string
	Layout packing.Layout
	Across bool // a row of the matrix crosses the lanes, instead of running along one
	Back   bool // it unpacks
}

// Kernel returns the packer, whose name begins with "pack" or "unpack".
func (p Packer) Kernel() emit.Kernel {
	verb := "pack"
	if p.Back {
		verb = "unpack"
	}
	return emit.Kernel{
		Name:     verb + p.Name,
		Doc:      verb + "s the slabs of a grid.",
		Params:   "packed, matrix []byte, grid *packing.Grid",
		Fallback: fmt.Sprintf("purego.Packer{Layout: %#v, Across: %t, Back: %t}.Run", p.Layout, p.Across, p.Back),
		Describe: p.describe,
	}
}

var grid packing.Grid

func (p Packer) describe(k *vec.Kernel) {
	// A large step reads whole cache lines of the matrix.
	large, fits := step{p, k, 1, 1}, unsafe.Offsetof(grid.Tiles)
	if p.Across {
		large.slabs, fits = mem.CacheLine/packing.SlabLanes/p.Layout.ElemBytes, unsafe.Offsetof(grid.Slabs)
	} else {
		large.tiles = mem.CacheLine / p.Layout.Depth / p.Layout.ElemBytes
	}
	small := step{p, k, 1, 1}
	g := k.IntArg("grid")
	streams := []vec.Cond{g.Field(unsafe.Offsetof(grid.Stream)).NonZero(), g.Field(fits).HasAny(large.slabs*large.tiles - 1).Not()}
	k.Switch(vec.Case{When: streams, Do: func() {
		walk(block.Tile.Stream, large)
		k.Fence()
	}}, vec.Case{Do: func() { walk(block.Tile.Move, large, small) }})
}

// A step is the slabs that move at once: several along the lanes, or along the depth.
type step struct {
	Packer
	k            *vec.Kernel
	slabs, tiles int
}

// tile returns the step's move. Each slab is a row of its packed side.
func (s step) tile() block.Tile {
	l := s.Layout
	t := block.Tile{
		Rows: s.slabs * packing.SlabLanes, Cols: s.tiles * l.Depth, ElemBytes: l.ElemBytes,
		From: func(lane, depth int) block.Place {
			if s.Across {
				return block.Place{Row: depth, Offset: lane * l.ElemBytes}
			}
			return block.Place{Row: lane, Offset: depth * l.ElemBytes}
		},
		To: func(lane, depth int) block.Place {
			return block.Place{Row: lane/packing.SlabLanes + depth/l.Depth, Offset: l.Offset(lane%packing.SlabLanes, depth%l.Depth)}
		},
	}
	if s.Back {
		return t.Inverse()
	}
	return t
}

// walk goes along the matrix's rows with each step in turn, for as long as it fits.
func walk(move func(t block.Tile, k *vec.Kernel, dst, src block.Rows), steps ...step) {
	k, l := steps[0].k, steps[0].Layout
	field := k.IntArg("grid").Field
	slabs, tiles := field(unsafe.Offsetof(grid.Slabs)), field(unsafe.Offsetof(grid.Tiles))
	stride := block.NewStride(field(unsafe.Offsetof(grid.Stride)))
	panelSlabs := field(unsafe.Offsetof(grid.PanelSlabs))
	eachSlab := func(first vec.Int) block.Cursor {
		return block.WalkPlanes(k, first, k.Int(l.SlabBytes()), field(unsafe.Offsetof(grid.SlabsLeft)), panelSlabs, field(unsafe.Offsetof(grid.PanelGap)))
	}
	eachTile := func(first vec.Int) block.Cursor { return block.Walk(first, panelSlabs.Mul(vec.Imm(l.SlabBytes()))) }

	outer, inner, bands, length := eachSlab, eachTile, slabs, tiles
	bandRows, slabWidth := packing.SlabLanes, l.Depth*l.ElemBytes
	if steps[0].Across {
		outer, inner, bands, length = eachTile, eachSlab, tiles, slabs
		bandRows, slabWidth = l.Depth, packing.SlabLanes*l.ElemBytes
	}
	nextBand := outer(k.SliceArg("packed", vec.Byte).Address())
	nextRows := block.Walk(k.SliceArg("matrix", vec.Byte).Address(), stride.Bytes.Mul(vec.Imm(bandRows)))
	k.Repeat(bands, func() {
		nextSlab, at, left := inner(nextBand()), nextRows(), length.Var()
		for _, s := range steps {
			n := s.slabs * s.tiles
			k.While(left.AtLeast(vec.Imm(n)), func() {
				dst, src := nextSlab.Take(n), stride.From(at)
				if s.Back {
					dst, src = src, dst
				}
				move(s.tile(), k, dst, src)
				at.Advance(vec.Imm(n * slabWidth))
				left.Advance(vec.Imm(-n))
			})
		}
	})
}
