package purego

import (
	"slices"

	"github.com/avokern/avokern/internal/mem"
)

// Softmax takes the softmax of each float32 row. Strides are in bytes.
func Softmax(dst, src []byte, rows, cols, dstStride, srcStride int) {
	for r := range rows {
		to, from := mem.Cast[float32](dst[r*dstStride:])[:cols], mem.Cast[float32](src[r*srcStride:])[:cols]
		largest, sum := slices.Max(from), 0.0
		for i, x := range from {
			to[i] = Exp(x - largest)
			sum += float64(to[i])
		}
		scale := float32(1 / sum)
		for i := range to {
			to[i] *= scale
		}
	}
}
