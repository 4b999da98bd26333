package rows

import (
	"errors"
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(sparseRows) }

var wrongHintShapes = []productShape{square(64), square(256), square(1024), mnk(8, 3072, 768)}

// A sparsity is the operand that has the hint, and the percentage of it that is zero.
type sparsity struct {
	operand string // "a" or "b"
	percent int
}

func sparseRows(threads []int) []measure.Row {
	return slices.Concat(sparseRowsOf[float32](shm.F32, threads), sparseRowsOf[kernels.BF16](shm.BF16, threads))
}

func sparseRowsOf[T kernels.Float](typ shm.Type, threads []int) []measure.Row {
	var rows []measure.Row
	add := func(row measure.Row, z sparsity, p productShape) {
		row.Name, row.Operations = fmt.Sprintf("sparse/%s/%s%d/%v", typ, z.operand, z.percent, p), p.operations()
		rows = append(rows, productRows(row, threads, func(s source, threads int) (measure.Case, error) {
			return setupSparse[T](z.product(s, p, typ), z, threads)
		})...)
	}
	for _, operand := range []string{"a", "b"} {
		for _, percent := range []int{50, 80, 95, 99} {
			row := measure.Row{Group: "sparse/" + string(typ), Rule: measure.Rule{Speedup: 2}, Needs: peers.TensorFlow}
			add(row, sparsity{operand, percent}, square(1024))
		}
		for _, p := range wrongHintShapes {
			add(measure.Row{Group: "sparse, wrong hint", Rule: measure.Rule{Share: 1 / 1.1}}, sparsity{operand, 0}, p)
		}
	}
	return rows
}

// product returns a product with zeros at random places in z's operand.
func (z sparsity) product(s source, p productShape, typ shm.Type) product {
	operand := func(name string, n int) shm.Tensor {
		if name != z.operand {
			return s.normal(typ, n)
		}
		return s.shapedNormal(typ, n, func(values []float32) {
			for i := range values {
				if s.random.IntN(100) < z.percent {
					values[i] = 0
				}
			}
		})
	}
	return product{p, operand("a", p.m*p.k), operand("b", p.k*p.n), s.New(shm.F32, p.m*p.n)}
}

// setupSparse holds the product with the hint against the same one without.
func setupSparse[T kernels.Float](p product, z sparsity, threads int) (measure.Case, error) {
	hint := kernels.MatMulOptions{SparseA: z.operand == "a", SparseB: z.operand == "b", Threads: threads}
	ours, err := multiply[float32, T, T](p, hint)
	baseline, baselineErr := multiply[float32, T, T](p, kernels.MatMulOptions{Threads: threads})
	form := p.form("sparse", ours)
	form.Request.Args["sparse_a"] = hint.SparseA
	if z.percent == 0 {
		form.Request = peers.Request{}
	}
	return measure.Case{Forms: []measure.Form{form}, Baseline: baseline}, errors.Join(err, baselineErr)
}
