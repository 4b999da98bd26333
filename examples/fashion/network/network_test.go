package network

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/avokern/avokern/kernels"
)

func randomBatch[T kernels.Float](batch, threads int, convert func(float32) T) (*Network[T], []uint8) {
	n, random, labels := New[T](batch, threads), rand.New(rand.NewPCG(5, 6)), make([]uint8, batch)
	for i := range n.Images().Data {
		n.Images().Data[i] = convert(float32(random.NormFloat64()))
	}
	for i := range labels {
		labels[i] = uint8(random.IntN(Classes))
	}
	return n, labels
}

func identity(x float32) float32 { return x }

// A step along a parameter's gradient must change the loss by the gradient's length.
func TestGradients(t *testing.T) {
	n, labels := randomBatch(4, 1, identity)
	n.Train(labels, 0)
	for _, p := range n.Parameters {
		n.Train(labels, 0)
		weights, gradient, length := append([]float32(nil), p.Weights...), append([]float32(nil), p.gradient...), 0.0
		for _, g := range gradient {
			length = math.Hypot(length, float64(g))
		}
		lossAt := func(distance float64) float64 {
			kernels.FMAScalar(p.Weights, gradient, float32(distance/length), weights)
			return n.Train(labels, 0)
		}
		const step = 2e-3
		if slope := (lossAt(step) - lossAt(-step)) / (2 * step); !(math.Abs(slope-length) < 0.03*length) {
			t.Errorf("%s: the loss has the slope %g, but the gradient has the length %g", p.Name, slope, length)
		}
		copy(p.Weights, weights)
	}
}

func BenchmarkTrain(b *testing.B) {
	b.Run("float32", func(b *testing.B) { benchmarkTrain(b, identity) })
	b.Run("bf16", func(b *testing.B) { benchmarkTrain(b, kernels.NewBF16) })
}

func benchmarkTrain[T kernels.Float](b *testing.B, convert func(float32) T) {
	n, labels := randomBatch(64, 0, convert)
	for b.Loop() {
		n.Train(labels, 1e-6)
	}
}
