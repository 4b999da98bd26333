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

	// The kernel reads a copy of the indices, so a caller's race cannot lead it astray.
	var rows [128]int
	width := min(to.width, len(zeros))
	batch := min(len(rows), maxCallBytes/width)
	stream := 2*to.rows*to.width > mem.StreamAbove && to.isWholeLines()
	for first := 0; first < len(index); first += batch {
		part := index[first:min(first+batch, len(index))]
		for i, r := range part {
			rows[i] = int(max(min(int64(r), int64(src.Rows-1)), -1))
			if mem.RaceEnabled && rows[i] >= 0 {
				mem.NoteRead(from.row(rows[i])[:from.width])
			}
		}
		for at := 0; at < to.width; at += width {
			gatherRows(to.row(first)[at:], from.data[min(at, len(from.data)):], zeros[:], rows[:len(part)], min(width, to.width-at), to.stride, from.stride, stream)
		}
	}
	return nil
}

// zeros is never written.
var zeros [32 << 10]byte

func checkIndex[I Index](name string, index []I, matrix string, rows int) error {
	for i, r := range index {
		if int64(r) >= int64(rows) {
			return fmt.Errorf("%s[%d] is %d, need less than %s.Rows, which is %d", name, i, int64(r), matrix, rows)
		}
	}
	return nil
}
