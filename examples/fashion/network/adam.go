package network

import "math"

//go:generate go tool avokern

const beta1, beta2, epsilon = 0.9, 0.999, 1e-8

// adam is one step of the optimiser, the t-th, for one weight. What depends on
// rate and t alone is computed once a call.
//
//avokern:kernel adamStep
//avokern:scalar rate t
func adam(weight, gradient, mean, square, rate, t float32) (newWeight, newMean, newSquare float32) {
	mean = beta1*mean + (1-beta1)*gradient
	square = beta2*square + (1-beta2)*gradient*gradient
	size := float32(math.Sqrt(float64(square)))*(1/float32(math.Sqrt(float64(warmth(beta2, t))))) + epsilon
	return weight - rate/warmth(beta1, t)*mean/size, mean, square
}

// warmth is how much of its true size a running mean that began at zero has reached.
func warmth(beta, t float32) float32 { return 1 - float32(math.Pow(float64(beta), float64(t))) }

// A Parameter is weights, with what the optimiser needs of them.
type Parameter struct {
	Name                   string
	Weights                []float32
	gradient, mean, square []float32
}

func (p *Parameter) update(rate, t float32) {
	adamStep(p.Weights, p.mean, p.square, p.Weights, p.gradient, p.mean, p.square, rate, t)
}
