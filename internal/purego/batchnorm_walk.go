package purego

import "github.com/avokern/avokern/internal/bntile"

type strip[T any] = [bntile.MaxStrip]T

// A span is up to a strip of a run, with the coefficients of each element.
type span struct {
	n                       int
	in, inStride, out, bits int
	scale, shift, a, b, c   strip[float32]
}

// eachSpan calls step on every span of the tile. It calls endGroup, if not nil,
// with the first column of each group that it finishes.
func eachSpan(t *bntile.Tile, step func(*span), endGroup func(column int)) {
	s := span{inStride: 1}
	if t.Shape == bntile.Sampled {
		s.inStride = t.InStride
	}
	width := min(t.Run, t.Strip)
	for group := range t.Groups {
		column := t.Column + group
		if t.Shape == bntile.Interleaved {
			column = t.Column + group*t.Strip
			copy(s.scale[:width], t.Scale[column:])
			copy(s.shift[:width], t.Shift[column:])
			copy(s.a[:width], t.A[column:])
			copy(s.b[:width], t.B[column:])
			copy(s.c[:width], t.C[column:])
		} else {
			for i := range width {
				s.scale[i], s.shift[i] = t.Scale[column], t.Shift[column]
				s.a[i], s.b[i], s.c[i] = t.A[column], t.B[column], t.C[column]
			}
		}
		for row := range t.Rows {
			start := func(w *bntile.Walk) int { return w.Start + group*w.Group + row*w.Row }
			for i := 0; i < t.Run; i += t.Strip {
				s.n = min(t.Strip, t.Run-i)
				s.in, s.out, s.bits = start(&t.In)+i*s.inStride, start(&t.Out)+i, start(&t.Bits)+i/8
				step(&s)
			}
		}
		if endGroup != nil {
			endGroup(column)
		}
	}
}

// sumSpans is eachSpan for a step that adds to two sums for each element of
// the span. It adds those to the tile's columns.
func sumSpans(t *bntile.Tile, step func(s *span, sum, sum2 *strip[float64])) {
	var sum, sum2 strip[float64]
	eachSpan(t, func(s *span) { step(s, &sum, &sum2) }, func(column int) {
		for i := range min(t.Run, t.Strip) {
			t.Sum[column] += sum[i]
			t.Sum2[column] += sum2[i]
			sum[i], sum2[i] = 0, 0
			if t.Shape == bntile.Interleaved {
				column++
			}
		}
	})
}
