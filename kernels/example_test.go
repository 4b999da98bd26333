package kernels_test

import (
	"fmt"
	"log"

	"github.com/avokern/avokern/kernels"
)

func ExampleBatchNorm() {
	bn, err := kernels.NewBatchNorm[float32](kernels.BatchNormConfig{N: 1, C: 1, H: 2, W: 2, ReLU: kernels.ReLUFromMask})
	if err != nil {
		log.Fatal(err)
	}
	t := &kernels.BatchNormTensors[float32]{
		X: []float32{1, 2, 3, 4}, Y: make([]float32, bn.OutputLen()), Mask: make(kernels.Mask, bn.MaskLen()),
		DY: []float32{1, 1, 1, 1}, DX: make([]float32, bn.InputLen()),
		Mean: make([]float32, 1), InvStd: make([]float32, 1),
	}
	if err := bn.Forward(t); err != nil {
		log.Fatal(err)
	}
	if err := bn.Backward(t); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("y = %.2f\ndx = %.2f\n", t.Y, t.DX)
	// Output:
	// y = [0.00 0.00 0.45 1.34]
	// dx = [0.09 -0.27 0.27 -0.09]
}

// Two ranks, with batches of 3 and 1, normalise by their joint statistics.
func ExampleBatchNorm_ForwardStats() {
	var norms []*kernels.BatchNorm[float32]
	var tensors []*kernels.BatchNormTensors[float32]
	var parts []float64
	for _, x := range [][]float32{{1, 2, 3}, {4}} {
		bn, err := kernels.NewBatchNorm[float32](kernels.BatchNormConfig{N: len(x), C: 1, H: 1, W: 1})
		if err != nil {
			log.Fatal(err)
		}
		t := &kernels.BatchNormTensors[float32]{X: x, Y: make([]float32, len(x)), Mean: make([]float32, 1), InvStd: make([]float32, 1)}
		part := make([]float64, bn.StatsLen())
		if err := bn.ForwardStats(part, t); err != nil {
			log.Fatal(err)
		}
		norms, tensors = append(norms, bn), append(tensors, t)
		parts = append(parts, part...) // between machines, an all-gather
	}
	for rank, bn := range norms {
		if err := bn.ForwardApply(parts, tensors[rank]); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("mean = %v, y = %.2f\n", tensors[rank].Mean, tensors[rank].Y)
	}
	// Output:
	// mean = [2.5], y = [-1.34 -0.45 0.45]
	// mean = [2.5], y = [1.34]
}

func ExampleToBF16() {
	x := []float32{1, 3.14159, 1e-3}
	b := make([]kernels.BF16, len(x))
	kernels.ToBF16(b, x)
	fmt.Printf("%v %04x\n", b, b)
	// Output: [1 3.140625 0.0009994507] [3f80 4049 3a83]
}

func ExampleExp() {
	x := []float32{-1, 0, 1}
	kernels.Exp(x, x) // in place
	fmt.Printf("%.4f\n", x)
	// Output: [0.3679 1.0000 2.7183]
}

func ExampleSelect() {
	x, y := []float32{1, 5, 3}, []float32{10, 20, 30}
	small := make(kernels.Mask, kernels.MaskLen(len(x)))
	kernels.LessScalarMask(small, x, 4)
	kernels.Select(x, small, x, y)
	fmt.Println(x)
	// Output: [1 20 3]
}

func ExampleActivate() {
	x := []float32{-2, 3, 8}
	kernels.Activate(x, x, kernels.Activation{Kind: kernels.ActBounded, B: 6})
	fmt.Println(x)
	// Output: [0 3 6]
}
