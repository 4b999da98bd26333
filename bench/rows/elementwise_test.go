package rows

import (
	"math"
	"slices"
	"testing"
)

func TestGaugeSeesEveryPeriod(t *testing.T) {
	o := operation{inputs: []interval{{1, 1.5}}}.workload(newTestSource(t), extent{n: 2*period + 5, skip: 1}).operands
	gauge := ofOne(math.Abs).gauge(o)
	copy(o.dst, o.x)
	o.dst[len(o.dst)-1] += 0x3p-23
	if got := gauge(); got != 3 {
		t.Errorf("got %g ULP, want 3", got)
	}
}

// The bound is loose: it catches a line of the table that mixes up two functions.
func TestFunctionsMatchTheirFormulas(t *testing.T) {
	s := newTestSource(t)
	for _, f := range slices.Concat(mathFunctions, activations) {
		form := f.setup(s, small).Forms[0]
		if err := form.Ours(); err != nil || form.ULP() > 4 {
			t.Errorf("%s is off by %g ULP, with the error %v", f.name, form.ULP(), err)
		}
	}
}

func TestScatterSpoilsATenth(t *testing.T) {
	values := newTestSource(t).scatter(slices.Repeat([]float32{1}, 10000))
	if n := len(slices.DeleteFunc(values, func(v float32) bool { return v == 1 })); n < 900 || n > 1100 {
		t.Errorf("%d of 10000 values are special", n)
	}
}
