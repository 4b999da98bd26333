package kernels_test

// This file holds the integer product's arguments and its model.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/kernels"
)

// An intGemm describes an integer product.
type intGemm struct {
	m, k, n int
	kernels.MatMulInt8Options
	packed, scaled    bool
	hasScale, hasBias bool
	activation        kernels.Activation
	bitsOfA, bitsOfB  []byte // what the operands are drawn from; nil means any byte
}

func (g intGemm) withLayout(bits int) intGemm {
	g.TransA, g.TransB, g.packed = bits&1 != 0, bits&2 != 0, bits&4 != 0
	return g
}

func (g intGemm) withZeros(r *rand.Rand) intGemm {
	zero := func() int32 {
		return pick(r, 0, 0, 0, 128, -128, r.Int32N(256), int32(r.Uint32()), math.MinInt32, math.MaxInt32)
	}
	g.ZeroA, g.ZeroB = zero(), zero()
	return g
}

func (g intGemm) withScaling(r *rand.Rand) intGemm {
	g.scaled, g.hasScale, g.hasBias = true, r.IntN(4) != 0, r.IntN(4) != 0
	g.activation = kernels.Activation{Kind: pick(r, kernels.ActIdentity, kernels.ActReLU, kernels.ActLeakyReLU), A: 0.5}
	return g
}

// An intCall is the arguments of an intGemm. Its output is floats if it is
// scaled, and otherwise sums.
type intCall[A, B int8 | uint8] struct {
	intGemm
	sums    kernels.Matrix[int32]
	floats  kernels.Matrix[float32]
	a       kernels.Matrix[A]
	b       kernels.Matrix[B]
	scaling kernels.Scaling
}

func drawingBytes[T int8 | uint8](r *rand.Rand, bits []byte) func() T {
	if bits == nil {
		return func() T { return T(r.Uint32()) }
	}
	return func() T { return T(pick(r, bits...)) }
}

func newIntCall[A, B int8 | uint8](s supply, g intGemm) *intCall[A, B] {
	p := &intCall[A, B]{intGemm: g, scaling: kernels.Scaling{Activation: g.activation}}
	rows, cols := flipped(g.TransA, g.m, g.k)
	p.a = takeMatrix(s, "a", rows, cols, kernels.Planes{}, drawingBytes[A](s.Rand, g.bitsOfA))
	from := s
	if g.packed {
		from.trial = nil // b is then no argument of the product
	}
	rows, cols = flipped(g.TransB, g.k, g.n)
	p.b = takeMatrix(from, "b", rows, cols, kernels.Planes{}, drawingBytes[B](s.Rand, g.bitsOfB))

	// With so few digits, float64 holds sum·scale + bias exactly, and float32 does not.
	if g.hasScale {
		p.scaling.Scale = take[float32](s, "Scale", g.n, harness.Optional)
		fill(p.scaling.Scale, func() float32 { return float32(s.IntN(4096)-2048) * 0x1p-20 })
	}
	if g.hasBias {
		p.scaling.Bias = take[float32](s, "Bias", g.n, harness.Optional)
		fill(p.scaling.Bias, func() float32 { return float32(s.IntN(4096)-2048) * 0x1p-6 })
	}
	if g.scaled {
		p.floats = takeMatrix[float32](s, "c", g.m, g.n, kernels.Planes{}, nil)
	} else {
		p.sums = takeMatrix[int32](s, "c", g.m, g.n, kernels.Planes{}, nil)
	}
	return p
}

// into returns the call, with one of these as its output. It packs B first if need be.
func (p *intCall[A, B]) into(sums kernels.Matrix[int32], floats kernels.Matrix[float32]) func() error {
	opt := p.MatMulInt8Options
	switch {
	case !p.packed && !p.scaled:
		return func() error { return kernels.MatMulInt8(sums, p.a, p.b, &opt) }
	case !p.packed:
		return func() error { return kernels.MatMulInt8Scaled(floats, p.a, p.b, p.scaling, &opt) }
	}
	w, err := kernels.PackWeights(p.b, opt.TransB)
	succeed(err)
	opt.TransB = false
	if p.scaled {
		return func() error { return kernels.MatMulInt8ScaledPacked(floats, p.a, w, p.scaling, &opt) }
	}
	return func() error { return kernels.MatMulInt8Packed(sums, p.a, w, &opt) }
}

// model returns the m×n values of Σ (a − ZeroA)·(b − ZeroB), which wrap as int32 does.
func (p *intCall[A, B]) model() (sums []int32) {
	b := make([]int32, p.n*p.k) // by column
	for i := range b {
		row, col := flipped(p.TransB, i%p.k, i/p.k)
		b[i] = int32(rowOf(p.b, row)[col]) - p.ZeroB
	}
	a := make([]int32, p.k)
	for i := range p.m {
		for q := range a {
			row, col := flipped(p.TransA, i, q)
			a[q] = int32(rowOf(p.a, row)[col]) - p.ZeroA
		}
		for j := range p.n {
			var sum int32
			for q, y := range b[j*p.k:][:len(a)] {
				sum += a[q] * y
			}
			sums = append(sums, sum)
		}
	}
	return sums
}

func (p *intCall[A, B]) scale(sums []int32) []float32 {
	values := make([]float64, len(sums))
	for i, sum := range sums {
		values[i] = float64(float32(sum))
		if p.hasScale {
			values[i] *= float64(p.scaling.Scale[i%p.n])
		}
		if p.hasBias {
			values[i] += float64(p.scaling.Bias[i%p.n])
		}
	}
	return activated(values, p.activation)
}

// withByteDot runs f with the dot product of four bytes on or off.
func withByteDot(on bool, f func()) {
	defer func(old bool) { isa.ByteDot = old }(isa.ByteDot)
	isa.ByteDot = on
	f()
}

// eachIntKernel runs f on each target, with each integer kernel that it has.
func eachIntKernel(f func(name string)) {
	for _, level := range harness.Targets() {
		harness.On(level, func() {
			withByteDot(false, func() { f(level.String()) })
			if level == isa.PureGo || level == isa.AVX512 && isa.HasVNNI {
				withByteDot(true, func() { f(level.String() + " with ByteDot") })
			}
		})
	}
}

// wantRows fails unless got holds want, and before everywhere else.
func wantRows[T int32 | float32](t *testing.T, got, before kernels.Matrix[T], want []T, what func() string) {
	t.Helper()
	for i := range got.Rows {
		for j, x := range rowOf(got, i) {
			if w := want[i*got.Cols+j]; !matches(float64(x), float64(w), 0) {
				t.Fatalf("%s: c[%d][%d] is %v, want %v", what(), i, j, x, w)
			}
		}
		copy(rowOf(got, i), rowOf(before, i))
	}
	wantBits(t, got.Data, before.Data, "the gaps of c in %v", shapeOf[T](got))
}

func checkIntGemm[A, B int8 | uint8](t *testing.T, r *rand.Rand, g intGemm) {
	t.Helper()
	p := newIntCall[A, B](supply{Rand: r}, g)
	want := p.model()
	eachIntKernel(func(kernel string) {
		what := func() string { return fmt.Sprintf("%s, a %v, b %v, %+v", kernel, shapeOf[A](p.a), shapeOf[B](p.b), g) }
		sums, floats := cloneMatrix(p.sums), cloneMatrix(p.floats)
		if err := p.into(sums, floats)(); err != nil {
			t.Fatalf("%s: %v", what(), err)
		}
		if g.scaled {
			wantRows(t, floats, p.floats, p.scale(want), what)
		} else {
			wantRows(t, sums, p.sums, want, what)
		}
	})
}

// signMixes holds checkIntGemm for every choice of the types of a and b.
var signMixes = []func(*testing.T, *rand.Rand, intGemm){
	checkIntGemm[uint8, int8], checkIntGemm[int8, int8], checkIntGemm[uint8, uint8], checkIntGemm[int8, uint8],
}
