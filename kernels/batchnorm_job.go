package kernels

import (
	"runtime"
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

var bnJobs = sync.Pool{New: func() any { return new(bnJob) }}

// bnElementsPerThread is the least work that repays handing it to a thread.
const bnElementsPerThread = 32 << 10

func (op *bnOp) run(p *bnPlan, args *bnArgs) {
	j := bnJobs.Get().(*bnJob)
	j.bnOp, j.bnPlan, j.bnArgs = op, p, *args
	groupThreads, pieceThreads := p.threads()
	j.chooseOptions(groupThreads * pieceThreads)
	if op.toPart {
		j.parts[0] = j.total
	}

	for len(j.workers) < groupThreads {
		j.workers = append(j.workers, &bnWorker{job: j})
	}
	for _, w := range j.workers[:groupThreads] {
		w.prepare(pieceThreads)
	}
	j.loop.Run(j, p.groups, groupThreads, parallel.Forward)

	// The pool must not keep the caller's tensors alive.
	for _, w := range j.workers[:groupThreads] {
		w.forget()
	}
	j.bnPlan, j.bnArgs = nil, bnArgs{}
	bnJobs.Put(j)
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
	return 1, min(n, p.all.pieces)
}

// chooseOptions also drops the other direction's tensors.
func (j *bnJob) chooseOptions(threads int) {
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

	// The cache's bandwidth grows with the threads and memory's hardly does, so
	// several threads stream later.
	outgrowsCache := len(j.x)+len(j.residual)+len(j.y)+len(j.dx)+len(j.dy) > mem.StreamAbove*min(threads, 2)
	// A line that was just read, or will be written twice, is best left in cache.
	set(bntile.Stream, outgrowsCache && !inPlace && !(j.backward && j.strided))
	j.overlapGroups = outgrowsCache && j.source == fromBatch && (len(j.x)+len(j.dy))/j.groups <= bnCachedBytes
}
