package purego

import "github.com/avokern/avokern/internal/mem"

// Transpose transposes rows×cols elements of type T. Strides are in bytes.
func Transpose[T any](dst, src []byte, rows, cols, dstStride, srcStride, _ int, _ bool) {
	size := mem.SizeOf[T]()
	// Four rows at a time share a bounds check, and fill more of each line of dst.
	r := 0
	for ; r+4 <= rows; r += 4 {
		row := func(i int) []T { return mem.Cast[T](src[(r+i)*srcStride:])[:cols] }
		a, b, c, d := row(0), row(1), row(2), row(3)
		for j := range a {
			to := mem.Cast[T](dst[j*dstStride+r*size:][:4*size])[:4]
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; r < rows; r++ {
		for j, x := range mem.Cast[T](src[r*srcStride:])[:cols] {
			mem.Cast[T](dst[j*dstStride+r*size:][:size])[0] = x
		}
	}
}

// CopyRows copies rows of some bytes. With stream, each copy begins where dst's
// row meets a cache line.
func CopyRows(dst, src []byte, rows, bytes, dstStride, srcStride int, stream bool) {
	for r := range rows {
		copyRow(dst[r*dstStride:], src[r*srcStride:], bytes, stream)
	}
}

// GatherRows is CopyRows from the rows that index names, or from zeros for a
// negative one.
func GatherRows(dst, src, zeros []byte, index []int, bytes, dstStride, srcStride int, stream bool) {
	for r, i := range index {
		from := zeros
		if i >= 0 {
			from = src[i*srcStride:]
		}
		copyRow(dst[r*dstStride:], from, bytes, stream)
	}
}

func copyRow(dst, src []byte, bytes int, stream bool) {
	skip := 0
	if stream {
		skip = mem.ToNextLine(dst)
	}
	copy(dst[skip:][:bytes], src[skip:][:bytes])
}
