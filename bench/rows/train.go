package rows

import (
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/examples/fashion/network"
	"github.com/avokern/avokern/kernels"
)

func init() { register(trainRows) }

const (
	trainBatch  = 64
	trainPixels = network.Side * network.Side
	trainRate   = 2e-4
	// The steps cycle through trainBatches, and the first checkedSteps are compared.
	trainBatches = 32
	checkedSteps = 6
)

// lossTolerance allows for Adam, which moves a weight a whole step whichever
// way its gradient was rounded.
var lossTolerance = map[shm.Type]float32{shm.F32: 2e-4, shm.BF16: 5e-3}

// trainRows times a step of the network in examples/fashion.
func trainRows(threads []int) []measure.Row {
	return slices.Concat(trainRowsOf[float32](shm.F32, threads), trainRowsOf[kernels.BF16](shm.BF16, threads))
}

func trainRowsOf[T kernels.Float](typ shm.Type, threads []int) []measure.Row {
	group := "train/" + string(typ)
	row := measure.Row{Name: group + "/fashion", Group: group, Rule: measure.Rule{Speedup: 1.5}}
	return productRows(row, threads, func(s source, threads int) (measure.Case, error) {
		return measure.Case{Forms: []measure.Form{trainForm[T](s, typ, threads)}}, nil
	})
}

func trainForm[T kernels.Float](s source, typ shm.Type, threads int) measure.Form {
	net := network.New[T](trainBatch, threads)
	images, labels := s.labelledImages(typ, trainBatches*trainBatch)
	losses := s.New(shm.F32, checkedSteps)
	args := map[string]any{
		"type": typ, "batch": trainBatch, "side": network.Side, "rate": trainRate,
		"images": images, "labels": labels, "losses": losses,
	}
	for _, p := range net.Parameters {
		initial := s.New(shm.F32, len(p.Weights))
		initial.Store(0, p.Weights)
		args[p.Name] = initial
	}
	steps := 0
	step := func() float64 {
		first := steps % trainBatches * trainBatch
		steps++
		copy(net.Images().Data, shm.View[T](images)[first*trainPixels:])
		return net.Train(labels.Bytes[first:first+trainBatch], trainRate)
	}
	return measure.Form{
		Ours: func() error { step(); return nil },
		Checked: func() error {
			for i := range checkedSteps {
				shm.View[float32](losses)[i] = float32(step())
			}
			return nil
		},
		Request: peers.Request{Op: "train", Args: args},
		Outputs: []measure.Output{{Name: "losses", Tensor: losses, Tolerance: lossTolerance[typ]}},
	}
}

// labelledImages returns noise over a pattern for each class. There is then
// something to learn, so the losses depend on the gradients.
func (s source) labelledImages(typ shm.Type, count int) (images, labels shm.Tensor) {
	patterns := shm.View[float32](s.uniform(network.Classes*trainPixels, -1, 1))
	images, labels = s.New(typ, count*trainPixels), s.New(shm.Byte, count)
	image := make([]float32, trainPixels)
	for i := range count {
		class := s.random.IntN(network.Classes)
		s.draw(image, interval{-1, 1})
		kernels.Add(image, image, patterns[class*trainPixels:][:trainPixels])
		images.Store(i*trainPixels, image)
		labels.Bytes[i] = uint8(class)
	}
	return images, labels
}
