package rows

import (
	"fmt"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(gatherRows)) }

func gatherRows() []measure.Row {
	return []measure.Row{
		// In cache.
		gatherRow[float32](shm.F32, 4096, 4096, 1),
		gatherRow[float32](shm.F32, 4096, 4096, 3),
		gatherRow[float32](shm.F32, 4096, 4096, 16),
		gatherRow[float32](shm.F32, 512, 1000, 100),
		gatherRow[float32](shm.F32, 64, 256, 1024),
		// Beyond it.
		gatherRow[float32](shm.F32, 1000000, 1000000, 16),
		gatherRow[float32](shm.F32, 200000, 1000000, 64),
		gatherRow[float32](shm.F32, 16384, 50000, 768),

		gatherRow[kernels.BF16](shm.BF16, 4096, 4096, 8),
		gatherRow[kernels.BF16](shm.BF16, 2048, 32000, 4096),
		gatherRow[uint8](shm.Byte, 4096, 4096, 37),
	}
}

// gatherRow picks count rows at random from a table of height × cols.
func gatherRow[T kernels.Element](typ shm.Type, count, height, cols int) measure.Row {
	name := fmt.Sprintf("%dof%dx%d", count, height, cols)
	return movementRow("gather/"+string(typ), name, besidePeers, func(s source) (movement, error) {
		src, dst, index := s.arbitrary(typ, height*cols), s.New(typ, count*cols), s.New(shm.I64, count)
		picks := shm.View[int64](index)
		for i := range picks {
			picks[i] = s.random.Int64N(int64(height))
		}
		from := kernels.Matrix[T]{Rows: height, Cols: cols, Data: shm.View[T](src)}
		to := kernels.Matrix[T]{Rows: count, Cols: cols, Data: shm.View[T](dst)}
		return movement{
			ours: func() error { return kernels.GatherRows(to, from, picks) },
			request: peers.Request{Op: "gather", Args: map[string]any{
				"type": typ, "cols": cols, "src": src, "dst": dst, "index": index,
			}},
			dst: dst, bytes: 2 * len(dst.Bytes),
		}, nil
	})
}
