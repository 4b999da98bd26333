package rows

import (
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(int8Rows) }

var int8Shapes = []productShape{
	square(64), square(256), square(512), square(1024), square(1024).withTransB(), square(1024).withPacked(),
	square(2048), square(2048).withPacked(), mnk(1023, 1025, 1001), mnk(3136, 64, 576).withPacked(),
	mnk(1, 4096, 4096).withTransB(), mnk(1, 4096, 4096).withPacked(), mnk(8, 4096, 4096).withPacked(),
	mnk(128, 3072, 768).withPacked(),
}

// int8ShapesOfEverySign are also measured with the other signs, and with zero points.
var int8ShapesOfEverySign = []productShape{square(1024), square(1024).withPacked()}

// A quantization is the operands' types and zero points.
type quantization struct {
	a, b         shm.Type
	zeroA, zeroB int32
}

func (q quantization) String() string {
	if q.zeroA != 0 || q.zeroB != 0 {
		return fmt.Sprint(q.a, q.b, "-zeros")
	}
	return fmt.Sprint(q.a, q.b)
}

func int8Rows(threads []int) []measure.Row {
	return slices.Concat(
		int8RowsOf[uint8, int8](quantization{shm.Byte, shm.I8, 0, 0}, int8Shapes, threads),
		int8RowsOf[uint8, int8](quantization{shm.Byte, shm.I8, 120, -3}, int8ShapesOfEverySign, threads),
		int8RowsOf[int8, int8](quantization{shm.I8, shm.I8, 0, 0}, int8ShapesOfEverySign, threads),
		int8RowsOf[int8, uint8](quantization{shm.I8, shm.Byte, 0, 0}, int8ShapesOfEverySign, threads),
		int8RowsOf[uint8, uint8](quantization{shm.Byte, shm.Byte, 120, 30}, int8ShapesOfEverySign, threads),
	)
}

func int8RowsOf[A, B int8 | uint8](q quantization, shapes []productShape, threads []int) []measure.Row {
	var rows []measure.Row
	for _, p := range shapes {
		row := measure.Row{
			Name: fmt.Sprintf("matmul/int8/%v/%v", q, p), Group: "matmul/int8",
			Beside: []string{peers.OneDNN}, Operations: p.operations(),
		}
		if p.large() {
			row.Group, row.Rule = "matmul/int8 large", measure.Rule{Share: 0.85}
		}
		rows = append(rows, productRows(row, threads, func(s source, threads int) (measure.Case, error) {
			work := product{p, s.arbitrary(q.a, p.m*p.k), s.mildWeights(q.b, p.k*p.n), s.New(shm.I32, p.m*p.n)}
			ours, err := multiplyInt8[A, B](work, kernels.MatMulInt8Options{ZeroA: q.zeroA, ZeroB: q.zeroB, Threads: threads})
			form := work.form("matmul", ours)
			form.Request.Args["zero_a"], form.Request.Args["zero_b"] = q.zeroA, q.zeroB
			return exactBytes.against(form, p.operations()), err
		})...)
	}
	return rows
}

// mildWeights returns even bytes of magnitude at most 64. Without VNNI oneDNN
// saturates on larger ones or halves them, and could not be compared.
func (s source) mildWeights(typ shm.Type, n int) shm.Tensor {
	t := s.arbitrary(typ, n)
	for i, b := range t.Bytes {
		if typ == shm.I8 {
			t.Bytes[i] = byte(int8(b)>>1) &^ 1
		} else {
			t.Bytes[i] = b >> 2 &^ 1
		}
	}
	return t
}

func multiplyInt8[A, B int8 | uint8](p product, opt kernels.MatMulInt8Options) (func() error, error) {
	c, a, b := matrices[int32, A, B](p)
	opt.TransA = p.transA
	if !p.packed {
		opt.TransB = p.transB
		return func() error { return kernels.MatMulInt8(c, a, b, &opt) }, nil
	}
	weights, err := kernels.PackWeights(b, p.transB)
	return func() error { return kernels.MatMulInt8Packed(c, a, weights, &opt) }, err
}
