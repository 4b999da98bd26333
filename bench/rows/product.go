package rows

import (
	"fmt"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

// levelWithPeers is met by a row that is at most 3% behind the fastest peer.
var levelWithPeers = measure.Rule{Speedup: 0.97, Level: 0.03}

// A productShape is c = a·b with c of m×n, and the way the operands are given.
type productShape struct {
	m, n, k        int
	transA, transB bool
	packed         bool // b is packed beforehand
}

func mnk(m, n, k int) productShape { return productShape{m: m, n: n, k: k} }

func square(n int) productShape { return mnk(n, n, n) }

func (p productShape) withTransA() productShape { p.transA = true; return p }
func (p productShape) withTransB() productShape { p.transB = true; return p }
func (p productShape) withPacked() productShape { p.packed = true; return p }

func (p productShape) String() string {
	name := fmt.Sprintf("%dx%dx%d", p.m, p.n, p.k)
	if p.transA {
		name += "-transa"
	}
	if p.transB {
		name += "-transb"
	}
	if p.packed {
		name += "-packed"
	}
	return name
}

func (p productShape) operations() int { return 2 * p.m * p.n * p.k }

// large reports whether the shape is held to a share of the peak.
func (p productShape) large() bool { return min(p.m, p.n, p.k) >= 512 }

// transformerShapes returns the layers of BERT-base and a 7B model's attention, with 1, 8 and 128 rows.
func transformerShapes() []productShape {
	var shapes []productShape
	for _, m := range []int{1, 8, 128} {
		shapes = append(shapes, mnk(m, 768, 768), mnk(m, 2304, 768), mnk(m, 3072, 768), mnk(m, 768, 3072), mnk(m, 4096, 4096))
	}
	return shapes
}

// productRows returns a copy of row for each thread count, which ends its name.
func productRows(row measure.Row, threads []int, setup func(s source, threads int) (measure.Case, error)) []measure.Row {
	var rows []measure.Row
	for _, count := range threads {
		r := row
		r.Name, r.Threads = fmt.Sprintf("%s/t%d", row.Name, count), count
		r.Setup = func(arena *shm.Arena) (measure.Case, error) { return setup(newSource(arena), count) }
		rows = append(rows, r)
	}
	return rows
}

// A product is a shape with its tensors.
type product struct {
	productShape
	a, b, c shm.Tensor
}

// normalProduct returns a product of standard normal operands.
func (s source) normalProduct(p productShape, c, a, b shm.Type) product {
	return product{p, s.normal(a, p.m*p.k), s.normal(b, p.k*p.n), s.New(c, p.m*p.n)}
}

// form poses the product to us, and to the workers as the operation op.
func (p product) form(op string, ours func() error) measure.Form {
	output := measure.Output{Name: "c", Tensor: p.c, Tolerance: productTolerance[p.c.Type], Exact: p.c.Type == shm.I32}
	return measure.Form{Ours: ours, Outputs: []measure.Output{output}, Request: peers.Request{Op: op, Args: map[string]any{
		"m": p.m, "n": p.n, "k": p.k, "trans_a": p.transA, "trans_b": p.transB, "packed": p.packed,
		"a": p.a, "b": p.b, "c": p.c, "a_type": p.a.Type, "b_type": p.b.Type, "c_type": p.c.Type,
		"zero_a": 0, "zero_b": 0,
	}}}
}

var productTolerance = map[shm.Type]float32{shm.F32: 1e-4, shm.BF16: 2e-2}

// matrix views t as rows×cols, or as the transpose of that.
func matrix[T any](t shm.Tensor, rows, cols int, trans bool) kernels.Matrix[T] {
	if trans {
		rows, cols = cols, rows
	}
	return kernels.Matrix[T]{Rows: rows, Cols: cols, Stride: cols, Data: shm.View[T](t)}
}

func matrices[C, A, B any](p product) (kernels.Matrix[C], kernels.Matrix[A], kernels.Matrix[B]) {
	return matrix[C](p.c, p.m, p.n, false), matrix[A](p.a, p.m, p.k, p.transA), matrix[B](p.b, p.k, p.n, p.transB)
}

// multiply returns our call for a product of floats.
func multiply[C, A, B kernels.Float](p product, opt kernels.MatMulOptions) (func() error, error) {
	c, a, b := matrices[C, A, B](p)
	opt.TransA = p.transA
	if !p.packed {
		opt.TransB = p.transB
		return func() error { return kernels.MatMul(c, a, b, &opt) }, nil
	}
	weights, err := kernels.PackWeights(b, p.transB)
	return func() error { return kernels.MatMulPacked(c, a, weights, &opt) }, err
}
