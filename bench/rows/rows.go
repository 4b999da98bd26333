// Package rows defines what is measured. Each family of kernels is one file,
// which registers itself.
package rows

import (
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
)

// A family returns its rows for the given thread counts.
type family func(threads []int) []measure.Row

var families []family

func register(f family) { families = append(families, f) }

// oneThread returns the family of kernels that run on the calling goroutine.
func oneThread(rows func() []measure.Row) family {
	return func(threads []int) []measure.Row {
		if !slices.Contains(threads, 1) {
			return nil
		}
		return rows()
	}
}

// All returns the rows of every family for the given thread counts.
func All(threads []int) []measure.Row {
	var rows []measure.Row
	for _, f := range families {
		rows = append(rows, f(threads)...)
	}
	return rows
}
