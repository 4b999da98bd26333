package matmul

import (
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/gen/vmath"
	"github.com/avokern/avokern/internal/matmul"
)

// biasAt returns the bias from an element on.
func biasAt(k *vec.Kernel, row, col vec.Int) block.Rows {
	stride := block.NewStride(field(k, unsafe.Offsetof(args.BiasStride)))
	return stride.From(row.Times(stride.Bytes).Add(field(k, unsafe.Offsetof(args.Bias))).Array(vec.Float32).At(col).Address())
}

// finish finishes the sums of a row and column on in registers, as the kernel's
// matmul.Result says, and stores them.
func finish(k *vec.Kernel, integer bool, sums block.Block, c block.Rows, row, col vec.Int) {
	steps := field(k, unsafe.Offsetof(args.Steps))
	on := func(step matmul.Steps, body func()) { k.If(steps.HasAny(int(step)), body) }
	scalar := func(offset uintptr) vec.F32 { return k.IntArg("work").Array(vec.Byte).Skip(int(offset)).Broadcast() }
	add := func(a, b vec.F32) vec.F32 { return a.Add(b) }
	addBias := func() { sums.Combine(biasAt(k, row, col), add) }

	if integer {
		add = func(a, b vec.F32) vec.F32 { return a.Bits().Add(b.Bits()).Floats() }
		on(matmul.Resume, func() { sums.Combine(c, add) })
		on(matmul.AddBias, addBias)
		on(matmul.AddRowTerms, func() {
			terms := field(k, unsafe.Offsetof(args.RowTerms)).Array(vec.Float32).At(row.Var())
			sums.Broadcast(func(r int) vec.Array { return terms.Skip(r) }, add)
		})
	} else {
		on(matmul.Resume, func() { sums.Combine(c, add) })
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
	nextSums, nextC := walk(k, unsafe.Offsetof(args.A)), walk(k, unsafe.Offsetof(args.C))
	run := k.Run(field(k, unsafe.Offsetof(args.Cols)), 2)
	k.Count(field(k, unsafe.Offsetof(args.Rows)), 1, func(row vec.Int) {
		from, to, col := nextSums(), nextC(), k.Int(0)
		at := func(first vec.Int) block.Rows { return block.Dense(first.Array(vec.Float32).At(col)) }
		run.Each(func(span vec.Span) {
			sums := block.Load(at(from), vec.Float32, 1, span)
			if fromIntegers {
				bias := biasAt(k, row, col)(0).As(vec.Float32).Load(span)
				sums.Combine(at(field(k, unsafe.Offsetof(args.B))), func(sum, scale vec.F32) vec.F32 {
					return vec.ToFloats(sum.Bits()).MulAdd(scale, bias)
				})
				sums.Store(at(to), vec.Float32)
			} else {
				finish(k, false, sums, at(to), row, col)
			}
			span.Advance(col, vec.Imm(span.Width()))
		})
	})
}
