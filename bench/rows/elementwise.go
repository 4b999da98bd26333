package rows

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

// An extent is the length of an elementwise row's slices.
type extent struct {
	n, skip int // skip elements put every slice off its alignment
}

var (
	small     = extent{n: 1000}
	medium    = extent{n: 32768}
	large     = extent{n: 16_000_000}
	unaligned = extent{n: 10007, skip: 1}
)

func (e extent) String() string {
	if e.skip > 0 {
		return fmt.Sprint(e.n, "-unaligned")
	}
	return strconv.Itoa(e.n)
}

// operands are the slices of one call, with the inputs in the order of the arguments.
type operands struct {
	dst, x, y, z []float32
	mask         kernels.Mask
}

// A kernel calls one library's function on the operands that it takes.
type kernel func(*operands)

func unary(f func(dst, x []float32)) kernel { return func(o *operands) { f(o.dst, o.x) } }

func binary(f func(dst, x, y []float32)) kernel { return func(o *operands) { f(o.dst, o.x, o.y) } }

func vekUnary(f func(dst, x []float32) []float32) kernel { return func(o *operands) { f(o.dst, o.x) } }

func vekBinary(f func(dst, x, y []float32) []float32) kernel {
	return func(o *operands) { f(o.dst, o.x, o.y) }
}

func (k kernel) on(o *operands) func() error { return func() error { k(o); return nil } }

// An operation is an elementwise function, as we and the Go peers have it.
type operation struct {
	name      string     // ours; the workers know it in lower case
	inputs    []interval // one for each slice that it reads
	ours      kernel
	vek, simd kernel // nil if the library lacks it
}

// alsoUnaligned names the operations that are measured at the odd size too.
var alsoUnaligned = []string{"Exp", "Log", "Sin", "Pow", "GELU", "Add", "LessMask", "Select"}

func (op operation) extents() []extent {
	if slices.Contains(alsoUnaligned, op.name) {
		return []extent{small, medium, large, unaligned}
	}
	return []extent{small, medium, large}
}

// row returns the operation's row of a family, in the group and digest of that name.
func (op operation) row(family string, e extent, rule measure.Rule, setup func(source, extent) measure.Case) measure.Row {
	row := measure.Row{
		Name:  fmt.Sprintf("%s/%s/%v/t1", family, strings.ToLower(op.name), e),
		Group: family, Threads: 1, Rule: rule,
		Setup: func(arena *shm.Arena) (measure.Case, error) { return setup(newSource(arena), e), nil },
	}
	if e == small || e == medium || e == large {
		row.Cell = measure.Cell{Digest: family, Function: op.name, Elements: e.n}
	}
	return row
}

// A workload is an operation's tensors.
type workload struct {
	*operands
	in  []shm.Tensor
	out shm.Tensor
	// bare moves the same bytes, from the aligned starts of the tensors.
	bare pass
}

func (op operation) workload(s source, e extent) workload {
	aligned := s.New(shm.F32, e.skip+e.n)
	w := workload{out: aligned.Skip(e.skip), bare: reading().writing(aligned)}
	w.operands = &operands{dst: shm.View[float32](w.out)}
	views := []*[]float32{&w.x, &w.y, &w.z}
	for i, within := range op.inputs {
		aligned := s.periodic(e.skip+e.n, within)
		w.bare.reads = append(w.bare.reads, aligned)
		w.in = append(w.in, aligned.Skip(e.skip))
		*views[i] = shm.View[float32](w.in[i])
	}
	return w
}

// form poses the workload to us and the Go peers.
func (op operation) form(w workload, tolerance float32) measure.Form {
	form := measure.Form{
		Ours:    op.ours.on(w.operands),
		Outputs: []measure.Output{{Name: "dst", Tensor: w.out, Tolerance: tolerance}},
	}
	if op.vek != nil {
		form.Calls = append(form.Calls, measure.Call{Peer: peers.Vek, Run: op.vek.on(w.operands)})
	}
	if op.simd != nil {
		form.Calls = append(form.Calls, measure.Call{Peer: peers.SIMD, Run: op.simd.on(w.operands)})
	}
	return form
}
