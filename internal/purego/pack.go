package purego

import (
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/packing"
)

// A Packer moves a matrix to a packed layout, or back.
type Packer struct {
	Layout packing.Layout
	Across bool // a row of the matrix crosses the lanes, instead of running along one
	Back   bool
}

// Run moves the slabs of a grid.
func (p Packer) Run(packed, matrix []byte, g *packing.Grid) {
	switch l := p.Layout; {
	case p.Across && l.ElemBytes == 1:
		moveSlabs[[1]byte](p, packed, matrix, g)
	case p.Across:
		moveSlabs[[2]byte](p, packed, matrix, g)
	default: // a group has 4 bytes or a multiple, and they stay together
		per := 4 / l.ElemBytes
		p.Layout = packing.Layout{ElemBytes: 4, Depth: l.Depth / per, Lanes: l.Lanes, Group: l.Group / per}
		moveSlabs[[4]byte](p, packed, matrix, g)
	}
}

func moveSlabs[T any](p Packer, packed, matrix []byte, g *packing.Grid) {
	l, size := p.Layout, mem.SizeOf[T]()
	// An element's place in its slab is a term for its row plus one for its column.
	var rowTerms, colTerms [32]int
	rows, cols := packing.SlabLanes, l.Depth
	laneTerms, depthTerms := rowTerms[:rows], colTerms[:cols]
	if p.Across {
		rows, cols = cols, rows
		laneTerms, depthTerms = colTerms[:cols], rowTerms[:rows]
	}
	for lane := range laneTerms {
		laneTerms[lane] = l.Offset(lane, 0) / size
	}
	for depth := range depthTerms {
		depthTerms[depth] = l.Offset(0, depth) / size
	}

	for s := range g.Slabs {
		panels := (s + g.PanelSlabs - g.SlabsLeft) / g.PanelSlabs
		for t := range g.Tiles {
			slab := mem.Cast[T](packed[panels*g.PanelGap+(s+t*g.PanelSlabs)*l.SlabBytes():][:l.SlabBytes()])
			band, across := s, t
			if p.Across {
				band, across = t, s
			}
			for r, rowTerm := range rowTerms[:rows] {
				row, inSlab := mem.Cast[T](matrix[(band*rows+r)*g.Stride+across*cols*size:])[:cols], slab[rowTerm:]
				if p.Back {
					for c, term := range colTerms[:cols] {
						row[c] = inSlab[term]
					}
					continue
				}
				for c, term := range colTerms[:cols] {
					inSlab[term] = row[c]
				}
			}
		}
	}
}

// SumAlong adds to each sum the first depth bytes of its row.
func SumAlong(sums []int32, matrix []byte, depth, stride int, signed bool) {
	sign := byte(bit(signed) << 7)
	for r, sum := range sums {
		for _, x := range matrix[r*stride:][:depth] {
			sum += int32(x^sign) - int32(sign)
		}
		sums[r] = sum
	}
}

// SumAcross adds to each sum the first depth bytes of its column.
func SumAcross(sums []int32, matrix []byte, depth, stride int, signed bool) {
	sign := byte(bit(signed) << 7)
	for r := range depth {
		for c, x := range matrix[r*stride:][:len(sums)] {
			sums[c] += int32(x^sign) - int32(sign)
		}
	}
}
