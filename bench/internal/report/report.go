package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/avokern/avokern/bench/internal/measure"
)

// timingWidth leaves room for a peer's name, block and method.
const timingWidth = 56

// A Report prints each row as it arrives, and the digests and the groups' means at the end.
type Report struct {
	Out      io.Writer
	Markdown bool
	Verbose  bool // list every timing under its row

	rows    table
	margins []string // the alternatives that have a column
	results []measure.Result
}

// Begin prints the facts about the run and the head of a table for the rows.
func (r *Report) Begin(facts []string, rows []measure.Row) {
	for _, fact := range facts {
		fmt.Fprintln(r.Out, "-", fact)
	}
	width := len("row")
	for _, row := range rows {
		width = max(width, len(row.Name))
	}
	if r.Verbose {
		width = max(width, timingWidth)
	}
	columns := []column{
		{"row", -width}, {"ours", 9}, {"fastest peer", -12}, {"its time", 9},
		{"ratio", 6}, {"limit", 9}, {"share", 5}, {"rule", -6},
	}
	for _, row := range rows {
		for _, m := range row.Margins {
			if !slices.Contains(r.margins, m.Over) {
				r.margins = append(r.margins, m.Over)
				columns = append(columns, column{m.Over, 7})
			}
		}
	}
	if slices.ContainsFunc(rows, func(r measure.Row) bool { return r.Operations > 0 }) {
		columns = append(columns, column{"GFLOP/s", 7}, column{"beside", -1})
	}
	r.rows = table{r.Out, r.Markdown, columns}
	r.rows.header()
}

// Add prints a row.
func (r *Report) Add(result measure.Result) {
	r.results = append(r.results, result)

	peer := result.Best(measure.Peer)
	cells := []string{result.Row.Name, duration(result.Best(measure.Ours).Seconds),
		cmp.Or(peer.Who, "-"), duration(peer.Seconds), ratio(result.Speedup()),
		duration(result.Best(measure.Limit).Seconds), percent(result.Share()), string(result.Verdict())}
	for _, who := range r.margins {
		cells = append(cells, ratio(result.SpeedupOver(who)))
	}
	if result.Row.Operations > 0 {
		cells = append(cells, productCells(result)...)
	}
	r.rows.line(cells...)
	if r.Verbose {
		for _, t := range result.Timings {
			r.rows.line("    "+t.Who+" "+t.How, duration(t.Seconds), ulpNote(t.ULP))
		}
	}
}

// productCells returns our rate, and the ratio to the fastest peer that does not count.
func productCells(result measure.Result) []string {
	ours, beside := result.Best(measure.Ours), result.Best(measure.Beside)
	rate := figure("%.1f", float64(result.Row.Operations)/ours.Seconds/1e9)
	if beside.Who == "" {
		return []string{rate, "-"}
	}
	return []string{rate, beside.Who + " " + ratio(beside.Seconds/ours.Seconds)}
}

// End prints the digests, then each group's geometric means and the count of its verdicts.
func (r *Report) End() {
	for _, digest := range groupBy(r.results, func(r measure.Result) string { return r.Row.Cell.Digest }) {
		if digest[0].Row.Cell != (measure.Cell{}) {
			r.digest(digest)
		}
	}
	summary := table{r.Out, r.Markdown, []column{
		{"geometric mean", -30}, {"ratio", 6}, {"share", 5}, {"ok", 4}, {"short", 5}, {"behind", 6},
	}}
	summary.header()
	for _, group := range groupBy(r.results, func(r measure.Result) string { return r.Row.Group }) {
		var speedups, shares []float64
		count := map[measure.Verdict]int{}
		for _, result := range group {
			speedups = append(speedups, result.Speedup())
			shares = append(shares, result.Share())
			count[result.Verdict()]++
		}
		summary.line(group[0].Row.Group, ratio(geometricMean(speedups)), percent(geometricMean(shares)),
			strconv.Itoa(count[measure.Met]), strconv.Itoa(count[measure.Short]), strconv.Itoa(count[measure.Behind]))
	}
}

// groupBy collects the items that share a key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// geometricMean skips NaNs, the rows without a peer, and is NaN if all are.
func geometricMean(values []float64) float64 {
	var sum, n float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum += math.Log(v)
			n++
		}
	}
	return math.Exp(sum / n)
}
