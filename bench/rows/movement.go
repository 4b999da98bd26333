package rows

import (
	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

// The rules of the kernels that only move data.
var (
	besidePeers = measure.Rule{Speedup: 2, Share: 0.65}
	besideCopy  = measure.Rule{Share: 0.65}
)

// A movement is the work of a kernel that only moves data.
type movement struct {
	ours    func() error
	request peers.Request // zero if no peer has the operation
	dst     shm.Tensor
	initial shm.Tensor // what dst starts from, if the kernel works in place
	bytes   int        // read and written in all
}

// movementRow returns the row group/name/t1. Its peers must give our bits, and
// its limit is a copy that moves as many bytes.
func movementRow(group, name string, rule measure.Rule, pose func(source) (movement, error)) measure.Row {
	setup := func(arena *shm.Arena) (measure.Case, error) {
		s := newSource(arena)
		m, err := pose(s)
		if err != nil {
			return measure.Case{}, err
		}
		output := measure.Output{Name: "dst", Tensor: m.dst, Exact: true, Initial: m.initial}
		form := measure.Form{Ours: m.ours, Request: m.request, Outputs: []measure.Output{output}}
		return measure.Case{Forms: []measure.Form{form}, Limit: bareCopy(s, m.bytes)}, nil
	}
	return measure.Row{Name: group + "/" + name + "/t1", Group: group, Threads: 1, Rule: rule, Setup: setup}
}
