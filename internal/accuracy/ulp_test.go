package accuracy

import (
	"math"
	"testing"
)

func TestError(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct{ got, exact, want float64 }{
		{1.5, 1.5 + 0x1p-25, 0.25},
		{1, 1 - 0x1p-26, 0.25},
		{1 + 0x1p-23, 1, 2},
		{-3, -3 - 0x1p-21, 2},
		{0x1p-126, 0x1p-126 - 0x1p-150, 0.5},
		{0, 0x1p-151, 0.25},
		{minusZero, -0x1p-151, 0.25},
		{0, -0x1p-151, inf},
		{0, minusZero, inf},
		{0x1p-149, 0, inf},
		{inf, math.MaxFloat32, 1},
		{inf, 0x1p128 - 0x1p102, 0.25},
		{-inf, -1e100, 0},
		{math.MaxFloat32, 0x1p128 + 0x1p105, 3},
		{math.MaxFloat32, inf, inf},
		{inf, inf, 0},
		{inf, -inf, inf},
		{nan, -nan, 0},
		{nan, 1, inf},
		{inf, nan, inf},
	} {
		if got := Error(c.got, c.exact); got != c.want {
			t.Errorf("Error(%v, %v) is %v, want %v", c.got, c.exact, got, c.want)
		}
	}
}
