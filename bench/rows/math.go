package rows

import (
	"strings"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
)

func init() { register(oneThread(mathRows)) }

// mathGroups keeps the sizes in cache apart, because their mean has a target.
var mathGroups = map[extent]string{
	small:     mathInCache,
	medium:    mathInCache,
	large:     "math in memory",
	unaligned: "math unaligned",
}

const mathInCache = "math in cache (target 2.5x)"

// loosePeers trade accuracy for speed, so they are shown and do not count.
var loosePeers = []string{peers.Libmvec, peers.OneDNN, peers.Vek, peers.SIMD}

func mathRows() []measure.Row {
	var rows []measure.Row
	for _, f := range mathFunctions {
		for _, e := range f.extents() {
			row := f.contest("math", e, 1.2)
			row.Group = mathGroups[e]
			rows = append(rows, row)
		}
	}
	for _, f := range activations {
		for _, e := range f.extents() {
			rows = append(rows, f.contest("activation", e, 1))
		}
	}
	return rows
}

// contest returns a row in which f must beat the accurate peers by a factor.
func (f function) contest(family string, e extent, speedup float64) measure.Row {
	row := f.row(family, e, measure.Rule{Speedup: speedup}, f.setup)
	row.Beside = loosePeers
	return row
}

func (f function) setup(s source, e extent) measure.Case {
	w := f.workload(s, e)
	// The check only has to show that it is the same function: ULP tells the rest.
	form := f.form(w, 1e-4)
	form.ULP = f.exact.gauge(w.operands)
	form.Request = peers.Request{Op: "elementwise", Args: map[string]any{
		"function": strings.ToLower(f.name), "inputs": tensorList(w.in), "dst": w.out,
	}}
	return measure.Case{Forms: []measure.Form{form}, Limit: bareLoop(w.bare)}
}
