package rows

import (
	"errors"
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(convRows) }

// The directions of a convolution besides forward, which the workers read too.
const (
	inputGradient  = "input-gradient"
	weightGradient = "weight-gradient"
)

// Every layer has this kernel and padding.
const (
	convKernel = 3
	convPad    = 1
	convTaps   = convKernel * convKernel
)

// A convLayer has a square input, and as many channels out as in.
type convLayer struct{ channels, side, stride int }

// convLayers are ResNet-50's 3×3 layers.
var convLayers = []convLayer{{64, 56, 1}, {128, 56, 2}, {128, 28, 1}, {256, 28, 2}, {256, 14, 1}, {512, 14, 2}, {512, 7, 1}}

var convLayersWithGradients = []convLayer{{64, 56, 1}, {256, 28, 2}, {256, 14, 1}}

// A convRow is the parameters of one convolution row.
type convRow struct {
	convLayer
	n         int
	direction string
	winograd  bool // through Conv3x3, and not the indirect product
}

func convRows(threads []int) []measure.Row {
	var rows []measure.Row
	add := func(family, direction string, n int, layers []convLayer) {
		for _, layer := range layers {
			r, group := convRow{layer, n, direction, family == "conv3x3"}, family+"/f32/"+direction
			row := measure.Row{
				Name:  fmt.Sprintf("%s/%dx%dx%dx%d-s%d", group, n, r.channels, r.side, r.side, r.stride),
				Group: group, Rule: levelWithPeers, Operations: r.operations(),
			}
			rows = append(rows, productRows(row, threads, r.setup)...)
		}
	}
	add("conv", forward, 1, convLayers)
	add("conv", forward, 8, convLayers)
	add("conv", inputGradient, 8, convLayersWithGradients)
	add("conv", weightGradient, 8, convLayersWithGradients)
	for _, direction := range []string{forward, inputGradient, weightGradient} {
		add("conv3x3", direction, 8, slices.DeleteFunc(slices.Clone(convLayers), func(l convLayer) bool { return l.stride > 1 }))
	}
	return rows
}

func (r convRow) outputSide() int { return (r.side+2*convPad-convKernel)/r.stride + 1 }

func (r convRow) outputPixels() int { return r.n * r.outputSide() * r.outputSide() }

func (r convRow) operations() int { return 2 * r.outputPixels() * convTaps * r.channels * r.channels }

// setup makes x, w and y. One of them is the result; in a gradient, y is the output's gradient.
func (r convRow) setup(s source, threads int) (measure.Case, error) {
	x := s.normal(shm.F32, r.n*r.side*r.side*r.channels)
	w := s.normal(shm.F32, convTaps*r.channels*r.channels)
	y := s.normal(shm.F32, r.outputPixels()*r.channels)
	ours, err := r.ours(r.byChannel(x), r.byChannel(w), r.byChannel(y), threads)
	result := map[string]shm.Tensor{forward: y, inputGradient: x, weightGradient: w}[r.direction]
	form := measure.Form{
		Ours:    ours,
		Outputs: []measure.Output{{Name: "result", Tensor: result, Tolerance: productTolerance[shm.F32]}},
		Request: peers.Request{Op: "conv", Args: map[string]any{
			"direction": r.direction, "n": r.n, "channels": r.channels, "kernel": convKernel, "stride": r.stride, "pad": convPad,
			"x": x, "x_side": r.side, "w": w, "y": y, "y_side": r.outputSide(),
		}},
	}
	return fusedMultiplyAdd.against(form, r.operations()), err
}

// byChannel views t with a column for each channel.
func (r convRow) byChannel(t shm.Tensor) kernels.Matrix[float32] {
	return matrix[float32](t, t.Len()/r.channels, r.channels, false)
}

func (r convRow) ours(x, w, y kernels.Matrix[float32], threads int) (func() error, error) {
	if r.winograd {
		conv, err := kernels.NewConv3x3[float32](kernels.Conv3x3Config{N: r.n, H: r.side, W: r.side, In: r.channels, Out: r.channels, Threads: threads})
		return map[string]func() error{
			forward:        func() error { return conv.Forward(y.Data, x.Data, w.Data) },
			inputGradient:  func() error { return conv.InputGradient(x.Data, y.Data, w.Data, false) },
			weightGradient: func() error { return conv.WeightGradient(w.Data, x.Data, y.Data) },
		}[r.direction], err
	}
	conv := kernels.Conv2D{
		N: r.n, H: r.side, W: r.side, KernelH: convKernel, KernelW: convKernel,
		StrideH: r.stride, StrideW: r.stride, Pad: kernels.Padding{H: convPad, W: convPad},
	}
	dst, src, table := y, x, conv.Index
	if r.direction == inputGradient {
		dst, src, table, w = x, y, conv.GradientIndex, transposeTaps(w)
	}
	index, err := table()
	opt := &kernels.MatMulOptions{Indirect: index, Threads: threads}
	if r.direction == weightGradient {
		opt.TransA = true
		return func() error { return kernels.MatMul(w, x, y, opt) }, err
	}
	weights, packErr := kernels.PackWeights(w, false)
	return func() error { return kernels.MatMulPacked(dst, src, weights, opt) }, errors.Join(err, packErr)
}

// transposeTaps returns a copy of w with each tap's square block transposed.
func transposeTaps(w kernels.Matrix[float32]) kernels.Matrix[float32] {
	result := w
	result.Data = make([]float32, len(w.Data))
	block := func(m kernels.Matrix[float32], tap int) kernels.Matrix[float32] {
		return kernels.Matrix[float32]{Rows: m.Cols, Cols: m.Cols, Data: m.Data[tap*m.Cols*m.Cols:]}
	}
	for tap := range convTaps {
		kernels.Transpose(block(result, tap), block(w, tap))
	}
	return result
}
