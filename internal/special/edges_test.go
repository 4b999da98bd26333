package special_test

import (
	"math"
	"testing"

	"github.com/avokern/avokern/internal/accuracy"
	"github.com/avokern/avokern/internal/special"
)

var inf, nan, minusZero = math.Inf(1), math.NaN(), math.Copysign(0, -1)

func expect(t *testing.T, name string, want float64, args ...float64) {
	t.Helper()
	if got := call(references[name], args); accuracy.Error(got, want) != 0 {
		t.Errorf("%s%v is %v, want %v", name, args, got, want)
	}
}

func TestLimits(t *testing.T) {
	for name, want := range map[string][4]float64{ // at −Inf, −0, +0 and +Inf
		"I0":       {inf, 1, 1, inf},
		"I0e":      {0, 1, 1, 0},
		"Sigmoid":  {0, 0.5, 0.5, 1},
		"Softplus": {0, math.Ln2, math.Ln2, inf},
		"GELU":     {minusZero, minusZero, 0, inf},
		"SiLU":     {minusZero, minusZero, 0, inf},
		"Log2":     {nan, -inf, -inf, inf},
		"Sin":      {nan, minusZero, 0, nan},
		"Cos":      {nan, 1, 1, nan},
		"Tan":      {nan, minusZero, 0, nan},
	} {
		for i, x := range []float64{-inf, minusZero, 0, inf} {
			expect(t, name, want[i], x)
		}
		expect(t, name, nan, nan)
	}
}

func TestIgammaEdges(t *testing.T) {
	for _, c := range []struct{ a, x, p float64 }{
		{-1, 1, nan}, {1, -1, nan}, {-1, 0, nan}, {0, -1, nan}, {-inf, inf, nan},
		{nan, 0, nan}, {0, nan, nan}, {nan, inf, nan}, {inf, nan, nan},
		{0, 0, nan}, {inf, inf, nan},
		{0, 1, 1}, {minusZero, 1, 1}, {0, inf, 1}, {1, inf, 1},
		{1, 0, 0}, {1, minusZero, 0}, {inf, 0, 0}, {inf, 1, 0},
	} {
		expect(t, "Igamma", c.p, c.a, c.x)
		expect(t, "Igammac", 1-c.p, c.a, c.x)
	}
}

func TestPowHasGoSpecialCases(t *testing.T) {
	sizes := []float64{0, 0x1p-149, 0.5, 1, 2, 3, 0x1p24 - 1, 0x1p24, math.MaxFloat32, inf, nan}
	for _, size := range sizes {
		sizes = append(sizes, -size)
	}
	for _, x := range sizes {
		for _, y := range sizes {
			got, want := float32(special.Pow(x, y)), float32(math.Pow(x, y))
			if accuracy.Error(float64(got), float64(want)) != 0 {
				t.Errorf("Pow(%v, %v) is %v, want %v", x, y, got, want)
			}
		}
	}
}
