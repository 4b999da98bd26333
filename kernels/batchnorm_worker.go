package kernels

import (
	"math/bits"
	"slices"

	"github.com/avokern/avokern/internal/bntile"
	"github.com/avokern/avokern/internal/parallel"
)

// A bnWorker takes one group of channels at a time through the whole operation.
type bnWorker struct {
	job *bnJob
	bnChannels

	// By channel: mean and squared deviations forward, dbeta and dgamma backward.
	stat1, stat2 []float64
	// By piece and column.
	sum, sum2 []float64

	bnNormalizers
	a, b, c bnCoefficient

	pass    *bnPass
	grid    *bnGrid
	options bntile.Options
	summing bool
	loop    parallel.Loop
	tilers  []bnTiler // one for each thread that shares the group's pieces
}

// prepare sizes the scratch memory for the job's largest group.
func (w *bnWorker) prepare(threads int) {
	j := w.job
	w.bnChannels = bnChannels{}
	if j.groups > 0 {
		w.bnChannels = j.group(0)
	}
	columns := w.blocks*w.columns + bntile.MaxStrip
	sums := max(j.all.pieces, j.sampled.pieces, 1) * w.pieceStride()
	w.stat1, w.stat2 = resize(w.stat1, w.count), resize(w.stat2, w.count)
	w.sum, w.sum2 = resize(w.sum, sums), resize(w.sum2, sums)
	for i := range w.spare {
		w.spare[i] = resize(w.spare[i], w.count)
	}
	for _, c := range []*bnCoefficient{&w.scale, &w.shift, &w.a, &w.b, &w.c} {
		c.prepare(w.count, columns, j.oneColumnEach())
	}

	w.tilers = slices.Grow(w.tilers[:0], threads)[:threads]
	for i := range w.tilers {
		t := &w.tilers[i]
		t.plan, t.bnChannels, t.Strip, t.Repeat = j.bnPlan, &w.bnChannels, j.strip, j.repeat
		t.X, t.Residual, t.DX, t.Y, t.DY, t.Mask = j.x, j.residual, j.dx, j.y, j.dy, j.mask
		t.Scale, t.Shift, t.A, t.B, t.C = w.scale.columns, w.shift.columns, w.a.columns, w.b.columns, w.c.columns
		t.Lanes, t.Lanes2 = resize(t.Lanes, columns), resize(t.Lanes2, columns)
	}
}

// forget drops the worker's references to the caller's memory.
func (w *bnWorker) forget() {
	for i := range w.tilers {
		t := &w.tilers[i]
		t.plan, t.grid, t.X, t.Residual, t.DX, t.Y, t.DY, t.Mask = nil, nil, nil, nil, nil, nil, nil, nil
	}
	w.grid, w.invStd, w.centre, w.factor = nil, nil, nil, nil
}

// resize returns s with n elements. Go's allocator aligns a block whose size is
// a power of two, so no vector straddles a cache line and no two threads share one.
func resize[T float32 | float64](s []T, n int) []T {
	if cap(s) < n {
		s = make([]T, max(16, 1<<bits.Len(uint(n-1))))
	}
	return s[:n]
}

// pieceStride keeps the sums of different pieces in different cache lines.
func (w *bnWorker) pieceStride() int {
	if w.job.repeat > 1 {
		return roundUp(w.count, 8)
	}
	return roundUp(w.blocks*w.columns, 8)
}

// measure runs a statistics pass, and leaves each channel's sums in stat1 and
// stat2. The pieces are added in order, whichever threads did them.
func (w *bnWorker) measure(pass *bnPass, grid *bnGrid) {
	w.pass, w.grid, w.options, w.summing = pass, grid, w.job.options|w.shifted, true
	w.loop.Run(w, grid.pieces, len(w.tilers), parallel.Forward)
	w.gather(w.stat1, w.sum, grid.pieces)
	w.gather(w.stat2, w.sum2, grid.pieces)
}

// apply runs a pass that writes tensors. After measure it starts where that
// ended, on data that is still in cache.
func (w *bnWorker) apply(pass *bnPass, grid *bnGrid, options bntile.Options) {
	w.pass, w.grid, w.options, w.summing = pass, grid, w.job.options|w.shifted|options, false
	order := parallel.Forward
	if w.job.source == fromBatch {
		order = parallel.Backward
	}
	w.loop.Run(w, grid.pieces, len(w.tilers), order)
}

// Run covers one piece of the current pass.
func (w *bnWorker) Run(thread, piece int) {
	t := &w.tilers[thread]
	t.grid, t.Options, t.cached = w.grid, w.options, !w.summing && w.job.overlapGroups
	t.use(w.pass)
	if w.summing {
		stride := w.pieceStride()
		t.Sum, t.Sum2 = w.sum[piece*stride:][:stride], w.sum2[piece*stride:][:stride]
		clear(t.Sum)
		clear(t.Sum2)
	}
	for cell, end := w.grid.firstCell(piece), w.grid.firstCell(piece+1); cell < end; cell++ {
		t.cell(cell)
	}
}

// gather adds up the pieces, and then the columns of each channel.
func (w *bnWorker) gather(byChannel, byColumn []float64, pieces int) {
	stride := w.pieceStride()
	total := byColumn[:stride]
	if pieces == 0 {
		clear(total)
	}
	for piece := 1; piece < pieces; piece++ {
		addTo(total, byColumn[piece*stride:])
	}
	if w.job.oneColumnEach() || w.job.repeat > 1 {
		copy(byChannel[:w.count], total)
		return
	}
	for block := range w.blocks {
		columns := total[block*w.columns:][:w.job.fold*w.width]
		for n := len(columns) / 2; n >= w.width; n /= 2 {
			addTo(columns[:n], columns[n:])
		}
		copy(byChannel[block*w.width:], columns[:w.width])
	}
}

func addTo(dst, src []float64) {
	for i, x := range src[:len(dst)] {
		dst[i] += x
	}
}

// own returns the group's part of a slice of all channels, or nil for nil.
func own[T any](w *bnWorker, s []T) []T {
	if s == nil {
		return nil
	}
	return s[w.first:][:w.count]
}
