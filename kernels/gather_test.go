package kernels_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

func modelGather[T any, I rowIndex](dst, src kernels.Matrix[T], index []I) {
	for i, from := range index {
		if from < 0 {
			clear(rowOf(dst, i))
		} else {
			copy(rowOf(dst, i), rowOf(src, int(from)))
		}
	}
}

func checkGather[T kernels.Element, I rowIndex](t *testing.T, r *rand.Rand, rows, cols int, dense bool) {
	srcStride, dstStride := 0, 0
	if !dense {
		srcStride, dstStride = anyStride(r, cols), cols+1+r.IntN(5)
	}
	src, dst := noiseMatrix[T](r, 1+r.IntN(40), cols, srcStride), noiseMatrix[T](r, rows, cols, dstStride)
	index := make([]I, rows)
	for i := range index {
		if index[i] = I(r.IntN(src.Rows)); r.IntN(4) == 0 {
			index[i] = I(-1) << pick(r, 0, 1, 31, 8*mem.SizeOf[I]()-1)
		}
	}
	want := cloneMatrix(dst)
	modelGather(want, src, index)
	must(t, kernels.GatherRows(dst, src, index))
	wantBits(t, dst.Data, want.Data, "%v into %v by %T", shapeOf[T](src), shapeOf[T](dst), index)
}

func TestGatherRows(t *testing.T) {
	type token int32
	eachWithTargets(t, gatherWidths[uint8, int], gatherWidths[uint8, int32], gatherWidths[kernels.BF16, token], gatherWidths[float32, int64], gatherWidths[float64, int32])
}

func gatherWidths[T kernels.Element, I rowIndex](t *testing.T, r *rand.Rand) {
	for _, cols := range thinned(append(upTo(270), 1023, 1024, 4100), []int{0, 1, 2, 3, 8, 17, 64, 270}) {
		checkGather[T, I](t, r, r.IntN(40), cols, true)
		checkGather[T, I](t, r, r.IntN(40), cols, false)
	}
	if triesLarge() {
		checkGather[T, I](t, r, 50_000, 3, true)
		checkGather[T, I](t, r, 1500, 100, false)
		checkGather[T, I](t, r, 5, 140_001, false)
	}
}

func TestGatherRowsStreaming(t *testing.T) {
	streamAlways(t)
	harness.EachTarget(t, func(t *testing.T) {
		r := seeded(0)
		for i := range thinned(100, 10) {
			checkGather[float32, int](t, r, 19, pick(r, 3, 16, 64, 100, 256, 1000), i%4 != 0)
		}
	})
}

func TestGatherRowsFromNothing(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		dst, empty := kernels.Matrix[int16]{Rows: 2, Cols: 2, Data: []int16{1, 2, 3, 4}}, kernels.Matrix[int16]{Cols: 2}
		wantError(t, kernels.GatherRows(dst, empty, []int{-1, 0}), "index[1] is 0")
		must(t, kernels.GatherRows(dst, empty, []int{-1, -1}))
		wantBits(t, dst.Data, make([]int16, 4), "two negative indices")
	})
}

func TestGatherRowsRefusesIndex(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		refusesIndex[int32](t, 7, math.MaxInt32)
		refusesIndex[int64](t, 7, 1<<32, math.MaxInt64) // the second is 0 in 32 bits
	})
}

// refusesIndex puts each bad index in each place among good ones.
func refusesIndex[I rowIndex](t *testing.T, bad ...I) {
	r := seeded(0)
	src, dst := noiseMatrix[float32](r, 7, 3, 0), noiseMatrix[float32](r, 70, 3, 0)
	before := slices.Clone(dst.Data)
	for _, value := range bad {
		for _, at := range thinned(upTo(69), []int{0, 69}) {
			index := slices.Repeat([]I{6, -1}, 35)
			index[at] = value
			wantError(t, kernels.GatherRows(dst, src, index), fmt.Sprintf("kernels: GatherRows: index[%d] is %d", at, value), "7")
			wantBits(t, dst.Data, before, "after refusing index[%d]", at)
		}
	}
}

func TestGatherRowsRefuses(t *testing.T) {
	type matrix = kernels.Matrix[int32]
	memory := noise[int32](seeded(0), 40)
	before, sound, index := slices.Clone(memory), matrix{Rows: 3, Cols: 3, Data: memory[20:]}, []int{0, 1, 2}
	for words, bad := range badMatrices(memory[:20]) {
		wantError(t, kernels.GatherRows(bad, sound, index), "GatherRows", "dst", words)
		wantError(t, kernels.GatherRows(sound, bad, index), "GatherRows", "src", words)
	}
	wantError(t, kernels.GatherRows(matrix{Rows: 3, Cols: 4, Data: memory[:20]}, sound, index), "GatherRows", "dst", "4", "3")
	wantError(t, kernels.GatherRows(matrix{Rows: 2, Cols: 3, Data: memory[:20]}, sound, index), "GatherRows", "len(index) is 3", "2")
	wantError(t, kernels.GatherRows(sound, sound, index), "GatherRows", "dst overlaps src")
	wantBits(t, memory, before, "after the refusals")
}

// TestGatherRowsViews wants views of one buffer refused exactly when they share an element.
func TestGatherRowsViews(t *testing.T) {
	r := seeded(0)
	for range thinned(2000, 40) {
		cols, stride := 1+r.IntN(5), 5+r.IntN(12)
		src, dst := anyView(r, 1+r.IntN(5), cols, stride), anyView(r, 1+r.IntN(5), cols, stride)
		index := []int{src.rows - 1, 0, -1, src.rows / 2, 0}[:dst.rows]
		buffer := noise[uint16](r, 200)
		want := slices.Clone(buffer)
		if !dst.shares(src) {
			modelGather(dst.in(want), src.in(want), index)
		}
		if err := kernels.GatherRows(dst.in(buffer), src.in(buffer), index); dst.shares(src) != (err != nil) {
			t.Fatalf("%+v into %+v: got the error %v, want one: %t", src, dst, err, dst.shares(src))
		}
		wantBits(t, buffer, want, "%+v into %+v", src, dst)
	}
}
