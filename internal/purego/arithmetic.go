package purego

// The functions here and in math.go compute one element of the function of the
// same name in package kernels, which documents it. The loops are generated.

import "math"

const signBit = 1 << 31

// Add returns x + y.
func Add(x, y float32) float32 { return x + y }

// Sub returns x − y.
func Sub(x, y float32) float32 { return x - y }

// Mul returns x · y.
func Mul(x, y float32) float32 { return x * y }

// Div returns x / y.
func Div(x, y float32) float32 { return x / y }

// Mod returns the remainder of x / y.
func Mod(x, y float32) float32 { return float32(math.Mod(float64(x), float64(y))) }

// Max returns the greater of x and y.
func Max(x, y float32) float32 { return max(x, y) }

// Min returns the lesser of x and y.
func Min(x, y float32) float32 { return min(x, y) }

// Clamp returns x within lo and hi.
func Clamp(x, lo, hi float32) float32 { return min(hi, max(lo, x)) }

// FMA returns x·y + z, rounded once. Rounding the float64 sum to float32 would
// round twice, so an inexact sum first gets an odd last bit, which no tie has.
func FMA(x, y, z float32) float32 {
	product, addend := float64(x)*float64(y), float64(z) // exact
	sum := product + addend
	fromAddend := sum - product
	lost := (product - (sum - fromAddend)) + (addend - fromAddend)
	if bits := math.Float64bits(sum); bits&1 == 0 && (lost < 0 || lost > 0) {
		sum = math.Nextafter(sum, lost*math.Inf(1))
	}
	return float32(sum)
}

// FMS returns x·y − z, rounded once.
func FMS(x, y, z float32) float32 { return FMA(x, y, -z) }

// Identity returns x.
func Identity(x float32) float32 { return x }

// Abs returns |x|.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ signBit) }

// Neg returns −x.
func Neg(x float32) float32 { return math.Float32frombits(math.Float32bits(x) ^ signBit) }

// Ceil rounds up.
func Ceil(x float32) float32 { return float32(math.Ceil(float64(x))) }

// Floor rounds down.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Trunc rounds toward zero.
func Trunc(x float32) float32 { return float32(math.Trunc(float64(x))) }

// RoundToEven rounds to nearest.
func RoundToEven(x float32) float32 { return float32(math.RoundToEven(float64(x))) }

// Frac returns what Trunc drops.
func Frac(x float32) float32 { return x - Trunc(x) }

// Sqrt returns √x.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Reciprocal returns 1 / x.
func Reciprocal(x float32) float32 { return 1 / x }

// Angle returns the argument of x as a complex number.
func Angle(x float32) float32 {
	if x != x {
		return x
	}
	return keep(math.Pi, x < 0)
}

// Copysign returns x with another's sign.
func Copysign(x, sign float32) float32 {
	return Or(Abs(x), math.Float32frombits(math.Float32bits(sign)&signBit))
}

// Nextafter steps from x toward y.
func Nextafter(x, y float32) float32 { return math.Nextafter32(x, y) }

// And returns the bits x & y.
func And(x, y float32) float32 {
	return math.Float32frombits(math.Float32bits(x) & math.Float32bits(y))
}

// Or returns the bits x | y.
func Or(x, y float32) float32 { return math.Float32frombits(math.Float32bits(x) | math.Float32bits(y)) }

// Xor returns the bits x ^ y.
func Xor(x, y float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(y))
}

// Arange sets dst[i] to start + (first + i)·step.
func Arange(dst []float32, first, start, step float64, stream bool) {
	for i := range dst {
		dst[i] = float32(math.FMA(first+float64(i), step, start))
	}
}
