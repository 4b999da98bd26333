package network

import (
	"math"

	"github.com/avokern/avokern/kernels"
)

// A tensor is NHWC activations and their gradient, as matrices with a row for each pixel.
type tensor[T kernels.Float] struct {
	side            int
	value, gradient kernels.Matrix[T]
}

func newTensor[T kernels.Float](batch, side, channels int) *tensor[T] {
	return &tensor[T]{side, newMatrix[T](batch*side*side, channels), newMatrix[T](batch*side*side, channels)}
}

func newMatrix[T any](rows, cols int) kernels.Matrix[T] { return matrix(make([]T, rows*cols), cols) }

func matrix[T any](data []T, cols int) kernels.Matrix[T] {
	return kernels.Matrix[T]{Rows: len(data) / cols, Cols: cols, Data: data}
}

// A layer is out = relu(batchnorm(convolution(in)) + residual).
type layer[T kernels.Float] struct {
	in, convolved, out *tensor[T]
	weights            *Parameter // taps × Cin × Cout
	convolution        convolution[T]
	norm               *kernels.BatchNorm[T]
	tensors            kernels.BatchNormTensors[T]

	isFirst  bool // the images need no gradient
	isShared bool // in is also a later layer's residual, which has begun its gradient
}

// addLayer appends a layer with a square kernel. residual may be nil.
func (n *Network[T]) addLayer(name string, channels, kernel, stride int, residual *layer[T]) *layer[T] {
	l := &layer[T]{in: n.top, isFirst: n.layers == nil}
	side := l.in.side / stride
	l.convolution = newConvolution[T](n.batch, l.in.side, l.in.value.Cols, channels, kernel, stride, n.threads)
	var err error
	l.norm, err = kernels.NewBatchNorm[T](kernels.BatchNormConfig{
		N: n.batch, C: channels, H: side, W: side, Layout: kernels.NHWC, ReLU: kernels.ReLUFromMask, Threads: n.threads,
	})
	must(err)

	fanIn := kernel * kernel * l.in.value.Cols
	l.weights = n.addParameter(name+".weight", fanIn*channels, 0, math.Sqrt(2/float64(fanIn)))
	gamma, beta := n.addParameter(name+".gamma", channels, 1, 0), n.addParameter(name+".beta", channels, 0, 0)
	l.convolved, l.out = newTensor[T](n.batch, side, channels), newTensor[T](n.batch, side, channels)
	l.tensors = kernels.BatchNormTensors[T]{
		X: l.convolved.value.Data, DX: l.convolved.gradient.Data, Y: l.out.value.Data, DY: l.out.gradient.Data,
		Gamma: gamma.Weights, DGamma: gamma.gradient, Beta: beta.Weights, DBeta: beta.gradient,
		Mask: make(kernels.Mask, l.norm.MaskLen()), Mean: make([]float32, channels), InvStd: make([]float32, channels),
		RunningMean: make([]float32, channels), RunningVar: make([]float32, channels),
	}
	kernels.Fill(l.tensors.RunningVar, 1)
	if residual != nil {
		l.tensors.Residual, l.tensors.DResidual, residual.isShared = residual.in.value.Data, residual.in.gradient.Data, true
	}
	n.layers, n.top = append(n.layers, l), l.out
	return l
}

func (l *layer[T]) forward(training bool) {
	must(l.convolution.Forward(l.convolved.value.Data, l.in.value.Data, l.weights.Weights))
	if training {
		must(l.norm.Forward(&l.tensors))
	} else {
		must(l.norm.Inference(&l.tensors))
	}
}

func (l *layer[T]) backward() {
	must(l.norm.Backward(&l.tensors))
	must(l.convolution.WeightGradient(l.weights.gradient, l.in.value.Data, l.convolved.gradient.Data))
	if !l.isFirst {
		must(l.convolution.InputGradient(l.in.gradient.Data, l.convolved.gradient.Data, l.weights.Weights, l.isShared))
	}
}

// must panics on an error, which can only be a mistake in this package's shapes.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
