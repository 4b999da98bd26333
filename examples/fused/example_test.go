package fused_test

import (
	"fmt"
	"math"

	"github.com/avokern/avokern/examples/fused"
	"github.com/avokern/avokern/kernels"
)

func ExampleSwiGLU() {
	gate, up := []float32{-1, 0, 1, 2}, []float32{10, 10, 10, 10}
	dst := make([]float32, len(gate))
	fused.SwiGLU(dst, gate, up)
	fmt.Printf("%.3f\n", dst)
	// Output: [-2.689 0.000 7.311 17.616]
}

func ExampleSwiGLUBF16() {
	gate, up := make([]kernels.BF16, 4), make([]kernels.BF16, 4)
	kernels.ToBF16(gate, []float32{-1, 0, 1, 2})
	kernels.ToBF16(up, []float32{10, 10, 10, 10})
	fused.SwiGLUBF16(gate, gate, up) // in place

	wide := make([]float32, len(gate))
	kernels.FromBF16(wide, gate)
	fmt.Println(wide)
	// Output: [-2.6875 0 7.3125 17.625]
}

// Minimise the sum of squares of p, updating p and both moments in place.
func ExampleAdam() {
	const lr, beta1, beta2, eps = 0.1, 0.9, 0.999, 1e-8
	p := []float32{1, -2, 3}
	g, m, v := make([]float32, len(p)), make([]float32, len(p)), make([]float32, len(p))
	for t := 1.0; t <= 3; t++ {
		kernels.MulScalar(g, p, 2)
		rate := lr * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t))
		fused.Adam(p, m, v, p, g, m, v, float32(rate), beta1, beta2, eps)
		fmt.Printf("%.2f\n", p)
	}
	// Output:
	// [0.90 -1.90 2.90]
	// [0.80 -1.80 2.80]
	// [0.70 -1.70 2.70]
}

func ExampleGELUGrad() {
	dy, x := []float32{1, 1, 1, 0.5}, []float32{-1, 0, 1, 10}
	dx := make([]float32, len(x))
	fused.GELUGrad(dx, dy, x)
	fmt.Printf("%.4f\n", dx)
	// Output: [-0.0833 0.5000 1.0833 0.5000]
}
