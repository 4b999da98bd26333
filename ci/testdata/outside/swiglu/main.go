// Command swiglu calls a kernel that is yet to be generated. See ci/outside.
package main

import (
	"fmt"
	"log"
	"math"

	"github.com/avokern/avokern/kernels"
)

//go:generate go tool avokern

//avokern:kernel SwiGLU
func swiglu(gate, up float32) float32 {
	return gate / (1 + float32(math.Exp(float64(-gate)))) * up
}

func main() {
	gate, up := []float32{-2, 0, 1, 30}, []float32{1, 2, 3, 4}
	dst := make([]float32, len(gate))
	SwiGLU(dst, gate, up)
	for i, got := range dst {
		if want := swiglu(gate[i], up[i]); !(math.Abs(float64(got-want)) < 1e-5) {
			log.Fatalf("SwiGLU of %v and %v is %v, want %v", gate[i], up[i], got, want)
		}
	}
	fmt.Println("active target:", kernels.ActiveISA())
}
