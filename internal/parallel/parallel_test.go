package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type taskFunc func(worker, piece int)

func (f taskFunc) Run(worker, piece int) { f(worker, piece) }

func TestEveryPieceRunsOnce(t *testing.T) {
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			var loop Loop
			for round := range 600 {
				pieces, workers := round%23, 1+round%7
				runs, inUse := make([]int, pieces), make([]atomic.Bool, workers)
				loop.Run(taskFunc(func(worker, piece int) {
					if inUse[worker].Swap(true) {
						t.Errorf("worker %d runs twice at once", worker)
					}
					runs[piece]++
					runtime.Gosched()
					inUse[worker].Store(false)
				}), pieces, workers, Order(round%2 == 0))
				if !slices.Equal(runs, slices.Repeat([]int{1}, pieces)) {
					t.Errorf("%d workers ran the pieces %v times", workers, runs)
				}
			}
		})
	}
	wg.Wait()
}

// TestWorkersRunTogether hangs if a worker never starts.
func TestWorkersRunTogether(t *testing.T) {
	const workers = 5
	before := runtime.NumGoroutine()
	for range 3 {
		var arrived sync.WaitGroup
		arrived.Add(workers)
		new(Loop).Run(taskFunc(func(int, int) {
			arrived.Done()
			arrived.Wait()
		}), workers, workers, Forward)
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the helpers' goroutines do not end")
		}
	}
}

// TestHelpersEndOnAFakeClock hangs if they wait for time to pass.
func TestHelpersEndOnAFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran atomic.Int32
		new(Loop).Run(taskFunc(func(int, int) { ran.Add(1) }), 64, 64, Forward)
		if ran.Load() != 64 {
			t.Errorf("%d pieces ran", ran.Load())
		}
	})
}

func TestBackwardOrder(t *testing.T) {
	var order []int
	new(Loop).Run(taskFunc(func(_, piece int) { order = append(order, piece) }), 3, 1, Backward)
	if !slices.Equal(order, []int{2, 1, 0}) {
		t.Errorf("the order is %v", order)
	}
}
