package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/user/check"
	"github.com/avokern/avokern/kernels"
)

var (
	_ func(newP, change, p []float32, rate float32, grad []float32) = Step
	_ func(dst []kernels.BF16, x []float32, y []kernels.BF16)       = Narrow
)

func TestOwnValues(t *testing.T) {
	check.Exact(t, "Step", Step, step)
	check.Exact(t, "Narrow", Narrow, narrow)
	check.Exact(t, "Signs", Signs, signs)
	check.Exact(t, "Constants", Constants, constants)
	check.Exact(t, "Unread", Unread, unread)
	check.Exact(t, "OnlyScalars", OnlyScalars, onlyScalars)
}

func ramp(n int) []float32 {
	s := make([]float32, n)
	for i := range s {
		s[i] = float32(i%1009 + 1)
	}
	return s
}

// A long call is cut into pieces, and may store past the cache.
func TestOwnLongCalls(t *testing.T) {
	for _, n := range []int{1<<16 + 3, 1<<22 + 5} {
		p := ramp(n + 2)
		newP, change := make([]float32, n+1)[1:], make([]float32, n+3)[3:]
		Step(newP, change, p[:n], 0.5, p[2:])
		for i := range n {
			if a, b := step(p[i], 0.5, p[i+2]); newP[i] != a || change[i] != b {
				t.Fatalf("element %d of %d is %v and %v, want %v and %v", i, n, newP[i], change[i], a, b)
			}
		}
	}
}

func TestOwnPanics(t *testing.T) {
	const n = 37
	buffer := ramp(8 * n)
	at := func(start int) []float32 { return buffer[start : start+n] }
	a, b, c, d := at(0), at(2*n), at(4*n), at(6*n)
	h := make([]kernels.BF16, n+1)
	for name, c := range map[string]struct {
		call  func()
		words string
	}{
		"short input":          {func() { Step(a, b, c, 1, d[1:]) }, "Step grad 36 37"},
		"long input":           {func() { Step(a, b, c[:n+1], 1, d) }, "Step p 38 37"},
		"nil input":            {func() { Step(a, b, c, 1, nil) }, "Step grad 0 37"},
		"short result":         {func() { Step(a, b[1:], c, 1, d) }, "Step change 36 37"},
		"nil first result":     {func() { Step(nil, b, c, 1, d) }, "Step 0 37"},
		"input ahead":          {func() { Step(a, b, c, 1, at(1)) }, "Step grad newP overlap"},
		"one element shared":   {func() { Step(a, b, c, 1, at(n+1)) }, "Step grad change overlap"},
		"results are the same": {func() { Step(a, a, c, 1, d) }, "Step newP change overlap"},
		"results overlap":      {func() { Step(a, at(n-1), c, 1, d) }, "Step newP change overlap"},
		"unnamed results":      {func() { Signs(a, b[1:], c, d) }, "Signs dst1"},
		"short unread input":   {func() { Unread(a, b, c, d[1:], d) }, "Unread x 36 37"},
		"bf16 overlap":         {func() { Narrow(h[:n], a, h[1:]) }, "Narrow dst y overlap"},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				message := fmt.Sprint(recover())
				for _, word := range strings.Fields(c.words) {
					if !strings.Contains(message, word) {
						t.Errorf("the panic %q lacks %q", message, word)
					}
				}
				if !slices.Equal(buffer, ramp(8*n)) || slices.Max(h) != 0 {
					t.Error("the call wrote something")
				}
			}()
			c.call()
		})
	}
}

func TestOwnHarmlessSharing(t *testing.T) {
	s := ramp(40)
	Step(s[:10], s[10:20], s[20:30], 2, s[21:31])
	Step(s[30:], s[20:30], s[30:], 2, s[30:])
	Step(nil, nil, nil, 2, nil)
	Step(s[:0], s[:0], s[1:1], 2, nil)
	if s[0] != -23 || s[10] != 44 || s[20] != 62 || s[30] != -31 {
		t.Errorf("got %v", s)
	}
}

func TestOwnHeap(t *testing.T) {
	long, other := ramp(1<<18), ramp(1<<18)
	allocations := testing.AllocsPerRun(5, func() {
		// These move to the heap if an argument escapes.
		var a, b, c, d [37]float32
		var h [37]kernels.BF16
		Step(a[:], b[:], c[:], 1, d[:])
		Narrow(h[:], a[:], h[:])
		Step(long, other, long, 0, other)
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}
