package purego

import "github.com/avokern/avokern/internal/bntile"

// BNForwardStats adds d and d·d to the tile's sums.
func BNForwardStats[T element](t *bntile.Tile) {
	var buffer strip[float32]
	w := &walker{Tile: t}
	for w.nextColumns() {
		var sum, sum2 strip[float64]
		for w.nextSpan() {
			x := load[T](t.X, w.in, w.inStride(), buffer[:w.n])[:w.n]
			for i := range sum[:w.n] {
				d := float64(x[i]*w.scale[i] - w.shift[i])
				sum[i] += d
				sum2[i] += d * d
			}
		}
		w.addSums(&sum, &sum2)
	}
}

// BNForwardApply writes y = relu(A·d + C + residual), and its mask.
func BNForwardApply[T element](t *bntile.Tile) {
	var buffer, result, a, c strip[float32]
	w := &walker{Tile: t}
	for w.nextColumns() {
		w.fetch(&a, t.A)
		w.fetch(&c, t.C)
		for w.nextSpan() {
			d, y := deviations[T](w, buffer[:w.n]), target[T](t.Y, w.out, 1, result[:w.n])
			a, c, d := a[:len(y)], c[:len(y)], d[:len(y)]
			if w.has(bntile.UseResidual) {
				for i, residual := range load[T](t.Residual, w.in, w.inStride(), result[:w.n])[:len(y)] {
					y[i] = a[i]*d[i] + c[i] + residual
				}
			} else {
				for i := range y {
					y[i] = a[i]*d[i] + c[i]
				}
			}
			if w.has(bntile.ReLU) {
				for i, v := range y {
					y[i] = keep(v, !(v < 0))
				}
			}
			store[T](t.Y, w.out, 1, y)
			if w.has(bntile.UseMask) {
				storeGates(t.Mask[w.bits:], load[T](t.Y, w.out, 1, buffer[:w.n]))
			}
		}
	}
}

// deviations returns the span's d, in buffer unless X itself will do.
func deviations[T element](w *walker, buffer []float32) []float32 {
	x := load[T](w.X, w.in, w.inStride(), buffer)
	if !w.has(bntile.Shifted) {
		return x
	}
	scale, shift, d := w.scale[:len(x)], w.shift[:len(x)], buffer[:len(x)]
	for i := range x {
		d[i] = x[i]*scale[i] - shift[i]
	}
	return d
}

func storeGates(mask []byte, y []float32) {
	var bits uint64
	for i, v := range y {
		bits |= bit(!(v <= 0)) << (i & 63)
	}
	for i := range (len(y) + 7) / 8 {
		mask[i] = byte(bits >> (8 * i))
	}
}

// BNBackwardStats adds g and g·d to the tile's sums.
func BNBackwardStats[T element](t *bntile.Tile) {
	var buffer, gated strip[float32]
	w := &walker{Tile: t}
	for w.nextColumns() {
		var sum, sum2 strip[float64]
		for w.nextSpan() {
			g, d := gradient[T](w, gated[:w.n])[:w.n], deviations[T](w, buffer[:w.n])[:w.n]
			for i := range sum[:w.n] {
				wide := float64(g[i])
				sum[i] += wide
				sum2[i] += wide * float64(d[i])
			}
		}
		w.addSums(&sum, &sum2)
	}
}

// BNBackwardApply writes dx = A·g + B·d + C, and g as the residual's gradient.
func BNBackwardApply[T element](t *bntile.Tile) {
	var buffer, gated, result, a, b, c strip[float32]
	w := &walker{Tile: t}
	for w.nextColumns() {
		w.fetch(&a, t.A)
		w.fetch(&b, t.B)
		w.fetch(&c, t.C)
		for w.nextSpan() {
			g := gradient[T](w, gated[:w.n])
			if w.has(bntile.UseResidual) {
				store[T](t.Residual, w.in, w.inStride(), g)
			}
			if !w.has(bntile.WriteDX) {
				continue
			}
			dx := target[T](t.DX, w.in, w.inStride(), result[:w.n])
			a, b, c, g := a[:len(dx)], b[:len(dx)], c[:len(dx)], g[:len(dx)]
			if w.has(bntile.Frozen) {
				for i := range dx {
					dx[i] = a[i]*g[i] + c[i]
				}
			} else {
				for i, d := range deviations[T](w, buffer[:w.n])[:len(dx)] {
					dx[i] = a[i]*g[i] + c[i] + b[i]*d
				}
			}
			store[T](t.DX, w.in, w.inStride(), dx)
		}
	}
}

// gradient returns the span's DY behind the ReLU's gate, in g if it differs.
func gradient[T element](w *walker, g []float32) []float32 {
	if w.has(bntile.NoGradient) {
		clear(g)
		return g
	}
	dy := load[T](w.DY, w.out, 1, g)
	switch {
	case w.has(bntile.UseMask):
		mask := w.Mask[w.bits:]
		for i := range dy {
			g[i] = keep(dy[i], mask[i>>3]>>(i&7)&1 != 0)
		}
	case w.has(bntile.GateByY):
		var buffer strip[float32]
		for i, y := range load[T](w.Y, w.out, 1, buffer[:w.n]) {
			g[i] = keep(dy[i], !(y <= 0))
		}
	default:
		return dy
	}
	return g
}
