package kernels_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

// hugeTensor returns 4·2·side·side values, which is more than 2^31. They are ±1
// in turn, and ±3 in the second half.
func hugeTensor(t *testing.T) (x []kernels.BF16, side int) {
	if !*huge || math.MaxInt == math.MaxInt32 {
		t.Skip("needs -huge and 64 bits")
	}
	side = 1<<14 + 4
	x = make([]kernels.BF16, 8*side*side)
	for i := range x {
		x[i] = kernels.NewBF16(hugeValue(i, len(x)))
	}
	return x, side
}

func hugeValue(i, n int) float32 {
	value := float32(i&2 - 1)
	if i >= n/2 {
		return 3 * value
	}
	return value
}

func TestHugeBatchNorm(t *testing.T) {
	x, side := hugeTensor(t)
	y := make([]kernels.BF16, len(x))
	harness.EachTarget(t, func(t *testing.T) {
		for _, layout := range []kernels.Layout{kernels.NCHW, kernels.NHWC} {
			bn, err := kernels.NewBatchNorm[kernels.BF16](kernels.BatchNormConfig{N: 4, C: 2, H: side, W: side, Layout: layout, ReLU: kernels.ReLUFromMask})
			must(t, err)
			ts := &kernels.BatchNormTensors[kernels.BF16]{
				X: x, Y: y, DY: x, DResidual: y, Mask: make(kernels.Mask, bn.MaskLen()), Mean: blank[float32](2), InvStd: blank[float32](2), DBeta: blank[float32](2),
			}
			check := func(name string, scale float32) {
				for i, got := range y {
					if want := kernels.NewBF16(max(hugeValue(i, len(y)), 0) * scale); got != want {
						t.Fatalf("%v: %s[%d] = %v, want %v", layout, name, i, got, want)
					}
				}
			}
			must(t, bn.Forward(ts))
			check("Y", float32(1/math.Sqrt(5)))
			must(t, bn.Backward(ts))
			check("DResidual", 1)
			count := float64(len(x) / 2)
			near(t, "DBeta", widen(ts.DBeta), []float64{count, count}, 0, 0)
		}
	})
}

func TestHugeConversion(t *testing.T) {
	runtime.GC() // frees the other test's tensors
	x, _ := hugeTensor(t)
	wide := make([]float32, len(x))
	harness.EachTarget(t, func(t *testing.T) {
		clear(wide)
		kernels.FromBF16(wide, x)
		clear(x)
		kernels.ToBF16(x, wide)
		for i, b := range x {
			if want := hugeValue(i, len(x)); wide[i] != want || b.Float32() != want {
				t.Fatalf("element %d is %v and %v, want %v", i, wide[i], b, want)
			}
		}
	})
}

func TestHugeTranspose(t *testing.T) {
	if !*huge || math.MaxInt == math.MaxInt32 {
		t.Skip("needs -huge and 64 bits")
	}
	runtime.GC() // frees the other tests' tensors

	side := 46_349 // its square is more than 2^31, and in bytes more than 2^32
	src, dst := make([]uint16, side*side), make([]uint16, side*side)
	scramble(seeded(0), src)
	harness.EachTarget(t, func(t *testing.T) {
		for _, rows := range []int{len(src) / 3, 3, side} {
			cols := len(src) / rows
			clear(dst)
			kernels.Transpose(kernels.Matrix[uint16]{Rows: cols, Cols: rows, Data: dst}, kernels.Matrix[uint16]{Rows: rows, Cols: cols, Data: src})
			for at := rows*cols - 1; at >= 0; at -= 1009 {
				if want := src[at%rows*cols+at/rows]; dst[at] != want {
					t.Fatalf("%d×%d: dst[%d] = %d, want %d", rows, cols, at, dst[at], want)
				}
			}
		}
		square := kernels.Matrix[uint16]{Rows: side, Cols: side, Data: dst}
		kernels.Transpose(square, square)
		wantBits(t, dst, src, "back again, in place")
	})
}
