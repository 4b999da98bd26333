// Package check compares a kernel with its scalar function. It shares no code
// with the generated tests.
package check

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/avokern/avokern/kernels"
)

var inf = math.Inf(1)

var specials = []float64{
	0, math.Copysign(0, -1), inf, -inf, math.NaN(), -math.NaN(), 1, -1, 0.5, -0.5, 1.5, 2.5, 1 + 0x1p-8, 1 + 0x3p-8,
	0x1p-149, -0x1p-149, 0x1p-126, 0x1p23, -0x1p31, math.MaxFloat32, -math.MaxFloat32,
}

// draw returns a value that is wild with the given probability. Halves make
// comparisons for equality come out both ways.
func draw(r *rand.Rand, t reflect.Type, wild float64) reflect.Value {
	x := float32(2 * r.NormFloat64())
	switch p := r.Float64(); {
	case p < 0.8*wild:
		x = float32(specials[r.IntN(len(specials))])
	case p < wild:
		x = math.Float32frombits(r.Uint32())
	case r.IntN(3) == 0:
		x = float32(r.IntN(13)-6) / 2
	}
	if t.Kind() == reflect.Uint16 {
		return reflect.ValueOf(math.Float32bits(x) >> 16).Convert(t)
	}
	return reflect.ValueOf(x).Convert(t)
}

func widen(v reflect.Value) float32 {
	if v.Kind() == reflect.Uint16 {
		return math.Float32frombits(uint32(v.Uint()) << 16)
	}
	return float32(v.Float())
}

// agree takes any NaN for any other, and otherwise wants one sign.
func agree(a, b float32, ulps int64) bool {
	if a != a || b != b {
		return a != a && b != b
	}
	d := int64(math.Float32bits(a)) - int64(math.Float32bits(b))
	return max(d, -d) <= ulps
}

// Exact wants the scalar function's bits.
func Exact(t *testing.T, name string, kernel, scalar any) { Within(t, name, kernel, scalar, 0) }

// Within wants results at most ulps steps from the scalar function's.
func Within(t *testing.T, name string, kernel, scalar any, ulps int64) {
	t.Run(name, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for round, n := range []int{0, 1, 7, 8, 15, 17, 33, 64, 71, 129, 200, 523} {
			compare(t, r, reflect.ValueOf(kernel), reflect.ValueOf(scalar), n, []float64{0, 0.8, 0.1}[(round+2)%3], round%2 == 0, ulps)
		}
		t.Log("checked on", kernels.ActiveISA())
	})
}

func compare(t *testing.T, r *rand.Rand, kernel, scalar reflect.Value, n int, wild float64, inPlace bool, ulps int64) {
	const guard = 20
	results := scalar.Type().NumOut()
	args := make([]reflect.Value, kernel.Type().NumIn())
	buffers, before := make([]reflect.Value, len(args)), make([]reflect.Value, len(args))
	for i := range args {
		typ := kernel.Type().In(i)
		if typ.Kind() != reflect.Slice {
			args[i] = draw(r, typ, wild)
			continue
		}
		buffers[i], before[i] = reflect.MakeSlice(typ, n+2*guard, n+2*guard), reflect.MakeSlice(typ, n+2*guard, n+2*guard)
		for j := range n + 2*guard {
			buffers[i].Index(j).Set(draw(r, typ.Elem(), wild))
		}
		reflect.Copy(before[i], buffers[i])
		args[i] = buffers[i].Slice(guard, guard+n)
	}
	written := make([]bool, len(args))
	for i := range results {
		place := i
		if j := results + r.IntN(len(args)-results); inPlace && !written[j] && args[j].Type() == args[i].Type() {
			place = j
		}
		args[i], written[place] = args[place], true
	}

	kernel.Call(args)

	in := make([]reflect.Value, len(args)-results)
	for j := range n {
		for i := range in {
			if in[i] = args[results+i]; in[i].Kind() == reflect.Slice {
				in[i] = before[results+i].Index(guard + j)
			}
		}
		for i, want := range scalar.Call(in) {
			if got := widen(args[i].Index(j)); !agree(got, widen(want), ulps) {
				var values []float32
				for _, v := range in {
					values = append(values, widen(v))
				}
				t.Fatalf("%v, in place %v: result %d of %v, element %d of %d, is %v, want %v", kernels.ActiveISA(), inPlace, i, values, j, n, got, widen(want))
			}
		}
	}
	for i, buffer := range buffers {
		for j := 0; buffer.IsValid() && j < buffer.Len(); j++ {
			if free := written[i] && j >= guard && j < guard+n; !free && !agree(widen(buffer.Index(j)), widen(before[i].Index(j)), 0) {
				t.Fatalf("%v: element %d of argument %d, of length %d, has changed", kernels.ActiveISA(), j-guard, i, n)
			}
		}
	}
}
