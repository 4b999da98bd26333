package kernels_test

// This file holds the float product's model, in float64.

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

// productBound is the error allowed, as a share of Σ|a||b|.
const productBound = 2e-6

// elementOfA reads A[i][q] through the transpose, the table and the planes.
func (p *gemmCall[C, A, B]) elementOfA(i, q int) float64 {
	row, col := flipped(p.TransA, i, q)
	if p.taps > 0 {
		row, col = int(p.Indirect.Index[row*p.taps+col/p.a.Cols]), col%p.a.Cols
		if row < 0 {
			return 0
		}
	}
	return fromElem(rowOf(p.a, planeRow(p.PlanesA, row))[col])
}

// model returns the m×n values before the activation, and Σ|a||b| for each.
func (p *gemmCall[C, A, B]) model() (values, magnitudes []float64) {
	b := make([]float64, p.n*p.k) // by column
	for i := range b {
		row, col := flipped(p.TransB, i%p.k, i/p.k)
		b[i] = fromElem(rowOf(p.b, row)[col])
	}
	a := make([]float64, p.k)
	for i := range p.m {
		for q := range a {
			a[q] = p.elementOfA(i, q)
		}
		for j := range p.n {
			var sum, magnitude float64
			for q, y := range b[j*p.k:][:len(a)] {
				sum += a[q] * y
				magnitude += math.Abs(a[q] * y)
			}
			sum *= float64(cmp.Or(p.Alpha, 1))
			if p.Beta != 0 {
				sum += float64(p.Beta) * fromElem(rowOf(p.c, planeRow(p.PlanesC, i))[j])
			}
			switch p.bias {
			case biasRow:
				sum += float64(p.Bias[j])
			case biasMatrix:
				sum += float64(rowOf(p.BiasMatrix, i)[j])
			}
			values, magnitudes = append(values, sum), append(magnitudes, magnitude)
		}
	}
	return values, magnitudes
}

// activated rounds to float32 and applies Activate, which has tests of its own.
func activated(values []float64, act kernels.Activation) []float32 {
	result := make([]float32, len(values))
	for i, x := range values {
		result[i] = float32(x)
	}
	kernels.Activate(result, result, act)
	return result
}

// matches reports whether got is want to within bound. NaN matches only NaN, and
// an infinity only itself.
func matches(got, want, bound float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || !math.IsInf(want, 0) && math.Abs(got-want) <= bound
}

// check holds each target to the model: exactly on small integers, and
// otherwise, for a plain product, to productBound.
func (p *gemmCall[C, A, B]) check(t *testing.T) {
	t.Helper()
	values, magnitudes := p.model()
	a, b := slices.Clone(p.a.Data), slices.Clone(p.b.Data)
	for _, level := range harness.Targets() {
		harness.On(level, func() {
			got, exact := cloneMatrix(p.c), activated(values, p.Activation)
			if err := p.into(got)(); err != nil {
				t.Fatalf("%v, %v: %v", level, p, err)
			}
			for i := range p.m {
				stored := planeRow(p.PlanesC, i)
				row := rowOf(got, stored)
				for j, x := range row {
					want, bound := fromElem(toElem[C](float64(exact[i*p.n+j]))), 0.0
					if p.value != nil {
						want = values[i*p.n+j]
						bound = productBound*magnitudes[i*p.n+j] + rounding[C]()*math.Abs(want)
					}
					if !matches(fromElem(x), want, bound) {
						t.Fatalf("%v, %v: c[%d][%d] is %v, want %v ± %.3g", level, p, i, j, fromElem(x), want, bound)
					}
				}
				copy(row, rowOf(p.c, stored))
			}
			wantBits(t, got.Data, p.c.Data, "%v, %v: the gaps of c", level, p)
			wantBits(t, p.a.Data, a, "%v, %v: a", level, p)
			wantBits(t, p.b.Data, b, "%v, %v: b", level, p)
		})
	}
}

func (p *gemmCall[C, A, B]) String() string {
	g := p.gemm
	g.Bias, g.BiasMatrix, g.Indirect = nil, kernels.Matrix[float32]{}, kernels.Indirect{}
	return fmt.Sprintf("c %v, a %v, b %v, %v", shapeOf[C](p.c), shapeOf[A](p.a), shapeOf[B](p.b), g)
}

func checkGemm[C, A, B kernels.Float](t *testing.T, r *rand.Rand, g gemm) {
	t.Helper()
	newGemmCall[C, A, B](supply{Rand: r}, g).check(t)
}

// typeMixes holds checkGemm for every choice of the types of c, a and b.
var typeMixes = []func(*testing.T, *rand.Rand, gemm){
	checkGemm[float32, float32, float32], checkGemm[kernels.BF16, kernels.BF16, kernels.BF16],
	checkGemm[float32, float32, kernels.BF16], checkGemm[float32, kernels.BF16, float32],
	checkGemm[float32, kernels.BF16, kernels.BF16], checkGemm[kernels.BF16, float32, float32],
	checkGemm[kernels.BF16, float32, kernels.BF16], checkGemm[kernels.BF16, kernels.BF16, float32],
}

// checkAnyMix checks a product in float32 or, as often, in any types.
func checkAnyMix(t *testing.T, r *rand.Rand, g gemm) {
	t.Helper()
	typeMixes[r.IntN(2)*r.IntN(len(typeMixes))](t, r, g)
}
