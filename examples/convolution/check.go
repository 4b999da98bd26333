package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A layer is a convolution's input, its weights and the gradient of its output.
type layer struct{ x, w, dy matrix }

// A sum adds up products in float64, and their magnitudes.
type sum struct{ value, magnitude float64 }

func (s *sum) add(a, b float32) {
	term := float64(a) * float64(b)
	s.value, s.magnitude = s.value+term, s.magnitude+math.Abs(term)
}

func at(m matrix, row, col int) float32 { return m.Data[row*m.Cols+col] }

// neighbour returns the pixel under a tap of the window around another, unless that is padding.
func neighbour(pixel, tap int) (int, bool) {
	down, right := tap/window-window/2, tap%window-window/2
	row, col := pixel/side%side+down, pixel%side+right
	return pixel + down*side + right, row >= 0 && row < side && col >= 0 && col < side
}

func (l layer) output(pixel, o int) (s sum) {
	for tap := range taps {
		if in, ok := neighbour(pixel, tap); ok {
			for i := range inChannels {
				s.add(at(l.x, in, i), at(l.w, tap*inChannels+i, o))
			}
		}
	}
	return s
}

func (l layer) weightGradient(row, o int) (s sum) {
	for pixel := range l.dy.Rows {
		if in, ok := neighbour(pixel, row/inChannels); ok {
			s.add(at(l.x, in, row%inChannels), at(l.dy, pixel, o))
		}
	}
	return s
}

func (l layer) inputGradient(pixel, i int) (s sum) {
	for tap := range taps {
		// The output that sees this pixel through a tap lies under the opposite one.
		if out, ok := neighbour(pixel, taps-1-tap); ok {
			for o := range outChannels {
				s.add(at(l.dy, out, o), at(l.w, tap*inChannels+i, o))
			}
		}
	}
	return s
}

// checkSample compares random elements of a result with a direct loop.
func checkSample(r *rand.Rand, c matrix, direct func(row, col int) sum) error {
	for range 500 {
		row, col := r.IntN(c.Rows), r.IntN(c.Cols)
		got, want := float64(at(c, row, col)), direct(row, col)
		if math.IsNaN(got) || math.Abs(got-want.value) > 2e-6*want.magnitude {
			return fmt.Errorf("row %d, column %d is %g, and the direct loop gives %g", row, col, got, want.value)
		}
	}
	return nil
}
