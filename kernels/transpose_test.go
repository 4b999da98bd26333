package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

func modelTranspose[T any](dst, src kernels.Matrix[T]) {
	stride := max(dst.Stride, dst.Cols)
	for i := range src.Rows {
		for j, x := range rowOf(src, i) {
			dst.Data[j*stride+i] = x
		}
	}
}

// checkTranspose transposes noise over noise. All of dst.Data is compared, gaps included.
func checkTranspose[T kernels.Element](t *testing.T, r *rand.Rand, rows, cols, srcStride, dstStride int) {
	src, dst := noiseMatrix[T](r, rows, cols, srcStride), noiseMatrix[T](r, cols, rows, dstStride)
	want := cloneMatrix(dst)
	modelTranspose(want, src)
	kernels.Transpose(dst, src)
	wantBits(t, dst.Data, want.Data, "%v into %v", shapeOf[T](src), shapeOf[T](dst))
}

func checkInPlace[T kernels.Element](t *testing.T, r *rand.Rand, n, stride int) {
	m := noiseMatrix[T](r, n, n, stride)
	want := cloneMatrix(m)
	modelTranspose(want, m)
	kernels.Transpose(m, m)
	wantBits(t, m.Data, want.Data, "%v in place", shapeOf[T](m))
}

func TestTransposeShapes(t *testing.T) {
	eachWithTargets(t, transposeShapes[uint8], transposeShapes[uint16], transposeShapes[uint32], transposeShapes[uint64])
}

func transposeShapes[T kernels.Element](t *testing.T, r *rand.Rand) {
	sides := upTo(70)
	if harness.Emulated() { // one for each side of a tile, up to a register
		sides = slices.DeleteFunc([]int{1, 3, 5, 9, 17, 33, 65}, func(n int) bool { return (n-1)*mem.SizeOf[T]() > 64 })
	} else if testing.Short() || mem.RaceEnabled {
		sides = append(upTo(18), 31, 32, 33, 63, 64, 65)
	}
	for _, rows := range sides {
		for _, cols := range sides {
			checkTranspose[T](t, r, rows, cols, 0, 0)
			checkTranspose[T](t, r, rows, cols, cols+1+r.IntN(5), rows+1+r.IntN(5))
		}
	}
}

func TestTransposeThin(t *testing.T) {
	eachWithTargets(t, transposeThin[uint8], transposeThin[uint16], transposeThin[uint32], transposeThin[uint64])
}

func transposeThin[T kernels.Element](t *testing.T, r *rand.Rand) {
	for _, few := range upTo(thinned(20, 9))[1:] {
		for _, many := range thinned([]int{256, 257 + r.IntN(63), 1000 + r.IntN(64)}, []int{1 + 128/mem.SizeOf[T]()}) {
			for gaps := range thinned(4, 1) {
				fewStride, manyStride := few+gaps&1*(1+r.IntN(4)), many+gaps>>1*(1+r.IntN(4))
				checkTranspose[T](t, r, many, few, fewStride, manyStride)
				checkTranspose[T](t, r, few, many, manyStride, fewStride)
			}
		}
	}
}

func TestTransposeInPlace(t *testing.T) {
	eachWithTargets(t, transposeInPlace[uint8], transposeInPlace[uint16], transposeInPlace[uint32], transposeInPlace[uint64])
}

func transposeInPlace[T kernels.Element](t *testing.T, r *rand.Rand) {
	for _, n := range thinned(append(upTo(70), 127, 128, 129, 256, 515), []int{1, 7, 16, 67}) {
		checkInPlace[T](t, r, n, 0)
		checkInPlace[T](t, r, n, n+1+r.IntN(9))
	}
}

// TestTransposePowersOfTwo has rows that all fall in the same few cache sets.
func TestTransposePowersOfTwo(t *testing.T) {
	eachWithTargets(t, powersOfTwo[uint8], powersOfTwo[uint16], powersOfTwo[uint32], powersOfTwo[uint64])
}

func powersOfTwo[T kernels.Element](t *testing.T, r *rand.Rand) {
	for _, bytes := range thinned([]int{1024, 2048, 4096, 16384}, []int{4096}) {
		stride := bytes / mem.SizeOf[T]()
		for _, n := range thinned([]int{64, 101, 128}, []int{33}) {
			checkTranspose[T](t, r, n, n, stride, stride)
			checkTranspose[T](t, r, n, 70, stride, 0)
			checkTranspose[T](t, r, 70, n, 0, stride)
			checkInPlace[T](t, r, n, stride)
		}
		if bytes == 4096 { // with the longest strips of dst that are staged
			checkTranspose[T](t, r, min(stride, thinned(575, 400)), 65, 0, stride)
		}
	}
}

// TestTransposeLarge has matrices that are cut into blocks and into several calls.
func TestTransposeLarge(t *testing.T) {
	if !triesLarge() {
		t.Skip("too slow here")
	}
	eachWithTargets(t, transposeLarge[uint8], transposeLarge[uint16], transposeLarge[uint32], transposeLarge[uint64])
}

func transposeLarge[T kernels.Element](t *testing.T, r *rand.Rand) {
	for _, size := range [][2]int{{512, 512}, {701, 523}, {3, 50_001}, {17, 9001}, {1, 140_000}, {65, 4100}} {
		rows, cols := size[0], size[1]
		checkTranspose[T](t, r, rows, cols, 0, 0)
		checkTranspose[T](t, r, cols, rows, 0, 0)
		checkTranspose[T](t, r, rows, cols, cols+3, rows+1)
		checkTranspose[T](t, r, cols, rows, rows+1, cols+3)
	}
}

func TestTransposeStreaming(t *testing.T) {
	streamAlways(t)
	eachWithTargets(t, transposeStreaming[uint8], transposeStreaming[uint16], transposeStreaming[uint32], transposeStreaming[uint64])
}

func transposeStreaming[T kernels.Element](t *testing.T, r *rand.Rand) {
	sides := thinned([]int{3, 8, 64, 131, 256, 300}, []int{3, 128 / mem.SizeOf[T]()})
	for _, rows := range sides {
		for _, cols := range sides {
			checkTranspose[T](t, r, rows, cols, 0, 0)
			checkTranspose[T](t, r, rows, cols, anyStride(r, cols), roundUp(rows, 64)) // all rows of dst lie alike in their lines
			checkTranspose[T](t, r, rows, cols, anyStride(r, cols), anyStride(r, rows))
		}
		checkInPlace[T](t, r, thinned(rows, 35), 0)
	}
	if triesLarge() { // several blocks each way
		checkTranspose[T](t, r, 1101, 1601/mem.SizeOf[T](), 0, 0)
		checkTranspose[T](t, r, 601, 1601/mem.SizeOf[T](), 0, 640)
	}
}

func TestTransposeElementTypes(t *testing.T) {
	type celsius float32
	type level int8
	eachWithTargets(t, transposeOnce[celsius], transposeOnce[level], transposeOnce[kernels.BF16], transposeOnce[kernels.F16],
		transposeOnce[int], transposeOnce[uint], transposeOnce[int64], transposeOnce[float64], transposeOnce[complex64])
}

func transposeOnce[T kernels.Element](t *testing.T, r *rand.Rand) {
	checkTranspose[T](t, r, 19, 21, 22, 0)
}

func TestTransposeEmpty(t *testing.T) {
	type matrix = kernels.Matrix[float32]
	kernels.Transpose(matrix{}, matrix{})
	kernels.Transpose(matrix{Rows: 5, Stride: 7}, matrix{Cols: 5, Stride: 9})
	kernels.Transpose(matrix{Cols: math.MaxInt}, matrix{Rows: math.MaxInt}) // and at once
}

// TestTransposeViews wants views of one buffer refused exactly when they share an element.
func TestTransposeViews(t *testing.T) {
	r, refused, cases := seeded(0), 0, thinned(5000, 100)
	for range cases {
		rows, cols, stride := 1+r.IntN(5), 1+r.IntN(5), 5+r.IntN(12)
		src, dst := anyView(r, rows, cols, stride), anyView(r, cols, rows, stride)
		inPlace := rows == cols && src.offset == dst.offset && (src.stride == dst.stride || rows == 1)
		buffer := noise[uint16](r, 200)
		want := slices.Clone(buffer)
		allowed := inPlace || !dst.shares(src)
		if allowed {
			modelTranspose(dst.in(want), cloneMatrix(src.in(want)))
		}
		err := panicOf(func() { kernels.Transpose(dst.in(buffer), src.in(buffer)) })
		if allowed != (err == nil) {
			t.Fatalf("%+v into %+v: got the panic %v, want one: %t", src, dst, err, !allowed)
		}
		if !allowed {
			refused++
			wantError(t, err, "kernels: Transpose: dst overlaps src")
		}
		wantBits(t, buffer, want, "%+v into %+v", src, dst)
	}
	if refused < cases/10 || refused > cases*9/10 {
		t.Errorf("%d of %d pairs overlap, want a fair share of each kind", refused, cases)
	}
}

// TestTransposeSideBySide has views whose rows alternate, at a size that takes whole tiles.
func TestTransposeSideBySide(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		buffer := noise[uint16](seeded(0), 37*74)
		left, right, want := view{0, 37, 37, 74}, view{37, 37, 37, 74}, slices.Clone(buffer)
		modelTranspose(right.in(want), left.in(want))
		kernels.Transpose(right.in(buffer), left.in(buffer))
		wantBits(t, buffer, want, "the left half into the right")
	})
}

func TestTransposeRefuses(t *testing.T) {
	type matrix = kernels.Matrix[float64]
	memory := noise[float64](seeded(0), 40)
	before, a, b := slices.Clone(memory), memory[:20], memory[20:]
	refuses := func(dst, src matrix, words ...string) {
		t.Helper()
		wantError(t, panicOf(func() { kernels.Transpose(dst, src) }), append(words, "kernels: Transpose: ")...)
		wantBits(t, memory, before, "after refusing %v into %v", shapeOf[float64](src), shapeOf[float64](dst))
	}
	for words, bad := range badMatrices(a) {
		refuses(bad, matrix{Rows: 3, Cols: 3, Data: b}, "dst", words)
		refuses(matrix{Rows: 3, Cols: 3, Data: b}, bad, "src", words)
	}
	refuses(matrix{Rows: 2, Cols: 3, Data: a}, matrix{Rows: 2, Cols: 3, Data: b}, "dst", "2", "3")
	refuses(matrix{Rows: 3, Cols: 3, Data: a}, matrix{Rows: 2, Cols: 3, Data: b}, "dst", "2", "3")
	refuses(matrix{}, matrix{Cols: 3}, "dst", "3")
	refuses(matrix{Rows: 3, Cols: 2, Data: a}, matrix{Rows: 2, Cols: 3, Data: a}, "dst overlaps src")
	refuses(matrix{Rows: 3, Cols: 3, Stride: 4, Data: a}, matrix{Rows: 3, Cols: 3, Data: a}, "dst overlaps src")
	for _, n := range []int{halfRange, halfRange / 2, math.MaxInt} { // the second overflows only in bytes
		refuses(matrix{Rows: n, Cols: n, Data: a}, matrix{Rows: n, Cols: n, Data: b})
	}
}
