package kernels

import (
	"errors"
	"fmt"

	"github.com/avokern/avokern/internal/mem"
)

// Transpose writes the transpose of src to dst:
//
//	dst.Data[c*dst.Stride+r] = src.Data[r*src.Stride+c]
//
// A square may be its own dst. It panics if the shapes disagree, if Data is too
// short, or if the two share an element in any other way.
func Transpose[T Element](dst, src Matrix[T]) {
	if !dst.isSound() || !src.isSound() || dst.Rows != src.Cols || dst.Cols != src.Rows {
		refuseTranspose(errors.Join(dst.check("dst"), src.check("src")), dst.Rows, dst.Cols, src.Rows, src.Cols)
	}
	to, from := dst.view(), src.view()
	if len(from.data) == 0 {
		return
	}
	t := transposition{mem.SizeOf[T](), to.stride, from.stride}
	inPlace := to.overlaps(&from)
	if inPlace && (!mem.Same(to.data, from.data) || src.Rows != src.Cols) {
		panic("kernels: Transpose: dst overlaps src, need separate memory, or the very same square")
	}
	from.noteRead()
	to.noteWrite()
	switch bytes := from.rows * from.width; {
	case inPlace:
		t.inPlace(to.data, src.Rows)
	case bytes <= inFirstCache && 2*bytes <= mem.StreamAbove:
		t.block(to.data, from.data, src.Rows, src.Cols, 0, false)
	default:
		t.run(to.data, from.data, src.Rows, src.Cols, 2*bytes > mem.StreamAbove)
	}
}

func refuseTranspose(err error, dstRows, dstCols, srcRows, srcCols int) {
	if err == nil {
		err = fmt.Errorf("dst is %d×%d, need %d×%d, since src is %d×%d", dstRows, dstCols, srcCols, srcRows, srcRows, srcCols)
	}
	panic(failed("Transpose", err).Error())
}
