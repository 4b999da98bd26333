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
	shapes := []string{bntile.Planar: "Planar", bntile.Periodic: "Periodic", bntile.Wide: "Wide", bntile.Sampled: "Sampled"}
	elems := []struct {
		name, goType string
		elem         vec.Elem
	}{{"F32", "float32", vec.Float32}, {"BF16", "uint16", vec.BFloat16}}

	kernels := []emit.Kernel{{
		Name:     "bnRepeat",
		Doc:      "writes each value of src several times over. dst needs a strip of spare room.",
		Params:   "dst, src []float32, times int",
		Fallback: "purego.BNRepeat",
		Describe: repeat,
	}}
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
					Fallback: "purego.BN" + pass.name + "[" + e.goType + "]",
					Describe: func(k *vec.Kernel) { pass.describe(newTile(k, bntile.Shape(shape), e.elem)) },
				})
			}
		}
	}
	return kernels
}

func forwardStats(t *tile) {
	x := t.input("X")
	scales, shifts := t.columns("Scale"), t.columns("Shift")
	t.sum(func() summand {
		scale, shift := t.coefficient(scales), t.coefficient(shifts)
		return func(s vec.Span) (u, v vec.F32) {
			d := s.Clear(x.read(s).MulSub(scale, shift))
			return d, d
		}
	})
}

func forwardApply(t *tile) {
	k := t.k
	x, residual, y, mask := t.input("X"), t.input("Residual"), t.output("Y"), t.mask()
	as, cs := t.columns("A"), t.columns("C")
	t.eachColumns(func(spans sweep) {
		a, c := t.coefficient(as), t.coefficient(cs)
		spans(func(s vec.Span) {
			v := t.deviation(s, x).MulAdd(a, c)
			k.Rarely(t.has(bntile.UseResidual), func() { v.Set(v.Add(residual.read(s))) })
			k.If(t.has(bntile.ReLU), func() { v.Set(v.AtLeast(k.Const(0))) })
			k.If(t.has(bntile.UseMask), func() {
				mask.prefetch(s)
				mask.StoreBits(s, v.NotLessEqual(k.Const(t.largestStoredAsZero())))
			})
			t.write(s, y, v)
		})
	})
	k.Fence()
}

func backwardStats(t *tile) {
	x, gradient := t.input("X"), t.gradient()
	t.sum(func() summand {
		return func(s vec.Span) (u, v vec.F32) { return gradient(s), t.deviation(s, x) }
	})
}

func backwardApply(t *tile) {
	k := t.k
	x, dx, dresidual, gradient := t.input("X"), t.input("DX"), t.input("Residual"), t.gradient()
	as, bs, cs := t.columns("A"), t.columns("B"), t.columns("C")
	t.eachColumns(func(spans sweep) {
		a, b, c := t.coefficient(as), t.coefficient(bs), t.coefficient(cs)
		spans(func(s vec.Span) {
			var g vec.F32
			k.Usually(t.has(bntile.NoGradient).Not(), func() { g = gradient(s) }, func() { g.Set(k.Const(0)) })
			k.Rarely(t.has(bntile.UseResidual), func() { t.write(s, dresidual, g) })
			k.If(t.has(bntile.WriteDX), func() {
				v := g.MulAdd(a, c)
				k.If(t.has(bntile.Frozen).Not(), func() { v.Set(t.deviation(s, x).MulAdd(b, v)) })
				t.write(s, dx, v)
			})
		})
	})
	k.Fence()
}

// deviation reads the span's d.
func (t *tile) deviation(s vec.Span, x tensor) vec.F32 {
	d := x.read(s)
	t.k.Rarely(t.has(bntile.Shifted), func() { d.Set(d.MulSub(t.coefficient(t.columns("Scale")), t.coefficient(t.columns("Shift")))) })
	return d
}

// gradient returns the reader of DY behind the ReLU's gate.
func (t *tile) gradient() func(vec.Span) vec.F32 {
	k := t.k
	dy, y, mask := t.output("DY"), t.output("Y"), t.mask()
	return func(s vec.Span) vec.F32 {
		var g vec.F32
		dy.prefetch(s)
		k.Usually(t.has(bntile.UseMask), func() {
			mask.prefetch(s)
			g = dy.LoadWhere(s, mask.Array)
		}, func() {
			g.Set(dy.Load(s))
			k.If(t.has(bntile.GateByY), func() { g.Set(g.Where(y.read(s).NotLessEqual(k.Const(0)))) })
		})
		return g
	}
}

// repeat writes whole registers, so each value's copies run on into the next
// value's, and the last one's into dst's spare room.
func repeat(k *vec.Kernel) {
	dst, src, times := k.SliceArg("dst", vec.Float32), k.SliceArg("src", vec.Float32), k.IntArg("times")
	i, end, register := k.Int(0), k.Int(0), k.Whole(1)
	k.Repeat(k.LenArg("src"), func() {
		value, at := src.At(i).Broadcast(), end.Var()
		end.Advance(times)
		k.While(at.Less(end), func() {
			dst.At(at).Store(register, value)
			at.Advance(vec.Imm(register.Width()))
		})
		i.Advance(vec.Imm(1))
	})
}

// largestStoredAsZero makes the mask agree with the rounded Y.
func (t *tile) largestStoredAsZero() float32 {
	if t.elem == vec.BFloat16 {
		return 0x1p-134
	}
	return 0
}
