package rows

import "github.com/avokern/avokern/internal/accuracy"

// A formula computes a function in float64. One of a single argument ignores y.
type formula func(x, y float64) float64

func ofOne(f func(float64) float64) formula { return func(x, _ float64) float64 { return f(x) } }

// gauge returns a function that finds the largest error of o.dst, in ULP. The
// inputs must be periodic.
func (f formula) gauge(o *operands) func() float64 {
	want := make([]float64, min(len(o.dst), period))
	for i := range want {
		var y float32
		if o.y != nil {
			y = o.y[i]
		}
		want[i] = f(float64(o.x[i]), float64(y))
	}
	return func() float64 {
		worst := 0.0
		for start := 0; start < len(o.dst); start += period {
			for i, got := range o.dst[start:min(start+period, len(o.dst))] {
				// A result that repeats the first period's has been measured already.
				if start == 0 || got != o.dst[i] {
					worst = max(worst, accuracy.Error(float64(got), want[i]))
				}
			}
		}
		return worst
	}
}
