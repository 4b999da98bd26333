package kernels_test

import (
	"fmt"
	"log"
	"math"

	"github.com/avokern/avokern/kernels"
)

// Scores become probabilities in place. −Inf masks a class out.
func ExampleSoftmax() {
	masked := float32(math.Inf(-1))
	scores := kernels.Matrix[float32]{Rows: 2, Cols: 3, Data: []float32{1, 2, 3, 1000, masked, 1000}}
	kernels.Softmax(scores, scores)
	fmt.Printf("%.2f\n", scores.Data)
	// Output: [0.09 0.24 0.67 0.50 0.00 0.50]
}

// The gradient of a layer's bias is that of its output, summed over the batch.
func ExampleSumColumns() {
	dy := kernels.Matrix[float32]{Rows: 2, Cols: 3, Data: []float32{1, 2, 3, 10, 20, 30}}
	dBias := make([]float32, dy.Cols)
	if err := kernels.SumColumns(dBias, dy); err != nil {
		log.Fatal(err)
	}
	fmt.Println(dBias)
	// Output: [11 22 33]
}
