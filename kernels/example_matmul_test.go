package kernels_test

import (
	"fmt"
	"log"

	"github.com/avokern/avokern/kernels"
)

func ExampleMatMul() {
	a := kernels.Matrix[float32]{Rows: 2, Cols: 3, Data: []float32{1, 2, 3, 4, 5, 6}}
	b := kernels.Matrix[float32]{Rows: 3, Cols: 2, Data: []float32{1, 0, 0, 1, 1, 1}}
	c := kernels.Matrix[float32]{Rows: 2, Cols: 2, Data: make([]float32, 4)}
	if err := kernels.MatMul(c, a, b, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Data)
	// Output: [4 5 10 11]
}

// A linear layer with bf16 weights, stored one row for each output as PyTorch does.
func ExampleMatMulPacked() {
	stored := kernels.Matrix[kernels.BF16]{Rows: 2, Cols: 3, Data: make([]kernels.BF16, 6)}
	kernels.ToBF16(stored.Data, []float32{1, 1, 1, 1, 0, -1})
	weights, err := kernels.PackWeights(stored, true)
	if err != nil {
		log.Fatal(err)
	}
	layer := &kernels.MatMulOptions{Bias: []float32{0.5, 1}, Activation: kernels.Activation{Kind: kernels.ActReLU}}

	x := kernels.Matrix[float32]{Rows: 2, Cols: 3, Data: []float32{1, 2, 3, 6, 5, 4}}
	y := kernels.Matrix[float32]{Rows: 2, Cols: 2, Data: make([]float32, 4)}
	if err := kernels.MatMulPacked(y, x, weights, layer); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Data)
	// Output: [6.5 0 15.5 3]
}

func ExampleMatMulInt8() {
	a := kernels.Matrix[uint8]{Rows: 1, Cols: 2, Data: []uint8{255, 255}}
	b := kernels.Matrix[int8]{Rows: 2, Cols: 1, Data: []int8{127, 127}}
	c := kernels.Matrix[int32]{Rows: 1, Cols: 1, Data: make([]int32, 1)}
	if err := kernels.MatMulInt8(c, a, b, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Data)
	// Output: [64770]
}

// A quantized layer: the input has a zero point, and each column of the weights a scale.
func ExampleMatMulInt8Scaled() {
	x := kernels.Matrix[uint8]{Rows: 1, Cols: 2, Data: []uint8{130, 124}}
	w := kernels.Matrix[int8]{Rows: 2, Cols: 2, Data: []int8{10, 20, -30, 40}}
	y := kernels.Matrix[float32]{Rows: 1, Cols: 2, Data: make([]float32, 2)}
	scaling := kernels.Scaling{Scale: []float32{0.5, 0.25}, Bias: []float32{1, 2}}
	if err := kernels.MatMulInt8Scaled(y, x, w, scaling, &kernels.MatMulInt8Options{ZeroA: 128}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Data)
	// Output: [71 -28]
}

// A 3×3 box filter on a 2×3 image with one channel.
func ExampleConv2D() {
	conv := kernels.Conv2D{N: 1, H: 2, W: 3, KernelH: 3, KernelW: 3, Pad: kernels.Padding{H: 1, W: 1}}
	index, err := conv.Index()
	if err != nil {
		log.Fatal(err)
	}
	x := kernels.Matrix[float32]{Rows: 6, Cols: 1, Data: []float32{1, 2, 3, 4, 5, 6}}
	w := kernels.Matrix[float32]{Rows: 9, Cols: 1, Data: []float32{1, 1, 1, 1, 1, 1, 1, 1, 1}}
	y := kernels.Matrix[float32]{Rows: 6, Cols: 1, Data: make([]float32, 6)}
	if err := kernels.MatMul(y, x, w, &kernels.MatMulOptions{Indirect: index}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Data)
	// Output: [12 21 16 12 21 16]
}

// The four rows of the product go into two planes, with a row of padding between them.
func ExamplePlanes() {
	a := kernels.Matrix[float32]{Rows: 4, Cols: 1, Data: []float32{1, 2, 3, 4}}
	b := kernels.Matrix[float32]{Rows: 1, Cols: 1, Data: []float32{10}}
	c := kernels.Matrix[float32]{Rows: 5, Cols: 1, Data: []float32{-1, -1, -1, -1, -1}}
	if err := kernels.MatMul(c, a, b, &kernels.MatMulOptions{PlanesC: kernels.Planes{Height: 2, Pad: 1}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Data)
	// Output: [10 20 -1 30 40]
}
