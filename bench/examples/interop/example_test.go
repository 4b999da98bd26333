package interop_test

import (
	"fmt"
	"log"

	"github.com/gomlx/gopjrt/dtypes/bfloat16"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/avokern/avokern/kernels"
)

// A blas32.General converts to a Matrix and back. Both then share the elements.
func Example_gonum() {
	type matrix = kernels.Matrix[float32]

	// a is the left two columns of a wider matrix.
	a := blas32.General{Rows: 2, Cols: 2, Stride: 3, Data: []float32{1, 2, 99, 3, 4, 99}}
	b := blas32.General{Rows: 2, Cols: 2, Stride: 2, Data: []float32{5, 6, 7, 8}}
	c := blas32.General{Rows: 2, Cols: 2, Stride: 2, Data: make([]float32, 4)}
	if err := kernels.MatMul(matrix(c), matrix(a), matrix(b), nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println("a·b:", c.Data)

	// gonum needs the Stride, which a Matrix may leave at 0.
	ours := matrix{Rows: 2, Cols: 2, Stride: 2, Data: c.Data}
	blas32.Gemm(blas.NoTrans, blas.NoTrans, -1, a, b, 1, blas32.General(ours))
	fmt.Println("less gonum's a·b:", ours.Data)
	// Output:
	// a·b: [19 22 43 50]
	// less gonum's a·b: [0 0 0 0]
}

// The conversions take any slice of a uint16 type, here GoMLX's, and AsBF16
// views one for the other kernels.
func Example_bfloat16() {
	theirs := make([]bfloat16.BFloat16, 4)
	kernels.ToBF16(theirs, []float32{1, 2, 3, 3.14159})
	fmt.Println("rounded:", theirs)

	product := make([]bfloat16.BFloat16, 4)
	a := kernels.Matrix[kernels.BF16]{Rows: 2, Cols: 2, Data: kernels.AsBF16(theirs)}
	c := kernels.Matrix[kernels.BF16]{Rows: 2, Cols: 2, Data: kernels.AsBF16(product)}
	theirs[3] = bfloat16.FromFloat32(4) // a sees this
	if err := kernels.MatMul(c, a, a, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println("squared:", product)

	wide := make([]float32, len(product))
	kernels.FromBF16(wide, product)
	fmt.Println("widened:", wide)
	// Output:
	// rounded: [1 2 3 3.140625]
	// squared: [7 10 15 22]
	// widened: [7 10 15 22]
}
