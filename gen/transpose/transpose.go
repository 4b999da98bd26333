// Package transpose describes the kernels that transpose matrices and copy rows.
package transpose

import (
	"fmt"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
)

// Kernels lists a transposition of any shape for each element size. Those of 16
// and 32 bytes are the channel blocks of tensors.
func Kernels(elementSizes ...int) []emit.Kernel {
	var kernels []emit.Kernel
	for _, size := range elementSizes {
		kernels = append(kernels, emit.Kernel{
			Name:     fmt.Sprint("transpose", size),
			Doc:      fmt.Sprintf("transposes rows×cols elements of %d bytes, one at the least. Strides are in bytes.", size),
			Params:   "dst, src []byte, rows, cols, dstStride, srcStride int",
			Fallback: fmt.Sprintf("purego.Transpose[[%d]byte]", size),
			Describe: func(k *vec.Kernel) { transposer{k, size}.describe() },
		})
	}
	return kernels
}

// thinSide is the most rows or columns of a dense matrix that has a tile of its own.
const thinSide = 8

type transposer struct {
	*vec.Kernel
	size int // of an element
}

// describe covers the matrix with the best tile that fits in it. The last tile
// of each row and column overlaps the one before, so edges need no other code.
func (k transposer) describe() {
	rows, cols := k.FixedArg("rows"), k.FixedArg("cols")
	dstStride, srcStride := k.FixedArg("dstStride"), k.FixedArg("srcStride")
	using := func(t block.Tile) vec.Case {
		return vec.Case{When: []vec.Cond{rows.AtLeast(vec.Imm(t.Rows)), cols.AtLeast(vec.Imm(t.Cols))}, Do: func() { k.cover(t) }}
	}
	register := k.Target.RegisterBytes()

	cases := []vec.Case{using(k.tile(register, register))}

	// Thin, dense matrices move as whole registers on both sides.
	thinnest := min(thinSide, register/k.size-1)
	thin := func(long, short, stride vec.Int, tile func(long, short int) block.Tile) vec.Case {
		var widths []vec.Case
		for n := 1; n <= thinnest; n++ {
			length := register / k.size
			if n%2 != 0 && n > 1 && k.size < vec.ChunkBytes {
				length *= 2 // a network takes an even number of registers
			}
			widths = append(widths, vec.Case{When: []vec.Cond{short.Equal(vec.Imm(n))}, Do: func() { k.cover(tile(length, n)) }})
		}
		return vec.Case{
			When: []vec.Cond{long.AtLeast(vec.Imm(2 * register / k.size)), short.Less(vec.Imm(thinnest + 1)), stride.EqualTimes(short, k.size)},
			Do:   func() { k.Switch(widths...) },
		}
	}
	if thinnest > 0 {
		cases = append(cases,
			thin(rows, cols, srcStride, func(long, short int) block.Tile { return block.Transposition(long, short, k.size).FromDense() }),
			thin(cols, rows, dstStride, func(long, short int) block.Tile { return block.Transposition(short, long, k.size).ToDense() }))
	}

	// Sides in bytes, the quickest first. Short ones move in pieces.
	for _, sides := range [][2]int{{64, 32}, {32, 32}, {64, 16}, {32, 16}, {16, 16}, {32, 8}, {8, 8}, {32, 4}, {16, 2}, {16, 1}} {
		long, short := sides[0], sides[1]
		hasNetwork := long*short/k.size >= 2*vec.ChunkBytes || short == k.size
		if long > register || short >= register || short < k.size || long == k.size || !hasNetwork {
			continue
		}
		cases = append(cases, using(k.tile(long, short)))
		if long != short {
			cases = append(cases, using(k.tile(short, long)))
		}
	}
	if k.size < register {
		cases = append(cases, using(k.tile(k.size, k.size)))
	}
	k.Switch(cases...)
}

// tile returns the transposition that writes and reads rows of so many bytes.
func (k transposer) tile(dstBytes, srcBytes int) block.Tile {
	return block.Transposition(dstBytes/k.size, srcBytes/k.size, k.size)
}

func (k transposer) cover(t block.Tile) {
	dst, src := k.matrix("dst"), k.matrix("src")
	rows, cols := k.IntArg("rows"), k.IntArg("cols")
	move := func(r, c vec.Int) { t.Move(k.Kernel, dst.at(c, r), src.at(r, c)) }
	switch {
	case t.Rows == t.Cols && t.Rows*k.size == k.Target.RegisterBytes():
		// Along diagonals, so that at a stride of a power of two neither side stays
		// in one set of the cache.
		last := cols.Sub(vec.Imm(t.Cols))
		k.Count(cols, t.Cols, func(first vec.Int) {
			c := first.Var()
			k.Cover(rows, t.Rows, func(r vec.Int) {
				move(r, c.Min(last))
				c.Advance(vec.Imm(t.Cols))
				c.Set(c.Sub(cols).IfNegative(c, k.Int(0)))
			})
		})
	case t.Rows > t.Cols:
		k.Cover(cols, t.Cols, func(c vec.Int) { k.Cover(rows, t.Rows, func(r vec.Int) { move(r, c) }) })
	default:
		k.Cover(rows, t.Rows, func(r vec.Int) { k.Cover(cols, t.Cols, func(c vec.Int) { move(r, c) }) })
	}
}

type matrix struct {
	first  vec.Int
	stride block.Stride
	size   int
}

func (k transposer) matrix(name string) matrix {
	return matrix{k.SliceArg(name, vec.Byte).Address(), block.NewStride(k.IntArg(name + "Stride")), k.size}
}

// at returns the rows from an element on.
func (m matrix) at(row, col vec.Int) block.Rows {
	return m.stride.From(row.Times(m.stride.Bytes).Add(m.first).Array(vec.Byte).Plus(m.size, col).Address())
}
