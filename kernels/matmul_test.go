package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

func TestMatMulTypesAndLayouts(t *testing.T) {
	r := seeded(0)
	for mix, check := range typeMixes {
		for _, layout := range thinned(upTo(7), []int{mix}) {
			for _, g := range thinned([]gemm{{m: 1, k: 37, n: 83}, {m: 5, k: 16, n: 7}, {m: 47, k: 35, n: 131}}, []gemm{{m: 7, k: 9, n: 19}}) {
				check(t, r, g.withLayout(layout))
				check(t, r, g.withLayout(layout).withFinish(r))
			}
		}
	}
}

func TestMatMulRandom(t *testing.T) {
	r := seeded(0)
	side := func() int { return 1 + r.IntN(pick(r, 4, 12, thinned(40, 12), thinned(150, 30))) }
	for range harness.Effort(thinned(1000, 300)) {
		checkAnyMix(t, r, gemm{m: side(), k: side(), n: side()}.withAnything(r))
	}
}

// With k = 0 the last steps still run.
func TestMatMulEmpty(t *testing.T) {
	r := seeded(0)
	for _, g := range []gemm{{m: 7, n: 19}, {m: 1, n: 1}, {k: 5, n: 3}, {m: 3, k: 5}, {k: 5}, {m: 3}, {n: 3}, {}} {
		for layout := range thinned(8, 1) {
			checkAnyMix(t, r, g.withLayout(layout))
			checkAnyMix(t, r, g.withAnything(r))
			checkAnyMix(t, r, g.withAnything(r))
		}
	}
}

// longShapes are cut into several blocks along one side or two. Their sums have
// more digits than bf16, so a result that is rounded between blocks shows.
var longShapes = []gemm{
	{m: 13, k: 2500, n: 70}, {m: 1, k: 9001, n: 67}, {m: 2, k: 4099, n: 130}, {m: 5, k: 3000, n: 33}, {m: 1, k: 40_000, n: 1},
	{m: 70, k: 5000, n: 1}, {m: 45, k: 2100, n: 3}, {m: 3100, k: 7, n: 19}, {m: 1, k: 9, n: 9000}, {m: 14, k: 11, n: 4500},
	{m: 50, k: 600, n: 300}, {m: 1300, k: 300, n: 9}, {m: 7, k: 70, n: 4200}, {m: 12, k: 600, n: 300}, {m: 2100, k: 40, n: 8},
}

func TestMatMulBlocks(t *testing.T) {
	r := seeded(0)
	shapes := longShapes
	if !triesLarge() {
		shapes = []gemm{{m: 7, k: 1100, n: 3}}
	}
	for i, g := range shapes {
		for layout := range harness.Effort(8) {
			g := g.withLayout((i + layout) % 8)
			checkAnyMix(t, r, g.withFinish(r))
			checkGemm[kernels.BF16, float32, float32](t, r, g)
		}
	}
}

func TestMatMulLargeInEverySide(t *testing.T) {
	if !triesLarge() || testing.Short() {
		t.Skip("slow")
	}
	g := gemm{m: 271, k: 530, n: 600, bias: biasMatrix}
	g.Alpha, g.Beta, g.PlanesC = 0.5, -1, kernels.Planes{Height: 50, Pad: 1}
	checkGemm[float32, float32, float32](t, seeded(0), g)
	checkGemm[kernels.BF16, kernels.BF16, kernels.BF16](t, seeded(1), g.withLayout(7))
}

// 256 + 1 + 1 is 256 if any partial sum is rounded to bf16.
func TestMatMulRoundsOnce(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		one := kernels.NewBF16(1)
		c := denseMatrix(1, 1, one)
		must(t, kernels.MatMul(c, denseMatrix(1, 2, kernels.NewBF16(256), one), denseMatrix(2, 1, one, one), &kernels.MatMulOptions{Beta: 1}))
		if got := c.Data[0].Float32(); got != 258 {
			t.Errorf("256 + 1 + 1 is %v", got)
		}
	})
}

func TestMatMulFinish(t *testing.T) {
	r := seeded(0)
	for _, alpha := range thinned([]float32{0, 1, -0.5}, []float32{-0.5}) {
		for _, beta := range thinned([]float32{0, 1, -2}, []float32{0, -2}) {
			for _, bias := range []biasKind{noBias, biasRow, biasMatrix} {
				for _, g := range thinned([]gemm{{m: 1, k: 20, n: 70}, {m: 20, k: 9, n: 77}, {m: 8, k: 1100, n: 17}}, []gemm{{m: 7, k: 3, n: 18}}) {
					g.Alpha, g.Beta, g.bias = alpha, beta, bias
					checkGemm[float32, float32, float32](t, r, g)
					checkGemm[kernels.BF16, float32, float32](t, r, g)
				}
			}
		}
	}
}

func everyActivation() (list []kernels.Activation) {
	for kind := kernels.ActIdentity; kind <= kernels.ActSqrt; kind++ {
		list = append(list, kernels.Activation{Kind: kind, A: -0.75, B: 2.5})
	}
	return list
}

// An activation has the bits of its slice function.
func TestMatMulActivations(t *testing.T) {
	r := seeded(0)
	for _, act := range everyActivation() {
		for _, g := range thinned([]gemm{{m: 1, k: 9, n: 150}, {m: 15, k: 9, n: 75}, {m: 7, k: 1100, n: 9}}, []gemm{{m: 2, k: 3, n: 17}}) {
			g.Activation, g.Alpha = act, 0x1p-6
			checkGemm[float32, float32, float32](t, r, g)
			g.bias = biasRow
			checkAnyMix(t, r, g.withLayout(r.IntN(8)))
		}
	}
}

func TestMatMulErrorBound(t *testing.T) {
	r := seeded(0)
	for _, value := range []func(*rand.Rand) float32{
		func(r *rand.Rand) float32 { return float32(r.NormFloat64()) },
		func(r *rand.Rand) float32 { return r.Float32() }, // nothing cancels, and the sums grow
		func(r *rand.Rand) float32 { return 1 + r.Float32() },
	} {
		for _, g := range thinned([]gemm{{m: 1, k: 1000, n: 200}, {m: 25, k: 1000, n: 70}, {m: 60, k: 999, n: 2}, {m: 20, k: 3, n: 20}}, []gemm{{m: 2, k: 1000, n: 2}}) {
			g.value = value
			for layout := range harness.Effort(5) {
				checkAnyMix(t, r, g.withLayout(layout))
			}
		}
		if triesLarge() {
			g := sparseGemm(40, 1000, 128, false, 0.5)
			g.value = value
			checkGemm[float32, float32, float32](t, r, g)
		}
	}
}

func TestMatchesRejectsNaN(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range [][3]float64{{nan, 1, inf}, {1, nan, inf}, {1, 2, nan}, {1, inf, inf}, {-inf, inf, inf}, {1, 2, 0.5}} {
		if matches(c[0], c[1], c[2]) {
			t.Errorf("%v matches %v ± %v", c[0], c[1], c[2])
		}
	}
}

var notFinite = []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))}

// The last row, column and term are where a kernel would meet its own padding.
func TestMatMulSpecialValuesStayPut(t *testing.T) {
	r := seeded(0)
	for _, x := range notFinite {
		for _, g := range thinned([]gemm{{m: 2, k: 21, n: 35}, {m: 20, k: 33, n: 70}, {m: 31, k: 601, n: 3}}, []gemm{{m: 7, k: 5, n: 17}}) {
			for layout := range thinned(8, 2) {
				g.plant = func(a, b setter) {
					a(pick(r, 0, g.m-1), pick(r, 0, g.k-1, r.IntN(g.k)), x)
					b(pick(r, 0, g.k-1, r.IntN(g.k)), pick(r, 0, g.n-1), x)
				}
				checkAnyMix(t, r, g.withLayout(layout))
			}
		}
	}
}

func TestMatMulKeepsSubnormals(t *testing.T) {
	g := gemm{m: 7, k: 2, n: 17, plant: func(a, _ setter) { a(6, 0, 0x1p-130); a(6, 1, 0) }}
	for _, check := range typeMixes[:2] {
		check(t, seeded(0), g)
	}
}

func TestMatMulIndirect(t *testing.T) {
	r := seeded(0)
	type table struct{ rows, taps, width, n int }
	tables := []table{{7, 3, 1, 5}, {8, 2, 17, 18}}
	if triesLarge() {
		tables = append(tables, table{1, 4, 9, 70}, table{50, 49, 3, 20}, table{40, 9, 64, 66}, table{9, 2, 1500, 17}, table{8, 1300, 1, 5}, table{1300, 3, 5, 9})
	}
	for _, c := range tables {
		for layout := range thinned(8, 2) {
			g := gemm{taps: c.taps, n: c.n}.withLayout(layout)
			g.m, g.k = flipped(g.TransA, c.rows, c.taps*c.width)
			checkGemm[float32, float32, float32](t, r, g)
			pick(r, typeMixes[1], typeMixes[3])(t, r, g.withFinish(r)) // a is bf16
		}
	}
}

// A negative index is a row of zeros, and not a term left out.
func TestMatMulIndirectZeroTimesInf(t *testing.T) {
	r := seeded(0)
	for layout := range thinned(8, 2) {
		g := gemm{m: 12, k: 12, n: 18, taps: 3, plant: func(_, b setter) { b(5, 17, notFinite[1]) }}
		checkAnyMix(t, r, g.withLayout(layout))
	}
}

// A table of negative indices needs no rows to pick from.
func TestMatMulIndirectOfNothing(t *testing.T) {
	eachWithTargets(t, func(t *testing.T, r *rand.Rand) {
		for _, trans := range []bool{false, true} {
			c := denseMatrix(4, 3, blank[float32](12)...)
			table := kernels.Indirect{Index: slices.Repeat([]int32{-1}, 8), Taps: 2}
			must(t, kernels.MatMul(c, kernels.Matrix[float32]{Cols: 2}, integerMatrix(r, 4, 3), &kernels.MatMulOptions{Indirect: table, TransA: trans}))
			wantBits(t, c.Data, make([]float32, 12), "TransA %t", trans)
		}
	})
}

func TestMatMulPlanes(t *testing.T) {
	r := seeded(0)
	for _, height := range thinned([]int{1, 2, 5, 6, 7, 20, 21, 100}, []int{5}) {
		for layout := range thinned(8, 2) {
			g := gemm{m: pick(r, 3, 20, 42), k: pick(r, 7, 20, thinned(600, 10)), n: pick(r, 3, thinned(70, 17))}.withLayout(layout).withFinish(r)
			g.PlanesA = kernels.Planes{Height: height, Pad: 2}
			checkAnyMix(t, r, g)
			g.PlanesA, g.PlanesC = pick(r, kernels.Planes{}, anyPlanes(r)), g.PlanesA
			checkAnyMix(t, r, g)
		}
	}
}

// c lies between the rows of a, and a is also b.
func TestMatMulViewsOfOneBuffer(t *testing.T) {
	eachWithTargets(t, func(t *testing.T, r *rand.Rand) {
		const n = 9
		both := integerMatrix(r, n, 2*n)
		want := cloneMatrix(both)
		half := func(m kernels.Matrix[float32], start int) kernels.Matrix[float32] {
			return kernels.Matrix[float32]{Rows: n, Cols: n, Stride: 2 * n, Data: m.Data[start:]}
		}
		a := half(both, 0)
		must(t, kernels.MatMul(half(want, n), a, cloneMatrix(a), nil))
		must(t, kernels.MatMul(half(both, n), a, a, &kernels.MatMulOptions{}))
		wantBits(t, both.Data, want.Data, "the two halves")
	})
}

// Floats near 2^24 are 2 apart, so a large term that came before the last block
// of the depth would round away the blocks after it.
func TestMatMulAddsLargeTermsLast(t *testing.T) {
	const large = 1 << 24
	k, n := 1000, thinned(1024, 16)
	constant := func(rows, cols int, x float32) kernels.Matrix[float32] {
		return denseMatrix(rows, cols, slices.Repeat([]float32{x}, rows*cols)...)
	}
	b := constant(k, n, 1.0/32)
	harness.EachTarget(t, func(t *testing.T) {
		for _, m := range thinned([]int{1, 2, 13}, []int{1}) {
			for name, opt := range map[string]kernels.MatMulOptions{
				"Bias": {Bias: constant(1, n, large).Data}, "BiasMatrix": {BiasMatrix: constant(m, n, large)}, "Beta": {Beta: 2},
			} {
				c := constant(m, n, large/2)
				must(t, kernels.MatMul(c, constant(m, k, 1), b, &opt))
				wantBits(t, c.Data, constant(m, n, large+32).Data, "%d rows with %s", m, name) // 31.25, rounded once
			}
		}
	})
}
