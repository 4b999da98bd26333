package report

import (
	"math"
	"strings"
	"testing"

	"github.com/avokern/avokern/bench/internal/measure"
)

func TestDigest(t *testing.T) {
	result := func(function string, n int, ourError float64, beside ...measure.Timing) measure.Result {
		nanosecondEach := float64(n) * 1e-9
		return measure.Result{
			Row: measure.Row{Rule: measure.Rule{Speedup: 1.2}, Cell: measure.Cell{Digest: "math", Function: function, Elements: n}},
			Timings: append(beside,
				measure.Timing{Side: measure.Ours, Who: "us", Seconds: nanosecondEach, ULP: ourError},
				measure.Timing{Side: measure.Peer, Who: "exact", Seconds: 3 * nanosecondEach, ULP: 0.5},
				measure.Timing{Side: measure.Limit, Who: "limit", Seconds: nanosecondEach / 4, ULP: math.NaN()}),
		}
	}
	var out strings.Builder
	r := Report{Out: &out, Markdown: true}
	r.digest([]measure.Result{
		result("Exp", 10, 0.9),
		result("Exp", 100, 0.7, measure.Timing{Side: measure.Beside, Who: "loose", Seconds: 50e-9, ULP: 4500}),
		result("Log", 100, 0.6),
	})

	const want = `
The fastest peer's time over ours at each size, then ns an element at 100 (and the largest error in ULP at any size):

| math | 10 | 100 | us | exact | loose |
| --- | ---: | ---: | ---: | ---: | ---: |
| Exp | 3.00x | 3.00x | 1.000 (0.90) | 3.000 (0.50) | 0.500 (4500) |
| Log | - | 3.00x | 1.000 (0.60) | 3.000 (0.50) | - |
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", out.String(), want)
	}
}
