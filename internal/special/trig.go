package special

import (
	"math"
	"math/bits"
)

// Sin returns the sine. From 2^29 on, [math.Sin] reduces its argument to an
// absolute error of 2^−53, which shows in float32 next to some zeros.
func Sin(x float64) float64 { return sinInQuadrant(reduce(x)) }

// Cos returns the cosine. [math.Cos] has the weakness that [Sin] describes.
func Cos(x float64) float64 {
	r, quadrant := reduce(x)
	return sinInQuadrant(r, quadrant+1)
}

// Tan returns the tangent. [math.Tan] has the weakness that [Sin] describes.
func Tan(x float64) float64 {
	r, quadrant := reduce(x)
	if quadrant%2 == 1 {
		return -1 / math.Tan(r)
	}
	return math.Tan(r)
}

// sinInQuadrant returns sin(r + quadrant·π/2).
func sinInQuadrant(r float64, quadrant uint64) float64 {
	sign := 1 - float64(quadrant&2)
	if quadrant%2 == 1 {
		return sign * math.Cos(r)
	}
	return sign * math.Sin(r)
}

// reduce returns an r that package math handles well, such that x is
// r + quadrant·π/2 modulo 2π.
func reduce(x float64) (r float64, quadrant uint64) {
	if size := math.Abs(x); !(size >= 1<<28 && size <= math.MaxFloat32) {
		return x, 0
	}
	// |x| is m·2^(skip+2), so the first skip bits of 2/π make only whole turns.
	b := math.Float32bits(float32(x))
	m, skip := uint64(b&(1<<23-1)|1<<23), b>>23&0xFF-(127+23+2)
	words, shift := twoOverPi[skip/64:], skip%64
	hi, lo := bits.Mul64(m, words[1]<<shift|words[2]>>(64-shift))
	hi += m * (words[0]<<shift | words[1]>>(64-shift))

	// hi and lo are the fraction of a turn. Read as signed, the bits below the
	// top two are the distance to the nearest quarter.
	r = (float64(int64(hi<<2)) + float64(int64(lo>>1))*0x1p-61) * (0x1p-64 * math.Pi / 2)
	quadrant = (hi + 1<<61) >> 62
	if x < 0 {
		return -r, -quadrant
	}
	return r, quadrant
}
