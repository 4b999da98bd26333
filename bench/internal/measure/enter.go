package measure

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

// A rival is one way in which a peer does a form's work.
type rival struct {
	who, how string
	compute  func() error // leaves the results in the form's outputs
	time     timer
	// alternative marks one of the form's Alternatives, which is no peer.
	alternative bool
}

// enter returns our entry for a form, and a checked one for each way a peer has.
func (f Field) enter(row Row, form Form, arena *shm.Arena) ([]*entry, error) {
	references, err := record(arena, form)
	if err != nil {
		return nil, err
	}
	entries := []*entry{{Timing: Timing{Side: Ours, Who: "avokern", How: form.Name, ULP: form.ulp()}, time: inProcess(form.Ours)}}
	rivals, err := f.rivals(form)
	if err != nil {
		return nil, err
	}
	for _, r := range rivals {
		if err := computeAfresh(form.Outputs, r.compute); err != nil {
			return nil, err
		}
		timing := Timing{Side: Peer, Who: r.who, How: strings.TrimSpace(form.Name + " " + r.how), ULP: form.ulp()}
		if r.alternative || slices.Contains(row.Beside, r.who) {
			timing.Side = Beside
		}
		if timing.Side == Peer || form.ULP == nil {
			if err := compareAll(references); err != nil {
				return nil, fmt.Errorf("%s: %w", strings.TrimSpace(timing.Who+" "+timing.How), err)
			}
		}
		entries = append(entries, &entry{Timing: timing, time: r.time})
	}
	return entries, nil
}

// rivals returns the ways of the field's workers, then of its Go libraries, then
// the form's alternatives.
func (f Field) rivals(form Form) ([]rival, error) {
	var rivals []rival
	for _, w := range f.Peers {
		ways, err := w.Prepare(form.Request)
		if err != nil {
			return nil, err
		}
		for _, way := range ways {
			rivals = append(rivals, rival{who: w.Name, how: way.Name, compute: way.Compute, time: way.Time})
		}
	}
	for _, call := range form.Calls {
		if slices.ContainsFunc(f.Libraries, func(p peers.Peer) bool { return p.Name == call.Peer }) {
			rivals = append(rivals, rival{who: call.Peer, compute: call.compute, time: call.time})
		}
	}
	for _, call := range form.Alternatives {
		rivals = append(rivals, rival{who: call.Peer, compute: call.compute, time: call.time, alternative: true})
	}
	return rivals, nil
}

func (c Call) compute() error {
	err := c.Run()
	if c.Publish != nil {
		c.Publish()
	}
	return err
}

func (c Call) time(warmups, calls int) (time.Duration, error) {
	if c.Procs > 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(c.Procs))
	}
	return inProcess(c.Run)(warmups, calls)
}

func (f Form) ulp() float64 {
	if f.ULP == nil {
		return math.NaN()
	}
	return f.ULP()
}

func compareAll(references []reference) error {
	for _, r := range references {
		if err := r.compare(); err != nil {
			return err
		}
	}
	return nil
}
