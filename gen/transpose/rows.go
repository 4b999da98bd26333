package transpose

import (
	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/mem"
)

// RowKernels lists the copies of rows.
func RowKernels() []emit.Kernel {
	const streams = "\n// With stream, dst's rows are whole, aligned cache lines."
	start := func(k *vec.Kernel, name string) vec.Int { return k.SliceArg(name, vec.Byte).Address() }
	return []emit.Kernel{{
		Name:     "copyRows",
		Doc:      "copies rows of one byte or more. Strides are in bytes." + streams,
		Params:   "dst, src []byte, rows, bytes, dstStride, srcStride int, stream bool",
		Fallback: "purego.CopyRows",
		Describe: func(k *vec.Kernel) {
			copyRows(k, k.IntArg("rows"), block.Walk(start(k, "src"), k.IntArg("srcStride")))
		},
	}, {
		Name:     "gatherRows",
		Doc:      "is copyRows from the rows of src that index names, or from zeros for a negative one." + streams,
		Params:   "dst, src, zeros []byte, index []int, bytes, dstStride, srcStride int, stream bool",
		Fallback: "purego.GatherRows",
		Describe: func(k *vec.Kernel) {
			copyRows(k, k.LenArg("index"), block.WalkIndexed(k, start(k, "src"), k.IntArg("srcStride"), start(k, "index"), start(k, "zeros")))
		},
	}}
}

func copyRows(k *vec.Kernel, rows vec.Int, nextSrc block.Cursor) {
	nextDst := block.Walk(k.SliceArg("dst", vec.Byte).Address(), k.IntArg("dstStride"))
	bytes, register := k.IntArg("bytes"), k.Target.RegisterBytes()
	eachRow := func(cond vec.Cond, copyRow func(dst, src vec.Array)) vec.Case {
		return vec.Case{When: []vec.Cond{cond}, Do: func() {
			k.Repeat(rows, func() { copyRow(nextDst().Array(vec.Byte), nextSrc().Array(vec.Byte)) })
		}}
	}
	move := func(dst, src vec.Array, size int) {
		for at, piece := 0, min(size, register); at < size; at += piece {
			k.LoadPieces(piece, src.Skip(at)).StorePieces(piece, dst.Skip(at))
		}
	}

	streamed := eachRow(k.BoolArg("stream"), func(dst, src vec.Array) { streamLines(k, dst, src, bytes.Shr(6)) })
	const longest = 4 * mem.CacheLine
	cases := []vec.Case{{When: streamed.When, Do: func() {
		streamed.Do()
		k.Fence()
	}}, eachRow(bytes.AtLeast(vec.Imm(longest)), func(dst, src vec.Array) {
		// After the first line, stores are aligned until the last step.
		move(dst, src, mem.CacheLine)
		i, last := toNextLine(k, dst), bytes.Sub(vec.Imm(longest/2))
		k.While(i.Less(last), func() {
			move(dst.At(i), src.At(i), longest/2)
			i.Advance(vec.Imm(longest / 2))
		})
		move(dst.At(last), src.At(last), longest/2)
	})}
	for size := longest / 2; size >= 1; size /= 2 {
		if size > 1 {
			cases = append(cases, eachRow(bytes.AtLeast(vec.Imm(size+1)), func(dst, src vec.Array) {
				move(dst, src, size)
				move(dst.At(bytes).Skip(-size), src.At(bytes).Skip(-size), size)
			}))
		}
		cases = append(cases, eachRow(bytes.Equal(vec.Imm(size)), func(dst, src vec.Array) { move(dst, src, size) }))
	}
	k.Switch(cases...)
}

// streamLines copies cache lines past the caches, from where dst meets the first.
func streamLines(k *vec.Kernel, dst, src vec.Array, lines vec.Int) {
	i, register := toNextLine(k, dst), k.Target.RegisterBytes()
	k.Repeat(lines, func() {
		for at := 0; at < mem.CacheLine; at += register {
			k.LoadPieces(register, src.At(i).Skip(at)).Stream(dst.At(i).Skip(at))
		}
		i.Advance(vec.Imm(mem.CacheLine))
	})
}

func toNextLine(k *vec.Kernel, a vec.Array) vec.Int {
	return k.Int(0).Sub(a.Address()).And(vec.Imm(mem.CacheLine - 1))
}
