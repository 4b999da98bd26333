package kernels

import (
	"math"
	"math/bits"
	"slices"
)

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }

// checkedProduct multiplies sizes that are not negative, and reports whether an int holds the result.
func checkedProduct(sizes ...int) (int, bool) {
	result, ok := uint(1), true
	for _, size := range sizes {
		var high uint
		high, result = bits.Mul(result, uint(size))
		ok = ok && high == 0 && result <= math.MaxInt
	}
	return int(result), ok || slices.Contains(sizes, 0)
}

// floorPowerOfTwo returns the largest power of two up to n, or 1.
func floorPowerOfTwo(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }
