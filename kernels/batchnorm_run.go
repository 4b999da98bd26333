package kernels

import (
	"runtime"
	"slices"
	"sync"

	"github.com/avokern/avokern/internal/bntile"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/parallel"
)

// A bnJob is one call in progress. Jobs are pooled, with their scratch memory.
type bnJob struct {
	*bnOp
	*bnPlan
	bnArgs
	options       bntile.Options
	overlapGroups bool // fetch the next group while writing this one

	loop    parallel.Loop
	workers []*bnWorker
}

// A bnWorker takes one group of channels at a time through the whole operation.
type bnWorker struct {
	job     *bnJob
	threads int // for the group's pieces
	bnChannels

	// By channel: mean and squared deviations forward, dbeta and dgamma backward.
	stat1, stat2          []float64
	scale, shift, a, b, c bnCoefficient
	centre, factor        []float32 // see normalizers
	shifted               bntile.Options
	// By piece and column.
	sum, sum2 []float64

	pass    *bnPass
	grid    *bnGrid
	options bntile.Options
	order   parallel.Order
	loop    parallel.Loop
	tilers  []bnTiler
}

var bnJobs = sync.Pool{New: func() any { return new(bnJob) }}

// bnElementsPerThread is the least work that repays handing it to a thread.
const bnElementsPerThread = 16 << 10

func (op *bnOp) run(p *bnPlan, args *bnArgs) {
	j := bnJobs.Get().(*bnJob)
	j.bnOp, j.bnPlan, j.bnArgs = op, p, *args
	j.chooseOptions()
	if op.toPart {
		j.parts[0] = j.total
	}

	groupThreads, pieceThreads := p.threads()
	for len(j.workers) < groupThreads {
		j.workers = append(j.workers, &bnWorker{job: j})
	}
	workers := j.workers[:groupThreads]
	for _, w := range workers {
		w.prepare(pieceThreads)
	}
	j.loop.Run(j, p.groups, groupThreads, parallel.Forward)

	// The pool must not keep the caller's tensors alive.
	for _, w := range workers {
		for i := range w.tilers {
			t := &w.tilers[i]
			*t = bnTiler{bnTile: bnTile{Lanes: t.Lanes, Lanes2: t.Lanes2}}
		}
		w.grid = nil
	}
	j.bnPlan, j.bnArgs = nil, bnArgs{}
	bnJobs.Put(j)
}

// threads shares out either the groups or each group's pieces. Groups need no
// waiting between passes, so they win unless there are too few to go round.
func (p *bnPlan) threads() (forGroups, forPieces int) {
	n := p.count * p.C / bnElementsPerThread
	if n <= 1 {
		return 1, 1
	}
	if p.Threads > 0 {
		n = min(n, p.Threads)
	} else {
		n = min(n, runtime.GOMAXPROCS(0))
	}
	speedup := func(parts int) float64 { return float64(parts) / float64(ceilDiv(parts, n)) }
	if speedup(p.groups) >= 0.9*speedup(p.all.pieces) {
		return min(n, p.groups), 1
	}
	return 1, min(n, bnMaxPieces)
}

// chooseOptions also drops the tensors that the operation ignores.
func (j *bnJob) chooseOptions() {
	j.options = 0
	set := func(option bntile.Options, on bool) {
		if on {
			j.options |= option
		}
	}
	var inPlace bool
	if j.backward {
		j.residual = j.dresidual
		set(bntile.GateByY, j.ReLU == ReLUFromOutput)
		set(bntile.WriteDX, j.dx != nil)
		set(bntile.Frozen, j.source == fromRunning)
		inPlace = mem.Same(j.dy, j.dx) || mem.Same(j.dy, j.dresidual)
		if j.ReLU != ReLUFromOutput {
			j.y = nil
		}
	} else {
		j.dx, j.dy = nil, nil
		set(bntile.ReLU, j.ReLU != NoReLU)
		inPlace = mem.Same(j.y, j.x) || mem.Same(j.y, j.residual)
	}
	set(bntile.UseMask, j.ReLU == ReLUFromMask && j.mask != nil)
	set(bntile.UseResidual, j.residual != nil)

	// A line that was just read, or will be written twice, is best left in cache.
	touched := len(j.x) + len(j.residual) + len(j.y) + len(j.dx) + len(j.dy)
	set(bntile.Stream, touched > streamAbove && !inPlace && !(j.backward && j.strided))
	j.overlapGroups = j.source == fromBatch && touched > kOver<<20 && (len(j.x)+len(j.dy))/max(j.groups, 1) <= kCached<<10
}

// Run takes a group through the operation.
func (j *bnJob) Run(worker, group int) {
	w := j.workers[worker]
	w.bnChannels = j.group(group)
	if j.backward {
		w.backward()
	} else {
		w.forward()
	}
}

func (w *bnWorker) prepare(threads int) {
	j := w.job
	largest := bnChannels{}
	if j.groups > 0 {
		largest = j.group(0)
	}
	columns := largest.blocks*largest.columns + bntile.MaxStrip
	w.centre, w.factor = resize(w.centre, largest.count), resize(w.factor, largest.count)
	w.stat1, w.stat2 = resize(w.stat1, largest.count), resize(w.stat2, largest.count)
	for _, c := range []*bnCoefficient{&w.scale, &w.shift, &w.a, &w.b, &w.c} {
		c.channels, c.columns = resize(c.channels, largest.count), resize(c.columns, columns)
	}
	sums := max(j.all.pieces, j.sampled.pieces, 1) * w.pieceStride(&largest)
	w.sum, w.sum2 = resize(w.sum, sums), resize(w.sum2, sums)

	w.threads, w.tilers = threads, resize(w.tilers, threads)
	for i := range w.tilers {
		t := &w.tilers[i]
		t.plan, t.bnChannels, t.Strip = j.bnPlan, &w.bnChannels, j.strip
		t.X, t.Residual, t.DX, t.Y, t.DY, t.Mask = j.x, j.residual, j.dx, j.y, j.dy, j.mask
		t.Scale, t.Shift, t.A, t.B, t.C = w.scale.columns, w.shift.columns, w.a.columns, w.b.columns, w.c.columns
		t.Repeat, t.Lanes, t.Lanes2 = j.repeat, resize(t.Lanes, columns), resize(t.Lanes2, columns)
	}
}

// resize returns s with n elements, in whole cache lines of its own.
func resize[T any](s []T, n int) []T {
	return slices.Grow(s[:0], roundUp(n, 16))[:n]
}

// pieceStride keeps the sums of different pieces in different cache lines.
func (w *bnWorker) pieceStride(c *bnChannels) int {
	if w.job.repeat > 1 {
		return roundUp(c.count, 8)
	}
	return roundUp(c.blocks*c.columns, 8)
}

// run makes one pass over the group.
func (w *bnWorker) run(pass *bnPass, grid *bnGrid, options bntile.Options, order parallel.Order) {
	w.pass, w.grid, w.options, w.order = pass, grid, w.job.options|w.shifted|options, order
	w.loop.Run(w, grid.pieces, w.threads, order)
}

// Run covers one piece of the current pass.
func (w *bnWorker) Run(thread, piece int) {
	t := &w.tilers[thread]
	t.grid, t.Options = w.grid, w.options
	t.use(w.pass)
	t.cached = w.order == parallel.Backward && w.job.overlapGroups
	stride := w.pieceStride(&w.bnChannels)
	t.Sum, t.Sum2 = w.sum[piece*stride:][:stride], w.sum2[piece*stride:][:stride]
	if w.order == parallel.Forward {
		clear(t.Sum)
		clear(t.Sum2)
	}
	for cell := w.grid.firstCell(piece); cell < w.grid.firstCell(piece+1); cell++ {
		t.cell(cell)
	}
}

// measure runs a statistics pass, and leaves each channel's sums in stat1 and
// stat2. The pieces are added in order, whichever threads did them.
func (w *bnWorker) measure(pass *bnPass, grid *bnGrid) {
	w.run(pass, grid, 0, parallel.Forward)
	w.gather(w.stat1, w.sum, grid.pieces)
	w.gather(w.stat2, w.sum2, grid.pieces)
}

func (w *bnWorker) gather(byChannel, byColumn []float64, pieces int) {
	stride := w.pieceStride(&w.bnChannels)
	total := byColumn[:stride]
	if pieces == 0 {
		clear(total)
	}
	for piece := 1; piece < pieces; piece++ {
		addTo(total, byColumn[piece*stride:])
	}
	if w.columns == w.width || w.blocks == 1 && w.job.fold == 1 {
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

// apply runs a pass that writes tensors. It starts where measure ended.
func (w *bnWorker) apply(pass *bnPass, grid *bnGrid, options bntile.Options) {
	w.run(pass, grid, options, parallel.Backward)
}

// own returns the group's part of a slice of all channels, or nil for nil.
func own[T any](w *bnWorker, s []T) []T {
	if s == nil {
		return nil
	}
	return s[w.first:][:w.count]
}
