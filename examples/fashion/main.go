// Command fashion trains a small residual network on Fashion-MNIST.
package main

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/avokern/avokern/examples/fashion/network"
	"github.com/avokern/avokern/kernels"
)

const (
	batch    = 64
	peakRate = 2e-3
)

func main() {
	folder := flag.String("data", "/usr/share/datasets/fashion-mnist", "the `folder` of the four Fashion-MNIST files")
	epochs := flag.Int("epochs", 5, "passes over the training set")
	bf16 := flag.Bool("bf16", false, "keep activations and their gradients in bf16")
	if flag.Parse(); *epochs < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "fashion takes only flags, and -epochs must be 1 or more")
		flag.Usage()
		os.Exit(2)
	}
	run := train[float32]
	if *bf16 {
		run = train[kernels.BF16]
	}
	if err := run(os.Stdout, *folder, *epochs); err != nil {
		fmt.Fprintln(os.Stderr, "fashion:", err)
		os.Exit(1)
	}
}

func train[T kernels.Float](out io.Writer, folder string, epochs int) error {
	training, err := load[T](folder, "train")
	if err != nil {
		return err
	}
	test, err := load[T](folder, "t10k")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "training on %d images, in %T on %v\n", len(training.labels), T(0), kernels.ActiveISA())

	net, random := network.New[T](batch, 0), rand.New(rand.NewPCG(3, 4))
	steps, labels := max(1, len(training.labels)/batch), make([]uint8, batch)
	for epoch := range epochs {
		start, order := time.Now(), random.Perm(len(training.labels))
		var losses []float64
		for step := range steps {
			if err := training.fill(net.Images(), labels, order, step*batch); err != nil {
				return err
			}
			// The rate rises over the first twentieth of the run, and then falls to zero.
			progress := float32(epoch*steps+step+1) / float32(epochs*steps+1)
			losses = append(losses, net.Train(labels, peakRate*min(20*progress, 1-progress)))
			if len(losses) == 200 || step == steps-1 {
				fmt.Fprintf(out, "epoch %d, step %3d of %d, loss %.4f, %.1f s\n", epoch+1, step+1, steps, mean(losses), time.Since(start).Seconds())
				losses = nil
			}
		}
		share, err := test.accuracy(net)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "test accuracy %.2f%%\n", 100*share)
	}
	return nil
}

// fill makes a batch of the examples order[first:], going round at the end.
func (d dataset[T]) fill(images kernels.Matrix[T], labels []uint8, order []int, first int) error {
	index := make([]int, batch)
	for i := range index {
		index[i] = order[(first+i)%len(order)]
		labels[i] = d.labels[index[i]]
	}
	return kernels.GatherRows(images, d.images, index)
}

func (d dataset[T]) accuracy(net *network.Network[T]) (float64, error) {
	order, labels, right := make([]int, len(d.labels)), make([]uint8, batch), 0
	for i := range order {
		order[i] = i
	}
	for part := range slices.Chunk(order, batch) {
		if err := d.fill(net.Images(), labels, part, 0); err != nil {
			return 0, err
		}
		for i, class := range net.Classify()[:len(part)] {
			if class == labels[i] {
				right++
			}
		}
	}
	return float64(right) / float64(len(order)), nil
}

func mean(values []float64) (m float64) {
	for _, v := range values {
		m += v / float64(len(values))
	}
	return m
}
