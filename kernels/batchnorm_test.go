package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

const bnTolerance, smallestNormal = 1e-5, 0x1p-126

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// within fails unless each got[i] is want[i] to bound(i). NaN matches only NaN.
func within(t *testing.T, name string, got, want []float64, bound func(i int) float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("len(%s) = %d, want %d", name, len(got), len(want))
	}
	for i, w := range want {
		if g := got[i]; g != w && !(math.IsNaN(g) && math.IsNaN(w)) && (math.IsInf(w, 0) || !(math.Abs(g-w) <= bound(i))) {
			t.Fatalf("%s[%d] = %.9g, want %.9g ± %.2g", name, i, g, w, bound(i))
		}
	}
}

func largest(s []float64) (most float64) {
	for _, x := range s {
		if x-x == 0 {
			most = max(most, math.Abs(x))
		}
	}
	return most
}

// near holds a tensor to the documented bound. terms is the size of what was
// subtracted to make it, where that can far exceed the tensor itself.
func near(t *testing.T, name string, got, want []float64, rounding, terms float64) {
	t.Helper()
	bound := bnTolerance*largest(want) + 0x1p-22*terms
	within(t, name, got, want, func(i int) float64 { return bound + rounding*max(math.Abs(want[i])+bound, smallestNormal) })
}

func checkStatistics(t *testing.T, m *bnModel, gotMean, gotInvStd []float32) {
	t.Helper()
	mean, variance := m.moments()
	invStd := m.invStd(variance)
	within(t, "Mean", widen(gotMean), mean, func(c int) float64 {
		return bnTolerance*math.Sqrt(variance[c]) + max(0x1p-24*math.Abs(mean[c]), 0x1p-150)
	})
	within(t, "InvStd", widen(gotInvStd), invStd, func(c int) float64 { return bnTolerance * invStd[c] })
}

func checkOutput[T kernels.Float](t *testing.T, m *bnModel, ts *kernels.BatchNormTensors[T], mean, invStd []float64) (y []float64) {
	t.Helper()
	_, out := sidesOf(m.BatchNormConfig)
	y = collect(t, "Y", out, ts.Y)
	near(t, "Y", y, m.forward(mean, invStd), rounding[T](), largest(m.beta)+largest(m.residual))
	return y
}

func checkGradients[T kernels.Float](t *testing.T, m *bnModel, ts *kernels.BatchNormTensors[T], want bnGradients, invStd []float64) {
	t.Helper()
	in, _ := sidesOf(m.BatchNormConfig)
	g := largest(want.dresidual)
	if ts.DX != nil {
		near(t, "DX", collect(t, "DX", in, ts.DX), want.dx, rounding[T](), 2*g*largest(invStd)*max(largest(m.gamma), 1))
	}
	if ts.DResidual != nil {
		within(t, "DResidual", collect(t, "DResidual", in, ts.DResidual), want.dresidual, func(int) float64 { return 0 })
	}
	if ts.DGamma != nil {
		near(t, "DGamma", widen(ts.DGamma), want.dgamma, 0, g*math.Sqrt(m.count()))
	}
	if ts.DBeta != nil {
		near(t, "DBeta", widen(ts.DBeta), want.dbeta, 0, g*math.Sqrt(m.count()))
	}
}

// checkTraining holds Forward and Backward to the formulas. Outputs are compared
// at the reported Mean, whose rounding the bound leaves out.
func checkTraining[T kernels.Float](t *testing.T, m *bnModel, bn *kernels.BatchNorm[T], ts *kernels.BatchNormTensors[T]) {
	t.Helper()
	must(t, bn.Forward(ts))
	checkStatistics(t, m, ts.Mean, ts.InvStd)
	_, variance := m.moments()
	mean, invStd := widen(ts.Mean), m.invStd(variance)
	y := checkOutput(t, m, ts, mean, invStd)
	must(t, bn.Backward(ts))
	checkGradients(t, m, ts, m.backward(y, mean, invStd, false), invStd)
}

// dropGradients turns off some of the gradients.
func dropGradients[T kernels.Float](r *rand.Rand, ts *kernels.BatchNormTensors[T]) {
	ts.DX, ts.DResidual = pick(r, ts.DX, ts.DX, nil), pick(r, ts.DResidual, nil)
	ts.DGamma, ts.DBeta = pick(r, ts.DGamma, ts.DGamma, nil), pick(r, ts.DBeta, ts.DBeta, nil)
}

// eachRandomModel runs a test on seeded models, for each target and type.
func eachRandomModel(t *testing.T, cases, size int, f32, bf16 func(*testing.T, *rand.Rand, *bnModel)) {
	harness.EachTarget(t, func(t *testing.T) {
		var m *bnModel
		var seed uint64
		defer func() {
			if t.Failed() {
				t.Logf("seed %d: %+v", seed, m.BatchNormConfig)
			}
		}()
		for seed = range uint64(max(2, harness.Effort(cases))) {
			r := rand.New(rand.NewPCG(seed, uint64(size)))
			m = randomModel(r, randomConfig(r, size))
			[]func(*testing.T, *rand.Rand, *bnModel){f32, bf16}[seed%2](t, r, m)
		}
	})
}

func TestBatchNormTraining(t *testing.T) {
	t.Run("small", func(t *testing.T) { eachRandomModel(t, 1500, 4000, training[float32], training[kernels.BF16]) })
	t.Run("large", func(t *testing.T) { eachRandomModel(t, 48, 300_000, training[float32], training[kernels.BF16]) })
}

func training[T kernels.Float](t *testing.T, r *rand.Rand, m *bnModel) {
	bn, ts := build[T](t, m)
	dropGradients(r, ts)
	checkTraining(t, m, bn, ts)
}

func TestBatchNormFrozen(t *testing.T) {
	eachRandomModel(t, 400, 4000, frozen[float32], frozen[kernels.BF16])
}

func frozen[T kernels.Float](t *testing.T, r *rand.Rand, m *bnModel) {
	bn, ts := build[T](t, m)
	dropGradients(r, ts)
	mean, variance := normals(r, m.C, 0, 2), normals(r, m.C, 8, 1)
	ts.RunningMean, ts.RunningVar = place[float32](channelSide(m.C), mean), place[float32](channelSide(m.C), variance)
	ts.Mean, ts.InvStd = nil, nil
	must(t, bn.Inference(ts))
	invStd := m.invStd(variance)
	y := checkOutput(t, m, ts, mean, invStd)
	must(t, bn.BackwardFrozen(ts))
	checkGradients(t, m, ts, m.backward(y, mean, invStd, true), invStd)
	if !slices.Equal(widen(ts.RunningMean), mean) || !slices.Equal(widen(ts.RunningVar), variance) {
		t.Fatal("the running statistics changed")
	}
}

func TestBatchNormRunningStatistics(t *testing.T) {
	eachRandomModel(t, 100, 4000, running[float32], running[kernels.BF16])
}

func running[T kernels.Float](t *testing.T, r *rand.Rand, m *bnModel) {
	m.Momentum = pick[float32](r, 0, 0.5, 1)
	bn, ts := build[T](t, m)
	wantMean, wantVar := normals(r, m.C, 0, 2), normals(r, m.C, 8, 1)
	ts.RunningMean, ts.RunningVar = place[float32](channelSide(m.C), wantMean), place[float32](channelSide(m.C), wantVar)
	if err := bn.Forward(ts); (err != nil) != (m.count() == 1) {
		t.Fatalf("Forward with %v values a channel: error %v", m.count(), err)
	} else if err == nil {
		momentum := map[float32]float64{0: 0.1, 0.5: 0.5, 1: 1}[m.Momentum]
		mean, variance := m.moments()
		for c := range m.C {
			wantMean[c] += momentum * (mean[c] - wantMean[c])
			wantVar[c] += momentum * (variance[c]*m.count()/(m.count()-1) - wantVar[c])
		}
	}
	near(t, "RunningMean", widen(ts.RunningMean), wantMean, 0, 4)
	within(t, "RunningVar", widen(ts.RunningVar), wantVar, func(c int) float64 { return bnTolerance * wantVar[c] })
}

func TestBatchNormSplitPhases(t *testing.T) {
	eachRandomModel(t, 300, 8000, split[float32], split[kernels.BF16])
}

// split deals the images to three ranks, some of which may get none.
func split[T kernels.Float](t *testing.T, r *rand.Rand, m *bnModel) {
	_, whole := build[T](t, m)
	cuts := []int{0, r.IntN(m.N + 1), r.IntN(m.N + 1), m.N}
	slices.Sort(cuts)
	var ranks []*kernels.BatchNorm[T]
	var tensors []*kernels.BatchNormTensors[T]
	for i := range 3 {
		config := m.BatchNormConfig
		config.N = cuts[i+1] - cuts[i]
		bn, err := kernels.NewBatchNorm[T](config)
		must(t, err)
		images := func(s []T) []T { return s[len(s)/m.N*cuts[i] : len(s)/m.N*cuts[i+1]] }
		ts := *whole
		ts.X, ts.Residual, ts.Y = images(ts.X), images(ts.Residual), images(ts.Y)
		ts.DX, ts.DResidual, ts.DY = images(ts.DX), images(ts.DResidual), images(ts.DY)
		ts.Mask = make(kernels.Mask, bn.MaskLen())
		ranks, tensors = append(ranks, bn), append(tensors, &ts)
	}
	type phase = func(*kernels.BatchNorm[T], []float64, *kernels.BatchNormTensors[T]) error
	// The ranks share the per-channel outputs, and each must write the same.
	exchange := func(stats, apply phase, shared1, shared2 []float32) {
		var parts, first []float64
		for i, bn := range ranks {
			part := make([]float64, bn.StatsLen())
			must(t, stats(bn, part, tensors[i]))
			parts = append(parts, part...)
		}
		for i, bn := range ranks {
			copy(shared1, blank[float32](m.C))
			copy(shared2, blank[float32](m.C))
			must(t, apply(bn, parts, tensors[i]))
			if got := widen(slices.Concat(shared1, shared2)); i == 0 {
				first = got
			} else if !slices.Equal(got, first) {
				t.Fatalf("rank %d disagrees with rank 0", i)
			}
		}
	}

	exchange((*kernels.BatchNorm[T]).ForwardStats, (*kernels.BatchNorm[T]).ForwardApply, whole.Mean, whole.InvStd)
	checkStatistics(t, m, whole.Mean, whole.InvStd)
	mean, invStd := widen(whole.Mean), widen(whole.InvStd)
	y := checkOutput(t, m, whole, mean, invStd)
	exchange((*kernels.BatchNorm[T]).BackwardStats, (*kernels.BatchNorm[T]).BackwardApply, whole.DGamma, whole.DBeta)
	checkGradients(t, m, whole, m.backward(y, mean, invStd, false), invStd)
}

// TestBatchNormFiniteDifferences shows that the backward formula, which the
// other tests take as given, is the gradient of the forward one.
func TestBatchNormFiniteDifferences(t *testing.T) {
	eachRandomModel(t, 60, 150, finiteDifferences, finiteDifferences)
}

func finiteDifferences(t *testing.T, r *rand.Rand, m *bnModel) {
	m.residual, m.gamma, m.beta = normals(r, m.inLen(), 0, 1), normals(r, m.C, 1, 1), normals(r, m.C, 0, 1)
	bn, ts := build[float32](t, m)
	must(t, bn.Forward(ts))
	must(t, bn.Backward(ts))
	loss := func() (total float64) {
		mean, variance := m.moments()
		for o, y := range m.forward(mean, m.invStd(variance)) {
			total += y * m.dy[o]
		}
		return total
	}
	check := func(name string, got, input []float64) {
		const h = 1e-7
		want := make([]float64, len(input))
		for i, x := range input {
			input[i] = x + h
			above := loss()
			input[i] = x - h
			want[i], input[i] = (above-loss())/(2*h), x
		}
		within(t, name, got, want, func(int) float64 { return 1e-4 * max(largest(want), largest(widen(ts.InvStd)), 1) })
	}
	in, _ := sidesOf(m.BatchNormConfig)
	check("DX", collect(t, "DX", in, ts.DX), m.x)
	check("DResidual", collect(t, "DResidual", in, ts.DResidual), m.residual)
	check("DGamma", widen(ts.DGamma), m.gamma)
	check("DBeta", widen(ts.DBeta), m.beta)
}
