package rows

import (
	"fmt"
	"maps"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

func init() { register(oneThread(fusedRows)) }

// The two ways to do a fused kernel's work without generating it.
const (
	plainLoop  = "loop"
	sliceChain = "chain"
)

// A fusedKernel is one of examples/fused.
type fusedKernel struct {
	name    string // in row names and requests
	typ     shm.Type
	inputs  []interval
	results []string
	// callsMath is unset if the plain loop calls nothing: Sqrt is one instruction.
	callsMath bool
	bind      func(fusedTensors) fusedCalls
}

// fusedTensors are the slices of one call.
type fusedTensors struct {
	out, in []shm.Tensor
	scratch func() []float32 // returns a new temporary for a chain
}

// fusedCalls are the ways to fill the same results.
type fusedCalls struct {
	ours, loop, chain func()
	scalars           map[string]any // for the peers
}

func fusedRows() []measure.Row {
	var rows []measure.Row
	for _, k := range fusedKernels {
		for _, e := range []extent{small, medium, unaligned, large} {
			rows = append(rows, k.row(e))
		}
	}
	return rows
}

func (k fusedKernel) row(e extent) measure.Row {
	row := measure.Row{
		Name:  fmt.Sprintf("fused/%s/%v/t1", k.name, e),
		Group: "fused in cache", Threads: 1, Rule: measure.Rule{Speedup: 1},
		Margins: []measure.Margin{{Over: plainLoop, Speedup: 1}, {Over: sliceChain, Speedup: 1}},
		Setup:   func(arena *shm.Arena) (measure.Case, error) { return k.setup(newSource(arena), e), nil },
	}
	if k.callsMath {
		row.Group, row.Rule.Speedup, row.Margins[0].Speedup = "fused in cache, with math", 2, 8
	}
	if e == large {
		row.Group, row.Rule = "fused in memory", measure.Rule{Speedup: 0.97, Level: 0.03}
	}
	return row
}

func (k fusedKernel) setup(s source, e extent) measure.Case {
	// The check only has to show that it is the same function. Two right results
	// in bf16 can still be neighbours.
	tolerance := float32(1e-5)
	if k.typ == shm.BF16 {
		tolerance = 1.0 / 128
	}
	t := fusedTensors{scratch: func() []float32 { return shm.View[float32](s.New(shm.F32, e.n)) }}
	var bare pass
	for _, within := range k.inputs {
		aligned := s.periodicOf(k.typ, e.skip+e.n, within)
		bare.reads, t.in = append(bare.reads, aligned), append(t.in, aligned.Skip(e.skip))
	}
	var outputs []measure.Output
	for _, name := range k.results {
		aligned := s.New(k.typ, e.skip+e.n)
		bare.writes, t.out = append(bare.writes, aligned), append(t.out, aligned.Skip(e.skip))
		outputs = append(outputs, measure.Output{Name: name, Tensor: aligned.Skip(e.skip), Tolerance: tolerance})
	}

	calls := k.bind(t)
	args := map[string]any{"kernel": k.name, "type": k.typ, "inputs": tensorList(t.in), "outputs": tensorList(t.out)}
	maps.Copy(args, calls.scalars)
	form := measure.Form{
		Ours:    infallible(calls.ours),
		Request: peers.Request{Op: "fused", Args: args},
		Alternatives: []measure.Call{
			{Peer: plainLoop, Run: infallible(calls.loop)},
			{Peer: sliceChain, Run: infallible(calls.chain)},
		},
		Outputs: outputs,
	}
	return measure.Case{Forms: []measure.Form{form}, Limit: bareLoop(bare)}
}

func infallible(f func()) func() error { return func() error { f(); return nil } }
