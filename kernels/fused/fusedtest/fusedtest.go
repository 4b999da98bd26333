// Package fusedtest supports the tests that the avokern command generates. They
// switch the target of the whole program, so they do not run in parallel with others.
package fusedtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/kernels"
)

// A Kernel is a generated function, and what it is held to.
type Kernel struct {
	Function any // on slices, the results first
	Scalar   any // the user's function, which is the pure Go form
	// Twin is Scalar with its math calls going to package kernels, and with no
	// multiplication that the compiler may fuse. The assembly must match it bit for bit.
	Twin any
}

// Test runs the function on each target that the processor has: on every short
// length and a long one, at every alignment, on special values, and in place.
func Test(t *testing.T, k Kernel) {
	eachTarget(func(level isa.Level) {
		t.Run(level.String(), func(t *testing.T) {
			reference := k.Twin
			if level == isa.PureGo {
				reference = k.Scalar
			}
			random := rand.New(rand.NewPCG(1, 2))
			for trial, n := range append(count(70), 127, 128, 129, 1100) {
				c := newCall(k, n, trial%16, func() float32 { return anyValue(random, trial%3) })
				if trial%4 == 3 {
					c.putInPlace()
				}
				if err := c.check(reflect.ValueOf(reference)); err != nil {
					t.Fatalf("on %d elements: %v", n, err)
				}
			}
		})
	})
}

// Benchmark times the function on each target. In pure Go it is a plain loop over
// the scalar function.
func Benchmark(b *testing.B, k Kernel) {
	for _, n := range []int{1000, 32 << 10, 4 << 20} {
		random := rand.New(rand.NewPCG(1, 2))
		c := newCall(k, n, 0, func() float32 { return 0.1 + 0.8*random.Float32() })
		eachTarget(func(level isa.Level) {
			b.Run(fmt.Sprintf("n=%d/%v", n, level), func(b *testing.B) {
				for b.Loop() {
					c.function.Call(c.args)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(n), "ns/element")
			})
		})
	}
}

func eachTarget(f func(isa.Level)) {
	defer func(old isa.Level) { isa.Active = old }(isa.Active)
	for level := range isa.Best + 1 {
		isa.Active = level
		f(level)
	}
}

func count(n int) (list []int) {
	for i := range n {
		list = append(list, i)
	}
	return list
}

// anyValue returns an ordinary value or, the wilder the more often, an extreme one.
func anyValue(random *rand.Rand, wildness int) float32 {
	inf := float32(math.Inf(1))
	special := []float32{0, 1, 2, 0.5, inf, inf - inf, math.MaxFloat32, math.SmallestNonzeroFloat32, 0x1p-126}
	switch sign := float32(1 - 2*random.IntN(2)); {
	case random.IntN(4) >= wildness:
		return float32(random.NormFloat64() * math.Exp(random.NormFloat64()))
	case random.IntN(2) == 0:
		return sign * special[random.IntN(len(special))]
	}
	return math.Float32frombits(random.Uint32())
}

// A call is the arguments of a generated function.
type call struct {
	function reflect.Value
	outputs  int
	args     []reflect.Value
	margined []reflect.Value // each slice with the guard values around it
	offset   int
}

const margin, guard = 64, -12345

func newCall(k Kernel, n, offset int, next func() float32) *call {
	c := &call{function: reflect.ValueOf(k.Function), outputs: reflect.TypeOf(k.Scalar).NumOut(), offset: margin + offset}
	for param := range c.function.Type().Ins() {
		if param.Kind() != reflect.Slice {
			c.args, c.margined = append(c.args, element(param, next())), append(c.margined, reflect.Value{})
			continue
		}
		all := reflect.MakeSlice(param, c.offset+n+margin, c.offset+n+margin)
		for i := range all.Len() {
			x := float32(guard)
			if i >= c.offset && i < c.offset+n {
				x = next()
			}
			all.Index(i).Set(element(param.Elem(), x))
		}
		c.args, c.margined = append(c.args, all.Slice(c.offset, c.offset+n)), append(c.margined, all)
	}
	return c
}

func element(typ reflect.Type, x float32) reflect.Value {
	if typ.Kind() == reflect.Float32 {
		return reflect.ValueOf(x)
	}
	return reflect.ValueOf(kernels.NewBF16(x))
}

func number(v reflect.Value) float32 {
	if v.Kind() == reflect.Float32 {
		return float32(v.Float())
	}
	return kernels.BF16(v.Uint()).Float32()
}

// putInPlace makes each output an input of its type, while there are any.
func (c *call) putInPlace() {
	for out, in := 0, c.outputs; out < c.outputs && in < len(c.args); in++ {
		if c.args[in].Type() == c.args[out].Type() {
			c.args[out], c.margined[out] = c.args[in], c.margined[in]
			out++
		}
	}
}

func (c *call) check(reference reflect.Value) error {
	want := make([][]reflect.Value, c.args[0].Len()) // nil where any result will do
	before := make([][]reflect.Value, len(want))
	for i := range want {
		for _, arg := range c.args[c.outputs:] {
			if arg.Kind() == reflect.Slice {
				arg = reflect.ValueOf(arg.Index(i).Interface())
			}
			before[i] = append(before[i], arg)
		}
		sawSignOfNaN = false
		if results := reference.Call(before[i]); !sawSignOfNaN {
			want[i] = results
		}
	}

	c.function.Call(c.args)
	for i, results := range want {
		for r, result := range results {
			got, want := number(c.args[r].Index(i)), number(result)
			if math.Float32bits(got) != math.Float32bits(want) && (got == got || want == want) {
				return fmt.Errorf("result %d of element %d is %v, want %v for the arguments %v", r, i, got, want, numbers(before[i]))
			}
		}
	}
	for r, all := range c.margined[:c.outputs] {
		untouched := element(all.Type().Elem(), guard)
		for i := range all.Len() {
			if (i < c.offset || i >= c.offset+len(want)) && !all.Index(i).Equal(untouched) {
				return fmt.Errorf("memory next to result %d was written", r)
			}
		}
	}
	return nil
}

func numbers(values []reflect.Value) (list []float32) {
	for _, v := range values {
		list = append(list, number(v))
	}
	return list
}
