package purego

import "github.com/avokern/avokern/internal/bntile"

type strip[T any] = [bntile.MaxStrip]T

// A span is up to a strip of a run, with the coefficients of each element.
type span struct {
	n                       int
	in, inStride, out, bits int
	scale, shift, a, b, c   strip[float32]
}

// eachSpan calls step on every span of the tile. It takes together the spans
// that use the same n columns, and then calls done, if that is not nil.
func eachSpan(t *bntile.Tile, step func(*span), done func(column, n int)) {
	s := span{inStride: 1}
	if t.Shape == bntile.Sampled {
		s.inStride = t.InStride
	}
	sweep := func(group, column, from, to int) {
		n := min(to-from, t.Strip)
		s.setCoefficients(t, column, n)
		for row := range t.Rows {
			start := func(w *bntile.Walk) int { return w.Start + group*w.Group + row*w.Row }
			for i := from; i < to; i += t.Strip {
				s.n = min(t.Strip, to-i)
				s.in, s.out, s.bits = start(&t.In)+i*s.inStride, start(&t.Out)+i, start(&t.Bits)+i/8
				step(&s)
			}
		}
		if done != nil {
			done(column, n)
		}
	}
	switch t.Shape {
	case bntile.Wide:
		for i := 0; i < t.Run; i += t.Strip {
			sweep(0, t.Column+i, i, min(i+t.Strip, t.Run))
		}
	case bntile.Periodic:
		for group := range t.Groups {
			sweep(group, t.Column+group*t.Strip, 0, t.Run)
		}
	default:
		for group := range t.Groups {
			sweep(group, t.Column+group, 0, t.Run)
		}
	}
}

func isPlanar(t *bntile.Tile) bool { return t.Shape == bntile.Planar || t.Shape == bntile.Sampled }

func (s *span) setCoefficients(t *bntile.Tile, column, n int) {
	set := func(dst *strip[float32], columns []float32) {
		if isPlanar(t) {
			BNRepeat(dst[:], columns[column:][:1], n)
		} else {
			copy(dst[:n], columns[column:][:n])
		}
	}
	set(&s.a, t.A)
	set(&s.b, t.B)
	set(&s.c, t.C)
	if t.Options&bntile.Shifted != 0 {
		set(&s.scale, t.Scale)
		set(&s.shift, t.Shift)
	} else {
		BNRepeat(s.scale[:], []float32{1}, n)
	}
}

// sumSpans is eachSpan for a step that adds to two sums for each element of
// the span. It adds those to the tile's sums.
func sumSpans(t *bntile.Tile, step func(s *span, sum, sum2 *strip[float64])) {
	var sum, sum2 strip[float64]
	eachSpan(t, func(s *span) { step(s, &sum, &sum2) }, func(column, n int) {
		for i := range n {
			to := column
			if !isPlanar(t) {
				to = (column + i) / t.Repeat
			}
			t.Sum[to] += sum[i]
			t.Sum2[to] += sum2[i]
			sum[i], sum2[i] = 0, 0
		}
	})
}

// BNRepeat writes each value of src several times over.
func BNRepeat(dst, src []float32, times int) {
	for i, x := range src {
		copies := dst[i*times:][:times]
		for j := range copies {
			copies[j] = x
		}
	}
}
