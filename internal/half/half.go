// Package half converts single values between float32 and the bits of bfloat16
// and IEEE half precision.
package half

import "math"

const (
	signBit = 1 << 31
	infBits = 0x7F800000
	bf16NaN = 0x7FC0
	f16Inf  = 0x7C00
	f16NaN  = 0x7E00
)

// FromBF16 widens exactly.
func FromBF16(h uint16) float32 { return math.Float32frombits(uint32(h) << 16) }

// ToBF16 rounds to nearest, ties to even. Every NaN becomes 0x7FC0.
func ToBF16(x float32) uint16 {
	bits := math.Float32bits(x)
	if bits&^signBit > infBits {
		return bf16NaN
	}
	return uint16(shiftToEven(bits, 16))
}

// ToBF16Trunc rounds toward zero. Every NaN becomes 0x7FC0.
func ToBF16Trunc(x float32) uint16 {
	bits := math.Float32bits(x)
	if bits&^signBit > infBits {
		return bf16NaN
	}
	return uint16(bits >> 16)
}

// shiftToEven returns x / 2^n rounded to nearest, ties to even.
func shiftToEven(x, n uint32) uint32 { return (x + (1<<(n-1) - 1) + x>>n&1) >> n }

// FromF16 widens exactly. A NaN keeps its sign and payload, and becomes quiet.
func FromF16(h uint16) float32 {
	sign, magnitude := uint32(h&0x8000)<<16, uint32(h&0x7FFF)
	switch {
	case magnitude > f16Inf:
		return math.Float32frombits(sign | infBits | 1<<22 | magnitude<<13)
	case magnitude == f16Inf:
		return math.Float32frombits(sign | infBits)
	case magnitude < 1<<10:
		return math.Float32frombits(sign | math.Float32bits(float32(magnitude)*0x1p-24))
	}
	return math.Float32frombits(sign | (magnitude<<13 + (127-15)<<23))
}

// ToF16 rounds to nearest, ties to even.
func ToF16(x float32) uint16 { return toF16(x, false) }

// ToF16Trunc rounds toward zero, so a finite value stays finite.
func ToF16Trunc(x float32) uint16 { return toF16(x, true) }

func toF16(x float32, truncate bool) uint16 {
	bits := math.Float32bits(x)
	sign, magnitude := uint16(bits>>16)&0x8000, bits&^signBit
	switch {
	case magnitude > infBits:
		return sign | f16NaN | uint16(magnitude>>13)&0x3FF
	case magnitude == infBits:
		return sign | f16Inf
	}
	// Put the result in the upper bits of scaled, with drop more bits below it.
	const smallestNormal = 127 - 14
	scaled, drop := magnitude-(127-15)<<23, uint32(13)
	if exponent := magnitude >> 23; exponent < smallestNormal {
		scaled, drop = magnitude&(1<<23-1)|1<<23, min(13+smallestNormal-exponent, 31)
	}
	if truncate {
		return sign | uint16(min(scaled>>drop, f16Inf-1))
	}
	return sign | uint16(min(shiftToEven(scaled, drop), f16Inf))
}
