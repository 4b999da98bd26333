package kernels

import (
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// aim sets the kernel's result to a part of c, for the first block of the depth,
// the last, or one between. Only the last scales and adds, so that nothing is
// rounded at the size of the bias before then. With a beta it must be the first too.
//
// A bf16 c is summed in scratch memory.
func (w *productWorker) aim(part rect, first, last bool) {
	r := &w.block.Result
	r.Rows, r.Cols, r.C, r.Steps = part.rows, part.cols, w.c.from(part.row, part.col), resumes(!first)
	if w.c.size == 2 {
		old, stride, above, rows := r.C, roundUp(4*part.cols, mem.CacheLine), part.row-w.row, w.rows
		if first && last {
			above, rows = 0, part.rows
		}
		r.C = matmul.Rows{Data: w.unrounded.take(rows * stride)[above*stride:], Stride: stride}
		for i := 0; w.beta != 0 && i < part.rows; i++ {
			widen(r.C.Row(i), old.Row(i)[:2*part.cols])
		}
	}
	if !last {
		return
	}
	if r.Alpha = w.alpha; w.alpha != 1 {
		r.Steps |= matmul.Scale
	}
	if r.Beta = w.beta; w.beta != 0 {
		r.Steps |= matmul.AddOld
	}
	if len(w.bias.data) > 0 {
		r.Bias, r.BiasStride = w.bias.row(part.row)[4*part.col:], w.bias.stride
		r.Steps |= matmul.AddBias
	}
	if w.act.Kind == ActReLU {
		r.Steps |= matmul.ReLU
	}
}

func resumes(on bool) matmul.Steps {
	if on {
		return matmul.Resume
	}
	return 0
}

// lateActivation returns the activation, unless the kernel has applied it.
func (p *product) lateActivation() Activation {
	if p.act.Kind == ActReLU && !p.scaled {
		return Activation{}
	}
	return p.act
}

func (p *product) needsCompleting() bool {
	return p.c.size == 2 || p.lateActivation().Kind != ActIdentity
}

// complete activates and rounds the part of c that the kernel has just finished.
// The slice functions do that, so each exists once and not in every tile.
func (w *productWorker) complete(part rect) {
	if !w.needsCompleting() {
		return
	}
	sums, c, act := &w.block.C, w.c.from(part.row, part.col), w.lateActivation()
	if sums.Stride == 4*part.cols && c.Stride == w.c.size*part.cols && c.Height == 0 {
		part.rows, part.cols = 1, part.rows*part.cols
	}
	for i := range part.rows {
		row := mem.Cast[float32](sums.Row(i))[:part.cols]
		if act.Kind != ActIdentity {
			Activate(row, row, act)
		}
		if w.c.size == 2 {
			toBF16(mem.Cast[uint16](c.Row(i))[:part.cols], row, false)
		}
	}
}

// takeSums returns scratch memory for the rectangle's unfinished sums.
func (w *productWorker) takeSums() matmul.Rows {
	stride := 4*roundUp(w.cols, w.columnUnit()) | mem.CacheLine // an odd number of lines spreads over the cache
	return matmul.Rows{Data: w.sums.take(w.rows * stride), Stride: stride}
}

// aimAtSums sets the kernel's result to a part of the unfinished sums.
func (w *productWorker) aimAtSums(part rect, first bool) {
	r := &w.block.Result
	r.Rows, r.Cols, r.C, r.Steps = part.rows, part.cols, w.takeSums(), resumes(!first)
	r.C.Data = r.C.Row(part.row - w.row)
}

// finishSums turns the rectangle's sums into its part of c.
func (w *productWorker) finishSums(sums matmul.Rows) {
	whole := w.rect
	if w.swapped {
		whole = rect{w.col, w.cols, w.row, w.rows}
	}
	group := max(16, inFirstCache/4/whole.cols&^15)
	for i, rows := 0, 0; i < whole.rows; i += rows {
		rows = cut(i, whole.rows, group)
		part := rect{whole.row + i, rows, whole.col, whole.cols}
		if w.swapped {
			w.block.A = matmul.Rows{Data: w.turned.take(4 * rows * part.cols), Stride: 4 * part.cols}
			transposition{4, w.block.A.Stride, sums.Stride}.run(w.block.A.Data, sums.Data[4*i:], part.cols, rows, false)
		} else {
			w.block.A = matmul.Rows{Data: sums.Row(i), Stride: sums.Stride}
		}
		w.aim(part, true, true)
		finishSums(&w.block)
		w.complete(part)
	}
}
