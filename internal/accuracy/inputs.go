package accuracy

import (
	"math"
	"math/rand/v2"
	"slices"
)

const signBit = 1 << 31

// specialValues are tried alone, in all pairs, and as other inputs' neighbours.
var specialValues = func() (values []float32) {
	for _, x := range []float32{
		0, 0x1p-149, 0x1p-126 - 0x1p-149, 0x1p-126, 1e-20, 0.5, 1 - 0x1p-24, 1, 1 + 0x1p-23, 1.5, 2, 2.5, 3, 100,
		0x1p23 - 0.5, 0x1p23 + 1, 0x1p24 - 1, 0x1p24, 0x1p31, 0x1p32, 1e10, 0x1p63, 1e30, math.MaxFloat32,
		float32(math.Inf(1)), math.Float32frombits(0x7FC00000), math.Float32frombits(0x7F800001), math.Float32frombits(0x7FFFFFFF),
	} {
		values = append(values, x, math.Float32frombits(math.Float32bits(x)|signBit))
	}
	return values
}()

func (f *Function) specialInputs() (inputs []Args) {
	for _, x := range specialValues {
		if f.arity == 1 {
			inputs = append(inputs, Args{x})
			continue
		}
		for _, y := range specialValues {
			inputs = append(inputs, Args{x, y})
		}
	}
	return inputs
}

// isSpecialCase reports whether a result must be correctly rounded, whatever
// the bound. Acos(0) and its like are ordinary values.
func (f *Function) isSpecialCase(args Args, exact float64) bool {
	if f.arity == 1 && args[0] == 0 {
		return exact == float64(float32(exact))
	}
	isSpecial := func(x float32) bool { return x == 0 || x-x != 0 }
	return slices.ContainsFunc(args[:f.arity], isSpecial) || f.special != nil && f.special(args[0], args[1])
}

// edgeInputs finds where a function of one argument overflows, underflows,
// saturates, changes sign or leaves its domain. It adds the powers of two.
func (f *Function) edgeInputs() (inputs []Args) {
	if f.arity != 1 {
		return nil
	}
	kind := func(x float32) int { return kindOf(float32(f.Reference(Args{x}))) }
	for _, sign := range []uint32{0, signBit} {
		for exponent := range uint32(255) {
			from, to := math.Float32frombits(sign|exponent<<23), math.Float32frombits(sign|(exponent+1)<<23)
			inputs = append(inputs, Around(to, 1)...)
			// A periodic function has edges without end, so a few must do.
			for found := 0; found < 3 && kind(from) != kind(to); found++ {
				start := kind(from)
				from = Bisect(from, to, func(x float32) bool { return kind(x) != start })
				inputs = append(inputs, Around(from, 16)...)
			}
		}
	}
	return inputs
}

// kindOf numbers the ranges of results between which code tends to branch.
func kindOf(y float32) int {
	if y != y {
		return 0
	}
	starts := []float32{0, 0x1p-149, 0x1p-126, 1, 1 + 0x1p-23, float32(math.Inf(1))}
	kind, isStart := slices.BinarySearch(starts, max(y, -y))
	if isStart {
		kind++
	}
	return int(math.Copysign(float64(kind), float64(y)))
}

// Bisect returns a value at which holds turns true, on the way from one where it
// is false to one of the same sign where it is true.
func Bisect(from, to float32, holds func(float32) bool) float32 {
	for {
		middle := math.Float32frombits(uint32((uint64(math.Float32bits(from)) + uint64(math.Float32bits(to))) / 2))
		switch {
		case middle == from || middle == to:
			return to
		case holds(middle):
			to = middle
		default:
			from = middle
		}
	}
}

// Step returns the value n places further from zero than x. Past zero or
// infinity that is a NaN.
func Step(x float32, n int) float32 { return math.Float32frombits(math.Float32bits(x) + uint32(n)) }

// Around returns x and the n values on each side of it.
func Around(x float32, n int) (inputs []Args) {
	for i := -n; i <= n; i++ {
		inputs = append(inputs, Args{Step(x, i)})
	}
	return inputs
}

// Jitter returns one of the values within n places of x.
func Jitter(r *rand.Rand, x float64, n int) float32 { return Step(float32(x), r.IntN(2*n+1)-n) }

// Uniform returns a value between low and high.
func Uniform(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }

// Magnitude returns a value from 2^low to below 2^high, with each binade as
// likely as the next. It rounds to a subnormal below 2^−126.
func Magnitude(r *rand.Rand, low, high int) float32 {
	exponent := uint64(1023 + low + r.IntN(high-low))
	return float32(math.Float64frombits(exponent<<52 | uint64(r.Uint32()>>9)<<29))
}

// Signed returns x or −x.
func Signed(r *rand.Rand, x float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ r.Uint32()&signBit)
}

func anyPair(r *rand.Rand) (x, y float32) {
	return math.Float32frombits(r.Uint32()), math.Float32frombits(r.Uint32())
}

func moderatePair(r *rand.Rand) (x, y float32) {
	return Signed(r, Magnitude(r, -6, 6)), Signed(r, Magnitude(r, -6, 6))
}
