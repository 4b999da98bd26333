package rows

import (
	"math"

	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/examples/fused"
	"github.com/avokern/avokern/kernels"
)

// Each loop and chain repeats the arithmetic of its function in examples/fused.
// The loops spell it out, so that they pay for no call but those into math.
var fusedKernels = []fusedKernel{
	{
		name: "swiglu", typ: shm.F32, callsMath: true, bind: bindSwiGLU,
		inputs: []interval{{-8, 8}, {-2, 2}}, results: []string{"dst"},
	},
	{
		name: "swiglu-bf16", typ: shm.BF16, callsMath: true, bind: bindSwiGLUBF16,
		inputs: []interval{{-8, 8}, {-2, 2}}, results: []string{"dst"},
	},
	{
		name: "gelugrad", typ: shm.F32, callsMath: true, bind: bindGELUGrad,
		inputs: []interval{{-2, 2}, {-4, 4}}, results: []string{"dx"},
	},
	{
		name: "adam", typ: shm.F32, bind: bindAdam,
		inputs: []interval{{-1, 1}, {-1, 1}, {-1, 1}, {0.01, 1}}, results: []string{"newP", "newM", "newV"},
	},
}

func bindSwiGLU(t fusedTensors) fusedCalls {
	f := shm.View[float32]
	dst, gate, up := f(t.out[0]), f(t.in[0]), f(t.in[1])
	return fusedCalls{
		ours: func() { fused.SwiGLU(dst, gate, up) },
		loop: func() {
			for i, x := range gate {
				dst[i] = x / (1 + float32(math.Exp(float64(-x)))) * up[i]
			}
		},
		chain: func() { siluChain(dst, gate); kernels.Mul(dst, dst, up) },
	}
}

// siluChain sets dst to x / (1 + e^-x). It may not be x.
func siluChain(dst, x []float32) {
	kernels.Neg(dst, x)
	kernels.Exp(dst, dst)
	kernels.AddScalar(dst, dst, 1)
	kernels.Div(dst, x, dst)
}

func bindSwiGLUBF16(t fusedTensors) fusedCalls {
	b := shm.View[kernels.BF16]
	dst, gate, up := b(t.out[0]), b(t.in[0]), b(t.in[1])
	wide, result := t.scratch(), t.scratch()
	return fusedCalls{
		ours: func() { fused.SwiGLUBF16(dst, gate, up) },
		loop: func() {
			for i := range gate {
				x := gate[i].Float32()
				dst[i] = kernels.NewBF16(x / (1 + float32(math.Exp(float64(-x)))) * up[i].Float32())
			}
		},
		chain: func() {
			kernels.FromBF16(wide, gate)
			siluChain(result, wide)
			kernels.FromBF16(wide, up)
			kernels.Mul(result, result, wide)
			kernels.ToBF16(dst, result)
		},
	}
}

func bindGELUGrad(t fusedTensors) fusedCalls {
	const invSqrt2, invSqrt2Pi = 1 / math.Sqrt2, 1 / (math.Sqrt2 * math.SqrtPi)
	f := shm.View[float32]
	dx, dy, x := f(t.out[0]), f(t.in[0]), f(t.in[1])
	term := t.scratch()
	return fusedCalls{
		ours: func() { fused.GELUGrad(dx, dy, x) },
		loop: func() {
			for i, x := range x {
				cdf := 0.5 * (1 + float32(math.Erf(float64(x*invSqrt2))))
				pdf := float32(math.Exp(float64(-0.5*x*x))) * invSqrt2Pi
				dx[i] = dy[i] * (cdf + x*pdf)
			}
		},
		chain: func() {
			kernels.MulScalar(dx, x, invSqrt2)
			kernels.Erf(dx, dx)
			kernels.AddScalar(dx, dx, 1)
			kernels.MulScalar(dx, dx, 0.5)
			kernels.MulScalar(term, x, -0.5)
			kernels.Mul(term, term, x)
			kernels.Exp(term, term)
			kernels.MulScalar(term, term, invSqrt2Pi)
			kernels.Mul(term, x, term)
			kernels.Add(dx, dx, term)
			kernels.Mul(dx, dy, dx)
		},
	}
}

func bindAdam(t fusedTensors) fusedCalls {
	// The rate is large, so that a wrong step cannot hide in the tolerance on p.
	const lr, beta1, beta2, eps float32 = 0.1, 0.9, 0.999, 1e-8
	f := shm.View[float32]
	newP, newM, newV := f(t.out[0]), f(t.out[1]), f(t.out[2])
	p, g, m, v := f(t.in[0]), f(t.in[1]), f(t.in[2]), f(t.in[3])
	term := t.scratch()
	return fusedCalls{
		scalars: map[string]any{"lr": lr, "beta1": beta1, "beta2": beta2, "eps": eps},
		ours:    func() { fused.Adam(newP, newM, newV, p, g, m, v, lr, beta1, beta2, eps) },
		loop: func() {
			for i, g := range g {
				m := beta1*m[i] + (1-beta1)*g
				v := beta2*v[i] + (1-beta2)*g*g
				newP[i], newM[i], newV[i] = p[i]-lr*m/(float32(math.Sqrt(float64(v)))+eps), m, v
			}
		},
		chain: func() {
			kernels.MulScalar(newM, m, beta1)
			kernels.MulScalar(term, g, 1-beta1)
			kernels.Add(newM, newM, term)
			kernels.MulScalar(newV, v, beta2)
			kernels.MulScalar(term, g, 1-beta2)
			kernels.Mul(term, term, g)
			kernels.Add(newV, newV, term)
			kernels.Sqrt(term, newV)
			kernels.AddScalar(term, term, eps)
			kernels.MulScalar(newP, newM, lr)
			kernels.Div(newP, newP, term)
			kernels.Sub(newP, p, newP)
		},
	}
}
