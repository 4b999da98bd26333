package rows

import (
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(packetRows)) }

// packetSizes are the destination's bytes: in cache, and beyond it.
var packetSizes = []struct {
	name  string
	bytes int
}{{"16KiB", 16 << 10}, {"64MiB", 64 << 20}}

func packetRows() []measure.Row {
	var rows []measure.Row
	for _, w := range []int{4, 8, 16} {
		rows = slices.Concat(rows,
			packets("Interleave4x64", w, shm.F32, shm.F32, w, kernels.Interleave4x64[float32]),
			packets("ExpandBF16Low", w, shm.F32, shm.BF16, 2*w, kernels.ExpandBF16Low),
			packets("ExpandBF16High", w, shm.F32, shm.BF16, 2*w, kernels.ExpandBF16High),
			packets("Load4BF16", w, shm.F32, shm.BF16, 4, kernels.Load4BF16),
			packets("Load2BF16", w, shm.F32, shm.BF16, 2, kernels.Load2BF16),
			packets("BroadcastLane", w, shm.F32, shm.F32, w, broadcastLane1[float32]),
		)
	}
	for _, w := range []int{2, 4, 8, 16} {
		rows = append(rows, packets("BroadcastLane-f64", w, shm.F64, shm.F64, w, broadcastLane1[float64])...)
	}
	return rows
}

func broadcastLane1[T float32 | float64](dst, src []T, width int) {
	kernels.BroadcastLane(dst, src, width, 1)
}

// packets returns the rows of a function that makes width elements out of every consumed.
func packets[D, S any](function string, width int, to, from shm.Type, consumed int, call func([]D, []S, int)) []measure.Row {
	var rows []measure.Row
	for _, size := range packetSizes {
		name := fmt.Sprintf("w%d/%s", width, size.name)
		rows = append(rows, movementRow("packet/"+function, name, besideCopy, func(s source) (movement, error) {
			count := size.bytes / to.Size() / width
			src, dst := s.arbitrary(from, count*consumed), s.New(to, count*width)
			srcSlice, dstSlice := shm.View[S](src), shm.View[D](dst)
			return movement{
				ours: func() error { call(dstSlice, srcSlice, width); return nil },
				dst:  dst, bytes: len(src.Bytes) + len(dst.Bytes),
			}, nil
		}))
	}
	return rows
}
