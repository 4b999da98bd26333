package measure

import (
	"math"
	"slices"
	"time"
)

const (
	// turnLength is the time that an entry is timed for in one round, unless
	// one call takes longer. Short turns give each side the same weather.
	turnLength = 2 * time.Millisecond
	minRounds  = 5

	// settling is the least warm-up on several threads. After another side's turn, Linux
	// can leave threads that are not pinned on one core for some milliseconds.
	settling = 8 * time.Millisecond

	// An entry leaves once its best turn is this many times its side's best:
	// hopeless from the first round on, and outclassed from the third.
	hopeless   = 4
	outclassed = 1.25

	// A call this long averages out the interruptions by itself, so it is timed once.
	endless = 500 * time.Millisecond
)

// A timer makes the warm-up calls, then returns how long the other calls take.
type timer func(warmups, calls int) (time.Duration, error)

// inProcess returns the timer of a Go function.
func inProcess(call func() error) timer {
	return func(warmups, calls int) (time.Duration, error) {
		var start time.Time
		for i := range warmups + calls {
			if i == warmups {
				start = time.Now()
			}
			if err := call(); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}
}

// An entry is a Timing in the making.
type entry struct {
	Timing
	time    timer
	repeats int       // of the work in one call; 0 means 1
	calls   int       // in a turn
	warmups int       // at the least, before them
	samples []float64 // seconds a call, one for each round
}

// turn adds one sample, with enough calls to fill the turn.
func (e *entry) turn(warmup time.Duration) error {
	for e.calls = max(e.calls, 1); ; {
		// The warm-up takes back the caches and wakes the threads.
		elapsed, err := e.time(max((e.calls+1)/2, e.warmups), e.calls)
		if err != nil {
			return err
		}
		perCall := max(elapsed, 1).Seconds() / float64(e.calls)
		e.calls = int(math.Ceil(turnLength.Seconds() / perCall))
		e.warmups = int(math.Ceil(warmup.Seconds() / perCall))
		if elapsed >= turnLength/2 {
			e.samples = append(e.samples, perCall)
			return nil
		}
	}
}

// race gives the entries turns in rotation for about the given time.
func race(entries []*entry, budget, warmup time.Duration) ([]Timing, error) {
	running := slices.Clone(entries)
	for round, start := 1, time.Now(); len(running) > 0 && (round <= minRounds || time.Since(start) < budget); round++ {
		for _, e := range running {
			if err := e.turn(warmup); err != nil {
				return nil, err
			}
		}
		running = contenders(running, round)
	}
	var timings []Timing
	for _, e := range entries {
		e.Seconds = median(e.samples) / float64(max(e.repeats, 1))
		timings = append(timings, e.Timing)
	}
	return timings, nil
}

// A contest identifies the entries of which only the fastest matters.
type contest struct {
	side Side
	who  string
}

func (e *entry) contest() contest {
	if e.Side == Beside {
		return contest{e.Side, e.Who}
	}
	return contest{side: e.Side}
}

// contenders drops the entries that cannot win their side or need no more
// turns, so that the time goes to the others.
func contenders(entries []*entry, round int) []*entry {
	best := map[contest]float64{}
	for _, e := range entries {
		if seconds, ok := best[e.contest()]; !ok || slices.Min(e.samples) < seconds {
			best[e.contest()] = slices.Min(e.samples)
		}
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		lag := slices.Min(e.samples) / best[e.contest()]
		// One interruption can spoil a short turn, so only long ones decide early.
		longCall := slices.Min(e.samples) > 5*turnLength.Seconds()
		return longCall && lag > hopeless || round >= 3 && lag > outclassed || slices.Min(e.samples) > endless.Seconds()
	})
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
