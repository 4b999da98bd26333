package kernels_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

var transposeSubjects = slices.Concat(
	transposeSubjectsOf[float32, int32](), transposeSubjectsOf[uint8, int](),
	transposeSubjectsOf[kernels.BF16, int64](), transposeSubjectsOf[float64, int32](),
)

type rowIndex interface{ ~int | ~int32 | ~int64 }

func transposeSubjectsOf[T kernels.Element, I rowIndex]() []harness.Subject {
	type matrix = kernels.Matrix[T]
	list := []harness.Subject{
		{Function: "Transpose", Setup: setUpTranspose[T], Variants: transposeVariants, OnStack: func() {
			kernels.Transpose(matrix{Rows: 2, Cols: 3, Data: make([]T, 6)}, matrix{Rows: 3, Cols: 2, Data: make([]T, 6)})
		}},
		{Function: "Reorder", Setup: setUpReorder[T], Variants: 3, ReturnsError: true, OnStack: func() {
			succeed(kernels.Reorder(make([]T, 6), kernels.NHWC, make([]T, 6), kernels.NCHW, kernels.Shape{N: 1, C: 3, H: 1, W: 2}))
		}},
		{Function: "GatherRows", Setup: setUpGather[T, I], ReturnsError: true, OnStack: func() {
			succeed(kernels.GatherRows(matrix{Rows: 2, Cols: 3, Data: make([]T, 6)}, matrix{Rows: 2, Cols: 3, Data: make([]T, 6)}, []I{1, -1}))
		}},
	}
	for i := range list {
		list[i].Name, list[i].Shaped = fmt.Sprintf("%s-%dbit", list[i].Function, 8*mem.SizeOf[T]()), true
	}
	return list
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

// trialSides returns the sides of a matrix. In an exact trial, the first is the trial's size.
func trialSides(t *harness.Trial) (a, b int) {
	root := int(math.Sqrt(float64(t.Size)))
	switch t.Mode {
	case harness.Exact:
		return t.Size, 1 + t.Rand.IntN(thinned(70, 36))
	case harness.Typical:
		return root, root + 1
	}
	a = pick(t.Rand, 1+t.Rand.IntN(20), 1+t.Rand.IntN(2*root), 16+root&^15)
	b = 1 + trialLength(t)/a
	if t.Rand.IntN(2) == 0 {
		return b, a
	}
	return a, b
}

func trialStride(t *harness.Trial, cols int) int {
	if t.Mode == harness.Typical {
		return 0
	}
	return anyStride(t.Rand, cols)
}

// inMatrix returns an input whose gaps keep the guard values.
func inMatrix[T any](t *harness.Trial, name string, rows, cols, stride int) kernels.Matrix[T] {
	n := extent(rows, cols, stride)
	m := kernels.Matrix[T]{Rows: rows, Cols: cols, Stride: stride, Data: harness.In[T](t, name, n, harness.MayBeLonger)}
	if stride <= cols || len(m.Data) < n {
		scramble(t.Rand, m.Data)
		return m
	}
	for i := range rows {
		scramble(t.Rand, rowOf(m, i))
	}
	return m
}

func outMatrix[T any](t *harness.Trial, name string, rows, cols, stride int, traits ...harness.Trait) kernels.Matrix[T] {
	data := harness.Out[T](t, name, extent(rows, cols, stride), append(traits, harness.MayBeLonger)...)
	return kernels.Matrix[T]{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

// The variants reach each shape of kernel.
const (
	manyRows = iota
	manyCols
	fewDenseCols
	fewDenseRows
	squareMatrix
	streamedMatrix
	transposeVariants
)

func setUpTranspose[T kernels.Element](t *harness.Trial) func() error {
	variant := t.Variant
	if t.Mode == harness.Random {
		variant = t.Rand.IntN(transposeVariants)
	}
	rows, cols := trialSides(t)
	switch few := variant == fewDenseCols || variant == fewDenseRows; {
	case few && t.Mode == harness.Exact && harness.Emulated(): // which tries too few sizes to leave a width to chance
		rows, cols = 64+t.Size, 1+t.Size%20
	case few && t.Mode == harness.Typical:
		rows, cols = t.Size/3, 3
	case few:
		cols = 1 + t.Rand.IntN(20)
	case variant == squareMatrix && t.Mode == harness.Exact:
		rows %= thinned(140, 70)
		cols = rows
	case variant == squareMatrix:
		rows = int(math.Sqrt(float64(rows * cols)))
		cols = rows
	case variant == streamedMatrix && t.Mode == harness.Exact: // a thin one would not stream
		line := mem.CacheLine / mem.SizeOf[T]()
		rows, cols = pick(t.Rand, line, 4*line)+rows, line+cols/2
	}
	srcStride, dstStride := trialStride(t, cols), trialStride(t, rows)
	var traits []harness.Trait
	switch variant {
	case fewDenseCols, fewDenseRows:
		srcStride = 0
	case squareMatrix:
		dstStride, traits = srcStride, []harness.Trait{harness.MayBe("src")}
	}
	if variant == manyCols || variant == fewDenseRows {
		rows, cols, srcStride, dstStride = cols, rows, dstStride, srcStride
	}
	src := inMatrix[T](t, "src", rows, cols, srcStride)
	dst := outMatrix[T](t, "dst", cols, rows, dstStride, traits...)
	return streamedIf(variant == streamedMatrix && t.Mode == harness.Exact, func() error {
		kernels.Transpose(dst, src)
		return nil
	})
}

// streamedIf makes a small call use the kernels that write past the caches.
func streamedIf(on bool, call func() error) func() error {
	if !on {
		return call
	}
	return func() error {
		defer func(old int) { mem.StreamAbove = old }(mem.StreamAbove)
		mem.StreamAbove = 0
		return call()
	}
}

// setUpReorder sweeps the pixels between any two layouts in variant 0, and the
// channels between NCHW and NHWC in variant 1. Variant 2 streams whole blocks.
func setUpReorder[T kernels.Element](t *harness.Trial) func() error {
	r := t.Rand
	from, to := pick(r, allLayouts...), pick(r, allLayouts...)
	pixels, channels := trialSides(t)
	switch {
	case t.Mode == harness.Typical:
		from, to = kernels.NCHW, []kernels.Layout{kernels.Blocked16, kernels.NHWC, kernels.Blocked8}[t.Variant]
	case t.Variant == 1:
		pixels, channels = channels, pixels
		from = pick(r, kernels.NCHW, kernels.NHWC)
		to = kernels.NCHW + kernels.NHWC - from
	case t.Variant == 2:
		from, to, channels = kernels.NHWC, kernels.Blocked8, 32+channels/2
		if r.IntN(2) == 0 {
			from, to = to, from
		}
	}
	shape := kernels.Shape{N: 1, C: roundUp(channels, max(blockOf(from), blockOf(to))), H: 1, W: pixels}
	if t.Mode != harness.Exact {
		shape.W = max(1, pixels*channels/shape.C)
	}
	if t.Mode != harness.Typical && r.IntN(4) == 0 {
		shape.N = 2
	}
	n := shape.N * shape.C * shape.W
	src, dst := harness.In[T](t, "src", n), harness.Out[T](t, "dst", n)
	scramble(r, src)
	return streamedIf(t.Variant == 2 && t.Mode == harness.Exact, func() error { return kernels.Reorder(dst, to, src, from, shape) })
}

func setUpGather[T kernels.Element, I rowIndex](t *harness.Trial) func() error {
	cols, rows := trialSides(t)
	src := inMatrix[T](t, "src", 1+rows/2, cols, trialStride(t, cols))
	index := harness.In[I](t, "index", rows)
	for i := range index {
		index[i] = I(pick(t.Rand, t.Rand.IntN(src.Rows), t.Rand.IntN(src.Rows), src.Rows-1, -1))
	}
	dst := outMatrix[T](t, "dst", rows, cols, trialStride(t, cols))
	return func() error { return kernels.GatherRows(dst, src, index) }
}
