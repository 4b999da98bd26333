package kernels_test

import (
	"sync"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/kernels"
)

// The sparse kernel runs from these sizes on.
const sparseRows, sparseDepth, sparseCols = 32, 32, 64

// sparseGemm has a hint on A or B, and that share of zeros in it. The sparse
// operand's other side is rows long, and the dense one's is cols.
func sparseGemm(rows, k, cols int, onB bool, zeros float64) gemm {
	g := gemm{k: k}
	g.m, g.n = flipped(onB, rows, cols)
	if onB {
		g.SparseB, g.zerosB = true, zeros
	} else {
		g.SparseA, g.zerosA = true, zeros
	}
	return g
}

// runsKernel reports whether f calls a kernel in pure Go.
func runsKernel(kernel string, f func()) bool {
	var called sync.Map
	defer func() { isa.OnFallback = nil }()
	isa.OnFallback = func(name string) { called.Store(name, true) }
	f()
	_, ok := called.Load(kernel)
	return ok
}

const sparseKernel = "multiplySparse"

func TestMatMulSparse(t *testing.T) {
	r := seeded(0)
	for _, onB := range []bool{false, true} {
		for _, zeros := range thinned([]float64{0, 0.5, 0.8, 0.95, 0.99, 1}, []float64{0.8, 0.95}) {
			for layout := range harness.Effort(16) {
				g := sparseGemm(thinned(pick(r, 1, 33, 50, 101), sparseRows), thinned(pick(r, 63, 130, 300), sparseDepth), thinned(pick(r, 5, 64, 128, 250), sparseCols), onB, zeros)
				checkAnyMix(t, r, g.withLayout(layout%8).withFinish(r))
			}
		}
	}
}

func TestMatMulSparseWithOtherOptions(t *testing.T) {
	r := seeded(0)
	for i := range harness.Effort(32) {
		g := sparseGemm(33, thinned(100, sparseDepth), thinned(140, sparseCols), i%2 != 0, 0.95).withLayout(r.IntN(8)).withFinish(r)
		g.PlanesC = anyPlanes(r)
		switch i / 2 % 3 {
		case 0:
			g.PlanesA = anyPlanes(r)
		case 1:
			g = g.withTaps(2)
		case 2:
			g.SparseA, g.SparseB = true, true
		}
		checkAnyMix(t, r, g)
	}
}

func TestMatMulSparseBlocks(t *testing.T) {
	if !triesLarge() {
		t.Skip("slow")
	}
	r := seeded(0)
	for i, s := range []gemm{{m: 33, k: 2500, n: 70}, {m: 1100, k: 40, n: 70}, {m: 33, k: 40, n: 2200}} {
		for _, onB := range []bool{false, true} {
			g := sparseGemm(s.m, s.k, s.n, onB, 0.95)
			checkGemm[kernels.BF16, float32, float32](t, r, g.withLayout(r.IntN(8)))
			checkAnyMix(t, r, g.withLayout(3*i).withFinish(r))
		}
	}
}

// One operand is sparse in its first half alone, along k or along its other side.
func TestMatMulPartlySparse(t *testing.T) {
	if !triesLarge() {
		t.Skip("slow")
	}
	r := seeded(0)
	for i := range 4 {
		const cols = 70
		rows, k := flipped(i&1 != 0, 1200, 40)
		g := sparseGemm(rows, k, cols, i&2 != 0, 0.99).withFinish(r)
		g.plant = func(a, b setter) {
			for at := range 600 * 40 {
				row, q := flipped(i&1 != 0, 600+at/40, at%40)
				if g.SparseB {
					b(q, row, smallInteger(r))
				} else {
					a(row, q, smallInteger(r))
				}
			}
		}
		checkAnyMix(t, r, g)
	}
}

// 0·Inf is NaN, and a NaN in the sparse operand is no zero.
func TestMatMulSparseSpecialValues(t *testing.T) {
	r := seeded(0)
	for _, x := range thinned(notFinite, notFinite[1:2]) {
		for i := range thinned(32, 4) {
			g := sparseGemm(33, thinned(pick(r, 70, 70, 601), sparseDepth), thinned(70, sparseCols), i&1 != 0, 0.97).withLayout(i / 4)
			g.plant = func(a, b setter) {
				if q := pick(r, 0, g.k-1, r.IntN(g.k)); i&2 != 0 {
					a(pick(r, 0, g.m-1), q, x)
				} else {
					b(q, pick(r, 0, g.n-1), x)
				}
			}
			checkAnyMix(t, r, g)
		}
	}
}

func TestMatMulChoosesSparseKernel(t *testing.T) {
	if harness.Emulated() {
		t.Skip("only pure Go runs here")
	}
	r := seeded(0)
	for i := range 16 {
		onB := i&1 != 0
		sparse := sparseGemm(64, 128, 128, onB, 0.97).withLayout(i / 2)
		noHint, wrongHint, otherHint, withInf := sparse, sparse, sparse, sparse
		noHint.SparseA, noHint.SparseB = false, false
		wrongHint.zerosA, wrongHint.zerosB = 0, 0
		otherHint.SparseA, otherHint.SparseB = onB, !onB
		withInf.plant = func(a, b setter) { map[bool]setter{false: b, true: a}[onB](5, 5, notFinite[1]) }
		for j, g := range []gemm{sparse, noHint, wrongHint, otherHint, withInf} {
			p, q := newGemmCall[float32, float32, float32](supply{Rand: r}, g), newGemmCall[float32, kernels.BF16, kernels.BF16](supply{Rand: r}, g)
			harness.On(isa.PureGo, func() {
				if ran := runsKernel(sparseKernel, func() { must(t, p.into(p.c)()) }); ran != (j == 0) {
					t.Errorf("case %d, %v: the sparse kernel ran: %t", j, p, ran)
				}
				if ran := runsKernel(sparseKernel, func() { must(t, q.into(q.c)()) }); ran != (j == 0) {
					t.Errorf("case %d, %v: the sparse kernel ran: %t", j, q, ran)
				}
			})
		}
	}
}
