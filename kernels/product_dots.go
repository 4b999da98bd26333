package kernels

import "github.com/avokern/avokern/internal/matmul"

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
