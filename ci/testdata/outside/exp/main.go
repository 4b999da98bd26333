// Command exp calls one function of the package. See ci/outside.
package main

import (
	"log"
	"math"

	"github.com/avokern/avokern/kernels"
)

func main() {
	x := []float32{0, 1}
	kernels.Exp(x, x)
	if x[0] != 1 || !(math.Abs(float64(x[1])-math.E) < 1e-6) {
		log.Fatalf("Exp of 0 and 1 is %v", x)
	}
}
