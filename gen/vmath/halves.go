package vmath

import "github.com/avokern/avokern/gen/vec"

// polyByHalves is a.Poly(c...) with the even and the odd terms apart, which halves
// the chain of dependent steps. That pays where few chains fit the registers.
func polyByHalves[L vec.Lane](a, square vec.Floats[L], c []float64) vec.Floats[L] {
	var halves [2][]float64
	for i, c := range c {
		halves[i%2] = append(halves[i%2], c)
	}
	return a.MulAdd(square.Poly(halves[1]...), square.Poly(halves[0]...))
}
