package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/kernels"
)

// matrixOf returns a matrix of values, with noise in its gaps.
func matrixOf[T any](r *rand.Rand, rows, cols int, value func() T) kernels.Matrix[T] {
	m := noiseMatrix[T](r, rows, cols, anyStride(r, cols))
	for i := range rows {
		fill(rowOf(m, i), value)
	}
	return m
}

// checkSoftmax holds the rows to the formula in float64, and the call in place to the same bits.
func checkSoftmax(t *testing.T, r *rand.Rand, src kernels.Matrix[float32]) {
	t.Helper()
	dst := noiseMatrix[float32](r, src.Rows, src.Cols, anyStride(r, src.Cols))
	wantDst, inPlace, wantInPlace := cloneMatrix(dst), cloneMatrix(src), cloneMatrix(src)
	kernels.Softmax(dst, src)
	kernels.Softmax(inPlace, inPlace)
	for i := range src.Rows {
		x, got := widen(rowOf(src, i)), rowOf(dst, i)
		most, sum := math.Inf(-1), 0.0
		for _, v := range x {
			most = max(most, v)
		}
		for _, v := range x {
			sum += math.Exp(v - most)
		}
		for j, v := range x {
			want, bound := math.Exp(v-most)/sum, 0.0
			if !math.IsInf(v, -1) {
				bound = (most - v + 16) * 0x1p-24 * want
				if want < 0x1p-126 {
					bound += 0x1p-126
				}
			}
			if !matches(float64(got[j]), want, bound) {
				t.Fatalf("%v: [%d][%d] is %v for %v below %v, want %v within %v", shapeOf[float32](src), i, j, got[j], v, most, want, bound)
			}
		}
		copy(rowOf(wantDst, i), got)
		copy(rowOf(wantInPlace, i), got)
	}
	wantBits(t, dst.Data, wantDst.Data, "the gaps of %v", shapeOf[float32](dst))
	wantBits(t, inPlace.Data, wantInPlace.Data, "%v in place", shapeOf[float32](src))
}

func TestSoftmax(t *testing.T) {
	eachWithTargets(t, func(t *testing.T, r *rand.Rand) {
		for _, cols := range thinned(append(upTo(70), 127, 128, 129, 1000, 4099), []int{0, 1, 10, 67}) {
			for _, spread := range []float32{0, 1, 20, 250} {
				center := pick[float32](r, 0, 0, 100, -1e4)
				checkSoftmax(t, r, matrixOf(r, r.IntN(6), cols, func() float32 { return center + spread*(r.Float32()-0.5) }))
			}
		}
		if triesLarge() { // several calls
			checkSoftmax(t, r, matrixOf(r, 4100, 3, r.Float32))
			checkSoftmax(t, r, matrixOf(r, 2, 140_001, r.Float32))
		}
	})
}

// The rows around a special one must come to no harm.
func TestSoftmaxSpecialValues(t *testing.T) {
	eachWithTargets(t, func(t *testing.T, r *rand.Rand) {
		for _, cols := range thinned([]int{1, 2, 8, 10, 16, 17, 67, 200}, []int{1, 19}) {
			for _, x := range []float32{nan32, inf32, -inf32, math.MaxFloat32, -math.MaxFloat32, minusZero, 0x1p-149} {
				src := matrixOf(r, 7, cols, r.Float32)
				rowOf(src, 1)[0], rowOf(src, 3)[cols-1], rowOf(src, 4)[r.IntN(cols)] = x, x, x
				fill(rowOf(src, 5), func() float32 { return x })
				checkSoftmax(t, r, src)
				rowOf(src, 5)[r.IntN(cols)] = -x
				checkSoftmax(t, r, src)
			}
		}
	})
}

// Equal terms all round the same way, which is the worst case for the sum.
func TestSoftmaxLongestRow(t *testing.T) {
	if !triesLarge() {
		t.Skip("slow")
	}
	eachWithTargets(t, func(t *testing.T, r *rand.Rand) {
		src := matrixOf(r, 1, kernels.MaxSoftmaxCols, func() float32 { return -0.3 })
		src.Data[r.IntN(src.Cols)] = 0
		checkSoftmax(t, r, src)
	})
}

func TestSoftmaxRefuses(t *testing.T) {
	memory := noise[float32](seeded(0), 64)
	before, dst, src := slices.Clone(memory), denseMatrix(3, 3, memory[:32]...), denseMatrix(3, 3, memory[32:]...)
	refuses := func(dst, src kernels.Matrix[float32], words ...string) {
		t.Helper()
		err := panicOf(func() { kernels.Softmax(dst, src) })
		wantError(t, err, append(words, "kernels: Softmax: ")...)
		wantBits(t, memory, before, "after %v", err)
	}
	for words, bad := range badMatrices(dst.Data) {
		refuses(bad, src, "dst", words)
		refuses(src, bad, "src", words)
	}
	refuses(denseMatrix(2, 3, dst.Data...), src, "2×3", "3×3")
	refuses(denseMatrix(3, 4, dst.Data...), src, "3×4", "3×3")
	refuses(denseMatrix(3, 3, src.Data[1:]...), src, "dst overlaps src")
	refuses(kernels.Matrix[float32]{Rows: 3, Cols: 3, Stride: 4, Data: src.Data}, src, "dst overlaps src")
	tooWide := kernels.Matrix[float32]{Cols: kernels.MaxSoftmaxCols + 1}
	refuses(tooWide, tooWide, "src.Cols is 2097153", "2097152")
}

// Two halves of one matrix interleave, and do not overlap.
func TestReductionsBetweenViews(t *testing.T) {
	data := []float32{1, 1, 9, 9, 3, 3, 9, 9}
	left, right := kernels.Matrix[float32]{Rows: 2, Cols: 2, Stride: 4, Data: data}, kernels.Matrix[float32]{Rows: 2, Cols: 2, Stride: 4, Data: data[2:]}
	kernels.Softmax(right, left)
	must(t, kernels.SumColumns(data[2:4], left))
	wantFloats(t, "Softmax and then SumColumns", data, 1, 1, 4, 4, 3, 3, 0.5, 0.5)
}

// checkSumColumns allows an error of bound·Σ|src|.
func checkSumColumns[T kernels.Float](t *testing.T, r *rand.Rand, rows, cols int, bound float64, value func() float32) {
	t.Helper()
	src, dst := matrixOf(r, rows, cols, func() T { return toElem[T](float64(value())) }), noise[float32](r, cols)
	must(t, kernels.SumColumns(dst, src))
	sums, magnitudes := make([]float64, cols), make([]float64, cols)
	for i := range rows {
		for j, x := range rowOf(src, i) {
			sums[j] += fromElem(x)
			magnitudes[j] += math.Abs(fromElem(x))
		}
	}
	for j, want := range sums {
		if !matches(float64(dst[j]), want, bound*magnitudes[j]) {
			t.Fatalf("%v: dst[%d] is %v, want %v", shapeOf[T](src), j, dst[j], want)
		}
	}
}

func TestSumColumns(t *testing.T) {
	eachWithTargets(t, sumColumnsShapes[float32], sumColumnsShapes[kernels.BF16])
}

func sumColumnsShapes[T kernels.Float](t *testing.T, r *rand.Rand) {
	for _, rows := range thinned([]int{0, 1, 2, 17, 33, 289, 1000}, []int{0, 33}) {
		for _, cols := range thinned([]int{0, 1, 3, 10, 16, 65, 130, 601}, []int{0, 1, 19}) {
			checkSumColumns[T](t, r, rows, cols, 0, func() float32 { return smallInteger(r) })
			checkSumColumns[T](t, r, rows, cols, 2e-6, func() float32 { return r.Float32() - 0.25 })
			checkSumColumns[T](t, r, rows, cols, 0, func() float32 {
				if r.IntN(rows) == 0 {
					return pick(r, nan32, inf32, -inf32)
				}
				return smallInteger(r)
			})
		}
	}
	if triesLarge() {
		checkSumColumns[T](t, r, 50_001, 1, 0, func() float32 { return smallInteger(r) })
		checkSumColumns[T](t, r, 5, 20_001, 0, func() float32 { return smallInteger(r) })
	}
}

func TestSumColumnsRefuses(t *testing.T) {
	memory := noise[float32](seeded(0), 32)
	before, src := slices.Clone(memory), denseMatrix(3, 3, memory[8:]...)
	refuses := func(dst []float32, src kernels.Matrix[float32], words ...string) {
		t.Helper()
		err := kernels.SumColumns(dst, src)
		wantError(t, err, append(words, "kernels: SumColumns: ")...)
		wantBits(t, memory, before, "after %v", err)
	}
	for words, bad := range badMatrices(src.Data) {
		refuses(memory[:3], bad, "src", words)
	}
	refuses(memory[:2], src, "len(dst) is 2", "3")
	refuses(memory[:4], src, "len(dst) is 4", "3")
	refuses(src.Data[:3], src, "dst overlaps src")
	refuses(src.Data[8:11], src, "dst overlaps src")
}
