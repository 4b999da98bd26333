package kernels_test

import (
	"fmt"
	"log"

	"github.com/avokern/avokern/kernels"
)

func ExampleTranspose() {
	src := kernels.Matrix[float32]{Rows: 2, Cols: 3, Data: []float32{1, 2, 3, 4, 5, 6}}
	dst := kernels.Matrix[float32]{Rows: 3, Cols: 2, Data: make([]float32, 6)}
	kernels.Transpose(dst, src)
	fmt.Println(dst.Data)
	// Output: [1 4 2 5 3 6]
}

// gonum's blas32.General has the same fields, so it converts without a copy.
func ExampleMatrix_gonum() {
	type General struct { // as in gonum.org/v1/gonum/blas/blas32
		Rows, Cols int
		Stride     int
		Data       []float32
	}
	g := General{Rows: 2, Cols: 2, Stride: 2, Data: []float32{1, 2, 3, 4}}
	m := kernels.Matrix[float32](g)
	kernels.Transpose(m, m) // a square may be its own dst
	fmt.Println(g.Data)
	// Output: [1 3 2 4]
}

// A block of a texture whose row r starts at pixel (x + r·xStep, y + r·yStep) is a view.
func ExampleMatrix_texture() {
	const width, height, perPixel = 4, 4, 4
	texture := make([]float32, height*width*perPixel)
	kernels.Arange(texture, 0, 1)

	const x, y, xStep, yStep = 1, 0, 1, 1
	block := kernels.Matrix[float32]{
		Rows: 3, Cols: perPixel,
		Stride: (yStep*width + xStep) * perPixel,
		Data:   texture[(y*width+x)*perPixel:],
	}
	channels := kernels.Matrix[float32]{Rows: perPixel, Cols: 3, Data: make([]float32, 3*perPixel)}
	kernels.Transpose(channels, block)
	fmt.Println(channels.Data)
	// Output: [4 24 44 5 25 45 6 26 46 7 27 47]
}

func ExampleReorder() {
	pixels, planes := []byte("rgbRGB"), make([]byte, 6)
	if err := kernels.Reorder(planes, kernels.NCHW, pixels, kernels.NHWC, kernels.Shape{N: 1, C: 3, H: 1, W: 2}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", planes)
	// Output: rRgGbB
}

func ExampleGatherRows() {
	table := kernels.Matrix[float32]{Rows: 3, Cols: 2, Data: []float32{1, 2, 3, 4, 5, 6}}
	dst := kernels.Matrix[float32]{Rows: 3, Cols: 2, Data: make([]float32, 6)}
	if err := kernels.GatherRows(dst, table, []int{2, -1, 0}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(dst.Data)
	// Output: [5 6 0 0 1 2]
}

func ExampleInterleave4x64() {
	x := []float32{0, 1, 2, 3, 4, 5, 6, 7}
	kernels.Interleave4x64(x, x, 8)
	fmt.Println(x)
	// Output: [0 1 4 5 2 3 6 7]
}

// Interleaving first makes the two expansions give the values in order.
func ExampleExpandBF16Low() {
	packet := make([]kernels.BF16, 16)
	for i := range packet {
		packet[i] = kernels.NewBF16(float32(i))
	}
	low, high := make([]float32, 8), make([]float32, 8)
	kernels.ExpandBF16Low(low, packet, 8)
	kernels.ExpandBF16High(high, packet, 8)
	fmt.Println(low, high)

	kernels.Interleave4x64(packet, packet, 8)
	kernels.ExpandBF16Low(low, packet, 8)
	kernels.ExpandBF16High(high, packet, 8)
	fmt.Println(low, high)
	// Output:
	// [0 1 2 3 8 9 10 11] [4 5 6 7 12 13 14 15]
	// [0 1 2 3 4 5 6 7] [8 9 10 11 12 13 14 15]
}

func ExampleBroadcastLane() {
	x := []int32{1, 2, 3, 4, 5, 6, 7, 8}
	kernels.BroadcastLane(x, x, 4, 2)
	fmt.Println(x)
	// Output: [3 3 3 3 7 7 7 7]
}

func ExamplePackA() {
	a := kernels.Matrix[int8]{Rows: 2, Cols: 5, Data: []int8{1, 2, 3, 4, 5, -1, -2, -3, -4, -5}}
	opt := &kernels.PackOptions{Sums: true}
	n, err := kernels.PackedALen[int8](a.Rows, a.Cols, opt)
	if err != nil {
		log.Fatal(err)
	}
	packed, sums := make([]int8, n), make([]int32, a.Rows)
	if err := kernels.PackA(packed, a, opt); err != nil {
		log.Fatal(err)
	}
	if err := kernels.UnpackSums(sums, packed, a.Cols, opt); err != nil {
		log.Fatal(err)
	}
	fmt.Println(n, packed[:8], packed[32:40], sums)
	// Output: 2048 [1 2 3 4 -1 -2 -3 -4] [5 0 0 0 -5 0 0 0] [15 -15]
}

func ExampleUnpackB() {
	b := kernels.Matrix[int16]{Rows: 3, Cols: 2, Data: []int16{1, 2, 3, 4, 5, 6}}
	opt := &kernels.PackOptions{Panel: 48}
	n, err := kernels.PackedBLen[int16](b.Rows, b.Cols, opt)
	if err != nil {
		log.Fatal(err)
	}
	packed := make([]int16, n)
	if err := kernels.PackB(packed, b, opt); err != nil {
		log.Fatal(err)
	}
	back := kernels.Matrix[int16]{Rows: 3, Cols: 2, Data: make([]int16, 6)}
	if err := kernels.UnpackB(back, packed, opt); err != nil {
		log.Fatal(err)
	}
	fmt.Println(packed[:4], packed[16:20], back.Data)
	// Output: [1 3 5 0] [2 4 6 0] [1 2 3 4 5 6]
}
