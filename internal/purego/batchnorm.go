package purego

import "github.com/avokern/avokern/internal/bntile"

// BNForwardStats adds d and d·d to the tile's sums.
func BNForwardStats[T element](t *bntile.Tile) {
	var buffer strip[float32]
	w := &walker{Tile: t}
	for w.nextColumns() {
		var sum, sum2 strip[float64]
		for w.nextSpan() {
			for i, x := range load[T](t.X, w.in, w.inStride(), buffer[:w.n]) {
				d := float64(x*w.scale[i] - w.shift[i])
				sum[i] += d
				sum2[i] += d * d
			}
		}
		w.addSums(&sum, &sum2)
	}
}

// BNForwardApply writes y = relu(A·d + C + residual), and its mask.
func BNForwardApply[T element](t *bntile.Tile) {
	var buffer, result strip[float32]
	w := &walker{Tile: t}
	for w.nextColumns() {
		for w.nextSpan() {
			y := result[:w.n]
			for i, x := range load[T](t.X, w.in, w.inStride(), buffer[:w.n]) {
				y[i] = w.a[i]*(x*w.scale[i]-w.shift[i]) + w.c[i]
			}
			if w.has(bntile.UseResidual) {
				for i, residual := range load[T](t.Residual, w.in, w.inStride(), buffer[:w.n]) {
					y[i] += residual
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
			g := gradient[T](w, gated[:w.n])
			for i, x := range load[T](t.X, w.in, w.inStride(), buffer[:w.n]) {
				sum[i] += float64(g[i])
				sum2[i] += float64(g[i]) * float64(x*w.scale[i]-w.shift[i])
			}
		}
		w.addSums(&sum, &sum2)
	}
}

// BNBackwardApply writes dx = A·g + B·d + C, and g as the residual's gradient.
func BNBackwardApply[T element](t *bntile.Tile) {
	var buffer, gated, result strip[float32]
	w := &walker{Tile: t}
	for w.nextColumns() {
		for w.nextSpan() {
			g, dx := gradient[T](w, gated[:w.n]), result[:w.n]
			if w.has(bntile.UseResidual) {
				store[T](t.Residual, w.in, w.inStride(), g)
			}
			if !w.has(bntile.WriteDX) {
				continue
			}
			if w.has(bntile.Frozen) {
				for i := range dx {
					dx[i] = w.a[i]*g[i] + w.c[i]
				}
			} else {
				for i, x := range load[T](t.X, w.in, w.inStride(), buffer[:w.n]) {
					dx[i] = w.a[i]*g[i] + w.c[i] + w.b[i]*(x*w.scale[i]-w.shift[i])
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
