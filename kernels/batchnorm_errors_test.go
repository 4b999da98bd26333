package kernels_test

// The harness spoils every slice argument. This file has the other mistakes.

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/avokern/avokern/kernels"
)

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range append(words, "need") {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one with %q", err, word)
			return
		}
	}
}

func TestNewBatchNormRefuses(t *testing.T) {
	type config = kernels.BatchNormConfig
	nan := float32(math.NaN())
	for _, c := range []struct {
		words  string
		config config
	}{
		{"N is -1", config{N: -1}}, {"C is -2", config{C: -2}}, {"H is -1", config{H: -1}}, {"W is -1", config{W: -1}},
		{"StrideH is -1", config{StrideH: -1}}, {"StrideW is -1", config{StrideW: -1}}, {"Threads is -1", config{Threads: -1}},
		{"PadIn.H is -1", config{PadIn: kernels.Padding{H: -1}}}, {"PadOut.W is -1", config{PadOut: kernels.Padding{W: -1}}},
		{"Layout is 6", config{Layout: 6}}, {"Layout is -1", config{Layout: -1}},
		{"ReLU is 3", config{ReLU: 3}}, {"ReLU is -1", config{ReLU: -1}},
		{"multiple of 16 for Blocked16", config{C: 24, Layout: kernels.Blocked16}},
		{"Epsilon is -1", config{Epsilon: -1}}, {"Epsilon is NaN", config{Epsilon: nan}}, {"Epsilon is +Inf", config{Epsilon: float32(math.Inf(1))}},
		{"Momentum is 2", config{Momentum: 2}}, {"Momentum is NaN", config{Momentum: nan}},
		{"overflows", config{N: 1 << 16, C: 1 << 16, H: 1 << 16, W: 1 << 16}},
		{"overflows", config{N: 1, C: 1, H: math.MaxInt, W: 1, StrideH: 2}},
		{"overflows", config{N: 0, C: math.MaxInt, H: 2, W: 2}},
		{"PadIn", config{N: 1, C: 1, H: 1, W: 1, PadIn: kernels.Padding{H: math.MaxInt/2 + 1}}},
		{"PadOut", config{N: 1, C: 1, H: 1, W: 1, PadOut: kernels.Padding{H: 1 << 30, W: 1 << 30}}},
	} {
		_, err := kernels.NewBatchNorm[float32](c.config)
		wantError(t, err, "NewBatchNorm", c.words)
	}
}

func smallBatchNorm(t *testing.T, config kernels.BatchNormConfig) (*kernels.BatchNorm[float32], *kernels.BatchNormTensors[float32]) {
	return build[float32](t, randomModel(rand.New(rand.NewPCG(1, 1)), config))
}

func TestBatchNormRefuses(t *testing.T) {
	bn, ts := smallBatchNorm(t, kernels.BatchNormConfig{N: 2, C: 2, H: 2, W: 2})
	wantError(t, bn.Forward(nil), "Forward", "nil")
	wantError(t, new(kernels.BatchNorm[float32]).Forward(ts), "NewBatchNorm")
	wantError(t, bn.ForwardApply([]float64{8.5, 0, 0, 1, 1}, ts), "parts[0] is 8.5")
	wantError(t, bn.ForwardApply([]float64{8, 0, 0, 1, 1, math.NaN(), 0, 0, 1, 1}, ts), "rank 1")
	wantError(t, bn.BackwardApply([]float64{4, 0, 0, 1, 1}, ts), "this rank's 8")
	if untouched := slices.Concat(ts.Y, ts.DX, ts.Mean, ts.DBeta); slices.ContainsFunc(untouched, func(x float32) bool { return x == x }) {
		t.Error("a refused call wrote an output")
	}

	ts.Y = ts.X
	must(t, bn.Forward(ts))
	wantError(t, bn.Backward(ts), "Backward", "Y is X")
	ts.Y, ts.DResidual = nil, ts.DX
	wantError(t, bn.Backward(ts), "DX overlaps DResidual")

	// The lengths agree here, but the shapes do not.
	bn, ts = smallBatchNorm(t, kernels.BatchNormConfig{N: 1, C: 1, H: 2, W: 2, PadIn: kernels.Padding{H: 1}, PadOut: kernels.Padding{W: 1}})
	ts.Y = ts.X
	wantError(t, bn.Forward(ts), "Y overlaps X")
}

func TestBatchNormIgnoresUnusedFields(t *testing.T) {
	bn, ts := smallBatchNorm(t, kernels.BatchNormConfig{N: 2, C: 2, H: 2, W: 2})
	forward, backward := *ts, *ts
	forward.DX, forward.DY, forward.DGamma, forward.Mask = ts.Y[1:], nil, ts.Mean[:1], make(kernels.Mask, 99)
	must(t, bn.Forward(&forward))
	backward.Y, backward.Residual, backward.Beta, backward.RunningVar = ts.DX[1:], ts.DX[:1], ts.DBeta[:1], ts.DGamma[:1]
	must(t, bn.Backward(&backward))
}

func TestBatchNormEmpty(t *testing.T) {
	for _, layout := range []kernels.Layout{kernels.NCHW, kernels.NHWC, kernels.Blocked8} {
		for _, size := range [][4]int{{0, 8, 3, 3}, {9, 0, 3, 3}, {9, 8, 0, 3}, {9, 8, 3, 0}, {}} {
			config := kernels.BatchNormConfig{N: size[0], C: size[1], H: size[2], W: size[3], Layout: layout, ReLU: kernels.ReLUFromMask}
			bn, ts := smallBatchNorm(t, config)
			ones, zeros := slices.Repeat([]float32{1}, config.C), make([]float32, config.C)
			ts.RunningMean, ts.RunningVar = slices.Clone(ones), slices.Clone(ones)
			must(t, bn.Forward(ts))
			must(t, bn.Backward(ts))
			if got := slices.Concat(ts.Mean, ts.DGamma, ts.DBeta, ts.RunningMean, ts.RunningVar); !slices.Equal(got, slices.Concat(zeros, zeros, zeros, ones, ones)) {
				t.Errorf("%+v: Mean, DGamma, DBeta and the running statistics are %v", config, got)
			}
		}
	}
}

func TestBatchNormIsSharedSafely(t *testing.T) {
	config := kernels.BatchNormConfig{N: 4, C: 24, H: 28, W: 28, Layout: kernels.NHWC, ReLU: kernels.ReLUFromMask, Threads: 3}
	bn, want := smallBatchNorm(t, config)
	must(t, bn.Forward(want))
	must(t, bn.Backward(want))
	var wg sync.WaitGroup
	for range 4 {
		_, ts := smallBatchNorm(t, config)
		ts.X, ts.DY = want.X, want.DY
		wg.Go(func() {
			for range 5 {
				if bn.Forward(ts) != nil || bn.Backward(ts) != nil || !slices.Equal(ts.DX, want.DX) {
					t.Error("a concurrent call gave another result")
				}
			}
		})
	}
	wg.Wait()
}
