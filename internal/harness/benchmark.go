package harness

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"testing"
)

// BenchmarkSizes go from tiny to past the caches. One is odd.
var BenchmarkSizes = []int{8, 1000, 32 << 10, 50_021, 16 << 20}

// Benchmark times each subject on the active target and one thread.
func Benchmark(b *testing.B, subjects []Subject, sizes []int) {
	for _, s := range subjects {
		for variant := range max(s.Variants, 1) {
			for _, size := range sizes {
				b.Run(fmt.Sprintf("%s/variant=%d/size=%d", s.Name, variant, size), func(b *testing.B) {
					t := s.prepare(benchmarkPlan(size, variant), new(arena))
					failOn(b, t.Plan, t.call()) // fills the pools
					b.SetBytes(int64(t.bytes()))
					for b.Loop() {
						if err := t.call(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}

// benchmarkPlan begins the arguments of an odd size off their cache lines, each by another distance.
func benchmarkPlan(size, variant int) Plan {
	return Plan{Mode: Typical, Size: size, Variant: variant, Threads: 1, place: placement{onHeap, size % 2}}
}

// TryBenchmarks makes each subject's call once, for those that [Test] does not get.
func TryBenchmarks(t *testing.T, subjects []Subject) {
	for _, s := range subjects {
		for variant := range max(s.Variants, 1) {
			if err := s.prepare(benchmarkPlan(101, variant), new(arena)).run(); err != nil {
				t.Errorf("%s, variant %d: %v", s.Name, variant, err)
			}
		}
	}
}

func (t *Trial) bytes() (total int) {
	for _, b := range t.buffers {
		total += len(b.data)
	}
	return total
}

// CollectorWait collects garbage while each subject works through at least
// 1 GiB, and reports the longest that stopping the world took.
func CollectorWait(b *testing.B, subjects []Subject) {
	for _, s := range subjects {
		for variant := range max(s.Variants, 1) {
			b.Run(fmt.Sprintf("%s/variant=%d", s.Name, variant), func(b *testing.B) {
				var a arena
				defer a.release()
				plan := Plan{Mode: Typical, Size: 1 << 20, Variant: variant, Threads: 1}
				plan.Size *= 1<<30/s.prepare(plan, &a).bytes() + 1
				t := s.prepare(plan, &a)
				failOn(b, plan, t.call()) // faults the pages in

				before := stoppingTimes()
				for b.Loop() {
					var done atomic.Bool
					var err error
					go func() {
						err = t.call()
						done.Store(true)
					}()
					for !done.Load() {
						runtime.GC()
					}
					failOn(b, plan, err)
				}
				reportWaits(b, before, stoppingTimes())
			})
		}
	}
}

// stoppingTimes returns how long collections have waited for goroutines to stop.
func stoppingTimes() *metrics.Float64Histogram {
	sample := []metrics.Sample{{Name: "/sched/pauses/stopping/gc:seconds"}}
	metrics.Read(sample)
	return sample[0].Value.Float64Histogram()
}

func reportWaits(b *testing.B, before, after *metrics.Float64Histogram) {
	var waits []float64 // in order, each as the upper end of its bucket
	for i, count := range after.Counts {
		for range count - before.Counts[i] {
			waits = append(waits, after.Buckets[i+1]*1e6)
		}
	}
	if len(waits) == 0 {
		b.Fatal("no collection ran during the call")
	}
	b.ReportMetric(waits[len(waits)*99/100], "µs-wait-p99")
	b.ReportMetric(waits[len(waits)-1], "µs-wait-max")
}
