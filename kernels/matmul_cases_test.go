package kernels_test

// This file turns the description of a float product into its arguments.

import (
	"fmt"
	"math/rand/v2"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

// A gemm describes a float product.
type gemm struct {
	m, k, n               int
	kernels.MatMulOptions // all but the slices
	packed                bool
	bias                  biasKind
	taps                  int     // of an indirect A; it divides k, or m with TransA
	zerosA, zerosB        float64 // the share of each operand that is zero

	// value draws the operands. Nil means smallInteger, and an exact result.
	value func(*rand.Rand) float32
	// plant overwrites elements of A and B, by their place in the product.
	plant func(a, b setter)
}

type setter func(i, j int, x float32)

type biasKind int

const (
	noBias biasKind = iota
	biasRow
	biasMatrix
)

func (g gemm) String() string {
	return fmt.Sprintf("m %d, k %d, n %d, packed %t, bias %d, taps %d, zeros %v and %v, %+v",
		g.m, g.k, g.n, g.packed, g.bias, g.taps, g.zerosA, g.zerosB, g.MatMulOptions)
}

// smallInteger is exact in bf16, and sums of its products are exact in float32 in
// any order. It is never zero, so that every term counts.
func smallInteger(r *rand.Rand) float32 { return float32(r.IntN(16)*2 - 15) }

// withLayout chooses the transposes, and whether B is packed.
func (g gemm) withLayout(bits int) gemm {
	g.TransA, g.TransB, g.packed = bits&1 != 0, bits&2 != 0, bits&4 != 0
	return g
}

// withFinish chooses the last steps, with factors that keep a result exact.
func (g gemm) withFinish(r *rand.Rand) gemm {
	g.Alpha, g.Beta = pick[float32](r, 0, 0, 1, -1, 0.25), pick[float32](r, 0, 0, 1, -2, 0.5)
	g.bias = pick(r, noBias, biasRow, biasMatrix)
	g.Activation = kernels.Activation{Kind: pick(r, kernels.ActIdentity, kernels.ActIdentity, kernels.ActReLU, kernels.ActLeakyReLU, kernels.ActGELU), A: 0.5}
	return g
}

// withTaps makes A indirect, and rounds the side that the taps divide up.
func (g gemm) withTaps(taps int) gemm {
	g.taps, g.PlanesA = taps, kernels.Planes{}
	if g.TransA {
		g.m = roundUp(g.m, taps)
	} else {
		g.k = roundUp(g.k, taps)
	}
	return g
}

func anyPlanes(r *rand.Rand) kernels.Planes {
	return kernels.Planes{Height: pick(r, 1, 2, 5, 6, 7, 1+r.IntN(40)), Pad: r.IntN(4)}
}

// withAnything chooses every option.
func (g gemm) withAnything(r *rand.Rand) gemm {
	g = g.withLayout(r.IntN(8)).withFinish(r)
	if r.IntN(4) == 0 {
		g.PlanesC = anyPlanes(r)
	}
	switch r.IntN(5) {
	case 0:
		g.PlanesA = anyPlanes(r)
	case 1:
		g = g.withTaps(1 + r.IntN(4))
	}
	if r.IntN(3) == 0 {
		g.SparseA, g.zerosA = true, pick(r, 0, 0.8, 0.97)
	}
	if r.IntN(3) == 0 {
		g.SparseB, g.zerosB = true, pick(r, 0, 0.8, 0.97)
	}
	return g
}

// A supply hands out arguments: the harness's if it has a trial, or else from the heap.
type supply struct {
	*rand.Rand
	trial *harness.Trial
}

// take returns a slice of guard values. Only the one named c is an output.
func take[T any](s supply, name string, n int, traits ...harness.Trait) []T {
	switch {
	case s.trial == nil:
		data := make([]T, n)
		harness.FillGuard(mem.Bytes(data))
		return data
	case name == "c":
		return harness.Out[T](s.trial, name, n, traits...)
	}
	return harness.In[T](s.trial, name, n, traits...)
}

// planeRow returns where row i of a stack of planes is stored.
func planeRow(p kernels.Planes, i int) int {
	if p.Height == 0 {
		return i
	}
	return i + i/p.Height*p.Pad
}

// takeMatrix returns a matrix whose gaps and padding hold guard values. So do
// its elements, if value is nil.
func takeMatrix[T any](s supply, name string, rows, cols int, planes kernels.Planes, value func() T, traits ...harness.Trait) kernels.Matrix[T] {
	m := kernels.Matrix[T]{Cols: cols}
	if s.trial == nil || s.trial.Mode != harness.Typical {
		m.Stride = anyStride(s.Rand, cols)
	}
	if rows > 0 {
		m.Rows = planeRow(planes, rows-1) + 1
		if planes.Height > 0 && rows%planes.Height == 0 {
			m.Rows += s.IntN(planes.Pad + 1)
		}
	}
	n := extent(m.Rows, cols, m.Stride)
	m.Data = take[T](s, name, n, append(traits, harness.MayBeLonger)...)
	if value == nil || n == 0 || len(m.Data) < n {
		return m
	}
	// Rows are cut from one pool at random places, which is quicker than drawing each element.
	pool := make([]T, cols+min((rows-1)*cols, thinned(509, 61)))
	fill(pool, value)
	for i := range rows {
		copy(rowOf(m, planeRow(planes, i)), pool[s.IntN(len(pool)-cols+1):])
	}
	return m
}

func flipped(trans bool, i, j int) (int, int) {
	if trans {
		return j, i
	}
	return i, j
}

// A gemmCall is the arguments of a gemm.
type gemmCall[C, A, B kernels.Float] struct {
	gemm
	c kernels.Matrix[C]
	a kernels.Matrix[A]
	b kernels.Matrix[B]
}

// drawing returns a source of g's values, of which a share is zero.
func drawing[T kernels.Float](s supply, g *gemm, zeros float64) func() T {
	value := g.value
	if value == nil {
		value = smallInteger
	}
	return func() T {
		x := value(s.Rand)
		if zeros > 0 && s.Float64() < zeros {
			x = 0
		}
		if s.trial != nil && s.trial.Special && s.IntN(8) == 0 {
			x = s.trial.Value(x)
		}
		return toElem[T](float64(x))
	}
}

func newGemmCall[C, A, B kernels.Float](s supply, g gemm) *gemmCall[C, A, B] {
	p := &gemmCall[C, A, B]{gemm: g}
	rows, cols := flipped(g.TransA, g.m, g.k)
	if g.taps > 0 {
		index := take[int32](s, "Index", rows*g.taps, harness.Optional)
		rows, cols = 1+rows/2+s.IntN(3), cols/g.taps
		for i := range index {
			index[i] = int32(pick(s.Rand, s.IntN(rows), s.IntN(rows), i%rows, i%rows, rows-1, -1, -1<<s.IntN(32)))
		}
		p.Indirect = kernels.Indirect{Index: index, Taps: g.taps}
	}
	p.a = takeMatrix(s, "a", rows, cols, g.PlanesA, drawing[A](s, &g, g.zerosA))

	from := s
	if g.packed {
		from.trial = nil // b is then no argument of the product
	}
	rows, cols = flipped(g.TransB, g.k, g.n)
	p.b = takeMatrix(from, "b", rows, cols, kernels.Planes{}, drawing[B](s, &g, g.zerosB))

	switch g.bias {
	case biasRow:
		p.Bias = take[float32](s, "Bias", g.n, harness.Optional)
		fill(p.Bias, drawing[float32](s, &g, 0))
	case biasMatrix:
		p.BiasMatrix = takeMatrix(s, "BiasMatrix", g.m, g.n, kernels.Planes{}, drawing[float32](s, &g, 0))
	}
	var old func() C // without Beta, c starts as NaN
	if g.Beta != 0 {
		old = drawing[C](s, &g, 0)
	}
	p.c = takeMatrix(s, "c", g.m, g.n, g.PlanesC, old)
	if g.plant != nil {
		g.plant(func(i, q int, x float32) { i, q = flipped(g.TransA, i, q); rowOf(p.a, i)[q] = toElem[A](float64(x)) },
			func(q, j int, x float32) { q, j = flipped(g.TransB, q, j); rowOf(p.b, q)[j] = toElem[B](float64(x)) })
	}
	return p
}

// into returns the call, with c as its output. It packs B first if need be.
func (p *gemmCall[C, A, B]) into(c kernels.Matrix[C]) func() error {
	opt := p.MatMulOptions
	if !p.packed {
		return func() error { return kernels.MatMul(c, p.a, p.b, &opt) }
	}
	w, err := kernels.PackWeights(p.b, opt.TransB)
	succeed(err)
	opt.TransB = false
	return func() error { return kernels.MatMulPacked(c, p.a, w, &opt) }
}
