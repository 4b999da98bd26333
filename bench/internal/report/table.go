// Package report prints results as aligned text or as Markdown.
package report

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// A column's width is negative if it aligns left, as in package fmt.
type column struct {
	title string
	width int
}

// A table has fixed widths, so that each line can go out as soon as it is known.
type table struct {
	out      io.Writer
	markdown bool
	columns  []column
}

func (t table) header() {
	var titles, rules []string
	for _, c := range t.columns {
		titles = append(titles, c.title)
		if c.width < 0 {
			rules = append(rules, "---")
		} else {
			rules = append(rules, "---:")
		}
	}
	fmt.Fprintln(t.out)
	t.line(titles...)
	if t.markdown {
		t.line(rules...)
	}
}

func (t table) line(cells ...string) {
	if t.markdown {
		fmt.Fprintf(t.out, "| %s |\n", strings.Join(cells, " | "))
		return
	}
	var line strings.Builder
	for i, cell := range cells {
		fmt.Fprintf(&line, "%*s  ", t.columns[i].width, cell)
	}
	fmt.Fprintln(t.out, strings.TrimRight(line.String(), " "))
}

// figure formats x, or a dash for the NaN that stands for no measurement.
func figure(format string, x float64) string {
	if math.IsNaN(x) {
		return "-"
	}
	return fmt.Sprintf(format, x)
}

func ratio(x float64) string   { return figure("%.2fx", x) }
func percent(x float64) string { return figure("%.0f%%", 100*x) }

// ulp formats an error: small ones finely, since 1 ULP is the bound to judge by.
func ulp(x float64) string {
	switch {
	case x < 10:
		return figure("%.2f", x)
	case x < 1e5:
		return figure("%.0f", x)
	default:
		return figure("%.0e", x)
	}
}

// ulpNote is ulp with its unit, or empty for no measurement.
func ulpNote(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return ulp(x) + " ULP"
}

func duration(seconds float64) string {
	switch {
	case seconds < 1e-6:
		return figure("%.1f ns", seconds*1e9)
	case seconds < 1e-3:
		return figure("%.2f µs", seconds*1e6)
	default:
		return figure("%.2f ms", seconds*1e3)
	}
}
