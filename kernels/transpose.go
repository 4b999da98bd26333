package kernels

import (
	"cmp"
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
	size, rows, cols := mem.SizeOf[T](), src.Rows, src.Cols
	toLen, fromLen := extent(dst.Rows, dst.Cols, dst.Stride), extent(rows, cols, src.Stride)
	// A small, plain call takes about as long as its checks, so it builds nothing.
	if toLen <= uint(len(dst.Data)) && fromLen <= uint(len(src.Data)) && dst.Rows == cols && dst.Cols == rows &&
		rows*cols*size <= min(inFirstCache, mem.StreamAbove) && !mem.RaceEnabled {
		if to, from := mem.Bytes(dst.Data[:toLen]), mem.Bytes(src.Data[:fromLen]); !mem.Overlap(to, from) {
			dstStride, srcStride := max(dst.Stride, rows)*size, max(src.Stride, cols)*size
			if size == 4 {
				transpose4(to, from, rows, cols, dstStride, srcStride)
			} else {
				transposition{size, dstStride, srcStride}.block(to, from, rows, cols)
			}
			return
		}
	}
	if err := checkAndTranspose(&dst, &src); err != nil {
		panic(failed("Transpose", err).Error())
	}
}

func checkAndTranspose[T Element](dst, src *Matrix[T]) error {
	if err := cmp.Or(dst.check("dst"), src.check("src")); err != nil {
		return err
	}
	if dst.Rows != src.Cols || dst.Cols != src.Rows {
		return fmt.Errorf("dst is %d×%d, need %d×%d, since src is %d×%d", dst.Rows, dst.Cols, src.Cols, src.Rows, src.Rows, src.Cols)
	}
	to, from := dst.view(), src.view()
	inPlace := to.overlaps(&from)
	if inPlace && (!mem.Same(to.data, from.data) || src.Rows != src.Cols) {
		return errors.New("dst overlaps src, need separate memory, or the very same square")
	}
	from.noteRead()
	to.noteWrite()
	if t := (transposition{mem.SizeOf[T](), to.stride, from.stride}); inPlace {
		t.inPlace(to.data, src.Rows)
	} else if len(from.data) > 0 {
		t.run(to.data, from.data, src.Rows, src.Cols, 2*from.rows*from.width > mem.StreamAbove)
	}
	return nil
}
