package rows

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(transposeRows)) }

// A placement says how a transpose's matrices lie in memory. It ends the shape's name.
type placement string

const (
	dense   placement = ""
	strided placement = "-strided"   // each stride is the next power of two above the row's length
	shifted placement = "-unaligned" // each matrix starts one element into a page
	inPlace placement = "-inplace"
)

type transposeShape struct {
	rows, cols int
	placement  placement
}

var transposeShapesOfFloat32 = []transposeShape{
	// Powers of two.
	{8, 8, dense}, {16, 16, dense}, {32, 32, dense}, {64, 64, dense}, {128, 128, dense}, {256, 256, dense},
	{512, 512, dense}, {1024, 1024, dense}, {2048, 2048, dense}, {4096, 4096, dense}, {8192, 8192, dense},
	// Odd.
	{13, 9, dense}, {31, 33, dense}, {100, 100, dense}, {255, 257, dense}, {1000, 1000, dense},
	{1023, 1025, dense}, {4099, 3001, dense},
	// Thin.
	{10000, 2, dense}, {2, 10000, dense}, {10000, 3, dense}, {3, 10000, dense}, {10000, 5, dense}, {5, 10000, dense},
	{8192, 8, dense}, {8, 8192, dense}, {10000, 17, dense}, {17, 10000, dense},
	{1000000, 3, dense}, {3, 1000000, dense}, {65536, 64, dense}, {64, 65536, dense},

	{100, 100, strided}, {1000, 1000, strided}, {10000, 3, strided}, {64, 64, shifted}, {1024, 1024, shifted},
	{16, 16, inPlace}, {100, 100, inPlace}, {256, 256, inPlace}, {1000, 1000, inPlace}, {1024, 1024, inPlace},
	{4096, 4096, inPlace},
}

var transposeShapesOfOtherTypes = []transposeShape{
	{8, 8, dense}, {64, 64, dense}, {256, 256, dense}, {1024, 1024, dense}, {4096, 4096, dense},
	{31, 33, dense}, {1000, 1000, dense}, {10000, 3, dense}, {3, 10000, dense},
	{100, 100, strided}, {512, 512, inPlace},
}

func transposeRows() []measure.Row {
	return slices.Concat(
		transposes[float32](shm.F32, transposeShapesOfFloat32),
		transposes[uint8](shm.Byte, transposeShapesOfOtherTypes),
		transposes[kernels.BF16](shm.BF16, transposeShapesOfOtherTypes),
		transposes[float64](shm.F64, transposeShapesOfOtherTypes),
	)
}

func transposes[T kernels.Element](typ shm.Type, shapes []transposeShape) []measure.Row {
	var rows []measure.Row
	for _, shape := range shapes {
		name := fmt.Sprintf("%dx%d%s", shape.rows, shape.cols, shape.placement)
		rows = append(rows, movementRow("transpose/"+string(typ), name, besidePeers, func(s source) (movement, error) {
			return poseTranspose[T](s, typ, shape), nil
		}))
	}
	return rows
}

func poseTranspose[T kernels.Element](s source, typ shm.Type, shape transposeShape) movement {
	rows, cols := shape.rows, shape.cols
	srcStride, dstStride, skip := cols, rows, 0
	switch shape.placement {
	case strided:
		srcStride, dstStride = 1<<bits.Len(uint(cols)), 1<<bits.Len(uint(rows))
	case shifted:
		skip = 1
	}
	src := s.arbitrary(typ, skip+rows*srcStride).Skip(skip)
	m := movement{dst: s.New(typ, skip+cols*dstStride).Skip(skip), bytes: 2 * rows * cols * typ.Size()}
	if shape.placement == inPlace {
		m.initial, src = src, m.dst
	}
	from := kernels.Matrix[T]{Rows: rows, Cols: cols, Stride: srcStride, Data: shm.View[T](src)}
	to := kernels.Matrix[T]{Rows: cols, Cols: rows, Stride: dstStride, Data: shm.View[T](m.dst)}
	m.ours = func() error { kernels.Transpose(to, from); return nil }
	m.request = peers.Request{Op: "transpose", Args: map[string]any{
		"type": typ, "size": typ.Size(), "rows": rows, "cols": cols,
		"src": src, "src_stride": srcStride, "dst": m.dst, "dst_stride": dstStride,
	}}
	return m
}
