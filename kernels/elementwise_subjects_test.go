package kernels_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

func elementwiseSubjects() []harness.Subject {
	list := []harness.Subject{
		elementwise("Arange", kernels.Arange, []string{"dst", "start", "step"}, func() { kernels.Arange(make([]float32, 9), 0, 1) }),
		elementwise("Activate", func(dst, x []float32) { kernels.Activate(dst, x, kernels.Activation{}) }, []string{"dst", "x"},
			func() {
				kernels.Activate(make([]float32, 9), make([]float32, 9), kernels.Activation{Kind: kernels.ActGELU})
			}),
	}
	for _, f := range kernels.ElementwiseFunctions {
		list = append(list, elementwise(f.Name, f.Function, f.Args, f.OnStack))
	}
	return list
}

// movesBits lists the functions that must keep even a NaN's payload.
var movesBits = []string{"Abs", "Neg", "Copysign", "And", "Or", "Xor", "Select", "Fill", "Copy", "Activate"}

// elementwise makes a subject from the types of a function's parameters.
func elementwise(name string, function any, names []string, onStack func()) harness.Subject {
	s := harness.Subject{Name: name, OnStack: onStack}
	f := reflect.ValueOf(function)
	writesMask := f.Type().In(0) == reflect.TypeFor[kernels.Mask]()
	if !writesMask && !slices.Contains(movesBits, name) {
		s.Compare = func(got, want *harness.Trial) error {
			return compareULP(harness.Get[float32](got, "dst"), harness.Get[float32](want, "dst"), ulpBound(name))
		}
	}
	var inputs []string // of float32 slices
	for i, name := range names[1:] {
		if f.Type().In(i+1) == reflect.TypeFor[[]float32]() {
			inputs = append(inputs, name)
		}
	}
	s.Setup = func(t *harness.Trial) func() error {
		n := trialLength(t)
		args := make([]any, len(names))
		for i := 1; i < len(args); i++ {
			switch f.Type().In(i) {
			case reflect.TypeFor[float32]():
				args[i] = elementwiseValue(t)
			case reflect.TypeFor[kernels.Mask]():
				mask := harness.In[byte](t, names[i], kernels.MaskLen(n))
				fill(mask, func() byte { return byte(t.Rand.Uint32()) })
				args[i] = kernels.Mask(mask)
			default:
				x := harness.In[float32](t, names[i], n, harness.SetsLength(writesMask && len(inputs) == 1))
				fill(x, func() float32 { return elementwiseValue(t) })
				args[i] = x
			}
		}
		switch {
		case writesMask:
			args[0] = kernels.Mask(harness.Out[byte](t, "dst", kernels.MaskLen(n)))
		case len(inputs) == 0:
			args[0] = harness.Out[float32](t, "dst", n, harness.SetsLength(true))
		default:
			args[0] = harness.Out[float32](t, "dst", n, harness.MayBe(pick(t.Rand, inputs...)))
		}
		return bind(function, args)
	}
	return s
}

// bind returns the call of an elementwise function. Unlike reflection, it costs
// no more than the user's own call would.
func bind(function any, args []any) func() error {
	type (
		floats = []float32
		mask   = kernels.Mask
	)
	switch f := function.(type) {
	case func(floats, floats):
		return bind2(f, args)
	case func(floats, float32):
		return bind2(f, args)
	case func(mask, floats):
		return bind2(f, args)
	case func(floats, floats, floats):
		return bind3(f, args)
	case func(floats, floats, float32):
		return bind3(f, args)
	case func(floats, float32, floats):
		return bind3(f, args)
	case func(floats, float32, float32):
		return bind3(f, args)
	case func(mask, floats, floats):
		return bind3(f, args)
	case func(mask, floats, float32):
		return bind3(f, args)
	case func(floats, floats, floats, floats):
		return bind4(f, args)
	case func(floats, floats, float32, floats):
		return bind4(f, args)
	case func(floats, floats, float32, float32):
		return bind4(f, args)
	case func(floats, mask, floats, floats):
		return bind4(f, args)
	}
	panic(fmt.Sprintf("bind needs a case for %T", function))
}

func bind2[A, B any](f func(A, B), args []any) func() error {
	a, b := args[0].(A), args[1].(B)
	return func() error { f(a, b); return nil }
}

func bind3[A, B, C any](f func(A, B, C), args []any) func() error {
	a, b, c := args[0].(A), args[1].(B), args[2].(C)
	return func() error { f(a, b, c); return nil }
}

func bind4[A, B, C, D any](f func(A, B, C, D), args []any) func() error {
	a, b, c, d := args[0].(A), args[1].(B), args[2].(C), args[3].(D)
	return func() error { f(a, b, c, d); return nil }
}

// elementwiseValue mixes ordinary values, small integers, which make ties, and
// any bits at all.
func elementwiseValue(t *harness.Trial) float32 {
	if t.Mode == harness.Typical {
		return 0.01 + 0.98*t.Rand.Float32() // in every function's domain
	}
	switch bits := t.Rand.Uint32(); bits % 4 {
	case 0:
		return math.Float32frombits(bits) // never a guard value, which is odd
	case 1:
		return t.Value(float32(int32(bits) >> 29))
	default:
		return t.Value(float32(int32(bits)) * 0x1p-28)
	}
}

// ulpBound returns how many float32 values apart a function may be from pure Go,
// which is all but correctly rounded.
func ulpBound(name string) uint32 {
	for _, f := range accuracyTable {
		if rowName, _, _ := strings.Cut(f.Name, ","); rowName == strings.TrimSuffix(name, "Scalar") && f.Bound >= 1 {
			return uint32(f.Bound)
		}
	}
	return 0
}

func compareULP(got, want []float32, bound uint32) error {
	for i, w := range want {
		g, w := math.Float32bits(got[i]), math.Float32bits(w)
		if got[i] != got[i] && want[i] != want[i] && g != harness.Guard { // a guard value was never written
			continue
		}
		if max(g, w)-min(g, w) > bound || got[i] != got[i] || want[i] != want[i] {
			return fmt.Errorf("dst[%d] of %d is %v (%08x), want %v (%08x) within %d", i, len(want), got[i], g, want[i], w, bound)
		}
	}
	return nil
}
