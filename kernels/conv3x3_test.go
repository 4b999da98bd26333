package kernels_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

var conv3x3Subjects = slices.Concat(conv3x3SubjectsOf[float32]("F32"), conv3x3SubjectsOf[kernels.BF16]("BF16"))

// conv3x3SubjectsOf sweeps the channels, which are the kernels' inner loop.
func conv3x3SubjectsOf[T kernels.Float](typeName string) (list []harness.Subject) {
	for _, method := range []string{"Forward", "InputGradient", "WeightGradient"} {
		setup := func(t *harness.Trial) func() error {
			config := kernels.Conv3x3Config{N: 1, H: 5, W: 2, In: 1 + t.Size%37, Out: 1 + t.Size%19, Threads: t.Threads}
			if t.Mode == harness.Random {
				config.H, config.W, config.In, config.Out = 1+t.Rand.IntN(12), 1+t.Rand.IntN(12), 1+t.Rand.IntN(20), 1+t.Rand.IntN(20)
			} else if t.Mode == harness.Typical {
				config.H, config.W, config.In, config.Out = 8, 8, 16, 16
			}
			if t.Mode != harness.Exact {
				config.N += t.Size / (config.H * config.W * 64)
			} else if harness.Emulated() && t.Size > 40 {
				config.H, config.In, config.Out = 1, 1, 1
			}
			conv, err := kernels.NewConv3x3[T](config)
			pixels := config.N * config.H * config.W
			input := func(name string, channels int) []T {
				return randomInto(harness.In[T](t, name, pixels*channels), t.Rand)
			}
			weights := func() []float32 { return randomInto(harness.In[float32](t, "weights", 9*config.In*config.Out), t.Rand) }
			switch {
			case err != nil:
				return func() error { return err }
			case method == "Forward":
				x, w, y := input("x", config.In), weights(), harness.Out[T](t, "y", pixels*config.Out)
				return func() error { return conv.Forward(y, x, w) }
			case method == "InputGradient":
				dy, w, dx := input("dy", config.Out), weights(), randomInto(harness.Out[T](t, "dx", pixels*config.In), t.Rand)
				return func() error { return conv.InputGradient(dx, dy, w, t.Size%2 == 1) }
			}
			x, dy, dw := input("x", config.In), input("dy", config.Out), harness.Out[float32](t, "dweights", 9*config.In*config.Out)
			return func() error { return conv.WeightGradient(dw, x, dy) }
		}
		compare := func(got, want *harness.Trial) error {
			if method == "WeightGradient" {
				return nearLargest(harness.Get[float32](got, "dweights"), wideValues(harness.Get[float32](want, "dweights")), 2)
			}
			name := map[string]string{"Forward": "y", "InputGradient": "dx"}[method]
			return nearLargest(harness.Get[T](got, name), wideValues(harness.Get[T](want, name)), 2)
		}
		list = append(list, harness.Subject{Name: "Conv3x3" + method + typeName, Function: "Conv3x3." + method, Setup: setup, Compare: compare})
	}
	return list
}

func randomInto[T kernels.Float](s []T, random *rand.Rand) []T {
	fill(s, func() T {
		x := float32(random.NormFloat64() + 0.5)
		if mem.SizeOf[T]() == 2 {
			return T(kernels.NewBF16(x))
		}
		return T(x)
	})
	return s
}

func wideValues[T kernels.Float](s []T) (values []float64) {
	for _, x := range s {
		if b, ok := any(x).(kernels.BF16); ok {
			values = append(values, float64(b.Float32()))
		} else {
			values = append(values, float64(x))
		}
	}
	return values
}

// nearLargest applies Conv3x3's bound, so many times over.
func nearLargest[T kernels.Float](got []T, want []float64, times float64) error {
	largest, rounding := 1.0, 0.0 // the terms are about 1, however a few results cancel
	for _, x := range want {
		largest = max(largest, math.Abs(x))
	}
	if mem.SizeOf[T]() == 2 {
		rounding = 0x1p-8
	}
	for i, x := range wideValues(got) {
		if !(math.Abs(x-want[i]) <= times*(1e-5*largest+rounding*math.Abs(want[i]))) {
			return fmt.Errorf("element %d is %v, want %v; the largest is %v", i, x, want[i], largest)
		}
	}
	return nil
}

func TestConv3x3(t *testing.T) {
	shapes := []kernels.Conv3x3Config{
		{N: 2, H: 5, W: 9, In: 3, Out: 17}, {N: 1, H: 1, W: 1, In: 1, Out: 1}, {N: 0, H: 4, W: 4, In: 2, Out: 2}, {N: 2, H: 0, W: 4, In: 2, Out: 2},
		{N: 40, H: 7, W: 7, In: 16, Out: 70}, {N: 1, H: 50, W: 61, In: 9, Out: 8}, {N: 1, H: 9, W: 6, In: 300, Out: 33},
	}
	if harness.Emulated() {
		shapes = shapes[:4]
	}
	for _, config := range shapes {
		t.Run(fmt.Sprint(config), func(t *testing.T) {
			testConv3x3[float32](t, config)
			testConv3x3[kernels.BF16](t, config)
		})
	}
}

func testConv3x3[T kernels.Float](t *testing.T, c kernels.Conv3x3Config) {
	random, pixels := rand.New(rand.NewPCG(7, 8)), c.N*c.H*c.W
	x, dy, old := randomInto(make([]T, pixels*c.In), random), randomInto(make([]T, pixels*c.Out), random), randomInto(make([]T, pixels*c.In), random)
	w := randomInto(make([]float32, 9*c.In*c.Out), random)
	wideX, wideDY := wideValues(x), wideValues(dy)
	wantY, wantDX, wantDW := make([]float64, len(dy)), wideValues(old), make([]float64, len(w))
	for p := range pixels {
		for tap := range 9 {
			down, across := tap/3-1, tap%3-1
			if h, v := p/c.W%c.H+down, p%c.W+across; h < 0 || h >= c.H || v < 0 || v >= c.W {
				continue
			}
			for pair := range c.In * c.Out {
				in, out, weight := (p+down*c.W+across)*c.In+pair/c.Out, p*c.Out+pair%c.Out, tap*c.In*c.Out+pair
				wantY[out] += wideX[in] * float64(w[weight])
				wantDX[in] += wideDY[out] * float64(w[weight])
				wantDW[weight] += wideX[in] * wideDY[out]
			}
		}
	}
	harness.EachTarget(t, func(t *testing.T) {
		c.Threads = 3
		conv, err := kernels.NewConv3x3[T](c)
		if err != nil {
			t.Fatal(err)
		}
		y, dx, dw := slices.Clone(dy), slices.Clone(old), slices.Clone(w)
		for i, err := range []error{
			conv.Forward(y, x, w), conv.InputGradient(dx, dy, w, true), conv.WeightGradient(dw, x, dy),
			nearLargest(y, wantY, 1), nearLargest(dx, wantDX, 1), nearLargest(dw, wantDW, 1),
		} {
			if err != nil {
				t.Errorf("%T, %s: %v", y, []string{"y", "dx", "dweights"}[i%3], err)
			}
		}

		c.Threads = 1
		conv, _ = kernels.NewConv3x3[T](c)
		y1, dx1, dw1 := slices.Clone(dy), slices.Clone(old), slices.Clone(w)
		if err := errors.Join(conv.Forward(y1, x, w), conv.InputGradient(dx1, dy, w, true), conv.WeightGradient(dw1, x, dy)); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(y, y1) || !slices.Equal(dx, dx1) || !slices.Equal(dw, dw1) {
			t.Errorf("%T: one thread and three give different results", y)
		}
	})
}

func TestConv3x3Refusals(t *testing.T) {
	for want, config := range map[string]kernels.Conv3x3Config{
		"N×H×W is -1×":   {N: -1, In: 1, Out: 1},
		"overflow":       {N: math.MaxInt, H: 2, W: 2, In: 1, Out: 1},
		"are 0 and 1":    {Out: 1},
		"are 4097 and 1": {In: 4097, Out: 1},
		"a product of":   {In: 2048, Out: 2048},
		"Threads is -1":  {In: 1, Out: 1, Threads: -1},
	} {
		if _, err := kernels.NewConv3x3[float32](config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives the error %v, want one with %q", config, err, want)
		}
	}
}

func ExampleConv3x3() {
	conv, err := kernels.NewConv3x3[float32](kernels.Conv3x3Config{N: 1, H: 2, W: 3, In: 1, Out: 1})
	if err != nil {
		panic(err)
	}
	x, y := []float32{1, 2, 3, 4, 5, 6}, make([]float32, 6)
	neighbours := []float32{0, 1, 0, 1, 0, 1, 0, 1, 0}
	if err := conv.Forward(y, x, neighbours); err != nil {
		panic(err)
	}
	fmt.Printf("%.3f\n", y)
	// Output: [6.000 9.000 8.000 6.000 12.000 8.000]
}
