package purego

import (
	"math"

	"github.com/avokern/avokern/internal/half"
	"github.com/avokern/avokern/internal/mem"
)

// An element is a float32, or a bfloat16 as its bits.
type element interface{ float32 | uint16 }

// load returns len(buffer) elements of a tensor as float32. They are in buffer
// unless the tensor itself will do.
func load[T element](tensor []byte, start, stride int, buffer []float32) []float32 {
	if mem.SizeOf[T]() == 2 {
		src := mem.Cast[uint16](tensor)[start:]
		for i := range buffer {
			buffer[i] = half.FromBF16(src[i*stride])
		}
		return buffer
	}
	src := mem.Cast[float32](tensor)[start:]
	if stride == 1 {
		return src[:len(buffer)]
	}
	for i := range buffer {
		buffer[i] = src[i*stride]
	}
	return buffer
}

// target returns where to compute the values that store will get: in the tensor
// itself if that will do, and otherwise in buffer.
func target[T element](tensor []byte, start, stride int, buffer []float32) []float32 {
	if mem.SizeOf[T]() == 4 && stride == 1 {
		return mem.Cast[float32](tensor)[start:][:len(buffer)]
	}
	return buffer
}

// store writes values to a tensor, rounding to nearest.
func store[T element](tensor []byte, start, stride int, values []float32) {
	if mem.SizeOf[T]() == 2 {
		dst := mem.Cast[uint16](tensor)[start:]
		for i, v := range values {
			dst[i*stride] = half.ToBF16(v)
		}
		return
	}
	dst := mem.Cast[float32](tensor)[start:]
	if stride == 1 {
		copy(dst[:len(values)], values)
		return
	}
	for i, v := range values {
		dst[i*stride] = v
	}
}

// keep returns x if open, and zero if not. A branch here would be mispredicted
// half of the time.
func keep(x float32, open bool) float32 {
	return math.Float32frombits(math.Float32bits(x) & -uint32(bit(open)))
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
