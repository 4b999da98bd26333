package kernels_test

// This file holds the data that defeats a plain sum of squares.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

var hardData = []struct {
	name    string
	epsilon float32
	value   func(i int, noise float64) float64
}{
	{"mean far above the spread", 0, func(_ int, noise float64) float64 { return 1e4 + noise }},
	{"spread of a few ULP", 0, func(_ int, noise float64) float64 { return 1<<24 + 4*noise }},
	{"mean of two deviations", 0, func(i int, _ float64) float64 { return 0.7 + 0.36*float64(i%2*2-1) }},
	{"mean of three deviations", 0, func(_ int, noise float64) float64 { return 2.9 + noise }},
	{"constant", 0, func(int, float64) float64 { return 0.1 }},
	{"huge constant", 0, func(int, float64) float64 { return -3e38 }},
	{"zeros", 0, func(int, float64) float64 { return 0 }},
	{"spread below epsilon", 0, func(_ int, noise float64) float64 { return 5e-3 + 1e-7*noise }},
	{"first value an outlier", 0, func(i int, noise float64) float64 { return noise + 1e7*float64(1-min(i, 1)) }},
	{"many outliers", 0, func(i int, noise float64) float64 { return 100 + noise + 1e5*float64(i%97/96) }},
	{"a drift", 0, func(i int, noise float64) float64 { return float64(i) + noise }},
	{"squares overflow", 0, func(_ int, noise float64) float64 { return 1e30 * noise }},
	{"squares overflow around a large mean", 0, func(_ int, noise float64) float64 { return 1e30 * (1000 + noise) }},
	{"sums of squares overflow", 0, func(_ int, noise float64) float64 { return 6e18 * noise }},
	{"differences overflow", 0, func(i int, _ float64) float64 { return 3e38 * float64(1-2*(i%4/3)) }},
	{"squares underflow", 0, func(_ int, noise float64) float64 { return 1e-25 * (1000 + noise) }},
	{"squares underflow, and matter", 1e-44, func(_ int, noise float64) float64 { return 1e-21 * noise }},
}

func TestBatchNormHardData(t *testing.T) {
	configs := []kernels.BatchNormConfig{
		{N: 2, C: 3, H: 9, W: 11}, {N: 33, C: 5, H: 5, W: 5}, {N: 3, C: 16, H: 9, W: 9, Layout: kernels.Blocked16},
		{N: 3, C: 2, H: 60, W: 60}, {N: 5, C: 3, H: 30, W: 30, Layout: kernels.NHWC}, {N: 32, C: 2, H: 31, W: 32},
		{N: 3, C: 65, H: 27, W: 27, Layout: kernels.NHWC},
	}
	if harness.Emulated() {
		configs = configs[:4]
	}
	harness.EachTarget(t, func(t *testing.T) {
		for _, data := range hardData {
			for _, config := range configs {
				config.Epsilon = data.epsilon
				model := func() *bnModel {
					r := rand.New(rand.NewPCG(1, 2))
					m := randomModel(r, config)
					m.beta, m.residual = nil, nil
					plane := m.H * m.W
					for i := range m.x {
						m.x[i] = data.value(i/(m.C*plane)*plane+i%plane, r.NormFloat64())
					}
					return m
				}
				t.Run(fmt.Sprint(data.name, config.N, config.C, config.H, config.Layout), func(t *testing.T) {
					hardTraining[float32](t, model())
					hardTraining[kernels.BF16](t, model())
				})
			}
		}
	})
}

func hardTraining[T kernels.Float](t *testing.T, m *bnModel) {
	bn, ts := build[T](t, m)
	checkTraining(t, m, bn, ts)
}

func TestBatchNormHugeFactors(t *testing.T) {
	config := kernels.BatchNormConfig{N: 4, C: 1, H: 1, W: 1}
	harness.EachTarget(t, func(t *testing.T) {
		hardTraining[float32](t, &bnModel{BatchNormConfig: config, x: []float64{5e4, -5e4, 2e4, -2e4}, dy: []float64{1e34, 0, 0, 0}})
		hardTraining[float32](t, &bnModel{BatchNormConfig: config, x: []float64{1, 2, 3, 4}, dy: []float64{0.1, 0, 0, 0}, gamma: []float64{2e38}})
	})
}

// oneChannel normalises x as a single channel.
func oneChannel(t *testing.T, layout kernels.Layout, x []float32, beta float32) *kernels.BatchNormTensors[float32] {
	t.Helper()
	bn, err := kernels.NewBatchNorm[float32](kernels.BatchNormConfig{N: 1, C: 1, H: 1, W: len(x), Layout: layout, Momentum: 1})
	must(t, err)
	ts := &kernels.BatchNormTensors[float32]{
		X: x, Y: x, Beta: []float32{beta}, Mean: blank[float32](1), InvStd: blank[float32](1), RunningMean: []float32{0}, RunningVar: []float32{1},
	}
	must(t, bn.Forward(ts))
	return ts
}

func TestBatchNormKnownResults(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		ts := oneChannel(t, kernels.NCHW, []float32{10000, 10001, 10002, 10003}, 0)
		if ts.Mean[0] != 10001.5 || ts.RunningVar[0] != 1.25*4/3 {
			t.Errorf("10000 to 10003: mean %v and unbiased variance %v", ts.Mean, ts.RunningVar)
		}
		for _, x := range []float32{1e10, 0.001, 1e-20} {
			if ts = oneChannel(t, kernels.NCHW, slices.Repeat([]float32{x}, 100), 0.3); !slices.Equal(ts.Y, slices.Repeat([]float32{0.3}, 100)) {
				t.Errorf("all %v: Y = %v, want beta", x, ts.Y)
			}
		}
		ts = oneChannel(t, kernels.NCHW, []float32{1e30, -1e30}, 0)
		near(t, "Y of ±1e30", widen(ts.Y), []float64{1, -1}, 0, 0)
		inf := float32(math.Inf(1))
		if ts = oneChannel(t, kernels.NCHW, []float32{1, inf, 2}, 0); ts.Mean[0] != inf || ts.Y[0] == ts.Y[0] {
			t.Errorf("with an infinity: mean %v and Y = %v, want +Inf and NaN", ts.Mean, ts.Y)
		}
	})
}

func TestBatchNormLongChannels(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 256 MiB")
	}
	const count = 1 << 25
	x := make([]float32, 2*count)
	for i := range count {
		x[2*i], x[2*i+1] = 1, 0.1+0.2*float32(i&1)
	}
	low, high := float64(x[1]), float64(x[3])
	harness.EachTarget(t, func(t *testing.T) {
		bn, err := kernels.NewBatchNorm[float32](kernels.BatchNormConfig{N: count >> 10, C: 2, H: 32, W: 32, Layout: kernels.NHWC})
		must(t, err)
		part := make([]float64, bn.StatsLen())
		must(t, bn.ForwardStats(part, &kernels.BatchNormTensors[float32]{X: x}))
		deviation := (high - low) / 2
		want := []float64{count, 1, low + deviation, 0, count * deviation * deviation}
		within(t, "part", part, want, func(i int) float64 { return bnTolerance * []float64{0, 0, deviation, 0, want[4]}[i] })
	})
}

func TestBatchNormNaNStaysInItsChannel(t *testing.T) {
	eachRandomModel(t, 200, 3000, withNaN[float32], withNaN[kernels.BF16])
}

// withNaN relies on the model, in which a NaN passes the ReLU as in PyTorch.
func withNaN[T kernels.Float](t *testing.T, r *rand.Rand, m *bnModel) {
	target := pick(r, m.x, m.dy, m.residual, m.gamma)
	if target != nil {
		target[r.IntN(len(target))] = math.NaN()
	}
	hardTraining[T](t, m)
}

func TestBatchNormMaskFollowsRoundedOutput(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		// The outputs are beta: zero, one that rounds to zero, and the next one up.
		beta := []float32{0, 0x1p-134, 0x1.0002p-134}
		m := &bnModel{x: make([]float64, 6), dy: []float64{1, 1, 1, 1, 1, 1}, beta: widen(beta)}
		m.BatchNormConfig = kernels.BatchNormConfig{N: 2, C: 3, H: 1, W: 1, ReLU: kernels.ReLUFromMask}
		bn, ts := build[kernels.BF16](t, m)
		must(t, bn.Forward(ts))
		must(t, bn.Backward(ts))
		if want := []float32{0, 0, 2}; !slices.Equal(ts.DBeta, want) {
			t.Errorf("Y = %04x and DBeta = %v, want %v", ts.Y, ts.DBeta, want)
		}
	})
}
