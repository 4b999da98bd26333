// Package purego holds the plain Go form of every generated kernel, with the
// assembly's signature. It is what the assembly is tested against, and what
// runs where the assembly cannot. Hints about caches are ignored.
package purego

import "github.com/avokern/avokern/internal/half"

// ToBF16 rounds len(dst) values to nearest.
func ToBF16(dst []uint16, src []float32, stream bool) {
	for i, x := range src[:len(dst)] {
		dst[i] = half.ToBF16(x)
	}
}

// ToBF16Trunc rounds len(dst) values toward zero.
func ToBF16Trunc(dst []uint16, src []float32, stream bool) {
	for i, x := range src[:len(dst)] {
		dst[i] = half.ToBF16Trunc(x)
	}
}

// FromBF16 widens len(dst) values.
func FromBF16(dst []float32, src []uint16, stream bool) {
	for i, h := range src[:len(dst)] {
		dst[i] = half.FromBF16(h)
	}
}

// ToF16 rounds len(dst) values to nearest.
func ToF16(dst []uint16, src []float32, stream bool) {
	for i, x := range src[:len(dst)] {
		dst[i] = half.ToF16(x)
	}
}

// ToF16Trunc rounds len(dst) values toward zero.
func ToF16Trunc(dst []uint16, src []float32, stream bool) {
	for i, x := range src[:len(dst)] {
		dst[i] = half.ToF16Trunc(x)
	}
}

// FromF16 widens len(dst) values.
func FromF16(dst []float32, src []uint16, stream bool) {
	for i, h := range src[:len(dst)] {
		dst[i] = half.FromF16(h)
	}
}
