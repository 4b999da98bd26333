package purego

import "github.com/avokern/avokern/internal/bntile"

// BNForwardStats adds d and d·d to the tile's sums.
func BNForwardStats[T element](t *bntile.Tile) {
	var buffer strip[float32]
	sumSpans(t, func(s *span, sum, sum2 *strip[float64]) {
		for i, x := range load[T](t.X, s.in, s.inStride, buffer[:s.n]) {
			d := float64(x)*float64(s.scale[i]) - float64(s.shift[i])
			sum[i] += d
			sum2[i] += d * d
		}
	})
}

// BNForwardApply writes y = relu(A·d + C + residual), and its mask.
func BNForwardApply[T element](t *bntile.Tile) {
	var buffer, result strip[float32]
	eachSpan(t, func(s *span) {
		y := result[:s.n]
		for i, x := range load[T](t.X, s.in, s.inStride, buffer[:s.n]) {
			y[i] = s.a[i]*(x*s.scale[i]-s.shift[i]) + s.c[i]
		}
		if t.Options&bntile.UseResidual != 0 {
			for i, residual := range load[T](t.Residual, s.in, s.inStride, buffer[:s.n]) {
				y[i] += residual
			}
		}
		if t.Options&bntile.ReLU != 0 {
			for i, v := range y {
				y[i] = keep(v, !(v < 0))
			}
		}
		store[T](t.Y, s.out, 1, y)
		if t.Options&bntile.UseMask != 0 {
			var bits uint64
			for i, stored := range load[T](t.Y, s.out, 1, buffer[:s.n]) {
				bits |= bit(!(stored <= 0)) << (i & 63)
			}
			for i := range (s.n + 7) / 8 {
				t.Mask[s.bits+i] = byte(bits >> (8 * i))
			}
		}
	}, nil)
}

// BNBackwardStats adds g and g·d to the tile's sums.
func BNBackwardStats[T element](t *bntile.Tile) {
	var buffer, gated strip[float32]
	sumSpans(t, func(s *span, sum, sum2 *strip[float64]) {
		g := gradient[T](t, s, gated[:s.n])
		for i, x := range load[T](t.X, s.in, s.inStride, buffer[:s.n]) {
			sum[i] += float64(g[i])
			sum2[i] += float64(g[i]) * float64(x*s.scale[i]-s.shift[i])
		}
	})
}

// BNBackwardApply writes dx = A·g + B·d + C, and g as the residual's gradient.
func BNBackwardApply[T element](t *bntile.Tile) {
	var buffer, gated, result strip[float32]
	eachSpan(t, func(s *span) {
		g, dx := gradient[T](t, s, gated[:s.n]), result[:s.n]
		if t.Options&bntile.UseResidual != 0 {
			store[T](t.Residual, s.in, s.inStride, g)
		}
		switch {
		case t.Options&bntile.WriteDX == 0:
			return
		case t.Options&bntile.Frozen != 0:
			for i := range dx {
				dx[i] = s.a[i]*g[i] + s.c[i]
			}
		default:
			for i, x := range load[T](t.X, s.in, s.inStride, buffer[:s.n]) {
				dx[i] = s.a[i]*g[i] + s.c[i] + s.b[i]*(x*s.scale[i]-s.shift[i])
			}
		}
		store[T](t.DX, s.in, s.inStride, dx)
	}, nil)
}

// gradient returns the span's DY behind the ReLU's gate, in g if it differs.
func gradient[T element](t *bntile.Tile, s *span, g []float32) []float32 {
	if t.Options&bntile.NoGradient != 0 {
		clear(g)
		return g
	}
	dy := load[T](t.DY, s.out, 1, g)
	switch {
	case t.Options&bntile.UseMask != 0:
		for i := range dy {
			g[i] = keep(dy[i], t.Mask[s.bits+i>>3]>>(i&7)&1 != 0)
		}
	case t.Options&bntile.GateByY != 0:
		var buffer strip[float32]
		for i, y := range load[T](t.Y, s.out, 1, buffer[:s.n]) {
			g[i] = keep(dy[i], !(y <= 0))
		}
	default:
		return dy
	}
	return g
}
