// Package network is a small residual network that classifies 28×28 images. Its
// activations are float32 or bf16, and its weights float32.
package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/avokern/avokern/kernels"
)

// The sizes of the task.
const (
	Side    = 28
	Classes = 10
)

// A Network works on batches of one size.
type Network[T kernels.Float] struct {
	Parameters []*Parameter

	batch, threads int
	random         *rand.Rand
	steps          int

	images, top   *tensor[T] // the first layer's input, and the last one's output
	layers        []*layer[T]
	features      int        // of an image, in top
	weights, bias *Parameter // of the classifier: Classes × features, and Classes
	scores        kernels.Matrix[float32]
}

// New returns a network with seeded random weights. Zero threads means all.
func New[T kernels.Float](batch, threads int) *Network[T] {
	n := &Network[T]{batch: batch, threads: threads, random: rand.New(rand.NewPCG(1, 2)), images: newTensor[T](batch, Side, 1)}
	n.top = n.images

	n.addLayer("stem", 32, 5, 2, nil) // 14×14
	n.addLayer("block1.b", 32, 3, 1, n.addLayer("block1.a", 32, 3, 1, nil))
	n.addLayer("down", 64, 2, 2, nil) // 7×7
	n.addLayer("block2.b", 64, 3, 1, n.addLayer("block2.a", 64, 3, 1, nil))

	n.features = len(n.top.value.Data) / batch
	n.weights, n.bias = n.addParameter("classifier.weight", Classes*n.features, 0, 0.005), n.addParameter("classifier.bias", Classes, 0, 0)
	n.scores = newMatrix[float32](batch, Classes)
	return n
}

func (n *Network[T]) addParameter(name string, length int, mean, deviation float64) *Parameter {
	floats := func() []float32 { return make([]float32, length) }
	p := &Parameter{name, floats(), floats(), floats(), floats()}
	for i := range p.Weights {
		p.Weights[i] = float32(mean + deviation*n.random.NormFloat64())
	}
	n.Parameters = append(n.Parameters, p)
	return p
}

// Images returns the input, with an image in each row. Fill it before Train or Classify.
func (n *Network[T]) Images() kernels.Matrix[T] { return matrix(n.images.value.Data, Side*Side) }

func (n *Network[T]) forward(training bool) {
	for _, l := range n.layers {
		l.forward(training)
	}
	must(kernels.MatMul(n.scores, matrix(n.top.value.Data, n.features), matrix(n.weights.Weights, n.features),
		&kernels.MatMulOptions{TransB: true, Bias: n.bias.Weights, Threads: n.threads}))
}

// Classify returns the likeliest class of each image.
func (n *Network[T]) Classify() (classes []uint8) {
	n.forward(false)
	for row := range slices.Chunk(n.scores.Data, Classes) {
		classes = append(classes, uint8(slices.Index(row, slices.Max(row))))
	}
	return classes
}

// Train takes one step, and returns the mean cross-entropy from before it.
func (n *Network[T]) Train(labels []uint8, rate float32) (loss float64) {
	n.forward(true)

	// The gradient by the scores is their softmax, less one at the right class.
	gradient := n.scores
	kernels.Softmax(gradient, n.scores)
	for i, label := range labels {
		right := &gradient.Data[i*Classes+int(label)]
		loss -= math.Log(float64(max(*right, math.SmallestNonzeroFloat32))) / float64(n.batch)
		*right--
	}
	kernels.DivScalar(gradient.Data, gradient.Data, float32(n.batch))

	must(kernels.SumColumns(n.bias.gradient, gradient))
	must(kernels.MatMul(matrix(n.weights.gradient, n.features), gradient, matrix(n.top.value.Data, n.features),
		&kernels.MatMulOptions{TransA: true, Threads: n.threads}))
	must(kernels.MatMul(matrix(n.top.gradient.Data, n.features), gradient, matrix(n.weights.Weights, n.features),
		&kernels.MatMulOptions{Threads: n.threads}))
	for _, l := range slices.Backward(n.layers) {
		l.backward()
	}

	n.steps++
	for _, p := range n.Parameters {
		p.update(rate, float32(n.steps))
	}
	return loss
}
