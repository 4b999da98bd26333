package harness

import (
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"testing"
	"time"
)

// UnderRuntimeTools calls the subjects while the CPU profiler and the execution
// tracer interrupt them and collections scan them, on stacks that keep growing.
func UnderRuntimeTools(t *testing.T, subjects []Subject) {
	// Either fails only if "go test" has turned it on already.
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	if trace.Start(io.Discard) == nil {
		defer trace.Stop()
	}
	for i := range subjects {
		c := &checker{Subject: &subjects[i]}
		t.Run(c.Name, func(t *testing.T) {
			defer c.release()
			EachTarget(t, c.underRuntimeTools)
		})
	}
}

func (c *checker) underRuntimeTools(t *testing.T) {
	plan := Plan{Mode: Typical, Size: c.cases(100_000), Threads: 2}
	want := c.prepare(plan, &c.reference)
	failOn(t, plan, want.run())
	got := c.prepare(plan, &c.candidate)
	failOn(t, plan, got.run())
	failOn(t, plan, identical(got, want))

	// Long enough for one of the profiler's signals, which come every 10 ms.
	deadline := time.Now().Add(time.Duration(c.cases(100)) * time.Millisecond)
	for depth := 0; depth < Effort(16) || time.Now().Before(deadline); depth++ {
		var wg sync.WaitGroup
		var err error
		wg.Go(func() {
			// The new stack fills up at another point of the call each time.
			atDepth(depth%128, func() {
				if c.OnStack != nil {
					c.OnStack()
				}
				err = got.call()
			})
		})
		if depth%16 == 0 {
			runtime.GC()
		}
		wg.Wait()
		failOn(t, plan, err)
		failOn(t, plan, want.call()) // some outputs depend on their old values
		failOn(t, plan, identical(got, want))
	}
}

//go:noinline
func atDepth(depth int, f func()) {
	if depth == 0 {
		f()
		return
	}
	var filler [32]byte
	atDepth(depth-1, f)
	runtime.KeepAlive(&filler)
}
