package accuracy

import "math"

// ULP returns the spacing of float32 values at x. It is 2^−149 among the
// subnormals and 2^104 past the largest value. At a power of two it is the
// spacing below, because a reference of 1 often stands for slightly less.
func ULP(x float64) float64 {
	const bias = 1023
	exponent := (max(math.Float64bits(math.Abs(x)), 1) - 1) >> 52
	return math.Float64frombits((min(max(exponent, bias-126), bias+127) - 23) << 52)
}

// Error returns how far got is from exact, in [ULP] of exact. An infinite result
// counts as 2^128, or as right if exact is beyond that. The error is +Inf for a
// wrong sign, for a NaN on one side alone, and for missing an exact 0 or infinity.
func Error(got, exact float64) float64 {
	switch {
	case math.IsNaN(got) && math.IsNaN(exact), math.Float64bits(got) == math.Float64bits(exact):
		return 0
	case math.IsNaN(got), math.IsNaN(exact), math.Signbit(got) != math.Signbit(exact), exact == 0:
		return math.Inf(1)
	case math.IsInf(got, 0):
		return max(0x1p128-math.Abs(exact), 0) / ULP(exact)
	}
	return math.Abs(got-exact) / ULP(exact)
}

// same reports whether two results have the same bits, a NaN's aside.
func same(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || a != a && b != b
}
