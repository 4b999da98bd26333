package accuracy

import (
	"runtime"
	"sync"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/isa"
)

// batchSize is large enough to hide the waits at each change of target.
const batchSize = 1 << 18

// A meter runs one function's inputs through every target.
type meter struct {
	*Function
	findings
	inputs int64
}

// A depth says how much is checked besides the best target's error, and that
// the other assembly gives the same bits.
type depth int

const (
	quick    depth = iota // pure Go's error on one input in 64
	thorough              // pure Go's error on all, special cases, and neighbours
)

// run takes one batch for each core at a time. The active target is global, so
// the batches go from one target to the next together.
func (m *meter) run(s source, d depth) {
	cores := runtime.GOMAXPROCS(0)
	size := min(batchSize, 2*(s.count/int64(2*cores)+1))
	all := make([]batch, cores)
	for first := int64(0); first < s.count; first += size * int64(cores) {
		batches := all[:min(int64(cores), (s.count-first+size-1)/size)]
		// This leaves no target out under an emulator, as harness.Targets would.
		for level := isa.Best; level >= isa.PureGo; level-- {
			together(level, len(batches), func(i int) {
				b := &batches[i]
				if level == isa.Best {
					start := first + int64(i)*size
					b.reset(int(min(size, s.count-start)), uint64(start))
					s.fill(b, start)
					b.computeExact(m.Function)
				}
				m.check(b, d)
			})
		}
	}
	m.inputs += s.count
}

// together runs n jobs at once on a target.
func together(level isa.Level, n int, job func(int)) {
	harness.On(level, func() {
		var wg sync.WaitGroup
		for i := 1; i < n; i++ {
			wg.Go(func() { job(i) })
		}
		job(0)
		wg.Wait()
	})
}
