package measure

import (
	"math"
	"runtime"
	"time"

	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

// A Field holds the workers that run with one thread count.
type Field struct {
	Limit     *peers.Worker
	Peers     []*peers.Worker
	Libraries []peers.Peer // the peers that run in this process
}

// Workers returns the limit's worker and the peers'.
func (f Field) Workers() []*peers.Worker { return append([]*peers.Worker{f.Limit}, f.Peers...) }

// Run checks the field's peers against us on a row, then times everyone for
// about the given time. It reuses the whole arena.
func (f Field) Run(row Row, arena *shm.Arena, budget time.Duration) (Result, error) {
	for _, w := range f.Workers() {
		if err := w.Clear(); err != nil {
			return Result{}, err
		}
	}
	arena.Reset()
	c, err := row.Setup(arena)
	if err != nil {
		return Result{}, err
	}
	var entries []*entry
	for _, form := range c.Forms {
		checked, err := f.enter(row, form, arena)
		if err != nil {
			return Result{}, err
		}
		entries = append(entries, checked...)
	}
	loops, err := f.Limit.Prepare(c.Limit)
	if err != nil {
		return Result{}, err
	}
	for _, loop := range loops {
		entries = append(entries, &entry{Timing: Timing{Side: Limit, Who: f.Limit.Name, How: loop.Name, ULP: math.NaN()}, time: loop.Time, repeats: c.LimitRepeats})
	}
	if c.Baseline != nil {
		entries = append(entries, &entry{Timing: Timing{Side: Limit, Who: "baseline", ULP: math.NaN()}, time: inProcess(c.Baseline)})
	}
	runtime.GC() // now, and not during someone's turn
	var warmup time.Duration
	if row.Threads > 1 {
		warmup = settling
	}
	timings, err := race(entries, budget, warmup)
	return Result{row, timings}, err
}
