package rows

import (
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(convertRows)) }

func convertRows() []measure.Row {
	return slices.Concat(
		conversion(shm.BF16, shm.F32, kernels.ToBF16[kernels.BF16]),
		conversion(shm.F32, shm.BF16, kernels.FromBF16[kernels.BF16]),
	)
}

func conversion[D, S any](to, from shm.Type, convert func([]D, []S)) []measure.Row {
	sizes := []struct {
		name    string
		n, skip int // skip elements put both slices off their alignment
	}{
		{"4Ki", 4 << 10, 0}, {"64Ki", 64 << 10, 0}, {"1Mi", 1 << 20, 0}, {"32Mi", 32 << 20, 0},
		{"100003-unaligned", 100003, 1},
	}
	group := fmt.Sprintf("convert/%s-%s", from, to)
	var rows []measure.Row
	for _, size := range sizes {
		setup := func(arena *shm.Arena) (measure.Case, error) {
			s := newSource(arena)
			src := s.normal(from, size.skip+size.n).Skip(size.skip)
			dst := s.New(to, size.skip+size.n).Skip(size.skip)
			dstSlice, srcSlice := shm.View[D](dst), shm.View[S](src)
			form := measure.Form{
				Ours:    func() error { convert(dstSlice, srcSlice); return nil },
				Request: peers.Request{Op: "convert", Args: map[string]any{"from": from, "to": to, "src": src, "dst": dst}},
				Outputs: []measure.Output{{Name: "dst", Tensor: dst}},
			}
			return measure.Case{Forms: []measure.Form{form}, Limit: bareCopy(s, len(src.Bytes)+len(dst.Bytes))}, nil
		}
		rows = append(rows, measure.Row{
			Name: group + "/" + size.name + "/t1", Group: group, Threads: 1,
			Rule: measure.Rule{Share: 0.8}, Setup: setup,
		})
	}
	return rows
}
