package rows

import (
	"errors"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(bf16Rows) }

// beyondCache has one row, and 86 MiB of bf16 weights.
var beyondCache = mnk(1, 11008, 4096)

var bf16Shapes = []productShape{
	square(512), square(1024), square(1024).withTransB(), square(1024).withPacked(), square(2048),
	beyondCache, beyondCache.withTransB(), beyondCache.withPacked(),
	square(64), mnk(1, 3072, 768).withPacked(), mnk(8, 4096, 4096).withPacked(), mnk(128, 3072, 768).withPacked(),
}

// bf16WeightShapes are also measured with only b in bf16.
var bf16WeightShapes = []productShape{square(1024), beyondCache.withTransB(), beyondCache.withPacked()}

func bf16Rows(threads []int) []measure.Row {
	var rows []measure.Row
	for _, p := range bf16Shapes {
		rows = append(rows, bf16RowsOf[kernels.BF16](p, shm.BF16, "", threads)...)
	}
	for _, p := range bf16WeightShapes {
		rows = append(rows, bf16RowsOf[float32](p, shm.F32, "-mixed", threads)...)
	}
	return rows
}

// bf16RowsOf holds a product with b in bf16, and a and c in T, against our float32 product.
func bf16RowsOf[T kernels.Float](p productShape, typ shm.Type, suffix string, threads []int) []measure.Row {
	row := measure.Row{
		Name: "matmul/bf16/" + p.String() + suffix, Group: "matmul/bf16",
		Beside: []string{peers.OneDNN, peers.PyTorch}, Operations: p.operations(),
	}
	switch {
	case p.large():
		row.Group, row.Rule = "matmul/bf16 large", measure.Rule{Share: 0.9}
	case mnk(p.m, p.n, p.k) == beyondCache:
		row.Group, row.Rule = "matmul/bf16 one row in memory", measure.Rule{Share: 1.7}
	}
	return productRows(row, threads, func(s source, threads int) (measure.Case, error) {
		opt := kernels.MatMulOptions{Threads: threads}
		work := s.normalProduct(p, typ, typ, shm.BF16)
		ours, err := multiply[T, T, kernels.BF16](work, opt)
		baseline, baselineErr := multiply[float32, float32, float32](s.normalProduct(p, shm.F32, shm.F32, shm.F32), opt)
		return measure.Case{Forms: []measure.Form{work.form("matmul", ours)}, Baseline: baseline}, errors.Join(err, baselineErr)
	})
}
