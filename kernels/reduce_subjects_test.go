package kernels_test

import (
	"fmt"
	"math"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

var reduceSubjects = []harness.Subject{
	{Name: "Softmax", Setup: setUpSoftmax, Compare: compareSoftmax, Variants: 2, Shaped: true, OnStack: func() {
		type matrix = kernels.Matrix[float32]
		kernels.Softmax(matrix{Rows: 2, Cols: 3, Data: make([]float32, 6)}, matrix{Rows: 2, Cols: 3, Data: make([]float32, 6)})
	}},
	sumColumnsSubject[float32]("f32"), sumColumnsSubject[kernels.BF16]("bf16"),
}

// reductionSides sweeps the columns in variant 0. Variant 1 sweeps the rows, which are short.
func reductionSides(t *harness.Trial) (rows, cols int) {
	cols, rows = trialSides(t)
	switch {
	case t.Mode == harness.Exact && t.Variant == 0:
		return 1 + rows%5, cols
	case t.Mode == harness.Exact:
		return cols, 1 + rows%20
	case t.Variant == 1:
		return 1 + t.Size/10, 10
	}
	return rows, cols
}

// softmaxSpread bounds the difference of two finite values in a trial.
const softmaxSpread = 16

func setUpSoftmax(t *harness.Trial) func() error {
	rows, cols := reductionSides(t)
	src := takeMatrix(supply{t.Rand, t}, "src", rows, cols, kernels.Planes{}, func() float32 {
		return t.Value(softmaxSpread * (t.Rand.Float32() - 0.5))
	})
	var dst kernels.Matrix[float32]
	if t.Rand.IntN(2) == 0 {
		dst = outMatrix[float32](t, "dst", rows, cols, src.Stride, harness.MayBe("src"))
	} else {
		dst = outMatrix[float32](t, "dst", rows, cols, trialStride(t, cols))
	}
	return func() error {
		kernels.Softmax(dst, src)
		return nil
	}
}

// compareSoftmax allows both sides their documented error.
func compareSoftmax(got, want *harness.Trial) error {
	dst := harness.Get[float32](got, "dst")
	for i, w := range harness.Get[float32](want, "dst") {
		unwritten := math.Float32bits(dst[i]) == harness.Guard && math.Float32bits(w) != harness.Guard
		if unwritten || !matches(float64(dst[i]), float64(w), 2*(softmaxSpread+16)*0x1p-24*float64(w)) {
			return fmt.Errorf("dst[%d] of %d is %v, want %v", i, len(dst), dst[i], w)
		}
	}
	return nil
}

// sumColumnsSubject has no OnStack: like any product, SumColumns lets its arguments escape.
func sumColumnsSubject[T kernels.Float](typeName string) harness.Subject {
	return harness.Subject{
		Name: "SumColumns-" + typeName, Function: "SumColumns", Variants: 2, Shaped: true,
		Compare: func(got, want *harness.Trial) error { // sums of small integers are exact
			return compareULP(harness.Get[float32](got, "dst"), harness.Get[float32](want, "dst"), 0)
		},
		Setup: func(t *harness.Trial) func() error {
			rows, cols := reductionSides(t)
			s := supply{t.Rand, t}
			src := takeMatrix(s, "src", rows, cols, kernels.Planes{}, drawing[T](s, new(gemm), 0))
			dst := harness.Out[float32](t, "dst", cols)
			return func() error { return kernels.SumColumns(dst, src) }
		},
	}
}
