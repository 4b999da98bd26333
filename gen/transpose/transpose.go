// Package transpose describes the kernels that transpose matrices and copy rows.
package transpose

import (
	"fmt"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
)

// elementSizes includes those of the channel blocks of tensors.
var elementSizes = []int{1, 2, 4, 8, 16, 32}

// Kernels lists a transposition of any shape for each element size.
func Kernels() []emit.Kernel {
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
	using := func(t block.Tile, conds ...vec.Cond) vec.Case {
		for _, side := range []struct {
			have vec.Int
			need int
		}{{rows, t.Rows}, {cols, t.Cols}} {
			if side.need > 1 {
				conds = append(conds, side.have.AtLeast(vec.Imm(side.need)))
			}
		}
		return vec.Case{When: conds, Do: func() { k.cover(t) }}
	}
	register := k.Target.RegisterBytes()

	cases := []vec.Case{using(k.tile(register, register))}

	for n := 1; n <= thinSide && n*k.size < register; n++ {
		long := register / k.size
		if n%2 != 0 && n > 1 && k.size < vec.ChunkBytes {
			long *= 2 // a network takes an even number of registers
		}
		tall := block.Transposition(long, n, k.size).FromDense()
		wide := block.Transposition(n, long, k.size).ToDense()
		cases = append(cases,
			using(tall, cols.Equal(vec.Imm(n)), srcStride.Equal(vec.Imm(n*k.size))),
			using(wide, rows.Equal(vec.Imm(n)), dstStride.Equal(vec.Imm(n*k.size))))
	}

	// Sides in bytes, the quickest first. Short ones move in pieces.
	for _, sides := range [][2]int{{64, 32}, {32, 32}, {64, 16}, {32, 16}, {16, 16}, {32, 8}, {8, 8}, {32, 4}, {32, 2}, {32, 1}} {
		long, short := sides[0], sides[1]
		fillsTwoChunks := long*short/k.size >= 2*vec.ChunkBytes
		if long > register || short >= register || short < k.size || long == k.size || !fillsTwoChunks {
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
	rows, cols := k.FixedArg("rows"), k.FixedArg("cols")
	move := func(r, c vec.Int) { t.Move(k.Kernel, dst.at(c, r), src.at(r, c)) }
	if t.Rows >= t.Cols {
		k.Cover(cols, t.Cols, func(c vec.Int) { k.Cover(rows, t.Rows, func(r vec.Int) { move(r, c) }) })
	} else {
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
