package accuracy

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/avokern/avokern/internal/isa"
)

// TestFaultsAreFound spoils a right kernel in each way that a meter must notice.
func TestFaultsAreFound(t *testing.T) {
	type fault struct {
		name, want string
		needs      isa.Level
		when       func(x []float32, i int) bool
		places     int
	}
	at := func(value float32) func([]float32, int) bool {
		return func(x []float32, i int) bool { return same(x[i], value) }
	}
	on := func(level isa.Level) func([]float32, int) bool {
		return func(x []float32, i int) bool { return isa.Active == level && x[i] == 3 }
	}
	for _, c := range []fault{
		{"within the bound", "", isa.PureGo, at(3), 1},
		{"over the bound", "over the bound", isa.PureGo, at(3), 2},
		{"at the edge of overflow", "over the bound", isa.PureGo, at(Step(math.MaxFloat32/3, -5)), 2},
		{"in pure Go", "on purego are over the bound", isa.PureGo, on(isa.PureGo), 2},
		{"the sign of zero", "wrong sign", isa.PureGo, at(0), math.MinInt32},
		{"a NaN", "special value", isa.PureGo, at(float32(math.Inf(1))), 1},
		{"targets differ", "differ from avx512", isa.AVX512, on(isa.AVX2), 1},
		{"a neighbour counts", "neighbours", isa.AVX2, func(x []float32, i int) bool { return i > 0 && x[i-1] == 1e30 && x[i] > 4 && x[i] < 99 }, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if isa.Best < c.needs {
				t.Skip("needs", c.needs)
			}
			f := Unary("Triple", func(dst, x []float32) {
				for i := range x {
					if dst[i] = 3 * x[i]; c.when(x, i) {
						dst[i] = Step(dst[i], c.places)
					}
				}
			}, func(x float64) float64 { return 3 * x }, 1, Odd)
			m := &meter{Function: &f}
			m.runAll(nil, 0)
			found := slices.ContainsFunc(m.failures, func(f failure) bool { return strings.Contains(f.kind, c.want) })
			if found != (c.want != "") {
				t.Errorf("got the failures %v, want %q", m.failures, c.want)
			}
		})
	}
}

// TestSweepMissesNothing uses a stride that leaves a short last batch.
func TestSweepMissesNothing(t *testing.T) {
	const stride = 4099
	var seen [2][signBit/stride + 1]bool
	f := Unary("Copy", func(dst, x []float32) {
		copy(dst, x)
		for _, x := range x {
			if bits := math.Float32bits(x); isa.Active == isa.Best && bits%signBit%stride == 0 {
				seen[bits/signBit][bits%signBit/stride] = true
			}
		}
	}, func(x float64) float64 { return x }, Exact, Odd)
	m := &meter{Function: &f}
	m.run(strided(stride), quick)
	if i := slices.Index(slices.Concat(seen[0][:], seen[1][:]), false); i >= 0 || m.failures != nil {
		t.Errorf("the first input missed is number %d, and the failures are %v", i, m.failures)
	}
}
