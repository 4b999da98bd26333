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

func newMatrix[T any](rows, cols int) kernels.Matrix[T] { return matrix(rows, make([]T, rows*cols)) }

func matrix[T any](rows int, data []T) kernels.Matrix[T] {
	return kernels.Matrix[T]{Rows: rows, Cols: len(data) / rows, Data: data}
}

// A layer is out = relu(batchnorm(convolution(in)) + residual).
type layer[T kernels.Float] struct {
	in, convolved, out *tensor[T]
	weights            *Parameter // taps·Cin × Cout
	turned             []float32  // taps·Cout × Cin
	table, backTable   kernels.Indirect
	norm               *kernels.BatchNorm[T]
	tensors            kernels.BatchNormTensors[T]
	threads            int

	isFirst  bool // the images need no gradient
	isShared bool // in is also a later layer's residual, which has begun its gradient
}

// addLayer appends a layer with a square kernel. residual may be nil.
func (n *Network[T]) addLayer(name string, channels, kernel, stride int, residual *layer[T]) *layer[T] {
	l := &layer[T]{in: n.top, isFirst: n.layers == nil, threads: n.threads}
	pad := (kernel - 1) / 2
	conv := kernels.Conv2D{
		N: n.batch, H: l.in.side, W: l.in.side, KernelH: kernel, KernelW: kernel,
		StrideH: stride, StrideW: stride, Pad: kernels.Padding{H: pad, W: pad},
	}
	side, _, err := conv.OutputSize()
	must(err)
	l.table, err = conv.Index()
	must(err)
	l.backTable, err = conv.GradientIndex()
	must(err)
	l.norm, err = kernels.NewBatchNorm[T](kernels.BatchNormConfig{
		N: n.batch, C: channels, H: side, W: side, Layout: kernels.NHWC, ReLU: kernels.ReLUFromMask, Threads: n.threads,
	})
	must(err)

	fanIn := kernel * kernel * l.in.value.Cols
	l.weights = n.addParameter(name+".weight", fanIn*channels, 0, math.Sqrt(2/float64(fanIn)))
	l.turned = make([]float32, fanIn*channels)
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
	weights := matrix(l.table.Taps*l.in.value.Cols, l.weights.Weights)
	must(kernels.MatMul(l.convolved.value, l.in.value, weights, &kernels.MatMulOptions{Indirect: l.table, Threads: l.threads}))
	if training {
		must(l.norm.Forward(&l.tensors))
	} else {
		must(l.norm.Inference(&l.tensors))
	}
}

func (l *layer[T]) backward() {
	must(l.norm.Backward(&l.tensors))
	taps, from, to := l.table.Taps, l.in.value.Cols, l.out.value.Cols
	must(kernels.MatMul(matrix(taps*from, l.weights.gradient), l.in.value, l.convolved.gradient,
		&kernels.MatMulOptions{Indirect: l.table, TransA: true, Threads: l.threads}))
	if l.isFirst {
		return
	}
	// This transposes each tap's Cin×Cout block.
	must(kernels.Reorder(l.turned, kernels.NHWC, l.weights.Weights, kernels.NCHW, kernels.Shape{N: taps, C: from, H: to, W: 1}))
	opt := kernels.MatMulOptions{Indirect: l.backTable, Threads: l.threads}
	if l.isShared {
		opt.Beta = 1
	}
	must(kernels.MatMul(l.in.gradient, l.convolved.gradient, matrix(taps*to, l.turned), &opt))
}

// must panics on an error, which can only be a mistake in this package's shapes.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
