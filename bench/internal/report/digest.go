package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/avokern/avokern/bench/internal/measure"
)

// A digest is a compact table with a line for each function. It gives the
// figure that the rule judges at each size, then the contestants at one size.
type digest struct {
	sizes       []int
	featured    int // the size at which the contestants' times are shown
	contestants []string
	byRatio     bool // the rule judges the ratio, and not the share
	hasErrors   bool
}

func newDigest(results []measure.Result) digest {
	d := digest{byRatio: results[0].Row.Rule.Speedup > 0}
	var timings []measure.Timing
	for _, result := range results {
		d.sizes = append(d.sizes, result.Row.Cell.Elements)
		timings = append(timings, result.Timings...)
	}
	slices.Sort(d.sizes)
	d.sizes = slices.Compact(d.sizes)
	d.featured = d.sizes[len(d.sizes)/2]
	slices.SortStableFunc(timings, func(a, b measure.Timing) int { return int(a.Side - b.Side) })
	for _, t := range timings {
		if !slices.Contains(d.contestants, t.Who) && !(d.byRatio && t.Side == measure.Limit) {
			d.contestants = append(d.contestants, t.Who)
		}
		d.hasErrors = d.hasErrors || !math.IsNaN(t.ULP)
	}
	return d
}

// digest prints the results of one digest.
func (r *Report) digest(results []measure.Result) {
	d := newDigest(results)
	fmt.Fprintf(r.Out, "\n%s\n", d.caption())
	t := table{r.Out, r.Markdown, []column{{results[0].Row.Cell.Digest, -12}}}
	for _, size := range d.sizes {
		t.columns = append(t.columns, column{strconv.Itoa(size), 8})
	}
	for _, who := range d.contestants {
		t.columns = append(t.columns, column{who, 14})
	}
	t.header()
	for _, function := range groupBy(results, func(r measure.Result) string { return r.Row.Cell.Function }) {
		t.line(d.line(function)...)
	}
}

func (d digest) caption() string {
	judged, errors := "Our speed as a share of the limit's", ""
	if d.byRatio {
		judged = "The fastest peer's time over ours"
	}
	if d.hasErrors {
		errors = " (and the largest error in ULP at any size)"
	}
	return fmt.Sprintf("%s at each size, then ns an element at %d%s:", judged, d.featured, errors)
}

// line returns the cells of one function.
func (d digest) line(results []measure.Result) []string {
	cells := []string{results[0].Row.Cell.Function}
	for _, size := range d.sizes {
		switch i := slices.IndexFunc(results, func(r measure.Result) bool { return r.Row.Cell.Elements == size }); {
		case i < 0:
			cells = append(cells, "-")
		case d.byRatio:
			cells = append(cells, ratio(results[i].Speedup()))
		default:
			cells = append(cells, percent(results[i].Share()))
		}
	}
	for _, who := range d.contestants {
		cells = append(cells, d.contestant(who, results))
	}
	return cells
}

// contestant returns its best time at the featured size and its worst error.
func (d digest) contestant(who string, results []measure.Result) string {
	var seconds, errors []float64
	for _, result := range results {
		for _, t := range result.Timings {
			if t.Who != who {
				continue
			}
			errors = append(errors, t.ULP)
			if result.Row.Cell.Elements == d.featured {
				seconds = append(seconds, t.Seconds)
			}
		}
	}
	if len(seconds) == 0 {
		return "-"
	}
	cell := fmt.Sprintf("%.3f", slices.Min(seconds)*1e9/float64(d.featured))
	if worst := slices.Max(errors); !math.IsNaN(worst) {
		cell += " (" + ulp(worst) + ")"
	}
	return cell
}
