package measure

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

// A Field holds the workers that run with one thread count.
type Field struct {
	Limit *peers.Worker
	Peers []*peers.Worker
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
		checked, err := f.enter(form, arena)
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
		entries = append(entries, &entry{Timing: Timing{Side: Limit, Who: f.Limit.Name, How: loop.Name}, time: loop.Time})
	}
	runtime.GC() // now, and not during someone's turn
	timings, err := race(entries, budget)
	return Result{row, timings}, err
}

// enter returns our entry for a form, and a checked one for each way a peer has.
func (f Field) enter(form Form, arena *shm.Arena) ([]*entry, error) {
	references, err := record(arena, form)
	if err != nil {
		return nil, err
	}
	entries := []*entry{{Timing: Timing{Side: Ours, Who: "avokern", How: form.Name}, time: inProcess(form.Ours)}}
	for _, w := range f.Peers {
		ways, err := w.Prepare(form.Request)
		if err != nil {
			return nil, err
		}
		for _, way := range ways {
			how := strings.TrimSpace(form.Name + " " + way.Name)
			if err := computeAfresh(form.Outputs, way.Compute); err != nil {
				return nil, err
			}
			for _, r := range references {
				if err := r.compare(); err != nil {
					return nil, fmt.Errorf("%s (%s): %w", w.Name, how, err)
				}
			}
			entries = append(entries, &entry{Timing: Timing{Side: Peer, Who: w.Name, How: how}, time: way.Time})
		}
	}
	return entries, nil
}
