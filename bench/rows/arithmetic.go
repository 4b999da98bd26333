package rows

import (
	"github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(arithmeticRows)) }

// level is the lead within which a Go peer counts as level with us.
const level = 0.03

// The scalar operands.
const (
	addend           = 1.5
	clampLo, clampHi = -3, 6
)

var (
	oneInput  = []interval{moderate}
	twoInputs = []interval{moderate, moderate}
)

// add names its functions directly, so that a call on a few elements times no further indirection.
var add = operation{
	name: "Add", inputs: twoInputs,
	ours: func(o *operands) { kernels.Add(o.dst, o.x, o.y) },
	vek:  func(o *operands) { vek32.Add_Into(o.dst, o.x, o.y) },
	simd: func(o *operands) { f32.Add(o.dst, o.x, o.y) },
}

var arithmetic = []operation{
	add,
	{name: "Mul", inputs: twoInputs, ours: binary(kernels.Mul), vek: vekBinary(vek32.Mul_Into), simd: binary(f32.Mul)},
	{name: "Div", inputs: []interval{moderate, positive}, ours: binary(kernels.Div), vek: vekBinary(vek32.Div_Into), simd: binary(f32.Div)},
	{name: "Max", inputs: twoInputs, ours: binary(kernels.Max), vek: vekBinary(vek32.Maximum_Into)},
	{
		name: "FMA", inputs: []interval{moderate, moderate, moderate},
		ours: func(o *operands) { kernels.FMA(o.dst, o.x, o.y, o.z) },
		simd: func(o *operands) { f32.FMA(o.dst, o.x, o.y, o.z) },
	},
	{
		name: "AddScalar", inputs: oneInput,
		ours: func(o *operands) { kernels.AddScalar(o.dst, o.x, addend) },
		vek:  func(o *operands) { vek32.AddNumber_Into(o.dst, o.x, addend) },
		simd: func(o *operands) { f32.AddScalar(o.dst, o.x, addend) },
	},
	{name: "Abs", inputs: oneInput, ours: unary(kernels.Abs), vek: vekUnary(vek32.Abs_Into), simd: unary(f32.Abs)},
	{
		name: "ClampScalar", inputs: oneInput,
		ours: func(o *operands) { kernels.ClampScalar(o.dst, o.x, clampLo, clampHi) },
		simd: func(o *operands) { f32.Clamp(o.dst, o.x, clampLo, clampHi) },
	},
	{name: "Less", inputs: twoInputs, ours: binary(kernels.Less)},
	{
		name: "Fill",
		ours: func(o *operands) { kernels.Fill(o.dst, addend) },
		vek:  func(o *operands) { vek32.Repeat_Into(o.dst, addend, len(o.dst)) },
	},
}

func arithmeticRows() []measure.Row {
	var rows []measure.Row
	for _, op := range arithmetic {
		rows = append(rows, op.memoryBound(op.setup)...)
	}
	rows = append(rows, lessMask.memoryBound(setupLessMask)...)
	rows = append(rows, selectByMask.memoryBound(setupSelect)...)

	// A short call is judged by its time alone, whatever a peer takes.
	short := add.row("arithmetic", extent{n: 8}, measure.Rule{Seconds: 10e-9}, add.setup)
	short.Group, short.Beside = "short call (target 10 ns)", loosePeers
	return append(rows, short)
}

// memoryBound returns the rows that hold op against the bare loop and the Go peers.
func (op operation) memoryBound(setup func(source, extent) measure.Case) []measure.Row {
	var rows []measure.Row
	for _, e := range op.extents() {
		rows = append(rows, op.row("arithmetic", e, measure.Rule{Share: 0.85, Level: level}, setup))
	}
	return rows
}

func (op operation) setup(s source, e extent) measure.Case {
	w := op.workload(s, e)
	// A peer may divide by way of a reciprocal, or round a multiply-add twice.
	return measure.Case{Forms: []measure.Form{op.form(w, 1e-6)}, Limit: bareLoop(w.bare)}
}
