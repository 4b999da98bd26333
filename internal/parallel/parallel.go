// Package parallel runs the pieces of a job on several goroutines.
package parallel

import (
	"slices"
	"sync/atomic"
)

// A Task is work in numbered pieces that may run in any order and at once.
type Task interface {
	// Run does one piece. No two calls with the same worker run at once.
	Run(worker, piece int)
}

// An Order is the direction in which each worker goes through its own pieces.
type Order bool

// A pass that goes Backward after one that went Forward starts on the data that
// is still in its worker's cache.
const (
	Forward  Order = false
	Backward Order = true
)

// A Loop holds the state of one job at a time, so that a warm one allocates
// nothing. The zero value is ready.
type Loop struct {
	task    Task
	order   Order
	shares  []share
	helpers []*helper
}

// A share is the consecutive pieces that one worker starts on.
type share struct {
	first, count int
	taken        atomic.Int64
	_            [128]byte // keeps the counters in separate pairs of cache lines
}

// Run does pieces 0 to pieces−1 on up to workers goroutines, the caller's among
// them, and returns when all are done. A worker that finishes its share takes
// from the others', so a late or slow one holds nobody up.
func (l *Loop) Run(task Task, pieces, workers int, order Order) {
	workers = min(workers, pieces)
	if workers <= 1 {
		for i := range pieces {
			task.Run(0, order.pick(0, pieces, i))
		}
		return
	}
	l.task, l.order = task, order
	l.shares = slices.Grow(l.shares[:0], workers)[:workers]
	for w := range l.shares {
		s := &l.shares[w]
		s.first = ShareStart(w, workers, pieces)
		s.count = ShareStart(w+1, workers, pieces) - s.first
		s.taken.Store(0)
	}
	l.helpers = hire(l.helpers[:0], workers-1)
	for i, h := range l.helpers {
		h.offer(l, i+1)
	}
	l.work(0)
	for _, h := range l.helpers {
		h.wait()
	}
	release(l.helpers)
	l.task = nil
}

// ShareStart returns where share i begins when items are dealt into even shares.
func ShareStart(i, shares, items int) int { return i*(items/shares) + min(i, items%shares) }

func (o Order) pick(first, count, i int) int {
	if o == Backward {
		return first + count - 1 - i
	}
	return first + i
}

func (l *Loop) work(worker int) {
	for i := range l.shares {
		s := &l.shares[(worker+i)%len(l.shares)]
		for s.taken.Load() < int64(s.count) {
			if next := int(s.taken.Add(1)) - 1; next < s.count {
				l.task.Run(worker, l.order.pick(s.first, s.count, next))
			}
		}
	}
}
