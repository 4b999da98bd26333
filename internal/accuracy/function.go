// Package accuracy measures an elementwise function of package kernels against
// a float64 reference, on every target. Describe it once, as a [Function].
package accuracy

import "math/rand/v2"

// Args is the arguments of one element. A function of one ignores the second.
type Args [2]float32

// A Draw makes random arguments of one kind.
type Draw func(*rand.Rand) (x, y float32)

// A Symmetry is f(−x)/f(x), or 0. It halves a sweep's calls of the reference.
type Symmetry float64

// The symmetries.
const (
	Asymmetric Symmetry = 0
	Even       Symmetry = 1
	Odd        Symmetry = -1
)

// Exact is the bound of a function that must be correctly rounded.
const Exact = 0

// A Function is a slice function and what it is held to. Make one with [Unary]
// or [Binary].
type Function struct {
	Name string

	bound     float64 // in ULP
	arity     int
	symmetry  Symmetry
	kernel    func(dst, x, y []float32)
	reference func(dst []float64, x, y []float32)
	aimed     []func() []Args
	draws     []Draw
	special   func(x, y float32) bool
}

// Unary describes a function of one argument, with a bound in ULP.
func Unary(name string, kernel func(dst, x []float32), reference func(float64) float64, bound float64, symmetry Symmetry) Function {
	return Function{
		Name: name, bound: bound, arity: 1, symmetry: symmetry,
		kernel: func(dst, x, _ []float32) { kernel(dst, x) },
		reference: func(dst []float64, x, _ []float32) {
			// On amd64, widening into the register of the last result would make
			// each call wait for the one before.
			for i, x := range x {
				dst[i] = float64(x)
			}
			for i, x := range dst[:len(x)] {
				dst[i] = reference(x)
			}
		},
	}
}

// Binary describes a function of two arguments, with a bound in ULP. Its pairs
// come in equal shares from draws, from random bits and from moderate values.
func Binary(name string, kernel func(dst, x, y []float32), reference func(x, y float64) float64, bound float64, draws ...Draw) Function {
	return Function{
		Name: name, bound: bound, arity: 2, kernel: kernel,
		draws: append([]Draw{anyPair, moderatePair}, draws...),
		reference: func(dst []float64, x, y []float32) {
			for i, x := range x {
				dst[i] = reference(float64(x), float64(y[i]))
			}
		},
	}
}

// Aim returns f with further hard inputs, which are made only if its test runs.
func (f Function) Aim(inputs ...func() []Args) Function {
	f.aimed = append(inputs, f.aimed...)
	return f
}

// SpecialWhere returns f with special cases besides those of ±0, ±Inf and NaN.
// A special case must be correctly rounded.
func (f Function) SpecialWhere(special func(x, y float32) bool) Function {
	f.special = special
	return f
}

// Reference returns the float64 result for one element.
func (f *Function) Reference(args Args) float64 {
	var exact [1]float64
	f.reference(exact[:], args[:1], args[1:])
	return exact[0]
}
