package kernels_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

// This file holds what the tests of data movement share.

// halfRange is a size whose square overflows an int, to exactly 0.
const halfRange = 1 << (16 << (math.MaxInt >> 62))

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// thinned returns all, or few on an emulator.
func thinned[T any](all, few T) T {
	if harness.Emulated() {
		return few
	}
	return all
}

// triesLarge reports whether to try sizes that are cut into several calls. That
// is Go code, which emulators and the race detector only slow down.
func triesLarge() bool { return !harness.Emulated() && !mem.RaceEnabled }

func upTo(last int) (list []int) {
	for i := range last + 1 {
		list = append(list, i)
	}
	return list
}

// noisePool has a prime length, so that no stride hides a misplaced element.
var noisePool = func() []byte {
	r, words := seeded(1), make([]uint64, 8192)
	for i := range words {
		words[i] = r.Uint64()
	}
	return mem.Bytes(words)[:65521]
}()

// scramble fills s with random bits, at the speed of a copy.
func scramble[T any](r *rand.Rand, s []T) {
	for b, from := mem.Bytes(s), r.IntN(len(noisePool)); len(b) > 0; from = 0 {
		b = b[copy(b, noisePool[from:]):]
	}
}

// noise returns n random elements that begin on a cache line or, as often, anywhere in one.
func noise[T any](r *rand.Rand, n int) []T {
	s := make([]T, n+2*mem.CacheLine)
	offset := r.IntN(2) * r.IntN(mem.CacheLine)
	if harness.Emulated() && mem.StreamAbove == 0 {
		offset = 0 // with so few cases, each must be able to stream
	}
	s = s[mem.ToNextLine(s)+offset:][:n:n]
	scramble(r, s)
	return s
}

// extent returns how many elements a matrix spans.
func extent(rows, cols, stride int) int {
	if rows == 0 || cols == 0 {
		return 0
	}
	return (rows-1)*max(stride, cols) + cols
}

// noiseMatrix has noise in its elements, in its gaps and in some spare Data.
func noiseMatrix[T any](r *rand.Rand, rows, cols, stride int) kernels.Matrix[T] {
	return kernels.Matrix[T]{Rows: rows, Cols: cols, Stride: stride, Data: noise[T](r, extent(rows, cols, stride)+r.IntN(3)*8)}
}

// anyStride returns the stride of a dense matrix or, as often, of one with gaps.
func anyStride(r *rand.Rand, cols int) int {
	return pick(r, 0, cols, cols+1+r.IntN(20), (cols+64)&^63)
}

func rowOf[T any](m kernels.Matrix[T], i int) []T {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*max(m.Stride, m.Cols):][:m.Cols]
}

func cloneMatrix[T any](m kernels.Matrix[T]) kernels.Matrix[T] {
	m.Data = slices.Clone(m.Data)
	return m
}

// A shapeOf prints a matrix without its elements.
type shapeOf[T any] kernels.Matrix[T]

func (m shapeOf[T]) String() string {
	return fmt.Sprintf("%d×%d %T of stride %d, %d bytes into a line", m.Rows, m.Cols, *new(T), m.Stride, mem.Address(m.Data)%mem.CacheLine)
}

// wantBits fails unless got and want are the same bytes.
func wantBits[T any](t *testing.T, got, want []T, format string, args ...any) {
	if bytes.Equal(mem.Bytes(got), mem.Bytes(want)) {
		return
	}
	t.Helper()
	for i := range min(len(got), len(want)) {
		if g, w := mem.Bytes(got[i:i+1]), mem.Bytes(want[i:i+1]); !bytes.Equal(g, w) {
			t.Fatalf("%s: element %d of %d has the bytes % x, want % x", fmt.Sprintf(format, args...), i, len(want), g, w)
		}
	}
	t.Fatalf("%s: %d elements, want %d", fmt.Sprintf(format, args...), len(got), len(want))
}

// eachWithTargets runs the tests, one for each element type, on each target.
func eachWithTargets(t *testing.T, tests ...func(*testing.T, *rand.Rand)) {
	harness.EachTarget(t, func(t *testing.T) {
		for i, test := range tests {
			test(t, seeded(i))
		}
	})
}

// streamAlways makes every job write past the caches until the test ends.
func streamAlways(t *testing.T) {
	old := mem.StreamAbove
	t.Cleanup(func() { mem.StreamAbove = old })
	mem.StreamAbove = 0
}

// panicOf returns what a call panics with, as an error.
func panicOf(call func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	call()
	return nil
}

// A view is a matrix within a shared buffer.
type view struct{ offset, rows, cols, stride int }

func anyView(r *rand.Rand, rows, cols, stride int) view {
	return view{r.IntN(40), rows, cols, max(cols, pick(r, stride, stride, 2*stride, cols+r.IntN(20)))}
}

func (v view) in(buffer []uint16) kernels.Matrix[uint16] {
	return kernels.Matrix[uint16]{Rows: v.rows, Cols: v.cols, Stride: v.stride, Data: buffer[v.offset:]}
}

func (v view) shares(other view) bool {
	for i := range v.rows * v.cols {
		at := v.offset + i/v.cols*v.stride + i%v.cols - other.offset
		if at >= 0 && at/other.stride < other.rows && at%other.stride < other.cols {
			return true
		}
	}
	return false
}

// badMatrices lists what can be wrong with the fields of a 3×3 matrix, by the words of the message.
func badMatrices[T any](data []T) map[string]kernels.Matrix[T] {
	return map[string]kernels.Matrix[T]{
		"-3":               {Rows: -3, Cols: 3, Data: data},
		"-4":               {Rows: 3, Cols: -4, Data: data},
		"Stride is 2":      {Rows: 3, Cols: 3, Stride: 2, Data: data},
		"Stride is -3":     {Rows: 3, Cols: 3, Stride: -3, Data: data},
		"Data) is 8, need": {Rows: 3, Cols: 3, Data: data[:8]},
		"at least 13":      {Rows: 3, Cols: 3, Stride: 5, Data: data[:12]},
		"Data) is 0, need": {Rows: 3, Cols: 3},
		"":                 {Rows: 3, Cols: 3, Stride: math.MaxInt, Data: data}, // its extent wraps round to 1
	}
}
