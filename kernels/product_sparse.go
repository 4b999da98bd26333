package kernels

import (
	"math/bits"

	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

const (
	sparseDepth = 256
	sparseWords = sparseDepth / 64

	// Above this share of nonzeros the dense kernel is quicker.
	denseAbove = 0.6
	// Above this share, a row meets enough of each 64 steps to repay loading its sums for them alone.
	wordByWordAbove = 0.12
)

// planSparse plans to skip the zeros of left, if that is right and quicker.
func (p *product) planSparse(left, right *operand) bool {
	// Packing and checking the other operand takes as long as some dense rows do.
	rows, extraRows, isReady := float64(left.lanes), 8.0, right.isPacked() && right.size == 4
	if len(right.data) > inSecondCache {
		extraRows = 28
	}
	limit := denseAbove * (1 - extraRows/rows)
	if isReady {
		limit = max(limit, min(denseAbove, 1/rows)) // then some of its rows are never read
	}
	if left.lanes < 32 && !isReady || right.lanes < stripWidth()/2 || p.k < 32 || !right.isPlain() && !right.isPacked() {
		return false
	}
	density := left.density()
	if filled := float64(right.lanes) / float64(roundUp(right.lanes, stripWidth())); density > limit*filled || !right.allFinite() {
		return false
	}
	p.method, p.wordByWord = byNonzeros, density > wordByWordAbove
	p.depth = sparseDepth
	return true
}

// density estimates the share of nonzeros from evenly scattered elements.
func (o *operand) density() float64 {
	const samples, firstLook = 512, 32
	var x, y uint64 // fractions of the sides, which step by two irrational numbers
	nonzeros := 0
	for i := 1; i <= samples; i++ {
		x, y = x+0xC13FA9A902A6328F, y+0x91E10DA5C79E7B1C
		lane, _ := bits.Mul64(x, uint64(o.lanes))
		step, _ := bits.Mul64(y, uint64(o.depth))
		nonzeros += o.isNonzero(int(lane), int(step))
		if i == firstLook && nonzeros == firstLook {
			return 1
		}
	}
	return float64(nonzeros) / samples
}

// isNonzero returns 1 or 0 for an element of floats.
func (o *operand) isNonzero(lane, step int) int {
	row, col := lane, step
	switch {
	case o.isPacked():
		row, col = lane/o.panel, step*o.panel+lane%o.panel
	case o.across:
		row, col = step, lane
	}
	tap := 0
	if o.taps != 0 {
		tap, col = col*o.size/o.width, col*o.size%o.width/o.size
	}
	if row = o.storedRow(row, tap); row < 0 {
		return 0
	}
	if o.size == 2 {
		return int(min(mem.Cast[uint16](o.row(row))[col]<<1, 1))
	}
	return int(min(mem.Cast[uint32](o.row(row))[col]<<1, 1))
}

// allFinite multiplies a plain matrix by zeros, which gives NaN if it holds Inf or NaN.
func (o *operand) allFinite() bool {
	if o.isPacked() {
		return o.isFinite
	}
	var sums [64]float32
	d := matmul.Dots{XRows: 1, X: matmul.Rows{Data: zeros[:]}, Sums: matmul.Rows{Data: mem.Bytes(sums[:])}}
	for row, cols := 0, o.width/o.size; row < o.rows && cols > 0; row += len(sums) {
		for col := 0; col < cols; col += d.Depth {
			d.YRows, d.Depth, d.Y = min(len(sums), o.rows-row), min(2048, cols-col), o.from(row, col)
			if addDots(&d, o.size); sums != [len(sums)]float32{} {
				return false
			}
		}
	}
	return true
}

func (w *productWorker) multiplyNonzeros() {
	const group, maskBytes = 96, 8 * sparseWords
	sums := w.takeSums()
	clear(sums.Data)
	for step := 0; step < w.k; step += sparseDepth {
		depth := min(sparseDepth, w.k-step)
		right := w.floatPanels(region{w.col, step, w.cols, depth}, stripWidth())
		for i := 0; i < w.rows; i += group {
			rows := min(group, w.rows-i)
			left, masks := w.floatRows(region{w.row + i, step, rows, depth}), w.terms.take(rows*maskBytes)
			if depth < sparseDepth {
				clear(masks)
			}
			nonzeroBits(masks, left.Data, rows, depth, maskBytes, left.Stride)
			s := matmul.Sparse{
				Rows: rows, Strips: ceilDiv(w.cols, stripWidth()), Words: ceilDiv(depth, 64),
				Sums: matmul.Rows{Data: sums.Row(i), Stride: sums.Stride}, PanelStride: right.panelStride,
			}
			if w.wordByWord {
				s.Words = 1
			}
			for at := 0; at < depth; at += 64 * s.Words {
				s.A, s.Bits = matmul.Rows{Data: left.Data[4*at:], Stride: left.Stride}, matmul.Rows{Data: masks[at/8:], Stride: maskBytes}
				s.B = right.data[at*right.stride:]
				multiplySparse(&s)
			}
		}
	}
	w.finishSums(sums)
}
