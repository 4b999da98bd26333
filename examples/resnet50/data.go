package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/avokern/avokern/kernels"
)

// data is the memory that all layers share, sized for the largest.
type data[T kernels.Float] struct {
	x, residual, dy  []T
	y, dx, dresidual []T
	mask             kernels.Mask
	random           *rand.Rand
}

func newData[T kernels.Float](n int) *data[T] {
	d := &data[T]{random: rand.New(rand.NewPCG(5, 0))}
	d.x, d.residual, d.dy = d.noise(n, 0.5), d.noise(n, 0), d.noise(n, 0.1)
	d.y, d.dx, d.dresidual = make([]T, n), make([]T, n), make([]T, n)
	return d
}

// noise repeats after a prime number of values, which is quick and lines up
// with no layer's shape.
func (d *data[T]) noise(n int, mean float32) []T {
	s := make([]T, n)
	period := min(n, 100_003)
	for i := range period {
		s[i] = fromFloat32[T](mean + float32(d.random.NormFloat64()))
	}
	for i := period; i < n; i += period {
		copy(s[i:], s[:period])
	}
	return s
}

// tensors returns one layer's arguments. Its outputs are NaN, so that the check
// cannot pass on what an earlier layer wrote.
func (d *data[T]) tensors(bn *kernels.BatchNorm[T], channels int, residual bool) *kernels.BatchNormTensors[T] {
	n := bn.InputLen()
	d.mask = slices.Grow(d.mask[:0], bn.MaskLen())[:bn.MaskLen()]
	clear(d.mask) // or the first layer's time would include its page faults
	blank := func(s []T) []T {
		s[0] = fromFloat32[T](float32(math.NaN()))
		for i := 1; i < n; i *= 2 {
			copy(s[i:n], s[:i])
		}
		return s[:n]
	}
	perChannel := func(low float32) []float32 {
		s := make([]float32, channels)
		for i := range s {
			s[i] = low + d.random.Float32()
		}
		return s
	}
	t := &kernels.BatchNormTensors[T]{
		X: d.x[:n], DY: d.dy[:n], Gamma: perChannel(0.5), Beta: perChannel(-0.5),
		Y: blank(d.y), DX: blank(d.dx), Mask: d.mask,
		Mean: perChannel(0), InvStd: perChannel(0), DGamma: perChannel(0), DBeta: perChannel(0),
	}
	if residual {
		t.Residual, t.DResidual = d.residual[:n], blank(d.dresidual)
	}
	return t
}

func isBF16[T kernels.Float]() bool { return unsafe.Sizeof(T(0)) == 2 }

func fromFloat32[T kernels.Float](x float32) T {
	if isBF16[T]() {
		return T(kernels.NewBF16(x))
	}
	return T(x)
}

func toFloat64[T kernels.Float](x T) float64 {
	if isBF16[T]() {
		return float64(kernels.BF16(x).Float32())
	}
	return float64(x)
}

func bytesIn[T kernels.Float](tensors ...[]T) (bytes int) {
	for _, t := range tensors {
		bytes += len(t) * int(unsafe.Sizeof(T(0)))
	}
	return bytes
}
