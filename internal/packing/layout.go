// Package packing defines the packed layouts of a product's operands, for the
// generator, the pure Go kernels and their callers.
//
// An operand has lanes, which are the rows of A or the columns of B, and a depth,
// which is the side that the product sums over. Its lanes are cut into panels,
// and a panel's depth into tiles, which follow each other in memory.
package packing

// A Layout is the order of the elements within a tile. The tile holds strips of
// Lanes lanes in turn. A strip goes through the tile's Depth in steps of Group,
// and each step holds Group elements of one lane after those of another.
//
// Elements have 1 or 2 bytes, a group a multiple of 4, and Depth is at most 32.
type Layout struct{ ElemBytes, Depth, Lanes, Group int }

// SystolicA returns the exchange format of an A operand.
func SystolicA(elemBytes int) Layout {
	return Layout{ElemBytes: elemBytes, Depth: 32 / elemBytes, Lanes: 8, Group: 4 / elemBytes}
}

// SystolicB returns the exchange format of a B operand.
func SystolicB(elemBytes int) Layout {
	return Layout{ElemBytes: elemBytes, Depth: 32 / elemBytes, Lanes: 1, Group: 32 / elemBytes}
}

// ByteWords is the layout of an 8-bit product's B: four bytes of each column in turn.
var ByteWords = Layout{ElemBytes: 1, Depth: 4, Lanes: SlabLanes, Group: 4}

// Offset returns where an element lies in its tile, in bytes.
func (l Layout) Offset(lane, depth int) int {
	strip, step := lane/l.Lanes, depth/l.Group
	return (strip*l.Lanes*l.Depth + step*l.Lanes*l.Group + lane%l.Lanes*l.Group + depth%l.Group) * l.ElemBytes
}

// SlabLanes is the lanes in a slab: the part of a tile that kernels count in. It
// divides every panel, and a slab's bytes are consecutive.
const SlabLanes = 16

// SlabBytes returns the size of a slab.
func (l Layout) SlabBytes() int { return SlabLanes * l.Depth * l.ElemBytes }

// A Grid is the work of one call of a packing kernel: whole slabs of a matrix,
// and their places among the panels.
type Grid struct {
	Slabs, Tiles int // along the lanes and the depth; one at the least
	Stride       int // bytes from one row of the matrix to the next

	PanelSlabs int // slabs in a tile
	SlabsLeft  int // slabs from the first to the end of its tile
	PanelGap   int // bytes from the end of a tile to the same tile of the next panel
	Stream     int // 1 to write past the caches, if every slab or row to be written begins on a cache line
}
