package rows

import (
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(matMulRows) }

var matMulShapes = []productShape{
	square(8), square(16), square(32), square(64), square(128), square(256), square(512), square(1024), square(2048),
	square(64).withTransA(), square(64).withTransB(), square(1024).withTransA(), square(1024).withTransB(),
	// Odd.
	mnk(5, 7, 3), mnk(13, 17, 19), mnk(31, 33, 35), square(100), mnk(255, 257, 129), mnk(1023, 1025, 1001),
	mnk(1000, 1000, 16), mnk(1000, 10, 1000), mnk(16, 16, 10000),
	// ResNet-50's convolutions on one image: 7×7, 3×3, then 1×1.
	mnk(12544, 64, 147), mnk(3136, 64, 576), mnk(784, 128, 1152), mnk(196, 256, 2304), mnk(49, 512, 4608),
	mnk(3136, 256, 64), mnk(3136, 64, 256), mnk(784, 512, 128), mnk(196, 1024, 256), mnk(49, 2048, 512),
	// A matrix times a vector.
	mnk(256, 1, 256), mnk(1024, 1, 1024), mnk(1024, 1, 1024).withTransA(), mnk(4096, 1, 4096),
}

func matMulRows(threads []int) []measure.Row {
	shapes := slices.Clone(matMulShapes)
	for _, p := range transformerShapes() {
		shapes = append(shapes, p, p.withTransB())
	}
	var rows []measure.Row
	for _, p := range shapes {
		row := measure.Row{Name: "matmul/f32/" + p.String(), Group: "matmul/f32", Rule: levelWithPeers, Operations: p.operations()}
		if p.large() {
			row.Group, row.Rule = "matmul/f32 large", measure.Rule{Share: 0.9, Level: levelWithPeers.Level}
		}
		rows = append(rows, productRows(row, threads, p.setupFloat32)...)
	}
	return rows
}

func (p productShape) setupFloat32(s source, threads int) (measure.Case, error) {
	work := s.normalProduct(p, shm.F32, shm.F32, shm.F32)
	ours, err := multiply[float32, float32, float32](work, kernels.MatMulOptions{Threads: threads})
	form := work.form("matmul", ours)
	form.Calls = work.gonumCalls(threads)
	return fusedMultiplyAdd.against(form, p.operations()), err
}
