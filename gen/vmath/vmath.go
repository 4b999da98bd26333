// Package vmath is the math library on vector values, so that any kernel can
// inline a function of it. Package kernels documents each function's error bound
// and special values; the comments here give its method.
//
// A function works in float32 where a few compensated steps keep it within its
// bound, and otherwise in float64 with polynomials that are only as good as a
// float32 result needs. No result depends on another lane, or on an instruction
// whose bits differ between processors. NaN and infinities take no slow path.
//
// The coefficients come from the scripts in sollya/, through ./derive.
package vmath

import (
	"math"
	"slices"

	"github.com/avokern/avokern/gen/vec"
)

type (
	f32 = vec.F32
	f64 = vec.F64
)

var inf = math.Inf(1)

// Adding one of these rounds to an integer, which is then in the sum's low bits.
const (
	rounder32 = 0x1.8p23
	rounder64 = 0x1.8p52
)

// nearest32 returns the integer nearest to x·c, which must be below 2^22.
func nearest32(x f32, c float64) f32 { return x.MulAdd(c, rounder32).Sub(rounder32) }

// nearest64 returns the integer nearest to x·c, as a number and in the low bits
// of an integer.
func nearest64(x f64, c float64) (n f64, lowBits vec.Ints[float64]) {
	sum := x.MulAdd(c, rounder64)
	return sum.Sub(rounder64), sum.Bits()
}

// split returns c as a float32 with at most so many significant bits, and the rest.
func split(c float64, bits int) (high, low float64) {
	fraction, exponent := math.Frexp(c)
	high = math.Ldexp(math.Round(math.Ldexp(fraction, bits)), exponent-bits)
	return high, c - high
}

// roughReciprocal is 1/a within 6%, for a positive a, and finite for zero. That
// is enough to correct a last bit.
func roughReciprocal(a f32) f32 { return a.Bits().From(0x7EF311C7).Floats() }

// withSignOf completes an odd function from its result for |x|.
func withSignOf(x, result f32) f32 { return result.TimesSignOf(x) }

// negativeWith sets the result's sign bit where x has it. That mends a zero
// whose sign was lost in a sum.
func negativeWith(x, result f32) f32 { return result.Bits().Or(x.Sign().Bits()).Floats() }

// after returns the coefficients of a polynomial with some lower ones put first.
func after(poly []float64, lower ...float64) []float64 { return slices.Concat(lower, poly) }
