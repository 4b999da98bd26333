package transpose

import (
	"fmt"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/mem"
)

// StreamKernels lists the transpositions that write past the caches.
func StreamKernels(elementSizes ...int) []emit.Kernel {
	var kernels []emit.Kernel
	for _, size := range elementSizes {
		kernels = append(kernels, emit.Kernel{
			Name: fmt.Sprint("streamTranspose", size),
			Doc: `transposes past the caches. The rows of dst are whole cache lines, and those
// of src one at the least. Unless ahead is 0, the block that many bytes after src is prefetched.
// If dst's rows are not aligned, stage holds a line's elements of them at a time, and one
// line's bytes of each are left out: some before its first whole line, and the rest at its end.`,
			Params:   "dst, src, stage []byte, rows, cols, dstStride, srcStride, ahead int",
			Fallback: fmt.Sprintf("purego.StreamTranspose[[%d]byte]", size),
			Describe: func(k *vec.Kernel) {
				t := transposer{k, size}
				k.IfElse(k.LenArg("stage").NonZero(), t.streamStaged, t.streamAligned)
				k.Fence()
			},
		})
	}
	return kernels
}

// blockLines is the width of the blocks that the caller cuts, in cache lines.
const blockLines = 16

// streamAligned prefetches the next block row by row, which suits memory better
// than the order in which its tiles read it.
func (k transposer) streamAligned() {
	dst, src := k.matrix("dst"), k.matrix("src")
	t := k.tile(mem.CacheLine, k.Target.RegisterBytes())
	tileLines := t.Rows * t.Cols * k.size / mem.CacheLine
	piece := min(tileLines, blockLines) * mem.CacheLine
	pieces := k.Int(blockLines * mem.CacheLine / piece)
	ahead, gap := k.FixedArg("ahead"), src.stride.Bytes.Sub(vec.Imm(blockLines*mem.CacheLine))
	nextPiece := block.WalkPlanes(k.Kernel, src.first.Add(ahead), k.Int(piece), pieces, pieces, gap.IfNegative(k.Int(0), gap))
	k.Cover(k.FixedArg("cols"), t.Cols, func(c vec.Int) {
		k.Cover(k.FixedArg("rows"), t.Rows, func(r vec.Int) {
			t.Stream(k.Kernel, dst.at(c, r), src.at(r, c))
			k.If(ahead.NonZero(), func() {
				k.Repeat(k.Int(tileLines*mem.CacheLine/piece), func() {
					at := nextPiece().Array(vec.Byte)
					for offset := 0; offset < piece; offset += mem.CacheLine {
						at.Skip(offset).PrefetchFar()
					}
				})
			})
		})
	})
}

func (k transposer) streamStaged() {
	dst, src := k.matrix("dst"), k.matrix("src")
	t := k.tile(k.Target.RegisterBytes(), k.Target.RegisterBytes())
	rows := k.IntArg("rows")
	stage := matrix{k.SliceArg("stage", vec.Byte).Address(), block.NewStride(rows.Mul(vec.Imm(k.size))), k.size}
	k.Cover(k.FixedArg("cols"), t.Cols, func(c vec.Int) {
		k.Cover(rows, t.Rows, func(r vec.Int) {
			from := src.at(r, c)
			t.Move(k.Kernel, stage.at(k.Int(0), r), from)
			ahead := src.stride.From(from(0).Skip(2 * mem.CacheLine).Address())
			for r := range t.Rows {
				ahead(r).PrefetchLine()
			}
		})
		nextDst, nextSrc := block.Walk(dst.at(c, k.Int(0))(0).Address(), dst.stride.Bytes), block.Walk(stage.first, stage.stride.Bytes)
		lines := stage.stride.Bytes.Shr(6).Sub(vec.Imm(1))
		k.Repeat(k.Int(t.Cols), func() {
			rowCopy{k: k.Kernel, dst: nextDst().Array(vec.Byte), src: nextSrc().Array(vec.Byte)}.stream(lines)
		})
	})
}
