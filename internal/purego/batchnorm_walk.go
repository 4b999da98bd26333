package purego

import "github.com/avokern/avokern/internal/bntile"

type strip[T any] = [bntile.MaxStrip]T

// A walker visits a tile in spans of up to a strip. It takes together the spans
// that use the same columns:
//
//	for w.nextColumns() {
//		for w.nextSpan() { ... }
//	}
type walker struct {
	*bntile.Tile

	// The span: its length, where it begins in each tensor, and what makes d of x.
	n, in, out, bits int
	scale, shift     strip[float32]

	sets          int // of columns, so far
	group, column int
	from, to      int // the part of each run that uses the columns
	row, next     int
}

func (w *walker) isPlanar() bool { return w.Shape == bntile.Planar || w.Shape == bntile.Sampled }

func (w *walker) has(option bntile.Options) bool { return w.Options&option != 0 }

func (w *walker) inStride() int {
	if w.Shape == bntile.Sampled {
		return w.InStride
	}
	return 1
}

func (w *walker) width() int { return min(w.to-w.from, w.Strip) }

func (w *walker) nextColumns() bool {
	i := w.sets
	w.sets++
	w.group, w.column, w.from, w.to = i, w.Column+i*w.Strip, 0, w.Run
	if w.isPlanar() {
		w.column = w.Column + i
	}
	if w.Shape == bntile.Wide {
		w.group, w.from, w.to = 0, i*w.Strip, min((i+1)*w.Strip, w.Run)
	} else if i == w.Groups {
		return false
	}
	if w.from >= w.to {
		return false
	}
	w.row, w.next = 0, w.from

	if w.has(bntile.Shifted) {
		w.fetch(&w.scale, w.Scale)
		w.fetch(&w.shift, w.Shift)
	}
	return true
}

func (w *walker) fetch(dst *strip[float32], columns []float32) {
	if w.isPlanar() {
		BNRepeat(dst[:], columns[w.column:][:1], w.width())
	} else {
		copy(dst[:], columns[w.column:][:w.width()])
	}
}

func (w *walker) nextSpan() bool {
	if w.next >= w.to {
		w.row, w.next = w.row+1, w.from
	}
	i := w.next
	w.next += w.Strip
	start := func(walk *bntile.Walk) int { return walk.Start + w.group*walk.Group + w.row*walk.Row }
	w.n = min(w.Strip, w.to-i)
	w.in, w.out, w.bits = start(&w.In)+i*w.inStride(), start(&w.Out)+i, start(&w.Bits)+i/8
	return w.row < w.Rows
}

// addSums adds the sums of the current columns to the tile's.
func (w *walker) addSums(sum, sum2 *strip[float64]) {
	for i := range w.width() {
		to := w.column
		if !w.isPlanar() {
			to = (w.column + i) / w.Repeat
		}
		w.Sum[to] += sum[i]
		w.Sum2[to] += sum2[i]
	}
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
