package kernels

import (
	"github.com/avokern/avokern/internal/matmul"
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

// nextDepth returns the depth of the block that begins at step. A block of an
// indirect operand is whole taps, or part of one.
func (p *product) nextDepth(step int) (depth, segments int) {
	if !p.left.followsTable() {
		return evenPart(p.k-step, p.depth), 1
	}
	tap := p.left.width / 4
	if tap > p.depth {
		return evenPart(tap-step%tap, p.depth), 1
	}
	segments = evenPart((p.k-step)/tap, min(p.depth/tap, matmul.MaxSegments))
	return segments * tap, segments
}

// multiplyTiles packs a block of the right operand into the second cache, and
// takes the rows of the left one past it, a group at a time.
func (w *productWorker) multiplyTiles() {
	b, left := &w.block, w.left
	for step, last := 0, false; !last; {
		depth, segments := w.nextDepth(step)
		last = step+depth == w.k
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

		group := w.groupRows(last)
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
			part := rect{row, rows, w.col, w.cols}
			if w.swapped {
				w.aimAtSums(part, step == 0)
			} else {
				w.aim(part, w.row, step == 0, last)
			}
			if w.inPlace && w.right.size == 2 {
				multiplyBF16(b)
			} else {
				multiplyF32(b)
			}
			if last && !w.swapped {
				w.complete(part)
			}
		}
		step += depth
	}
	if w.swapped {
		w.finishSums(w.takeSums())
	}
}

// groupRows returns the rows for one call. What Go does with a group before or
// after the call should find it in the first cache.
func (w *productWorker) groupRows(last bool) int {
	isStaged := w.left.size == 2 && !w.left.across
	if isStaged || last && w.needsCompleting() {
		return min(48, max(1, inFirstCache/(4*w.cols)/fewRows)*fewRows)
	}
	return 48
}

// The dot method serves up to dotRows rows, or fewColumns columns, if the sums
// have longDot terms to repay adding up their lanes.
const dotRows, fewColumns, longDot = 12, 8, 32

func (p *product) planDots() {
	p.method = byDots
	p.depth = min(4096, 24<<10/4/p.left.lanes) &^ 63 // the left operand stays in the first cache
	p.width = min(2048, 2*maxCall/min(p.k, p.depth)) &^ 15
}

func (w *productWorker) multiplyDots() {
	d := matmul.Dots{XRows: w.rows, YRows: w.cols, Sums: w.takeSums()}
	clear(d.Sums.Data)
	for step := 0; step < w.k; step += d.Depth {
		d.Depth = min(w.k-step, roundUp(evenPart(w.k-step, w.depth), 16))
		d.X, d.Y = w.floatRows(region{w.row, step, w.rows, d.Depth}), w.right.from(w.col, step)
		addDots(&d, w.right.size)
	}
	w.finishSums(d.Sums)
}

func addDots(d *matmul.Dots, ySize int) {
	if ySize == 2 {
		dotsBF16(d)
	} else {
		dotsF32(d)
	}
}
