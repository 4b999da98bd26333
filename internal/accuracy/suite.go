package accuracy

import (
	"fmt"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/isa"
)

// allPairs is how many pairs stand for the whole domain of two arguments.
const allPairs = 100_000_000

// Test checks f on special values, its edges, its aimed inputs, extra, and a
// sample of its domain. A stride above 0 adds a sweep of one in so many of all
// 2^32 inputs, or of 10^8 pairs.
//
// It logs the largest error and its input, as a line of a Go map.
func (f *Function) Test(t *testing.T, extra []Args, stride int64) {
	m := &meter{Function: f}
	m.runAll(extra, stride)
	line := fmt.Sprintf("%q: {{%s}}, // %v on %v", f.Name, f.format(m.best.args), m.best, isa.Best)
	if isa.Best != isa.PureGo {
		line += fmt.Sprintf("; pure Go %v", m.pureGo)
	}
	t.Logf("%s; %d inputs", line, m.inputs)
	for _, failure := range m.failures {
		t.Errorf("%d results %s: %s", failure.count, failure.kind, failure.example)
	}
}

func (m *meter) runAll(extra []Args, stride int64) {
	inputs := slices.Concat(extra, m.specialInputs(), m.edgeInputs())
	for _, aimed := range m.aimed {
		inputs = append(inputs, aimed()...)
	}
	m.run(listed(inputs), thorough)

	// The stride is odd, so that the low bits take every value.
	sample := int64(harness.Effort(1 << 18))
	m.run(m.domain(1<<32/sample+1, sample), thorough)
	if stride > 0 {
		m.run(m.domain(stride, allPairs/stride), quick)
	}
}

// domain returns inputs at a stride or, for two arguments, a number of pairs.
func (f *Function) domain(stride, pairs int64) source {
	if f.arity == 1 {
		return strided(stride)
	}
	return drawn(f.draws, pairs)
}
