package kernels

import (
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// While the dense kernel works, each tile prefetches a run of lines that a later
// call needs. An aheadList says where the runs begin.
type aheadList struct {
	starts []uintptr
	stride int // from one line of a run to the next
	panels int // tiles side by side
}

// isFar reports whether the operand is too large to be in the last cache.
func (o *operand) isFar() bool { return len(o.data) > 16<<20 }

// planPrefetch leaves to the processor what it fetches well enough alone.
func (p *product) planPrefetch() {
	rows := p.left.lanes
	p.prefetch = rows > fewRows && len(p.right.data) > inSecondCache/2 || rows > 2 && p.right.isFar()
}

// aheadOfRight lists the block that begins at step, or the next rectangle's first.
func (w *productWorker) aheadOfRight(step int) aheadList {
	next := region{w.col, step, w.cols, 0}
	if step == w.k {
		next.lane, next.step = w.col+w.cols, 0
		next.lanes = min(w.cols, w.right.lanes-next.lane)
	}
	if !w.prefetch {
		return aheadList{}
	}
	next.depth = evenPart(w.k-next.step, w.depth)
	list := w.listRuns(w.rightAhead, w.right, next)
	w.rightAhead = list.starts
	return list
}

// aimAhead gives the call on a region of the left operand its part of the right
// one's list, or else the next group of its own rows.
func (w *productWorker) aimAhead(right aheadList, r region, group int) {
	b, left := &w.block, w.left
	b.Ahead, b.AheadStride = right.forRows(r.lane-w.row, w.rows, group), right.stride
	if len(b.Ahead) == 0 && left.isPlain() && len(left.data) > inSecondCache/2 {
		r.lane += r.lanes
		r.lanes = min(group, left.lanes-r.lane)
		list := w.listRuns(w.leftAhead, left, r)
		w.leftAhead, b.Ahead, b.AheadStride = list.starts, list.starts, list.stride
	}
}

func (w *productWorker) listRuns(buffer []uintptr, o *operand, r region) aheadList {
	list := aheadList{buffer[:0], mem.CacheLine, max(1, w.cols/panelWidth())}
	height, panelRow := evenPart(w.rows, matmul.TileRows), 4*panelWidth()
	if w.inPlace && w.right.size == 2 {
		height, panelRow = min(height, 4), panelRow/2
	}
	lines := w.block.Segments * (w.block.Depth / matmul.StepsAtOnce) * matmul.Prefetches(height, panelRow)
	if r.lanes == 0 || lines == 0 || w.tall {
		return list
	}

	// The region is rows of some bytes in memory.
	var first []byte
	var rows, bytes int
	switch {
	case o.isPacked():
		first, rows, bytes = o.inPlace(r).data, ceilDiv(r.lanes, o.panel), r.depth*o.panel*o.size
	case o.across:
		first, rows, bytes = o.row(r.step)[r.lane*o.size:], r.depth, r.lanes*o.size
	default:
		first, rows, bytes = o.row(r.lane)[r.step*o.size:], r.lanes, r.depth*o.size
	}
	if bytes == o.stride {
		rows, bytes = 1, rows*bytes
	}
	at, down, across := mem.Address(first), 1, lines*mem.CacheLine
	if 2*bytes < across { // short rows go a column of lines at a time
		list.stride, down, across, bytes = o.stride, lines, mem.CacheLine, bytes+int(at%mem.CacheLine)
	}
	for row := 0; row < rows; row += down {
		for offset := 0; offset < bytes; offset += across {
			list.starts = append(list.starts, at+uintptr(row*o.stride+offset))
		}
	}
	return list
}

// forRows returns the list for the rows from row on, of so many. The last rows do
// the prefetching, so that the lines do not wait long in the cache.
func (l aheadList) forRows(row, rows, group int) []uintptr {
	if len(l.starts) == 0 {
		return nil
	}
	first := max(0, rows-ceilDiv(len(l.starts), l.panels)*matmul.TileRows) / group * group
	if row < first {
		return nil
	}
	return l.starts[min(len(l.starts), (row-first)/matmul.TileRows*l.panels):]
}
