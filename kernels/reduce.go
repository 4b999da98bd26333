package kernels

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/avokern/avokern/internal/mem"
)

// MaxSoftmaxCols is the longest row that [Softmax] takes.
const MaxSoftmaxCols = 1 << 21

// Softmax turns each row x of src, whose largest value is m, into probabilities:
//
//	dst[r][j] = e^(x[j]−m) / Σ e^(x[i]−m)
//
// The relative error is within (m − x[j] + 16)·2^-24, underflow aside. −Inf gives 0.
// A row that has NaN or +Inf, or nothing but −Inf, gives NaN throughout.
//
// dst may be src. It panics if the shapes differ, if the two overlap in any other
// way, or on more than [MaxSoftmaxCols] columns.
func Softmax(dst, src Matrix[float32]) {
	if err := checkAndSoftmax(&dst, &src); err != nil {
		panic(failed("Softmax", err).Error())
	}
}

func checkAndSoftmax(dst, src *Matrix[float32]) error {
	if err := cmp.Or(dst.check("dst"), src.check("src")); err != nil {
		return err
	}
	to, from := dst.view(), src.view()
	switch {
	case dst.Rows != src.Rows || dst.Cols != src.Cols:
		return fmt.Errorf("dst is %d×%d, need %d×%d as src is", dst.Rows, dst.Cols, src.Rows, src.Cols)
	case src.Cols > MaxSoftmaxCols:
		return badField("src.Cols", src.Cols, fmt.Sprint("at most ", MaxSoftmaxCols))
	case to.overlaps(&from) && !mem.Same(to.data, from.data):
		return errors.New("dst overlaps src, need separate memory, or the very same matrix")
	case len(to.data) == 0:
		return nil
	}
	from.noteRead()
	to.noteWrite()
	for r, batch := 0, max(1, maxCall/max(src.Cols, 64)); r < src.Rows; r += batch {
		softmax(to.row(r), from.row(r), min(batch, src.Rows-r), src.Cols, to.stride, from.stride)
	}
	return nil
}

// SumColumns adds up the rows of src, as for the gradient of a bias:
//
//	dst[j] = Σ src[r][j]
//
// It is [MatMul] of a row of ones and src, on the calling goroutine. It returns an
// error if len(dst) is not src.Cols, or if the two overlap.
func SumColumns[T Float](dst []float32, src Matrix[T]) error {
	p := newProduct()
	defer p.release()
	err := setMatrix(&p.b, "src", &src)
	switch sums := vectorView(dst); {
	case err != nil:
	case len(dst) != src.Cols:
		err = fmt.Errorf("len(dst) is %d, need src.Cols, which is %d", len(dst), src.Cols)
	case sums.overlaps(&p.b.view):
		err = overlapping("dst", "src")
	default:
		p.b.turn()
		p.multiplyOnes(sums, floatOnes[:4])
	}
	return failed("SumColumns", err)
}

// multiplyOnes sums b over its depth, given the bytes of the number one.
func (p *product) multiplyOnes(sums view, one []byte) {
	// A column whose rows are all the same element.
	p.a = operand{view: view{one, p.b.depth, len(one), 0}, size: len(one), lanes: 1, depth: p.b.depth, across: true, isWeights: true}
	p.c = operand{view: sums, size: 4, lanes: 1, depth: p.b.lanes}
	p.m, p.n, p.k, p.threads, p.alpha = 1, p.b.lanes, p.b.depth, 1, 1
	p.run(false, false)
}
