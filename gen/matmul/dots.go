package matmul

import (
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/matmul"
)

var dotArgs matmul.Dots

// dots reads Y once, in place. It serves products with so few rows that packing
// the other operand would take longer than using it.
func dots(k *vec.Kernel, yElem vec.Elem) {
	rowsOf := func(matrix uintptr) (first vec.Int, stride vec.Int) {
		return field(k, matrix), field(k, matrix+unsafe.Offsetof(dotArgs.X.Stride))
	}
	y, yStride := rowsOf(unsafe.Offsetof(dotArgs.Y))
	yRows := field(k, unsafe.Offsetof(dotArgs.YRows))
	lastY, nextY := yRows.Sub(vec.Imm(1)).Times(yStride).Add(y), block.Walk(y, yStride)
	ahead := yStride.Mul(matmul.DotRows)
	// A row of X takes a register, and one for each of its sums. Y takes one, or two to be widened.
	most := min(4, (k.Target.Registers()-4/yElem.Bytes())/(1+matmul.DotRows))

	k.Count(yRows, matmul.DotRows, func(j vec.Int) {
		ys := block.Cursor(func() vec.Int { return nextY().Min(lastY) }).Take(matmul.DotRows)
		nextX, nextSums := block.Walk(rowsOf(unsafe.Offsetof(dotArgs.X))), block.Walk(rowsOf(unsafe.Offsetof(dotArgs.Sums)))
		left := field(k, unsafe.Offsetof(dotArgs.XRows))
		for m := most; m >= 1; m-- {
			k.While(left.AtLeast(vec.Imm(m)), func() {
				registers := 1
				if m == 1 {
					registers = 2 // or four chains of sums would hold up the loads
				}
				run := k.Run(field(k, unsafe.Offsetof(dotArgs.Depth)), registers)
				xs, i, later := nextX.Take(m), k.Int(0), ahead.Var()
				var sums [matmul.DotRows]block.Block
				for c := range sums {
					sums[c] = block.Zero(k, m, k.Whole(registers))
				}
				run.Each(func(span vec.Span) {
					x := block.Load(func(r int) vec.Array { return xs(r).As(vec.Float32).At(i) }, vec.Float32, m, span)
					for c := range sums {
						column := ys(c).As(yElem).At(i).Load(span)
						sums[c].Update(func(r int, sum vec.F32) vec.F32 { return x.Row(r).MulAdd(column, sum) })
						if span.IsWhole() {
							ys(c).At(later).As(yElem).Prefetch(span)
						}
					}
					span.Advance(i, vec.Imm(span.Width()))
					span.Advance(later, vec.Imm(span.Width()*yElem.Bytes()))
				})
				for r := range m {
					to := nextSums().Array(vec.Float32).At(j)
					var four [matmul.DotRows]vec.Bytes
					for c := range four {
						four[c] = sums[c].Row(r).Fold().Bytes()
					}
					block.Totals(four, vec.Bytes.AddFloats).AddFloats(k.LoadPieces(vec.ChunkBytes, to)).Store(to)
				}
				left.Advance(vec.Imm(-m))
			})
		}
	})
}
