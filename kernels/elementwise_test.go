package kernels_test

// The harness holds the assembly to pure Go, and TestAccuracy holds the math to
// float64. This file holds the rest to known answers.

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

var (
	nan32     = float32(math.NaN())
	inf32     = float32(math.Inf(1))
	minusZero = float32(math.Copysign(0, -1))
)

func wantFloats(t *testing.T, name string, got []float32, want ...float32) {
	t.Helper()
	if !slices.EqualFunc(widen(got), widen(want), sameValue) {
		t.Errorf("%s gives %v, want %v", name, got, want)
	}
}

func TestArithmetic(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		x, y := []float32{6, -1, 0, minusZero, nan32, inf32}, []float32{4, 2, minusZero, 0, inf32, nan32}
		dst := make([]float32, len(x))
		check := func(name string, f any, args []any, want ...float32) {
			t.Helper()
			must(t, bind(f, append([]any{dst}, args...))())
			wantFloats(t, name, dst, want...)
		}
		two, five := float32(2), float32(5)
		check("Add", kernels.Add, []any{x, y}, 10, 1, 0, 0, nan32, nan32)
		check("Sub", kernels.Sub, []any{x, y}, 2, -3, 0, minusZero, nan32, nan32)
		check("Mul", kernels.Mul, []any{x, y}, 24, -2, minusZero, minusZero, nan32, nan32)
		check("Div", kernels.Div, []any{x, y}, 1.5, -0.5, nan32, nan32, nan32, nan32)
		check("Max", kernels.Max, []any{x, y}, 6, 2, 0, 0, nan32, nan32)
		check("Min", kernels.Min, []any{x, y}, 4, -1, minusZero, minusZero, nan32, nan32)
		check("SubScalar", kernels.SubScalar, []any{x, two}, 4, -3, -2, -2, nan32, inf32)
		check("ScalarSub", kernels.ScalarSub, []any{two, x}, -4, 3, 2, 2, nan32, -inf32)
		check("DivScalar", kernels.DivScalar, []any{x, two}, 3, -0.5, 0, minusZero, nan32, inf32)
		check("ScalarDiv", kernels.ScalarDiv, []any{two, y}, 0.5, 1, -inf32, inf32, 0, nan32)
		check("FMAScalar", kernels.FMAScalar, []any{x, two, y}, 16, 0, 0, 0, nan32, nan32)
		check("FMS", kernels.FMS, []any{x, y, x}, 18, -1, minusZero, 0, nan32, nan32)
		check("ClampScalar", kernels.ClampScalar, []any{x, float32(0), five}, 5, 0, 0, 0, nan32, 5)
		check("ClampScalar, crossed", kernels.ClampScalar, []any{x, five, two}, 2, 2, 2, 2, nan32, 2)
		check("ClampScalar to NaN", kernels.ClampScalar, []any{x, nan32, five}, nan32, nan32, nan32, nan32, nan32, nan32)
		check("ClampMin", kernels.ClampMin, []any{x, y}, 6, 2, 0, 0, nan32, nan32)
		check("ClampMaxScalar", kernels.ClampMaxScalar, []any{x, two}, 2, -1, 0, minusZero, nan32, 2)
		check("LeakyReLU", kernels.LeakyReLU, []any{[]float32{-inf32, inf32, -1, 1, nan32, 0}, float32(0)}, minusZero, inf32, minusZero, 1, nan32, 0)
		check("Affine", kernels.Affine, []any{x, float32(0), two}, 2, 2, 2, 2, nan32, 2)
		check("ScaledTanh", kernels.ScaledTanh, []any{x, two, float32(0)}, 0, minusZero, 0, minusZero, nan32, 0)
		check("Abs", kernels.Abs, []any{x}, 6, 1, 0, 0, nan32, inf32)
		check("Neg", kernels.Neg, []any{x}, -6, 1, minusZero, 0, nan32, -inf32)
		check("Angle", kernels.Angle, []any{x}, 0, math.Pi, 0, 0, nan32, 0)
		check("Copysign", kernels.Copysign, []any{y, x}, 4, -2, 0, minusZero, inf32, nan32)
		check("And", kernels.And, []any{x, y}, 4, 0, 0, 0, inf32, inf32)
		check("Or", kernels.Or, []any{x, y}, 6, -inf32, minusZero, minusZero, nan32, nan32)
		check("Xor", kernels.Xor, []any{x, x}, 0, 0, 0, 0, 0, 0)
		check("Fill", kernels.Fill, []any{five}, 5, 5, 5, 5, 5, 5)
		check("Select", kernels.Select, []any{kernels.Mask{0b100101}, x, y}, 6, 2, 0, 0, inf32, inf32)
		check("Less", kernels.Less, []any{x, y}, 0, 1, 0, 0, 0, 0)
		check("NotEqualScalar", kernels.NotEqualScalar, []any{x, float32(0)}, 1, 1, 0, 0, 1, 1)
	})
}

func TestComparisonMasks(t *testing.T) {
	// Two bytes: less, equal, greater and unordered, twice, and then less.
	x, y := []float32{1, 0, 3, nan32, 1, 2, 3, 0, -inf32}, []float32{2, minusZero, 2, 1, 2, 2, 2, nan32, 0}
	harness.EachTarget(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			compare func(kernels.Mask, []float32, []float32)
			want    kernels.Mask
		}{
			"Less": {kernels.LessMask, kernels.Mask{0x11, 1}}, "LessEqual": {kernels.LessEqualMask, kernels.Mask{0x33, 1}},
			"Equal": {kernels.EqualMask, kernels.Mask{0x22, 0}}, "NotEqual": {kernels.NotEqualMask, kernels.Mask{0xDD, 1}},
			"Greater": {kernels.GreaterMask, kernels.Mask{0x44, 0}}, "GreaterEqual": {kernels.GreaterEqualMask, kernels.Mask{0x66, 0}},
			"IsNaN":  {func(dst kernels.Mask, x, _ []float32) { kernels.IsNaNMask(dst, x) }, kernels.Mask{0x08, 0}},
			"IsZero": {func(dst kernels.Mask, _, y []float32) { kernels.IsZeroMask(dst, y) }, kernels.Mask{0x02, 1}},
		} {
			got := kernels.Mask{0xFF, 0xFF}
			if c.compare(got, x, y); !slices.Equal(got, c.want) {
				t.Errorf("%s gives %x, want %x", name, got, c.want)
			}
		}
	})
}

// TestFMARoundsOnce aims at ties, where rounding through float64 goes wrong.
func TestFMARoundsOnce(t *testing.T) {
	r, n := rand.New(rand.NewPCG(1, 1)), harness.Effort(4000)
	x, y, z, want := make([]float32, n), make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range n {
		x[i], y[i] = float32(4097+2*r.IntN(1000)), float32(4097+2*r.IntN(1000)) // 25 bits, odd
		z[i] = float32(math.Ldexp(r.NormFloat64(), -r.IntN(90)))
		exact := new(big.Float).SetPrec(300).SetFloat64(float64(x[i]) * float64(y[i]))
		want[i], _ = exact.Add(exact, big.NewFloat(float64(z[i]))).Float32()
	}
	harness.EachTarget(t, func(t *testing.T) {
		got := make([]float32, n)
		kernels.FMA(got, x, y, z)
		must(t, compareULP(got, want, 0))
	})
}

func TestArangeDoesNotDrift(t *testing.T) {
	n := 1<<24 + 100
	if testing.Short() {
		n = 140_000
	}
	harness.EachTarget(t, func(t *testing.T) {
		got := make([]float32, n)
		kernels.Arange(got[1:], -3, 0.1)
		for i, x := range got[1:] {
			if want := float32(-3 + float64(i)*float64(float32(0.1))); x != want {
				t.Fatalf("element %d is %v, want %v", i, x, want)
			}
		}
	})
}

func TestActivate(t *testing.T) {
	const a, b = 0.5, 2
	formulas := []func(x float64) float64{
		kernels.ActIdentity:      func(x float64) float64 { return x },
		kernels.ActReLU:          func(x float64) float64 { return max(0, x) },
		kernels.ActBounded:       func(x float64) float64 { return min(b, max(0, x)) },
		kernels.ActDoublyBounded: func(x float64) float64 { return min(b, max(a, x)) },
		kernels.ActLeakyReLU:     func(x float64) float64 { return max(x, a*x) },
		kernels.ActELU:           func(x float64) float64 { return max(x, 0) + a*math.Expm1(min(x, 0)) },
		kernels.ActSoftplus:      func(x float64) float64 { return math.Log1p(math.Exp(x)) },
		kernels.ActSigmoid:       func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
		kernels.ActTanh:          func(x float64) float64 { return a * math.Tanh(b*x) },
		kernels.ActHardSwish:     func(x float64) float64 { return x * min(6, max(0, x+3)) / 6 },
		kernels.ActGELU:          func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 },
		kernels.ActSiLU:          func(x float64) float64 { return x / (1 + math.Exp(-x)) },
		kernels.ActAffine:        func(x float64) float64 { return a*x + b },
		kernels.ActAbs:           math.Abs,
		kernels.ActSquare:        func(x float64) float64 { return x * x },
		kernels.ActSqrt:          math.Sqrt,
	}
	x := []float32{-4, -1.5, -0.25, 0, 0.25, 1, 5, nan32}
	harness.EachTarget(t, func(t *testing.T) {
		for kind, formula := range formulas {
			act, got, want := kernels.Activation{Kind: kernels.ActivationKind(kind), A: a, B: b}, make([]float32, len(x)), widen(x)
			kernels.Activate(got, x, act)
			for i := range want {
				want[i] = formula(want[i])
			}
			within(t, act.Kind.String(), widen(got), want, func(i int) float64 { return 0x1p-22 * math.Abs(want[i]) })
		}
	})
	wantPanic(t, "Activate: act.Kind is 16", func() { kernels.Activate(x, x, kernels.Activation{Kind: kernels.ActivationKind(len(formulas))}) })
}

func TestPartialCopies(t *testing.T) {
	long, short := []float32{7, 7, 7}, []float32{1, 2}
	wantPanic(t, "LoadPartial: len(src) is 3", func() { kernels.LoadPartial(short, long) })
	wantPanic(t, "StorePartial: len(dst) is 3", func() { kernels.StorePartial(long, short) })
	wantPanic(t, "LoadPartial: dst overlaps src", func() { kernels.LoadPartial(long, long[2:]) })
	wantPanic(t, "StorePartial: dst overlaps src", func() { kernels.StorePartial(long[1:], long) })
	kernels.LoadPartial(long, short)
	wantFloats(t, "LoadPartial", long, 1, 2, 0)
	kernels.StorePartial(short, long[1:])
	wantFloats(t, "StorePartial", short, 2, 0)
	// The race detector takes every address that it is told of to the heap.
	if !mem.RaceEnabled && testing.AllocsPerRun(1, func() {
		kernels.LoadPartial(make([]float32, 8), make([]float32, 3))
		kernels.StorePartial(make([]float32, 3), make([]float32, 8))
	}) != 0 {
		t.Error("an argument escapes to the heap")
	}
}

func wantPanic(t *testing.T, words string, call func()) {
	t.Helper()
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, words) {
			t.Errorf("got the panic %q, want one with %q", message, words)
		}
	}()
	call()
}
