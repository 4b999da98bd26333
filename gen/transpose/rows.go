package transpose

import (
	"fmt"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/mem"
)

// RowKernels lists the copies of rows.
func RowKernels() []emit.Kernel {
	const streams = "\n// With stream, dst's rows are whole, aligned cache lines."
	kernels := []emit.Kernel{{
		Name:     "copyRows",
		Doc:      "copies rows of one byte or more. Strides are in bytes." + streams,
		Params:   "dst, src []byte, rows, bytes, dstStride, srcStride int, stream bool",
		Fallback: "purego.CopyRows",
		Describe: func(k *vec.Kernel) {
			copyRows(k, func() source {
				next := block.Walk(k.SliceArg("src", vec.Byte).Address(), k.IntArg("srcStride"))
				return source{next: next}
			})
		},
	}, {
		Name:     "transposeWide",
		Doc:      "transposes elements whose size is whole cache lines. With stream, dst's are aligned.",
		Params:   "dst, src []byte, rows, cols, dstStride, srcStride, size int, stream bool",
		Fallback: "purego.TransposeWide",
		Describe: transposeWide,
	}}
	for _, indexBytes := range []int{4, 8} {
		kernels = append(kernels, emit.Kernel{
			Name: fmt.Sprint("gatherRows", 8*indexBytes),
			Doc: "is copyRows from the rows of src that every step-th index names, or from zeros for a negative one.\n" +
				"// It prefetches the row that comes ahead places later, if index is that long." + streams,
			Params:   fmt.Sprintf("dst, src, zeros []byte, index []int%d, step, rows, bytes, dstStride, srcStride, ahead int, stream bool", 8*indexBytes),
			Fallback: fmt.Sprintf("purego.GatherRows[int%d]", 8*indexBytes),
			Describe: func(k *vec.Kernel) { copyRows(k, func() source { return gathered(k, indexBytes) }) },
		})
	}
	return kernels
}

// A source gives the rows to copy, and perhaps those to prefetch.
type source struct{ next, later block.Cursor }

func gathered(k *vec.Kernel, indexBytes int) source {
	start := func(name string) vec.Int { return k.SliceArg(name, vec.Byte).Address() }
	row := block.Indexed(start("src"), k.IntArg("srcStride"), start("zeros"), indexBytes)
	table, size := k.SliceArg("index", vec.Byte), k.IntArg("step").Mul(vec.Imm(indexBytes))
	entry := block.Walk(table.Address(), size)
	laterEntry := block.Walk(table.At(k.IntArg("ahead").Times(size)).Address(), size)
	last := table.Plus(indexBytes, k.LenArg("index")).Skip(-indexBytes).Address()
	return source{func() vec.Int { return row(entry()) }, func() vec.Int { return row(laterEntry().Min(last)) }}
}

// A rowCopy is one row's addresses.
type rowCopy struct {
	k        *vec.Kernel
	dst, src vec.Array
	later    *vec.Array
}

// at returns the copy from byte i + skip on.
func (c rowCopy) at(i vec.Int, skip int) rowCopy {
	c.dst, c.src = c.dst.At(i).Skip(skip), c.src.At(i).Skip(skip)
	if c.later != nil {
		c.later = new(c.later.At(i).Skip(skip))
	}
	return c
}

// move copies the first bytes, which are a power of two.
func (c rowCopy) move(bytes int, store func(x vec.Bytes, to vec.Array)) {
	for at, piece := 0, min(bytes, c.k.Target.RegisterBytes()); at < bytes; at += piece {
		if c.later != nil && at%mem.CacheLine == 0 {
			c.later.Skip(at).PrefetchLine()
		}
		if x := c.k.LoadPieces(piece, c.src.Skip(at)); piece < vec.ChunkBytes {
			x.StorePieces(piece, c.dst.Skip(at))
		} else {
			store(x, c.dst.Skip(at))
		}
	}
}

// stream copies cache lines past the caches, from where dst meets the first.
func (c rowCopy) stream(lines vec.Int) {
	i := c.toNextLine()
	c.k.Repeat(lines, func() {
		c.at(i, 0).move(mem.CacheLine, vec.Bytes.Stream)
		i.Advance(vec.Imm(mem.CacheLine))
	})
}

func (c rowCopy) toNextLine() vec.Int {
	return c.k.Int(0).Sub(c.dst.Address()).And(vec.Imm(mem.CacheLine - 1))
}

// copyRows has a loop for each class of lengths. A row that is no power of two
// long is two moves that overlap.
func copyRows(k *vec.Kernel, newSource func() source) {
	eachRow := func(prefetch bool, copyRow func(c rowCopy, bytes vec.Int)) func() {
		return func() {
			from, bytes := newSource(), k.IntArg("bytes")
			nextDst := block.Walk(k.SliceArg("dst", vec.Byte).Address(), k.IntArg("dstStride"))
			k.Repeat(k.IntArg("rows"), func() {
				c := rowCopy{k: k, dst: nextDst().Array(vec.Byte), src: from.next().Array(vec.Byte)}
				if prefetch && from.later != nil {
					c.later = new(from.later().Array(vec.Byte))
				}
				copyRow(c, bytes)
			})
		}
	}
	const step = 2 * mem.CacheLine
	length := k.FixedArg("bytes")
	cases := []vec.Case{{When: []vec.Cond{k.BoolArg("stream")}, Do: func() {
		eachRow(true, func(c rowCopy, bytes vec.Int) { c.stream(bytes.Shr(6)) })()
		k.Fence()
	}}, {When: []vec.Cond{length.AtLeast(vec.Imm(2*step + 1))}, Do: eachRow(true, func(c rowCopy, bytes vec.Int) {
		// After the first line, stores are aligned until the last step.
		c.move(mem.CacheLine, vec.Bytes.Store)
		i, last := c.toNextLine(), bytes.Sub(vec.Imm(step))
		k.While(i.Less(last), func() {
			c.at(i, 0).move(step, vec.Bytes.Store)
			i.Advance(vec.Imm(step))
		})
		c.at(last, 0).move(step, vec.Bytes.Store)
	})}}
	for size := step; size >= 1; size /= 2 {
		// The processor itself runs far enough ahead of short rows.
		prefetch := size >= mem.CacheLine
		cases = append(cases, vec.Case{When: []vec.Cond{length.AtLeast(vec.Imm(size + 1))}, Do: eachRow(prefetch, func(c rowCopy, bytes vec.Int) {
			c.move(size, vec.Bytes.Store)
			c.at(bytes, -size).move(size, vec.Bytes.Store)
		})})
		if size == 1 || size == 4 || size == mem.CacheLine {
			cases = append(cases, vec.Case{When: []vec.Cond{length.Equal(vec.Imm(size))}, Do: eachRow(prefetch, func(c rowCopy, _ vec.Int) {
				c.move(size, vec.Bytes.Store)
			})})
		}
	}
	k.Switch(cases...)
}

// transposeWide has its shorter side in the inner loop, so that memory sees a
// few long runs.
func transposeWide(k *vec.Kernel) {
	type side struct{ count, dstStep, srcStep vec.Int }
	size := k.FixedArg("size")
	outer := side{k.IntArg("cols"), k.IntArg("dstStride"), size.Var()}
	inner := side{k.IntArg("rows"), size.Var(), k.IntArg("srcStride")}
	k.If(outer.count.Less(inner.count), func() {
		for _, pair := range [][2]vec.Int{{outer.count, inner.count}, {outer.dstStep, inner.dstStep}, {outer.srcStep, inner.srcStep}} {
			first := pair[0].Var()
			pair[0].Set(pair[1])
			pair[1].Set(first)
		}
	})
	walk := func(copyElement func(c rowCopy)) func() {
		return func() {
			dst := block.Walk(k.SliceArg("dst", vec.Byte).Address(), outer.dstStep)
			src := block.Walk(k.SliceArg("src", vec.Byte).Address(), outer.srcStep)
			k.Repeat(outer.count, func() {
				nextDst, nextSrc := block.Walk(dst(), inner.dstStep), block.Walk(src(), inner.srcStep)
				k.Repeat(inner.count, func() { copyElement(rowCopy{k: k, dst: nextDst().Array(vec.Byte), src: nextSrc().Array(vec.Byte)}) })
			})
		}
	}
	lines := func(c rowCopy, store func(x vec.Bytes, to vec.Array)) {
		k.Count(size, mem.CacheLine, func(i vec.Int) { c.at(i, 0).move(mem.CacheLine, store) })
	}
	k.Switch(
		vec.Case{When: []vec.Cond{k.BoolArg("stream")}, Do: func() {
			walk(func(c rowCopy) {
				c.later = new(c.src.Skip(16 * mem.CacheLine))
				lines(c, vec.Bytes.Stream)
			})()
			k.Fence()
		}},
		vec.Case{When: []vec.Cond{size.Equal(vec.Imm(mem.CacheLine))}, Do: walk(func(c rowCopy) { c.move(mem.CacheLine, vec.Bytes.Store) })},
		vec.Case{Do: walk(func(c rowCopy) { lines(c, vec.Bytes.Store) })})
}
