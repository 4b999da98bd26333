// Package batchnorm describes the four passes of batch normalisation. Package
// bntile defines what they compute and how they walk their tensors.
package batchnorm

import (
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/bntile"
)

// Kernels lists every pass in every shape and element type.
func Kernels() []emit.Kernel {
	passes := []struct {
		name     string
		describe func(*tile)
		strided  bool
	}{
		{"ForwardStats", forwardStats, false}, // the statistics cover every pixel
		{"ForwardApply", forwardApply, true},
		{"BackwardStats", backwardStats, true},
		{"BackwardApply", backwardApply, true},
	}
	shapes := []string{bntile.Planar: "Planar", bntile.Interleaved: "Interleaved", bntile.Sampled: "Sampled"}
	elems := []struct {
		name, goType string
		elem         vec.Elem
	}{{"F32", "float32", vec.Float32}, {"BF16", "uint16", vec.BFloat16}}

	var kernels []emit.Kernel
	for _, pass := range passes {
		for shape, shapeName := range shapes {
			if bntile.Shape(shape) == bntile.Sampled && !pass.strided {
				continue
			}
			for _, e := range elems {
				kernels = append(kernels, emit.Kernel{
					Name:     "bn" + pass.name + shapeName + e.name,
					Doc:      "works through t, which must stay within its slices.",
					Params:   "t *bnTile",
					Fallback: "BN" + pass.name + "[" + e.goType + "]",
					Describe: func(k *vec.Kernel) { pass.describe(newTile(k, bntile.Shape(shape), e.elem)) },
				})
			}
		}
	}
	return kernels
}

func forwardStats(t *tile) {
	x := t.input("X")
	t.eachGroup(func() {
		deviation := t.deviation(x)
		t.sum(func(s vec.Span, sum, sum2 vec.F32) {
			t.prefetch(s, x)
			d := s.Clear(deviation(s))
			sum.Set(sum.Add(d))
			sum2.Set(d.MulAdd(d, sum2))
		})
	})
}

func forwardApply(t *tile) {
	k := t.k
	x, residual, y, mask := t.input("X"), t.input("Residual"), t.output("Y"), t.mask()
	t.eachGroup(func() {
		deviation, a, c := t.deviation(x), t.coefficient("A"), t.coefficient("C")
		t.eachSpan(func(s vec.Span) {
			t.prefetch(s, x)
			v := deviation(s).MulAdd(a, c)
			k.If(t.has(bntile.UseResidual), func() {
				t.prefetch(s, residual)
				v.Set(v.Add(residual.Load(s)))
			})
			k.If(t.has(bntile.ReLU), func() { v.Set(v.AtLeast(k.Const(0))) })
			k.If(t.has(bntile.UseMask), func() { mask.StoreBits(s, v.NotAtMost(k.Const(t.largestStoredAsZero()))) })
			t.store(s, y, v)
		})
	})
	k.Fence()
}

func backwardStats(t *tile) {
	x, gradient := t.input("X"), t.gradient()
	t.eachGroup(func() {
		deviation := t.deviation(x)
		t.sum(func(s vec.Span, sum, sum2 vec.F32) {
			t.prefetch(s, x)
			g := gradient(s)
			sum.Set(sum.Add(g))
			sum2.Set(g.MulAdd(deviation(s), sum2))
		})
	})
}

func backwardApply(t *tile) {
	k := t.k
	x, dx, dresidual, gradient := t.input("X"), t.input("DX"), t.input("Residual"), t.gradient()
	t.eachGroup(func() {
		deviation, a, b, c := t.deviation(x), t.coefficient("A"), t.coefficient("B"), t.coefficient("C")
		t.eachSpan(func(s vec.Span) {
			g := s.Var(k.Const(0))
			k.If(t.has(bntile.NoGradient).Not(), func() { g.Set(gradient(s)) })
			k.If(t.has(bntile.UseResidual), func() { t.store(s, dresidual, g) })
			k.If(t.has(bntile.WriteDX), func() {
				g.Set(g.MulAdd(a, c))
				k.If(t.has(bntile.Frozen).Not(), func() {
					t.prefetch(s, x)
					g.Set(deviation(s).MulAdd(b, g))
				})
				t.store(s, dx, g)
			})
		})
	})
	k.Fence()
}

// deviation loads the group's Scale and Shift, and returns the reader of
// x·Scale − Shift.
func (t *tile) deviation(x tensor) func(vec.Span) vec.F32 {
	scale, shift := t.coefficient("Scale"), t.coefficient("Shift")
	return func(s vec.Span) vec.F32 { return x.Load(s).MulSub(scale, shift) }
}

// gradient returns the reader of DY behind the ReLU's gate.
func (t *tile) gradient() func(vec.Span) vec.F32 {
	k := t.k
	dy, y, mask := t.output("DY"), t.output("Y"), t.mask()
	return func(s vec.Span) vec.F32 {
		t.prefetch(s, dy)
		g := dy.Load(s)
		k.If(t.has(bntile.UseMask), func() { g.Set(g.Where(mask.LoadBits(s))) })
		k.If(t.has(bntile.GateByY), func() {
			t.prefetch(s, y)
			g.Set(g.Where(y.Load(s).NotAtMost(k.Const(0))))
		})
		return g
	}
}

// largestStoredAsZero makes the mask agree with the rounded Y.
func (t *tile) largestStoredAsZero() float32 {
	if t.elem == vec.BFloat16 {
		return 0x1p-134
	}
	return 0
}
