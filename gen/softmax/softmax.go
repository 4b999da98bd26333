// Package softmax describes the softmax of a matrix's rows.
package softmax

import (
	"math"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/gen/vmath"
)

// Kernel is the softmax.
var Kernel = emit.Kernel{
	Name:     "softmax",
	Doc:      "takes the softmax of each float32 row. Strides are in bytes.",
	Params:   "dst, src []byte, rows, cols, dstStride, srcStride int",
	Fallback: "purego.Softmax",
	Describe: func(k *vec.Kernel) {
		// A short row would leave most of a wider bundle idle.
		k.IfElse(k.IntArg("cols").Less(vec.Imm(4*k.Target.Lanes)), func() { describe(k, 1) }, func() { describe(k, k.Target.Lanes/4) })
	},
}

func describe(k *vec.Kernel, registers int) {
	nextDst := block.Walk(k.SliceArg("dst", vec.Byte).Address(), k.IntArg("dstStride"))
	nextSrc := block.Walk(k.SliceArg("src", vec.Byte).Address(), k.IntArg("srcStride"))
	run, whole := k.Run(k.IntArg("cols"), registers), k.Whole(registers)
	pass := func(step func(s vec.Span, i vec.Int)) {
		i := k.Int(0)
		run.Each(func(s vec.Span) {
			step(s, i)
			s.Advance(i, vec.Imm(s.Width()))
		})
	}
	k.Repeat(k.IntArg("rows"), func() {
		dst, src := nextDst().Array(vec.Float32), nextSrc().Array(vec.Float32)

		// A NaN may be missed here. It reaches every result through the sum.
		largest := whole.Var(k.Const(float32(math.Inf(-1))))
		pass(func(s vec.Span, i vec.Int) { largest.Set(largest.AtLeast(s.Pad(src.At(i).Load(s), math.Inf(-1)))) })
		shift := vec.Reduce(largest, vec.F32.AtLeast)

		sum := vec.Widen(whole.Var(k.Zero())).Var(0)
		pass(func(s vec.Span, i vec.Int) {
			power := s.Clear(vmath.Exp(s.Clear(src.At(i).Load(s).Sub(shift))))
			dst.At(i).Store(s, power)
			sum.Set(sum.Add(vec.Widen(power)))
		})

		scale := vec.Reduce(vec.Narrow(sum), vec.F32.Add).Reciprocal()
		pass(func(s vec.Span, i vec.Int) { dst.At(i).Store(s, dst.At(i).Load(s).Mul(scale)) })
	})
}
