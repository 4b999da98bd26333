package matmul

import (
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/matmul"
)

var sparseArgs matmul.Sparse

// sparse keeps a strip of one row of C in registers, and visits only the rows of
// B that a nonzero of A selects.
func sparse(k *vec.Kernel) {
	width := matmul.PanelWidth(k.Target.Lanes)
	span := k.Whole(width / k.Target.Lanes)
	panels := matmul.StripWidth(k.Target.Lanes) / width
	panelStride := block.NewStride(field(k, unsafe.Offsetof(sparseArgs.PanelStride)))
	nextStrip := block.Walk(field(k, unsafe.Offsetof(sparseArgs.B)), panelStride.Bytes.Mul(vec.Imm(panels)))

	k.Count(field(k, unsafe.Offsetof(sparseArgs.Strips)).Mul(vec.Imm(panels*width)), panels*width, func(col vec.Int) {
		strip := nextStrip()
		rows := func(matrix uintptr) block.Cursor {
			return block.Walk(field(k, matrix), field(k, matrix+unsafe.Offsetof(sparseArgs.A.Stride)))
		}
		nextA, nextBits, nextSums := rows(unsafe.Offsetof(sparseArgs.A)), rows(unsafe.Offsetof(sparseArgs.Bits)), rows(unsafe.Offsetof(sparseArgs.Sums))
		k.Repeat(field(k, unsafe.Offsetof(sparseArgs.Rows)), func() {
			a, bits, b := nextA(), nextBits(), strip.Var()
			c := nextSums().Array(vec.Float32).At(col).Address()
			inC := func(panel int) vec.Array { return c.Array(vec.Float32).Skip(panel * width) }
			sums := block.Zero(k, panels, span) // each panel is a row of the block
			k.Repeat(field(k, unsafe.Offsetof(sparseArgs.Words)), func() {
				bits.Field(0).EachBit(func(d vec.Int) {
					value := a.Array(vec.Float32).At(d).Broadcast()
					sums.Combine(panelStride.From(d.Mul(vec.Imm(4*width)).Add(b)), func(sum, row vec.F32) vec.F32 { return value.MulAdd(row, sum) })
				})
				a.Advance(vec.Imm(64 * 4))
				b.Advance(vec.Imm(64 * 4 * width))
				bits.Advance(vec.Imm(8))
			})
			sums.Combine(inC, func(sum, old vec.F32) vec.F32 { return sum.Add(old) })
			sums.Store(inC, vec.Float32)
		})
	})
}

func nonzeroBits(k *vec.Kernel) {
	nextBits := block.Walk(k.SliceArg("bits", vec.Byte).Address(), k.IntArg("bitsStride"))
	nextRow := block.Walk(k.SliceArg("a", vec.Byte).Address(), k.IntArg("stride"))
	run := k.Run(k.IntArg("depth"), 4)
	k.Repeat(k.IntArg("rows"), func() {
		bits, row := nextBits(), nextRow()
		run.Each(func(s vec.Span) {
			bits.Array(vec.Bits).StoreBits(s, row.Array(vec.Float32).Load(s).NotEqual(0))
			s.Advance(bits, vec.Imm(s.Width()/8))
			s.Advance(row, vec.Imm(4*s.Width()))
		})
	})
}
