package kernels

import (
	"fmt"

	"github.com/avokern/avokern/internal/mem"
)

// A Shape is the sizes of an activation tensor: images, channels, height and width.
type Shape struct{ N, C, H, W int }

// Reorder copies a tensor from one layout to another. With b channels side by
// side (1 in NCHW and C in NHWC), element (n, c, h, w) is at
//
//	(((n*(C/b) + c/b)*H + h)*W + w)*b + c%b
//
// Both slices hold N·C·H·W elements and must not overlap, and a blocked layout's
// b must divide C. For a padded tensor, count the rim in H and W.
func Reorder[T Element](dst []T, to Layout, src []T, from Layout, shape Shape) error {
	return failed("Reorder", reorder(mem.Bytes(dst), to, mem.Bytes(src), from, shape, mem.SizeOf[T]()))
}

func reorder(dst []byte, to Layout, src []byte, from Layout, s Shape, size int) error {
	count, ok := checkedProduct(s.N, s.C, s.H, s.W)
	switch {
	case s.N|s.C|s.H|s.W < 0:
		return fmt.Errorf("shape is %+v, need sizes of 0 or more", s)
	case !ok:
		return fmt.Errorf("shape is %+v, need sizes whose product does not overflow", s)
	}
	if err := to.check("to", "shape.C", s.C); err != nil {
		return err
	}
	if err := from.check("from", "shape.C", s.C); err != nil {
		return err
	}
	switch {
	case len(dst)/size != count:
		return fmt.Errorf("len(dst) is %d, need %d", len(dst)/size, count)
	case len(src)/size != count:
		return fmt.Errorf("len(src) is %d, need %d", len(src)/size, count)
	case mem.Overlap(dst, src):
		return overlapping("dst", "src")
	case count == 0:
		return nil
	}
	mem.NoteRead(src)
	mem.NoteWrite(dst)

	// A plane of the wider block is a matrix of pixels by narrower blocks, and the
	// planes of the narrower block are its transpose.
	narrow, wide := min(to.block(s.C), from.block(s.C)), max(to.block(s.C), from.block(s.C))
	rows, cols := s.H*s.W, wide/narrow
	if to.block(s.C) == wide {
		rows, cols = cols, rows
	}
	transposePlanes(dst, src, rows, cols, size*narrow)
	return nil
}

// transposePlanes transposes each of many dense matrices.
func transposePlanes(dst, src []byte, rows, cols, size int) {
	const tinyPlane = 32 // elements that take less time than a call
	t, plane := transposition{size, rows * size, cols * size}, rows*cols*size
	switch {
	case rows == 1 || cols == 1:
		copyBytes(dst, src)
	case rows*cols <= tinyPlane && size < 16 && len(dst) > tinyPlane*plane:
		// One call moves the same element of many planes.
		for at, batch := 0, inFirstCache/plane; at < len(dst); at += batch * plane {
			for i := range rows * cols {
				to, from := t.at(dst[at:], src[at:], i/cols, i%cols)
				copyRows(to, from, min(batch, (len(dst)-at)/plane), size, plane, plane, false)
			}
		}
	default:
		// A fence follows each plane, and a small one does not repay it.
		stream := 2*len(dst) > mem.StreamAbove && plane > min(inFirstCache, mem.StreamAbove)
		for at := 0; at < len(dst); at += plane {
			t.run(dst[at:], src[at:], rows, cols, stream)
		}
	}
}
