package report

import (
	"strings"
	"testing"

	"github.com/avokern/avokern/bench/internal/measure"
)

func TestMarkdown(t *testing.T) {
	var out strings.Builder
	r := Report{Out: &out, Markdown: true}
	r.Begin([]string{"a machine"}, nil)
	add := func(name string, peers ...measure.Timing) {
		r.Add(measure.Result{
			Row:     measure.Row{Name: name, Group: "g", Rule: measure.Rule{Speedup: 2}},
			Timings: append(peers, measure.Timing{Side: measure.Ours, Seconds: 2e-3}, measure.Timing{Side: measure.Limit, Seconds: 5e-4}),
		})
	}
	add("ahead", measure.Timing{Side: measure.Peer, Who: "p", Seconds: 16e-3})
	add("behind", measure.Timing{Side: measure.Peer, Who: "p", Seconds: 1e-3})
	add("alone")
	r.End()

	const want = `- a machine

| row | ours | fastest peer | its time | ratio | limit | share | rule |
| --- | ---: | --- | ---: | ---: | ---: | ---: | --- |
| ahead | 2.00 ms | p | 16.00 ms | 8.00x | 500.00 µs | 25% | ok |
| behind | 2.00 ms | p | 1.00 ms | 0.50x | 500.00 µs | 25% | BEHIND |
| alone | 2.00 ms | - | - | - | 500.00 µs | 25% | short |

| geometric mean | ratio | share | ok | short | behind |
| --- | ---: | ---: | ---: | ---: | ---: |
| g | 2.00x | 25% | 1 | 1 | 1 |
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", out.String(), want)
	}
}
