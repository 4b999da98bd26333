// Command convolution runs one of ResNet-50's 3×3 layers as indirect matrix
// products: forward, and the gradients of its weights and its input. It checks a
// sample of each result against a direct loop, and prints the speed.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/avokern/avokern/kernels"
)

type matrix = kernels.Matrix[float32]

// The layer's input is NHWC, and its output has the same height and width.
const side, inChannels, outChannels, window, taps = 28, 128, 128, 3, window * window

func main() {
	log.SetFlags(0)
	log.SetPrefix("convolution: ")
	batch := flag.Int("batch", 8, "images in a batch")
	threads := flag.Int("threads", 0, "goroutines; 0 means GOMAXPROCS")
	flag.Parse()
	switch {
	case *batch < 1 || *batch > 256:
		log.Fatalf("-batch is %d, need 1 to 256", *batch)
	case *threads < 0:
		log.Fatalf("-threads is %d, need 0 or more", *threads)
	case flag.NArg() > 0:
		log.Fatalf("unexpected argument %q; see -h", flag.Arg(0))
	}
	if err := run(*batch, *threads); err != nil {
		log.Fatal(err)
	}
}

func run(batch, threads int) error {
	conv := kernels.Conv2D{N: batch, H: side, W: side, KernelH: window, KernelW: window, Pad: kernels.Padding{H: window / 2, W: window / 2}}
	index, err := conv.Index()
	if err != nil {
		return err
	}
	gradientIndex, err := conv.GradientIndex()
	if err != nil {
		return err
	}

	r, pixels := rand.New(rand.NewPCG(1, 2)), batch*side*side
	l := layer{x: random(r, pixels, inChannels), w: random(r, taps*inChannels, outChannels), dy: random(r, pixels, outChannels)}
	passes := []struct {
		name    string
		c, a, b matrix
		opt     kernels.MatMulOptions
		direct  func(row, col int) sum
	}{
		{"forward", zeros(pixels, outChannels), l.x, l.w, kernels.MatMulOptions{Indirect: index}, l.output},
		{"weight gradient", zeros(taps*inChannels, outChannels), l.x, l.dy, kernels.MatMulOptions{Indirect: index, TransA: true}, l.weightGradient},
		{"input gradient", zeros(pixels, inChannels), l.dy, transposeTaps(l.w), kernels.MatMulOptions{Indirect: gradientIndex}, l.inputGradient},
	}

	fmt.Printf("active target: %v\nbatch %d, %d×%d pixels, %d to %d channels\n", kernels.ActiveISA(), batch, side, side, inChannels, outChannels)
	for _, p := range passes {
		p.opt.Threads = threads
		best, err := fastest(func() error { return kernels.MatMul(p.c, p.a, p.b, &p.opt) })
		if err == nil {
			err = checkSample(r, p.c, p.direct)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		operations := 2 * float64(pixels) * taps * inChannels * outChannels
		fmt.Printf("%-16s %8.2f ms %7.1f GFLOP/s, checked\n", p.name, best.Seconds()*1e3, operations/best.Seconds()/1e9)
	}
	return nil
}

// transposeTaps returns the weights with each tap's block transposed, as the input gradient needs them.
func transposeTaps(w matrix) matrix {
	turned := zeros(taps*outChannels, inChannels)
	for tap := range taps {
		start := tap * inChannels * outChannels
		kernels.Transpose(
			matrix{Rows: outChannels, Cols: inChannels, Data: turned.Data[start:]},
			matrix{Rows: inChannels, Cols: outChannels, Data: w.Data[start:]})
	}
	return turned
}

// fastest returns the shortest time of a few calls.
func fastest(call func() error) (best time.Duration, err error) {
	for i := 0; i < 3 && err == nil; i++ {
		start := time.Now()
		err = call()
		if took := time.Since(start); i == 0 || took < best {
			best = took
		}
	}
	return best, err
}

func zeros(rows, cols int) matrix {
	return matrix{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
}

func random(r *rand.Rand, rows, cols int) matrix {
	m := zeros(rows, cols)
	for i := range m.Data {
		m.Data[i] = 2*r.Float32() - 1
	}
	return m
}
