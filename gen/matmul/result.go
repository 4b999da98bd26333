package matmul

import (
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/gen/vmath"
	"github.com/avokern/avokern/internal/matmul"
)

// A result finishes sums in registers, as the matmul.Result that begins the
// kernel's argument says.
type result struct {
	k              *vec.Kernel
	integer        bool
	bias, rowTerms vec.Int // at the current rows
}

func newResult(k *vec.Kernel, integer bool) result {
	return result{k, integer, field(k, unsafe.Offsetof(args.Bias)), field(k, unsafe.Offsetof(args.RowTerms))}
}

func (r result) advance(rows vec.Int) {
	r.bias.Advance(rows.Times(field(r.k, unsafe.Offsetof(args.BiasStride))))
	if r.integer {
		r.rowTerms.Advance(rows.Mul(4))
	}
}

func (r result) finish(sums block.Block, c block.Rows, col vec.Int) {
	k := r.k
	steps := field(k, unsafe.Offsetof(args.Steps))
	on := func(step matmul.Steps, body func()) { k.If(steps.HasAny(int(step)), body) }
	scalar := func(offset uintptr) vec.F32 { return k.FixedArg("work").Array(vec.Byte).Skip(int(offset)).Broadcast() }
	add := func(a, b vec.F32) vec.F32 { return a.Add(b) }
	addBias := func() {
		sums.Combine(block.NewStride(field(k, unsafe.Offsetof(args.BiasStride))).From(r.bias.Array(vec.Float32).At(col).Address()), add)
	}

	if r.integer {
		add = func(a, b vec.F32) vec.F32 { return a.Bits().Add(b.Bits()).Floats() }
		on(matmul.AddOld, func() { sums.Combine(c, add) })
		on(matmul.AddBias, addBias)
		on(matmul.AddRowTerms, func() {
			sums.Broadcast(func(row int) vec.Array { return r.rowTerms.Array(vec.Byte).Skip(4 * row) }, add)
		})
	} else {
		on(matmul.Scale, func() {
			alpha := scalar(unsafe.Offsetof(args.Alpha))
			sums.Update(func(_ int, row vec.F32) vec.F32 { return row.Mul(alpha) })
		})
		on(matmul.AddOld, func() {
			beta := scalar(unsafe.Offsetof(args.Beta))
			sums.Combine(c, func(row, old vec.F32) vec.F32 { return old.MulAdd(beta, row) })
		})
		on(matmul.AddBias, addBias)
		on(matmul.ReLU, func() { sums.Update(func(_ int, row vec.F32) vec.F32 { return vmath.ReLU(row) }) })
	}
	sums.Store(c, vec.Float32)
}

// finishSums finishes sums that were left in memory, as a block's A. Integer sums
// become float32 instead, times a row of scales, which is B, plus the bias.
func finishSums(k *vec.Kernel, fromIntegers bool) {
	r := newResult(k, false)
	nextSums, nextC := walk(k, unsafe.Offsetof(args.A)), walk(k, unsafe.Offsetof(args.C))
	run := k.Run(field(k, unsafe.Offsetof(args.Cols)), 2)
	k.Repeat(field(k, unsafe.Offsetof(args.Rows)), func() {
		from, to, col := nextSums(), nextC(), k.Int(0)
		at := func(row vec.Int) block.Rows { return block.Dense(row.Array(vec.Float32).At(col)) }
		run.Each(func(span vec.Span) {
			sums := block.Load(at(from), vec.Float32, 1, span)
			if fromIntegers {
				bias := at(r.bias)(0).Load(span)
				sums.Combine(at(field(k, unsafe.Offsetof(args.B))), func(sum, scale vec.F32) vec.F32 {
					return vec.ToFloats(sum.Bits()).MulAdd(scale, bias)
				})
				sums.Store(at(to), vec.Float32)
			} else {
				r.finish(sums, at(to), col)
			}
			span.Advance(col, vec.Imm(span.Width()))
		})
		r.advance(k.Int(1))
	})
}
