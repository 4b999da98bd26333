package purego

import (
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// MultiplyBytes multiplies an unsigned A by a signed B, in bytes.
func MultiplyBytes(w *matmul.Block) {
	multiplyIntegers(w, func(sums []int32, a [4]uint8, b [][4]int8) {
		a0, a1, a2, a3 := int32(a[0]), int32(a[1]), int32(a[2]), int32(a[3])
		for j := range b[:len(sums)] {
			v := &b[j]
			sums[j] += a0*int32(v[0]) + a1*int32(v[1]) + a2*int32(v[2]) + a3*int32(v[3])
		}
	})
}

// MultiplyInt16 multiplies int16 operands.
func MultiplyInt16(w *matmul.Block) {
	multiplyIntegers(w, func(sums []int32, a [2]int16, b [][2]int16) {
		for j, v := range b[:len(sums)] {
			sums[j] += int32(a[0])*int32(v[0]) + int32(a[1])*int32(v[1])
		}
	})
}

// multiplyIntegers sums in C itself, which wrapping arithmetic allows.
func multiplyIntegers[A, B any](w *matmul.Block, addStep func(sums []int32, a A, b []B)) {
	for r := range w.Rows {
		c := mem.Cast[int32](w.C.Row(r))[:w.Cols]
		if w.Steps&matmul.Resume == 0 {
			clear(c)
		}
		for j := range c {
			if w.Steps&matmul.AddBias != 0 {
				c[j] += mem.Cast[int32](w.Bias[r*w.BiasStride:])[j]
			}
			if w.Steps&matmul.AddRowTerms != 0 {
				c[j] += w.RowTerms[r]
			}
		}
		for col := 0; col < w.Cols; col += panelWidth {
			cols := min(panelWidth, w.Cols-col)
			for d, a := range mem.Cast[A](segment(w, r, 0)) {
				addStep(c[col:][:cols], a, panelRow[B](w, d, col/panelWidth, cols))
			}
		}
	}
}

// ScaleSums stores the int32 sums in A times the row B, plus the row Bias, as float32.
func ScaleSums(w *matmul.Block) {
	scales, bias := mem.Cast[float32](w.B), mem.Cast[float32](w.Bias)
	for r := range w.Rows {
		c := mem.Cast[float32](w.C.Row(r))
		for j, sum := range mem.Cast[int32](w.A.Row(r))[:w.Cols] {
			c[j] = FMA(float32(sum), scales[j], bias[j])
		}
	}
}

// RecodeBytes sets each 16 bits of dst to (x^flip)>>shift&keep + offset.
func RecodeBytes(dst, src []byte, flip, shift, keep, offset int) {
	to := mem.Cast[uint16](dst)
	for i, x := range mem.Cast[uint16](src)[:len(to)] {
		to[i] = (x^uint16(flip))>>shift&uint16(keep) + uint16(offset)
	}
}
