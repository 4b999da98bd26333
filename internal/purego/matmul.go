package purego

import (
	"math/bits"

	"github.com/avokern/avokern/internal/half"
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// The wrappers of generic functions are not inlined, or w would escape to the heap.

var panelWidth = matmul.PanelWidth(isa.PureGo.Lanes())

// segment returns one segment of a row of A.
func segment(w *matmul.Block, r, s int) []byte {
	switch {
	case w.Depth == 0:
		return nil
	case len(w.Index) == 0:
		return w.A.Row(r)[:4*w.Depth]
	case w.Index[r*w.Taps+s] < 0:
		return w.Zeros[:4*w.Depth]
	}
	return w.A.Row(int(w.Index[r*w.Taps+s]))[:4*w.Depth]
}

// panelRow returns word d of a panel's columns.
func panelRow[T any](w *matmul.Block, d, panel, cols int) []T {
	return mem.Cast[T](w.B[panel*w.PanelStride+d*w.BStride:])[:cols]
}

// MultiplyF32 multiplies float32 operands.
//
//go:noinline
func MultiplyF32(w *matmul.Block) { multiplyFloats[float32](w, panelWidth) }

// MultiplyTall is MultiplyF32 on the panels of the tall tile.
//
//go:noinline
func MultiplyTall(w *matmul.Block) { multiplyFloats[float32](w, matmul.TallWidth(isa.PureGo.Lanes())) }

// MultiplyBF16 multiplies a float32 A by a bf16 B.
//
//go:noinline
func MultiplyBF16(w *matmul.Block) { multiplyFloats[uint16](w, panelWidth) }

func widen[T element](x T) float32 {
	if mem.SizeOf[T]() == 2 {
		return half.FromBF16(uint16(x))
	}
	return float32(x)
}

// multiplyFloats takes two rows and four steps at a time, to save loads and stores.
// Each sum still grows in the order of the depth, and each product is rounded: a
// compiler that fused some would make a row depend on which others it is cut with.
func multiplyFloats[T element](w *matmul.Block, width int) {
	for panel, col := 0, 0; col < w.Cols; panel, col = panel+1, col+width {
		cols := min(width, w.Cols-col)
		for r := 0; r < w.Rows; r += 2 {
			var buffer [2][64]float32
			upper, lower, isPair := buffer[0][:cols], buffer[1][:cols], r+1 < w.Rows
			for s := range w.Segments {
				x, y := mem.Cast[float32](segment(w, r, s)), mem.Cast[float32](segment(w, min(r+1, w.Rows-1), s))
				b := func(d int) []T { return panelRow[T](w, s*w.Depth+d, panel, cols) }
				d := 0
				for ; d+4 <= len(x); d += 4 {
					if isPair {
						addFourStepsTwice(upper, lower, (*[4]float32)(x[d:]), (*[4]float32)(y[d:]), b(d), b(d+1), b(d+2), b(d+3))
					} else {
						addFourSteps(upper, (*[4]float32)(x[d:]), b(d), b(d+1), b(d+2), b(d+3))
					}
				}
				for ; d < len(x); d++ {
					addStepTwice(upper, lower, x[d], y[d], b(d))
				}
			}
			finishRow(&w.Result, r, col, upper)
			if isPair {
				finishRow(&w.Result, r+1, col, lower)
			}
		}
	}
}

// Inlined, its loop would share too few registers with the caller's.
//
//go:noinline
func addStepTwice[T element](upper, lower []float32, x, y float32, b []T) {
	lower, b = lower[:len(upper)], b[:len(upper)]
	for j := range upper {
		v := widen(b[j])
		upper[j] += float32(x * v)
		lower[j] += float32(y * v)
	}
}

func addFourSteps[T element](sums []float32, x *[4]float32, b0, b1, b2, b3 []T) {
	x0, x1, x2, x3, n := x[0], x[1], x[2], x[3], len(sums)
	b0, b1, b2, b3 = b0[:n], b1[:n], b2[:n], b3[:n]
	for j := range sums {
		sums[j] = sums[j] + float32(x0*widen(b0[j])) + float32(x1*widen(b1[j])) + float32(x2*widen(b2[j])) + float32(x3*widen(b3[j]))
	}
}

func addFourStepsTwice[T element](upper, lower []float32, x, y *[4]float32, b0, b1, b2, b3 []T) {
	x0, x1, x2, x3, y0, y1, y2, y3 := x[0], x[1], x[2], x[3], y[0], y[1], y[2], y[3]
	n := len(upper)
	lower, b0, b1, b2, b3 = lower[:n], b0[:n], b1[:n], b2[:n], b3[:n]
	for j := range upper {
		v0, v1, v2, v3 := widen(b0[j]), widen(b1[j]), widen(b2[j]), widen(b3[j])
		upper[j] = upper[j] + float32(x0*v0) + float32(x1*v1) + float32(x2*v2) + float32(x3*v3)
		lower[j] = lower[j] + float32(y0*v0) + float32(y1*v1) + float32(y2*v2) + float32(y3*v3)
	}
}

func finishRow(w *matmul.Result, r, col int, sums []float32) {
	to := r
	if len(w.Scatter) > 0 {
		to = int(w.Scatter[r])
	}
	c := mem.Cast[float32](w.C.Row(to))[col:][:len(sums)]
	if w.Steps == 0 {
		copy(c, sums)
		return
	}
	var bias []float32
	steps := w.Steps
	if steps&matmul.AddBias != 0 {
		bias = mem.Cast[float32](w.Bias[r*w.BiasStride:])[col:]
	}
	for j, sum := range sums {
		if steps&matmul.Resume != 0 {
			sum += c[j]
		}
		if steps&matmul.Scale != 0 {
			sum = float32(sum * w.Alpha)
		}
		if steps&matmul.AddOld != 0 {
			sum += c[j] * w.Beta
		}
		if steps&matmul.AddBias != 0 {
			sum += bias[j]
		}
		if steps&matmul.ReLU != 0 {
			sum = ReLU(sum)
		}
		c[j] = sum
	}
}

// FinishSums finishes the float32 sums in A.
func FinishSums(w *matmul.Block) {
	for r := range w.Rows {
		finishRow(&w.Result, r, 0, mem.Cast[float32](w.A.Row(r))[:w.Cols])
	}
}

// DotsF32 takes a float32 Y.
//
//go:noinline
func DotsF32(w *matmul.Dots) { dots[float32](w) }

// DotsBF16 takes a bf16 Y.
//
//go:noinline
func DotsBF16(w *matmul.Dots) { dots[uint16](w) }

func dots[T element](w *matmul.Dots) {
	for j := range w.YRows {
		for i := range w.XRows {
			x, y := mem.Cast[float32](w.X.Row(i))[:w.Depth], mem.Cast[T](w.Y.Row(j))[:w.Depth]
			var s0, s1, s2, s3 float32
			for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
				s0, s1, s2, s3 = s0+x[0]*widen(y[0]), s1+x[1]*widen(y[1]), s2+x[2]*widen(y[2]), s3+x[3]*widen(y[3])
			}
			for d := range x {
				s0 += x[d] * widen(y[d])
			}
			mem.Cast[float32](w.Sums.Row(i))[j] += (s0 + s1) + (s2 + s3)
		}
	}
}

// MultiplySparse multiplies the nonzeros of A.
func MultiplySparse(w *matmul.Sparse) {
	for panel := range w.Strips * matmul.StripWidth(isa.PureGo.Lanes()) / panelWidth {
		b := mem.Cast[float32](w.B[panel*w.PanelStride:])
		for r := range w.Rows {
			var sums [64]float32
			a, totals := mem.Cast[float32](w.A.Row(r)), mem.Cast[float32](w.Sums.Row(r))[panel*panelWidth:][:len(sums)]
			for i, octet := range w.Bits.Row(r)[:8*w.Words] {
				for ; octet != 0; octet &= octet - 1 {
					d := 8*i + bits.TrailingZeros8(octet)
					for j, v := range b[d*panelWidth:][:len(sums)] {
						sums[j] += a[d] * v
					}
				}
			}
			for j, sum := range sums {
				totals[j] += sum
			}
		}
	}
}

// NonzeroBits writes a mask of each row's float32 values that are not zero.
func NonzeroBits(masks, a []byte, rows, depth, masksStride, stride int) {
	for r := range rows {
		mask := masks[r*masksStride:][:(depth+7)/8]
		clear(mask)
		for d, x := range mem.Cast[float32](a[r*stride:])[:depth] {
			mask[d/8] |= byte(bit(x != 0)) << (d % 8)
		}
	}
}
