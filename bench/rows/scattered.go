package rows

import (
	"math"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/shm"
)

func init() { register(oneThread(scatteredRows)) }

var alsoScattered = []string{"Exp", "Log", "Sin", "Tanh", "Erf", "Pow", "Lgamma", "Sigmoid", "GELU", "Softplus"}

// scatteredRows times inputs such as masked attention scores, whose special
// values may cost at most twice the time of clean input.
func scatteredRows() []measure.Row {
	var rows []measure.Row
	for _, f := range slices.Concat(mathFunctions, activations) {
		if slices.Contains(alsoScattered, f.name) {
			rows = append(rows, f.row("scattered", medium, measure.Rule{Share: 0.5}, f.setupScattered))
		}
	}
	return rows
}

func (f function) setupScattered(s source, e extent) measure.Case {
	clean := f.workload(s, e).operands
	spoiled := *clean
	spoiled.x = s.scatter(clean.x)
	// No Outputs: those must be finite, and there is no peer to compare with.
	form := measure.Form{Ours: f.ours.on(&spoiled), ULP: f.exact.gauge(&spoiled)}
	return measure.Case{Forms: []measure.Form{form}, Baseline: f.ours.on(clean)}
}

// scatter returns a copy of clean with NaN, -Inf or zero in a tenth of its places.
func (s source) scatter(clean []float32) []float32 {
	specials := []float32{float32(math.NaN()), float32(math.Inf(-1)), 0}
	values := shm.View[float32](s.New(shm.F32, len(clean)))
	for i, v := range clean {
		if s.random.IntN(10) == 0 {
			v = specials[s.random.IntN(len(specials))]
		}
		values[i] = v
	}
	return values
}
