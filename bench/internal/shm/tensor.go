package shm

import (
	"fmt"
	"math"
	"unsafe"
)

// A Type is an element type, named as in row names and requests.
type Type string

// The element types.
const (
	F64  Type = "f64"
	F32  Type = "f32"
	BF16 Type = "bf16"
	Byte Type = "u8"
	I8   Type = "i8"
	I32  Type = "i32"
	I64  Type = "i64"
)

var sizes = map[Type]int{F64: 8, F32: 4, BF16: 2, Byte: 1, I8: 1, I32: 4, I64: 8}

// Size returns the bytes in one element.
func (t Type) Size() int { return sizes[t] }

// A Tensor is a flat array in an Arena. The zero Tensor stands for an absent one.
type Tensor struct {
	Type   Type
	Bytes  []byte
	offset int
}

// View returns t's memory as a slice of T, or nil if t is absent.
func View[T any](t Tensor) []T {
	var element T
	data := (*T)(unsafe.Pointer(unsafe.SliceData(t.Bytes)))
	return unsafe.Slice(data, len(t.Bytes)/int(unsafe.Sizeof(element)))
}

// Len returns the number of elements.
func (t Tensor) Len() int { return len(t.Bytes) / t.Type.Size() }

// Skip returns t without its first n elements.
func (t Tensor) Skip(n int) Tensor {
	skipped := n * t.Type.Size()
	return Tensor{Type: t.Type, Bytes: t.Bytes[skipped:], offset: t.offset + skipped}
}

// String returns "offset:bytes", by which a worker finds the tensor.
func (t Tensor) String() string { return fmt.Sprintf("%d:%d", t.offset, len(t.Bytes)) }

// Load fills dst with the elements from start on. Like Store it converts by
// itself, so that a fault in the library cannot hide from the check.
func (t Tensor) Load(dst []float32, start int) {
	switch t.Type {
	case F32:
		copy(dst, View[float32](t)[start:])
	case BF16:
		for i, bits := range View[uint16](t)[start:][:len(dst)] {
			dst[i] = math.Float32frombits(uint32(bits) << 16)
		}
	case Byte:
		for i, b := range t.Bytes[start:][:len(dst)] {
			dst[i] = float32(b)
		}
	default:
		panic("shm: cannot load floats from " + t.Type)
	}
}

// Store writes src to the elements from start on, truncating it to t's type.
func (t Tensor) Store(start int, src []float32) {
	switch t.Type {
	case F32:
		copy(View[float32](t)[start:], src)
	case BF16:
		dst := View[uint16](t)[start:][:len(src)]
		for i, v := range src {
			dst[i] = uint16(math.Float32bits(v) >> 16)
		}
	default:
		panic("shm: cannot store floats to " + t.Type)
	}
}

// Poison sets every bit, which is a NaN in each floating-point type.
func (t Tensor) Poison() {
	if len(t.Bytes) == 0 {
		return
	}
	t.Bytes[0] = 0xFF
	for done := 1; done < len(t.Bytes); done *= 2 {
		copy(t.Bytes[done:], t.Bytes[:done])
	}
}
