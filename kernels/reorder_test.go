package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/kernels"
)

var allLayouts = []kernels.Layout{kernels.NCHW, kernels.NHWC, kernels.Blocked8, kernels.Blocked16, kernels.Blocked32, kernels.Blocked64}

// blockOf returns what must divide the channels of a layout.
func blockOf(layout kernels.Layout) int {
	return []int{1, 1, 8, 16, 32, 64}[slices.Index(allLayouts, layout)]
}

// inLayout returns an NCHW tensor in a layout, as the model of batch norm places it.
func inLayout[T any](plain []T, layout kernels.Layout, s kernels.Shape) []T {
	tensor := make([]T, len(plain))
	in, _ := sidesOf(kernels.BatchNormConfig{N: s.N, C: s.C, H: s.H, W: s.W, Layout: layout})
	in.each(func(from, to int) { tensor[to] = plain[from] })
	return tensor
}

// checkReorders goes between every two layouts that the shape allows.
func checkReorders[T kernels.Element](t *testing.T, r *rand.Rand, s kernels.Shape) {
	plain := noise[T](r, s.N*s.C*s.H*s.W)
	var tensors [][]T
	for _, layout := range allLayouts {
		if s.C%blockOf(layout) == 0 {
			tensors = append(tensors, inLayout(plain, layout, s))
		}
	}
	for from, src := range tensors {
		for to, want := range tensors {
			dst := noise[T](r, len(want))
			must(t, kernels.Reorder(dst, allLayouts[to], src, allLayouts[from], s))
			wantBits(t, dst, want, "%+v of %T from %v to %v", s, *new(T), allLayouts[from], allLayouts[to])
		}
	}
}

func TestReorder(t *testing.T) {
	eachWithTargets(t, reorderShapes[int8], reorderShapes[kernels.BF16], reorderShapes[float32], reorderShapes[int64])
}

func reorderShapes[T kernels.Element](t *testing.T, r *rand.Rand) {
	for _, c := range thinned([]int{0, 1, 3, 8, 17, 24, 48, 64, 96, 192}, []int{3, 64}) {
		for _, image := range thinned([][2]int{{0, 2}, {1, 1}, {1, 3}, {4, 4}, {7, 7}, {10, 13}}, [][2]int{{1, 5}}) {
			checkReorders[T](t, r, kernels.Shape{N: 1 + r.IntN(3), C: c, H: image[0], W: image[1]})
		}
	}
	checkReorders[T](t, r, kernels.Shape{C: 64, H: 2, W: 2})
	if triesLarge() {
		checkReorders[T](t, r, kernels.Shape{N: 1, C: 64, H: 47, W: 47})
		checkReorders[T](t, r, kernels.Shape{N: 2, C: 3, H: 224, W: 224})
		checkReorders[T](t, r, kernels.Shape{N: 3000, C: 16, H: 1, W: 3})
	}
}

func TestReorderStreaming(t *testing.T) {
	streamAlways(t)
	eachWithTargets(t, reorderStreaming[int8], reorderStreaming[kernels.BF16], reorderStreaming[float32], reorderStreaming[int64])
}

func reorderStreaming[T kernels.Element](t *testing.T, r *rand.Rand) {
	for _, w := range thinned([]int{128, 67}, []int{16}) {
		checkReorders[T](t, r, kernels.Shape{N: thinned(2, 1), C: thinned(128, 64), H: 1, W: w})
	}
}

func TestReorderRefuses(t *testing.T) {
	type shape = kernels.Shape
	memory := noise[float32](seeded(0), 96)
	before, dst, src, sound := slices.Clone(memory), memory[:48], memory[48:], shape{N: 1, C: 24, H: 1, W: 2}
	refuses := func(err error, words ...string) {
		t.Helper()
		wantError(t, err, append(words, "kernels: Reorder: ")...)
		wantBits(t, memory, before, "after %v", err)
	}
	refuses(kernels.Reorder(dst, kernels.Blocked16, src, kernels.NCHW, sound), "24", "16")
	refuses(kernels.Reorder(dst, kernels.Blocked8, src, kernels.Blocked32, sound), "24", "32")
	refuses(kernels.Reorder(dst, kernels.Blocked64+1, src, kernels.NCHW, sound), "to is 6")
	refuses(kernels.Reorder(dst, kernels.NCHW, src, -1, sound), "from is -1")
	refuses(kernels.Reorder(dst[:47], kernels.NHWC, src, kernels.NCHW, sound), "len(dst) is 47", "48")
	refuses(kernels.Reorder(dst, kernels.NHWC, src[:47], kernels.NCHW, sound), "len(src) is 47", "48")
	refuses(kernels.Reorder(dst, kernels.NHWC, dst, kernels.NCHW, sound), "dst overlaps src")
	refuses(kernels.Reorder(dst, kernels.NHWC, src, kernels.NCHW, shape{N: -1, C: 24, H: -1, W: 2}), "-1")
	refuses(kernels.Reorder[float32](nil, kernels.NHWC, nil, kernels.NCHW, shape{C: 24, H: 1, W: -2}), "-2")
	refuses(kernels.Reorder[float32](nil, kernels.NHWC, nil, kernels.NCHW, shape{N: halfRange, C: 1, H: 1, W: halfRange}))
	refuses(kernels.Reorder(dst, kernels.NHWC, src, kernels.NCHW, shape{N: math.MaxInt, C: 48, H: math.MaxInt, W: 1})) // wraps round to 48
}

// Tiny planes move many at a time. The counts straddle the start of that, and fill several batches.
func TestReorderTinyPlanes(t *testing.T) {
	eachWithTargets(t, reorderTinyPlanes[int8], reorderTinyPlanes[kernels.BF16], reorderTinyPlanes[float32], reorderTinyPlanes[int64])
}

func reorderTinyPlanes[T kernels.Element](t *testing.T, r *rand.Rand) {
	for _, n := range thinned([]int{32, 33, 1031}, []int{33}) {
		for _, plane := range thinned([][2]int{{2, 2}, {3, 5}, {8, 4}, {11, 3}, {16, 2}}, [][2]int{{3, 2}}) {
			checkReorders[T](t, r, kernels.Shape{N: n, C: plane[0], H: 1, W: plane[1]})
		}
	}
}
