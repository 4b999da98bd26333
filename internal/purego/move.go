package purego

import (
	"slices"

	"github.com/avokern/avokern/internal/mem"
)

// Transpose transposes rows×cols elements of type T. Strides are in bytes,
// and that of dst is whole elements.
func Transpose[T any](dst, src []byte, rows, cols, dstStride, srcStride int) {
	to, step := mem.Cast[T](dst), dstStride/mem.SizeOf[T]()
	row := func(r int) []T { return mem.Cast[T](src[r*srcStride:])[:cols] }
	// Four rows at a time share a bounds check, and fill more of each line of dst.
	r := 0
	for ; r+4 <= rows; r += 4 {
		a, b, c, d := row(r), row(r+1), row(r+2), row(r+3)
		for j, at := 0, r; j < len(a); j, at = j+1, at+step {
			four := to[at : at+4 : at+4]
			four[0], four[1], four[2], four[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; r < rows; r++ {
		for j, x := range row(r) {
			to[j*step+r] = x
		}
	}
}

// StreamTranspose is Transpose for rows of dst that are whole cache lines. With a
// stage, it leaves out one line's bytes of each: some before the row's first
// whole line, and the rest at its end.
func StreamTranspose[T any](dst, src, stage []byte, rows, cols, dstStride, srcStride, _ int) {
	if len(stage) == 0 {
		Transpose[T](dst, src, rows, cols, dstStride, srcStride)
		return
	}
	width, strip := rows*mem.SizeOf[T](), mem.CacheLine/mem.SizeOf[T]()
	for first := 0; first < cols; first += strip {
		n := min(strip, cols-first)
		Transpose[T](stage, src[first*mem.SizeOf[T]():], rows, n, width, srcStride)
		for c := range n {
			row := dst[(first+c)*dstStride:]
			skip := mem.ToNextLine(row)
			copy(row[skip:], stage[c*width+skip:][:width-mem.CacheLine])
		}
	}
}

// TransposeWide is Transpose for elements of any size.
func TransposeWide(dst, src []byte, rows, cols, dstStride, srcStride, size int, _ bool) {
	for c := range cols {
		CopyRows(dst[c*dstStride:], src[c*size:], rows, size, size, srcStride, false)
	}
}

// CopyRows copies rows of some bytes.
func CopyRows(dst, src []byte, rows, bytes, dstStride, srcStride int, _ bool) {
	for r := range rows {
		copy(dst[r*dstStride:][:bytes], src[r*srcStride:][:bytes])
	}
}

// GatherRows is CopyRows from the rows that every step-th index names, or from zeros for a
// negative one.
func GatherRows[I int32 | int64](dst, src, zeros []byte, index []I, step, rows, bytes, dstStride, srcStride, _ int, _ bool) {
	for r := range rows {
		from := zeros
		if i := index[r*step]; i >= 0 {
			from = src[int(i)*srcStride:]
		}
		copy(dst[r*dstStride:][:bytes], from[:bytes])
	}
}

// AnyAbove sets found to 1 if an index is above limit, and to 0 if none is.
func AnyAbove(found *int, index []int32, limit int) {
	*found = int(bit(slices.Max(index) > int32(limit)))
}
