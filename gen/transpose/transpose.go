// Package transpose describes the kernels that transpose matrices and copy rows.
package transpose

import (
	"fmt"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/mem"
)

// Kernels lists a transposition for each element size, and the row copies. The
// elements of 16 and 32 bytes are the channel blocks of tensors.
func Kernels() []emit.Kernel {
	var kernels []emit.Kernel
	for size := 1; size <= 32; size *= 2 {
		kernels = append(kernels, emit.Kernel{
			Name: fmt.Sprint("transpose", size),
			Doc: fmt.Sprintf("transposes rows×cols elements of %d bytes, one at the least. Strides are in bytes.\n"+
				"// With stream, dst's rows are whole, aligned cache lines and src's are no shorter than one.", size),
			Params:   "dst, src []byte, rows, cols, dstStride, srcStride, ahead int, stream bool",
			Fallback: fmt.Sprintf("purego.Transpose[[%d]byte]", size),
			Describe: func(k *vec.Kernel) { transposer{k, size}.describe() },
		})
	}
	return append(kernels, rowKernels()...)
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
	rows, cols := k.IntArg("rows"), k.IntArg("cols")
	dstStride, srcStride := k.IntArg("dstStride"), k.IntArg("srcStride")
	using := func(t block.Tile, conds ...vec.Cond) vec.Case {
		for _, side := range []struct {
			have vec.Int
			need int
		}{{rows, t.Rows}, {cols, t.Cols}} {
			if side.need > 1 {
				conds = append(conds, side.have.AtLeast(vec.Imm(side.need)))
			}
		}
		return vec.Case{When: conds, Do: func() { k.cover(t, false) }}
	}
	register := k.Target.RegisterBytes()

	cases := []vec.Case{{When: []vec.Cond{k.BoolArg("stream")}, Do: func() {
		k.cover(k.tile(mem.CacheLine, register), true)
		k.Fence()
	}}, using(k.tile(register, register))}

	for n := 1; n <= thinSide && n*k.size < register; n++ {
		long := register / k.size
		if n%2 != 0 && n > 1 && k.size < vec.ChunkBytes {
			long *= 2 // a network takes an even number of registers
		}
		tall := block.Transposition(long, n, k.size).FromDense()
		wide := tall.Inverse()
		wide.Rows, wide.Cols = n, long
		wide.From = func(r, c int) block.Place { return tall.To(c, r) }
		wide.To = func(r, c int) block.Place { return tall.From(c, r) }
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

func (k transposer) cover(t block.Tile, stream bool) {
	dst, src := k.SliceArg("dst", vec.Byte).Address(), k.SliceArg("src", vec.Byte).Address()
	dstStride, srcStride := block.NewStride(k.IntArg("dstStride")), block.NewStride(k.IntArg("srcStride"))
	rows, cols := k.IntArg("rows"), k.IntArg("cols")
	origin := func(first, row vec.Int, stride block.Stride, col vec.Int) block.Rows {
		return stride.From(row.Times(stride.Bytes).Add(first).Add(col.Mul(vec.Imm(k.size))))
	}
	move := func(r, c vec.Int) {
		to, from := origin(dst, c, dstStride, r), origin(src, r, srcStride, c)
		if stream {
			t.Stream(k.Kernel, to, from)
		} else {
			t.Move(k.Kernel, to, from)
		}
		if t.Rows*k.size >= k.Target.RegisterBytes() && t.Cols*k.size >= k.Target.RegisterBytes() {
			ahead := k.IntArg("ahead")
			k.If(ahead.NonZero(), func() {
				next := srcStride.From(from(0).Address().Add(ahead))
				for r := range t.Rows {
					next(r).PrefetchLine()
				}
			})
		}
	}
	if t.Rows >= t.Cols {
		k.Cover(cols, t.Cols, func(c vec.Int) { k.Cover(rows, t.Rows, func(r vec.Int) { move(r, c) }) })
	} else {
		k.Cover(rows, t.Rows, func(r vec.Int) { k.Cover(cols, t.Cols, func(c vec.Int) { move(r, c) }) })
	}
}
