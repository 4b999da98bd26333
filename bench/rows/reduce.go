package rows

import (
	"fmt"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(reduceRows)) }

// A reduceShape is the source of a kernel that sums along rows or columns.
type reduceShape struct{ rows, cols int }

// reduceShapes are a classifier's scores, attention, an odd size, a tall matrix and a vocabulary.
var reduceShapes = []reduceShape{{64, 10}, {128, 128}, {257, 1001}, {12544, 32}, {512, 32000}}

func reduceRows() []measure.Row {
	var rows []measure.Row
	add := func(group string, setup func(reduceShape, source) measure.Case) {
		for _, r := range reduceShapes {
			rows = append(rows, measure.Row{
				Name: fmt.Sprintf("%s/%dx%d/t1", group, r.rows, r.cols), Group: group, Threads: 1, Rule: levelWithPeers,
				Setup: func(arena *shm.Arena) (measure.Case, error) { return setup(r, newSource(arena)), nil },
			})
		}
	}
	add("softmax/f32", setupSoftmax)
	add("sumcolumns/f32", setupSumColumns[float32](shm.F32, 1e-4))
	// PyTorch rounds these sums to bf16.
	add("sumcolumns/bf16", setupSumColumns[kernels.BF16](shm.BF16, 1.0/128))
	return rows
}

func setupSoftmax(r reduceShape, s source) measure.Case {
	src, dst := s.normal(shm.F32, r.rows*r.cols), s.New(shm.F32, r.rows*r.cols)
	from, to := matrix[float32](src, r.rows, r.cols, false), matrix[float32](dst, r.rows, r.cols, false)
	form := r.form("softmax", dst, src, 1e-5, func() error { kernels.Softmax(to, from); return nil })
	return measure.Case{Forms: []measure.Form{form}, Limit: bareLoop(reading(src).writing(dst))}
}

func setupSumColumns[T kernels.Float](typ shm.Type, tolerance float32) func(reduceShape, source) measure.Case {
	return func(r reduceShape, s source) measure.Case {
		src, dst := s.normal(typ, r.rows*r.cols), s.New(shm.F32, r.cols)
		from, to := matrix[T](src, r.rows, r.cols, false), shm.View[float32](dst)
		form := r.form("sumcolumns", dst, src, tolerance, func() error { return kernels.SumColumns(to, from) })
		return measure.Case{Forms: []measure.Form{form}, Limit: bareLoop(reading(src))}
	}
}

func (r reduceShape) form(op string, dst, src shm.Tensor, tolerance float32, ours func() error) measure.Form {
	return measure.Form{
		Ours:    ours,
		Request: peers.Request{Op: op, Args: map[string]any{"type": src.Type, "cols": r.cols, "src": src, "dst": dst}},
		Outputs: []measure.Output{{Name: "dst", Tensor: dst, Tolerance: tolerance}},
	}
}
