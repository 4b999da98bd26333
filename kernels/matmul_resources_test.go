package kernels_test

// This file tests how the products use threads and memory.

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

// productPaths has a product for each path, large enough to share among threads.
// Its sums round, so their order shows.
func productPaths() []gemm {
	fused := gemm{m: 150, k: 600, n: 140, bias: biasMatrix}
	fused.Beta, fused.Activation.Kind, fused.PlanesC = 0.3, kernels.ActGELU, kernels.Planes{Height: 7, Pad: 1}
	paths := []gemm{
		fused,
		gemm{m: 150, k: 600, n: 140}.withLayout(7),
		{m: 1, k: 2000, n: 1100},
		gemm{m: 3, k: 1100, n: 1100}.withLayout(2),
		gemm{m: 3, k: 1100, n: 1100}.withLayout(4),
		{m: 1500, k: 1100, n: 2},
		gemm{m: 1500, k: 1100, n: 2}.withLayout(1),
		{m: 30, k: 9000, n: 40},
		{m: 400, k: 288, n: 100, taps: 9},
		gemm{m: 288, k: 400, n: 100, taps: 9}.withLayout(1),
		sparseGemm(300, 300, 260, false, 0.9),
		sparseGemm(300, 300, 260, true, 0.9),
	}
	for i := range paths {
		paths[i].value = func(r *rand.Rand) float32 { return r.Float32() - 0.5 }
	}
	return paths
}

var threadCounts = []int{2, 3, 16}

func sameForAnyThreads[T kernels.Float](t *testing.T, r *rand.Rand) {
	for _, g := range productPaths() {
		g.Threads = 1
		p := newGemmCall[float32, T, T](supply{Rand: r}, g)
		want := cloneMatrix(p.c)
		must(t, p.into(want)())
		for _, p.Threads = range threadCounts {
			got := cloneMatrix(p.c)
			must(t, p.into(got)())
			wantBits(t, got.Data, want.Data, "%v", p)
		}
	}
}

func TestMatMulThreads(t *testing.T) {
	if harness.Emulated() {
		t.Skip("slow")
	}
	if mem.RaceEnabled { // which is slow in pure Go
		sameForAnyThreads[float32](t, seeded(0))
		return
	}
	eachWithTargets(t, sameForAnyThreads[float32], sameForAnyThreads[kernels.BF16])
}

func TestMatMulInt8Threads(t *testing.T) {
	if !triesLarge() {
		t.Skip("slow")
	}
	r := seeded(0)
	for i, g := range []intGemm{{m: 150, k: 700, n: 140}, {m: 2, k: 2100, n: 1100}, {m: 2100, k: 1100, n: 3}} {
		for j, threads := range threadCounts {
			g := g.withLayout((i + 3*j) % 8).withZeros(r)
			if g.Threads = threads; i == j {
				g = g.withScaling(r)
			}
			checkAnySigns(t, r, g)
		}
	}
}

// Packed weights are a copy, which many goroutines may use at once.
func TestWeightsAreShared(t *testing.T) {
	eachWithTargets(t, func(t *testing.T, r *rand.Rand) {
		m, k, n := 7, thinned(50, 5), thinned(70, 17)
		shareWeights(t, integerMatrix(r, m, k), integerMatrix(r, n, k), func(c kernels.Matrix[float32], a kernels.Matrix[float32], w *kernels.Weights[float32]) error {
			return kernels.MatMulPacked(c, a, w, nil)
		})
		shareWeights(t, noiseMatrix[int8](r, m, k, 0), noiseMatrix[int8](r, n, k, 0), func(c kernels.Matrix[float32], a kernels.Matrix[int8], w *kernels.Weights[int8]) error {
			return kernels.MatMulInt8ScaledPacked(c, a, w, kernels.Scaling{}, &kernels.MatMulInt8Options{ZeroA: 5})
		})
	})
}

func shareWeights[T float32 | int8](t *testing.T, a, b kernels.Matrix[T], multiply func(kernels.Matrix[float32], kernels.Matrix[T], *kernels.Weights[T]) error) {
	private, err := kernels.PackWeights(b, true)
	must(t, err)
	want := denseMatrix[float32](a.Rows, b.Rows)
	must(t, multiply(want, a, private))

	shared, err := kernels.PackWeights(b, true)
	must(t, err)
	if k, n := shared.Dims(); k != b.Cols || n != b.Rows {
		t.Errorf("Dims is %d, %d, want %d, %d", k, n, b.Cols, b.Rows)
	}
	clear(b.Data)
	var wg sync.WaitGroup
	for range thinned(8, 2) {
		wg.Go(func() {
			for range harness.Effort(16) {
				got := denseMatrix[float32](a.Rows, b.Rows)
				if err := multiply(got, a, shared); err != nil || !slices.Equal(got.Data, want.Data) {
					t.Errorf("shared %T weights give another result, and the error %v", b.Data, err)
					return
				}
			}
		})
	}
	wg.Wait()
}

func bytesAllocated(t *testing.T, call func() error) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(t, call())
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMatMulWarmCallsDoNotAllocate(t *testing.T) {
	if !triesLarge() {
		t.Skip("slow, and the race detector makes pools forget")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	r := seeded(0)
	var allowed uint64
	check := func(what any, call func() error) {
		least := bytesAllocated(t, call)
		for try := 0; try < 20 && least > allowed; try++ { // a helper is cold until it has had work
			least = min(least, bytesAllocated(t, call))
		}
		if least > allowed {
			t.Errorf("%+v: a warm call allocates %d bytes", what, least)
		}
	}
	for threads := 1; threads <= 2; threads++ {
		allowed = uint64(threads-1) * 64 // a helper may cost a few bytes
		for _, g := range append(productPaths(), gemm{m: 8, k: 8, n: 8}) {
			g.Threads = threads
			p, q := newGemmCall[float32, float32, float32](supply{Rand: r}, g), newGemmCall[kernels.BF16, kernels.BF16, kernels.BF16](supply{Rand: r}, g)
			check(p, p.into(p.c))
			check(q, q.into(q.c))
		}
		for layout := range 8 {
			g := intGemm{m: 150, k: 700, n: 140, scaled: layout%3 == 0}.withLayout(layout).withZeros(r)
			g.Threads = threads
			p := newIntCall[int8, int8](supply{Rand: r}, g)
			check(g, p.into(p.sums, p.floats))
		}
	}
}

// Two sides are long in turn, so each matrix is once several times the limit.
func TestMatMulScratchIsBounded(t *testing.T) {
	if !triesLarge() || testing.Short() {
		t.Skip("slow")
	}
	const long, short, limit = 3000, 8, 8 << 20
	floats, bytes := make([]float32, long*long+2*long*short), make([]int8, 4*(long*long+long*short))
	halves, sums := make([]kernels.BF16, long*long), make([]int32, long*long)
	check := func(what string, m, k, n int, call func() error) {
		runtime.GC() // twice, to empty the pools
		runtime.GC()
		if got := bytesAllocated(t, call); got > limit {
			t.Errorf("%s, m %d, k %d, n %d: a cold call allocates %d bytes, want at most %d", what, m, k, n, got, limit)
		}
	}
	for _, s := range []gemm{{m: long, k: long, n: short}, {m: short, k: long, n: long}, {m: long, k: short, n: long}} {
		m, k, n := s.m, s.k, s.n
		c, a, b := denseMatrix(m, n, halves...), denseMatrix(k, m, floats...), denseMatrix(n, k, floats...)
		for what, opt := range map[string]kernels.MatMulOptions{"dense": {}, "SparseA": {SparseA: true}, "SparseB": {SparseB: true}} {
			opt.TransA, opt.TransB, opt.Threads = true, true, 1
			check(what, m, k, n, func() error { return kernels.MatMul(c, a, b, &opt) })
		}
		check("int8", m, 4*k, n, func() error {
			opt := kernels.MatMulInt8Options{ZeroA: 1, ZeroB: 2, Threads: 1}
			return kernels.MatMulInt8(denseMatrix(m, n, sums...), denseMatrix(m, 4*k, bytes...), denseMatrix(4*k, n, bytes...), &opt)
		})
	}
}

func TestNarrowWeightsAreSmall(t *testing.T) {
	eachWithTargets(t, narrowWeights[float32], narrowWeights[kernels.BF16], narrowWeights[int8])
}

func narrowWeights[T weight](t *testing.T, r *rand.Rand) {
	k, n := thinned(100_000, 5000), 2
	for _, trans := range []bool{false, true} {
		rows, cols := flipped(trans, k, n)
		b := noiseMatrix[T](r, rows, cols, 0)
		got := bytesAllocated(t, func() error {
			_, err := kernels.PackWeights(b, trans)
			return err
		})
		if own := uint64(k * n * mem.SizeOf[T]()); got > own+own/4+16<<10 {
			t.Errorf("packing %v allocates %d bytes, want about its own %d", shapeOf[T](b), got, own)
		}
	}
}
