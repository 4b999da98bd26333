package kernels

import (
	"cmp"
	"fmt"

	"github.com/avokern/avokern/internal/mem"
)

// Index is the types of row numbers.
type Index interface{ ~int | ~int32 | ~int64 }

// GatherRows copies to row i of dst the row index[i] of src, or zeros if that
// index is negative. This is an embedding lookup.
//
// It returns an error, having written nothing, if an index is src.Rows or more,
// if the shapes disagree, or if dst overlaps an input.
func GatherRows[T Element, I Index](dst, src Matrix[T], index []I) error {
	if err := cmp.Or(dst.check("dst"), src.check("src")); err != nil {
		return failed("GatherRows", err)
	}
	to, from, table := dst.view(), src.view(), vectorView(index)
	var err error
	switch {
	case dst.Cols != src.Cols:
		err = fmt.Errorf("dst.Cols is %d, need src.Cols, which is %d", dst.Cols, src.Cols)
	case len(index) != dst.Rows:
		err = fmt.Errorf("len(index) is %d, need dst.Rows, which is %d", len(index), dst.Rows)
	case to.overlaps(&from):
		err = overlapping("dst", "src")
	case to.overlaps(&table):
		err = overlapping("dst", "index")
	default:
		err = checkIndex("index", index, "src", src.Rows)
	}
	if err != nil || len(to.data) == 0 {
		return failed("GatherRows", err)
	}
	to.noteWrite()

	mem.NoteRead(table.data)
	for i := 0; mem.RaceEnabled && i < len(index); i++ {
		if index[i] >= 0 {
			mem.NoteRead(from.row(int(index[i]))[:from.width])
		}
	}

	width := min(to.width, len(zeros))
	batch, ahead := maxCallBytes/max(width, 4*mem.CacheLine), max(1, min(32, 4096/width))
	stream := 2*to.rows*to.width > mem.StreamAbove && to.isAligned() && to.width%mem.CacheLine == 0
	for first := 0; first < len(index); first += batch {
		rows := min(batch, len(index)-first)
		for at := 0; at < to.width; at += width {
			d, s, bytes := to.row(first)[at:], from.data[min(at, len(from.data)):], min(width, to.width-at)
			if mem.SizeOf[I]() == 4 {
				gatherRows32(d, s, zeros[:], mem.Cast[int32](index[first:]), 1, rows, bytes, to.stride, from.stride, ahead, stream)
			} else {
				gatherRows64(d, s, zeros[:], mem.Cast[int64](index[first:]), 1, rows, bytes, to.stride, from.stride, ahead, stream)
			}
		}
	}
	return nil
}

// zeros is never written.
var zeros [32 << 10]byte

// checkIndex takes four entries a step, since short rows take no longer to copy.
func checkIndex[I Index](name string, index []I, matrix string, rows int) error {
	i, last := 0, int64(rows)-1
	for rest := index; len(rest) >= 4; rest, i = rest[4:], i+4 {
		if max(int64(rest[0]), int64(rest[1]), int64(rest[2]), int64(rest[3])) > last {
			break
		}
	}
	for ; i < len(index); i++ {
		if int64(index[i]) > last {
			return fmt.Errorf("%s[%d] is %d, need less than %s.Rows, which is %d", name, i, int64(index[i]), matrix, rows)
		}
	}
	return nil
}
