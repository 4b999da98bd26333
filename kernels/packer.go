package kernels

import (
	"iter"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/packing"
)

// A packer cuts up the packing or unpacking of one operand.
type packer struct {
	packFormat
	kind           packKind
	across         bool // a row of the matrix crosses the lanes, instead of running along one
	back, signed   bool
	packed, matrix view
}

// A region is lanes × depth elements of the padded operand, from a slab's corner on.
type region struct{ lane, step, lanes, depth int }

const (
	sumLanes  = 1920 // the most lanes whose sums are held at once: whole panels and cache lines
	edgeBytes = 4096 // in the buffer that edges go through
)

func (p *packer) run() {
	if p.back {
		p.packed.noteRead()
		p.matrix.noteWrite()
	} else {
		p.matrix.noteRead()
		p.packed.noteWrite()
	}
	switch {
	case len(p.packed.data) == 0:
	case p.sums && !p.back:
		p.runWithSums()
	default:
		p.band(0, p.panels*p.panel, nil)
	}
}

func (p *packer) runWithSums() {
	var buffer [sumLanes]int32
	for first, most := 0, sumLanes/p.panel; first < p.panels; first += most {
		panels := min(most, p.panels-first)
		sums := buffer[:panels*p.panel]
		clear(sums)
		p.band(first*p.panel, len(sums), sums)
		copyRows(p.packed.row(first)[p.panel*p.padded:], mem.Bytes(sums), panels, 4*p.panel, p.packed.stride, 4*p.panel, false)
	}
}

// band moves some whole panels, and adds up their lanes if sums is not nil.
func (p *packer) band(first, lanes int, sums []int32) {
	inner := region{first, 0, min(lanes, (p.lanes-first)&-packing.SlabLanes), p.depth & -p.layout.Depth}
	// A block is one call. Its rows are long, and sums find it in the cache.
	bytes, size := maxCallBytes, p.layout.ElemBytes
	if sums != nil {
		bytes = 64 << 10
	}
	blockLanes, blockDepth := 0, min(inner.depth, bytes/packing.SlabLanes/size)
	if p.across {
		blockLanes = min(inner.lanes, sumLanes)
		blockDepth = min(bytes/size/max(blockLanes, 1), 256) & -p.layout.Depth
	} else {
		blockLanes = bytes / size / max(blockDepth, 1) & -packing.SlabLanes
	}
	written := &p.packed
	if p.back {
		written = &p.matrix
	}
	stream := 2*p.lanes*p.depth*size > mem.StreamAbove && written.isAligned()
	for r := range inner.blocks(blockLanes, blockDepth) {
		p.move(r, p.corner(r), p.matrix.stride, sums, first, stream)
	}
	if inner.lanes < lanes || inner.depth < p.padded {
		edgeSlabs := edgeBytes / p.layout.SlabBytes()
		p.edge(region{first, inner.depth, inner.lanes, p.padded - inner.depth}, edgeSlabs, 1, sums, first)
		p.edge(region{first + inner.lanes, 0, lanes - inner.lanes, p.padded}, 1, edgeSlabs, sums, first)
	}
}

// blocks cuts a region up, its depth first.
func (r region) blocks(lanes, depth int) iter.Seq[region] {
	return func(yield func(region) bool) {
		for lane := 0; lane < r.lanes && r.depth > 0; lane += lanes {
			for step := 0; step < r.depth; step += depth {
				if !yield(region{r.lane + lane, r.step + step, min(lanes, r.lanes-lane), min(depth, r.depth-step)}) {
					return
				}
			}
		}
	}
}

// edge moves a region that the matrix does not fill, through a buffer.
func (p *packer) edge(whole region, slabs, tiles int, sums []int32, first int) {
	var buffer [edgeBytes]byte
	for r := range whole.blocks(slabs*packing.SlabLanes, tiles*p.layout.Depth) {
		rows, width := p.inMatrix(min(r.lanes, p.lanes-r.lane), min(r.depth, p.depth-r.step))
		allRows, stride := p.inMatrix(r.lanes, r.depth)
		switch isEmpty := r.lane >= p.lanes; {
		case p.back && isEmpty:
		case p.back:
			p.move(r, buffer[:], stride, nil, 0, false)
			copyRows(p.corner(r), buffer[:], rows, width, p.matrix.stride, stride, false)
		case isEmpty:
			p.move(r, zeros[:], stride, nil, 0, false)
		default:
			clear(buffer[:allRows*stride])
			copyRows(buffer[:], p.corner(r), rows, width, stride, p.matrix.stride, false)
			p.move(r, buffer[:], stride, sums, first, false)
		}
	}
}

// inMatrix returns the rows and the bytes of a row that lanes and depth come to.
func (p *packer) inMatrix(lanes, depth int) (rows, bytes int) {
	if p.across {
		return depth, lanes * p.layout.ElemBytes
	}
	return lanes, depth * p.layout.ElemBytes
}

// corner returns the matrix from a region's first element on.
func (p *packer) corner(r region) []byte {
	row, offset := p.inMatrix(r.lane, r.step)
	return p.matrix.row(row)[offset:]
}

// move packs or unpacks a region. sums begins at lane first.
func (p *packer) move(r region, matrix []byte, stride int, sums []int32, first int, stream bool) {
	slabs, slabBytes := p.panel/packing.SlabLanes, p.layout.SlabBytes()
	panel, slab := r.lane/p.panel, r.lane%p.panel/packing.SlabLanes
	grid := packing.Grid{
		Slabs: r.lanes / packing.SlabLanes, Tiles: r.depth / p.layout.Depth, Stride: stride,
		PanelSlabs: slabs, SlabsLeft: slabs - slab, PanelGap: p.packed.stride - slabs*slabBytes,
	}
	if stream {
		grid.Stream = 1
	}
	p.kernel(p.packed.row(panel)[r.step*p.panel*p.layout.ElemBytes+slab*slabBytes:], matrix, &grid)
	switch {
	case sums == nil:
	case p.across:
		sumAcross(sums[r.lane-first:][:r.lanes], matrix, r.depth, stride, p.signed)
	default:
		sumAlong(sums[r.lane-first:][:r.lanes], matrix, r.depth, stride, p.signed)
	}
}

func (p *packer) kernel(packed, matrix []byte, grid *packing.Grid) {
	type choice struct {
		kind        packKind
		acrossBytes int
		back        bool
	}
	c := choice{p.kind, 0, p.back}
	if p.across {
		c.acrossBytes = p.layout.ElemBytes
	}
	switch c {
	case choice{systolicA, 0, false}:
		packAAlong(packed, matrix, grid)
	case choice{systolicA, 1, false}:
		packAAcross8(packed, matrix, grid)
	case choice{systolicA, 2, false}:
		packAAcross16(packed, matrix, grid)
	case choice{systolicA, 0, true}:
		unpackAAlong(packed, matrix, grid)
	case choice{systolicA, 1, true}:
		unpackAAcross8(packed, matrix, grid)
	case choice{systolicA, 2, true}:
		unpackAAcross16(packed, matrix, grid)
	case choice{systolicB, 0, false}:
		packBAlong(packed, matrix, grid)
	case choice{systolicB, 1, false}:
		packBAcross8(packed, matrix, grid)
	case choice{systolicB, 2, false}:
		packBAcross16(packed, matrix, grid)
	case choice{systolicB, 0, true}:
		unpackBAlong(packed, matrix, grid)
	case choice{systolicB, 1, true}:
		unpackBAcross8(packed, matrix, grid)
	case choice{systolicB, 2, true}:
		unpackBAcross16(packed, matrix, grid)
	case choice{byteWords, 0, false}:
		packWordsAlong(packed, matrix, grid)
	case choice{byteWords, 1, false}:
		packWordsAcross(packed, matrix, grid)
	default:
		panic("kernels: no kernel packs this layout")
	}
}
