package kernels

import (
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// evenPart returns the next of the fewest equal parts, of at most limit, that make up n.
func evenPart(n, limit int) int {
	if n <= limit {
		return n
	}
	return ceilDiv(n, ceilDiv(n, limit))
}

// followsTable reports whether the dense kernel reads an indirect operand where it lies.
func (o *operand) followsTable() bool { return o.taps != 0 && o.size == 4 && !o.across && o.depth > 0 }

// layerDepth is the least depth that repays adding up one more layer of sums.
const layerDepth = 1024

func (p *product) planTiles() {
	rows, right := p.left.lanes, p.right
	isFar := right.isFar()
	p.planPrefetch()
	// A tall tile that is narrower than a cache line would fetch each twice.
	savesAPass := right.size == 4 && right.across && right.isPlain() && !isFar && 4*tallWidth() >= mem.CacheLine &&
		rows <= 2*matmul.TallRows && ceilDiv(rows, matmul.TallRows) < ceilDiv(rows, matmul.TileRows)
	switch rowBytes := right.lanes * right.size; {
	case right.isPacked():
		p.inPlace = right.size == 4 || rows <= fewRows
		if rows <= fewRows && p.prefetch {
			p.width /= 2
		}
	case !right.across || !right.isPlain():
		p.prefetch = p.prefetch && right.isPlain()
	case rows <= fewRows:
		// Memory delivers a few long rows much faster than many short ones.
		p.inPlace, p.width = true, 4096
		if rows <= 2 && rowBytes >= 2048 {
			p.width, p.depth = 16<<10, 16
		} else if isFar || right.stride%4096 == 0 && 4*panelWidth() <= mem.CacheLine {
			p.depth = 2 * isa.Active.Lanes()
		}
	case right.size == 4:
		isCompact := min(p.k, p.depth)*right.stride <= 72<<10 && (right.isAligned() || rows <= 8*fewRows)
		p.inPlace = isCompact || rows <= 2*fewRows && !isFar
	}
	p.byRows = p.inPlace && rows <= 2
	// A small result has too few rectangles for the threads, so a long depth is cut too.
	// With few rows, that also gives each thread whole rows of the right operand to read.
	least := layerDepth
	if rows <= fewRows && !right.isPacked() && len(right.data) > inSecondCache/2 {
		least /= 4
	}
	if results := rows * roundUp(right.lanes, 16); p.k >= 2*least && results <= 64<<10 && !p.left.followsTable() && !(rows <= 2 && right.isPacked()) {
		p.layers = floorPowerOfTwo(min(p.k/least, 16, (512<<10)/results))
	}
	p.tall = (right.size == 4 || !p.inPlace) && (right.lanes <= tallWidth() || savesAPass)
}

// nextDepth returns the depth of the block that begins at step. A block of an
// indirect operand is whole taps, or part of one.
func (p *product) nextDepth(step, end int) (depth, segments int) {
	if !p.left.followsTable() {
		return evenPart(end-step, p.depth), 1
	}
	tap := p.left.width / 4
	if tap > p.depth {
		return evenPart(tap-step%tap, p.depth), 1
	}
	segments = evenPart((end-step)/tap, min(p.depth/tap, matmul.MaxSegments))
	return segments * tap, segments
}

// multiplyTiles packs a block of the right operand into the second cache, and
// takes the rows of the left one past it, a group at a time.
func (w *productWorker) multiplyTiles() {
	b, left := &w.block, w.left
	start, length := share(w.layer, w.layers, w.k, 16)
	firstDepth, _ := w.nextDepth(0, w.k)
	inScratch := w.swapped || w.layers > 1 || w.beta != 0 && firstDepth < w.k // or else c holds the sums so far
	for step, last := start, false; !last; {
		depth, segments := w.nextDepth(step, start+length)
		last = step+depth == start+length
		b.Depth, b.Segments = depth/segments, segments
		var right panels
		switch block := (region{w.col, step, w.cols, depth}); {
		case depth == 0:
		case w.inPlace:
			right = w.right.inPlace(block)
		default:
			right = w.floatPanels(block, panelWidth())
		}
		b.B, b.BStride, b.PanelStride = right.data, right.stride, right.panelStride
		if w.tall {
			b.PanelStride = 4 * tallWidth() // the operand is in place, or one panel
		}

		group := w.groupRows(last)
		ahead := w.aheadOfRight(step + depth)
		for row, rows, end := w.row, 0, w.row+w.rows; row < end; row += rows {
			rows = cut(row, end, group)
			switch {
			case left.followsTable():
				tap, at := 4*step/left.width, 4*step%left.width
				b.A = matmul.Rows{Data: left.data[min(at, len(left.data)):], Stride: left.stride}
				b.Index, b.Taps, b.Zeros = left.index[row*left.taps+tap:], left.taps, zeros[:]
			case left.planes.Height != 0 && left.size == 4 && !left.across && depth > 0:
				b.A = left.from(row, step)
			default:
				b.A = w.floatRows(region{row, step, rows, depth})
			}
			w.aimAhead(ahead, region{row, step, rows, depth}, group)
			part := rect{row, rows, w.col, w.cols}
			if inScratch {
				w.aimAtSums(part, step == start)
			} else {
				w.aim(part, step == 0, last)
			}
			switch {
			case w.tall:
				multiplyTall(b)
			case w.byRows && b.Cols >= stripWidth() && depth > 0:
				w.multiplyRows()
			default:
				w.multiplyPanels(b)
			}
			if last && !inScratch {
				w.complete(part)
			}
		}
		step += depth
	}
	if inScratch && w.layers == 1 {
		w.finishSums(w.takeSums())
	}
}

func (w *productWorker) multiplyPanels(b *matmul.Block) {
	if w.inPlace && w.right.size == 2 {
		multiplyBF16(b)
	} else {
		multiplyF32(b)
	}
}

// multiplyRows does the block's whole strips, and then the rest by panels.
func (w *productWorker) multiplyRows() {
	b := &w.block
	// Looking far ahead pays only where the rows are long and come from memory.
	if b.Ahead, b.AheadStride = nil, 512; w.right.isFar() || w.right.isPacked() {
		b.AheadStride = 2048
	}
	cols, whole := b.Cols, b.Cols&-stripWidth()
	if b.Cols = whole; w.right.size == 2 {
		multiplyRowsBF16(b)
	} else {
		multiplyRowsF32(b)
	}
	if whole < cols {
		rest := *b
		rest.Cols, rest.C.Data, rest.B = cols-whole, b.C.Data[4*whole:], b.B[whole/panelWidth()*b.PanelStride:]
		if b.Steps&matmul.AddBias != 0 {
			rest.Bias = b.Bias[4*whole:]
		}
		w.multiplyPanels(&rest)
	}
}

// groupRows returns the rows for one call. What Go does with a group before or
// after the call should find it in the first cache.
func (w *productWorker) groupRows(last bool) int {
	isStaged := w.left.size == 2 && !w.left.across
	if isStaged || last && w.needsCompleting() {
		return min(48, max(1, inFirstCache/(4*w.cols)/fewRows)*fewRows)
	}
	if w.cols <= 4*panelWidth() && w.left.size == 4 && !w.left.across && w.rows > 4*48 {
		return 3 * 48 // as many as a tile prefetches
	}
	return 48
}
