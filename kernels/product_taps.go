package kernels

import (
	"math/bits"

	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// isMostlyAbsent reports whether an indirect operand's table is so full of zero rows
// that it pays to skip them, as the table of a strided convolution's gradient is.
func (o *operand) isMostlyAbsent() bool {
	const leastRows, leastTapBytes, samples = 96, 128, 64
	if !o.followsTable() || o.lanes < leastRows || o.width < leastTapBytes {
		return false
	}
	absent := 0
	for i := range uint64(samples) {
		const goldenRatio = 0x9E3779B97F4A7C15
		entry, _ := bits.Mul64(i*goldenRatio, uint64(len(o.index)))
		absent += int(uint32(o.index[entry]) >> 31)
	}
	return absent > samples/2
}

// multiplyTaps takes a tap at a time, with only the rows that have it.
func (w *productWorker) multiplyTaps() {
	const group = 48
	b, left, sums := &w.block, w.left, w.takeSums()
	clear(sums.Data)
	lists := mem.Cast[int32](w.terms.take(2 * 4 * w.rows))
	for tap, tapDepth := 0, left.width/4; tap < left.taps; tap++ {
		from, to := lists[:0:w.rows], lists[w.rows:w.rows]
		for i := range w.rows {
			if entry := left.index[(w.row+i)*left.taps+tap]; entry >= 0 {
				from, to = append(from, entry), append(to, int32(i))
			}
		}
		for at := 0; at < tapDepth && len(from) > 0; at += b.Depth {
			b.Depth, b.Segments, b.Taps = evenPart(tapDepth-at, w.depth), 1, 1
			right := w.floatPanels(region{w.col, tap*tapDepth + at, w.cols, b.Depth}, panelWidth())
			b.A, b.B, b.BStride, b.PanelStride = matmul.Rows{Data: left.data[4*at:], Stride: left.stride}, right.data, right.stride, right.panelStride
			b.C, b.Cols, b.Steps = sums, w.cols, matmul.Resume
			for i := 0; i < len(from); i += b.Rows {
				b.Rows, b.Index, b.Scatter = cut(i, len(from), group), from[i:], to[i:]
				multiplyUnpacked(b)
			}
		}
	}
	b.Scatter = nil
	w.finishSums(sums)
}
