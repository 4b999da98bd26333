// Command resnet50 runs the 53 batch-norm layers of ResNet-50 forward and
// backward, in float32 and bf16. It checks each layer against the formulas in
// float64, and prints the time and the memory traffic of each shape.
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/avokern/avokern/kernels"
)

// A shape is some layers of one size. The last layers of a bottleneck block add
// the residual; those on the shortcuts have no ReLU.
type shape struct{ channels, side, layers, withResidual, withoutReLU int }

var shapes = []shape{
	{64, 112, 1, 0, 0},
	{64, 56, 6, 0, 0}, {256, 56, 4, 3, 1},
	{128, 28, 8, 0, 0}, {512, 28, 5, 4, 1},
	{256, 14, 12, 0, 0}, {1024, 14, 7, 6, 1},
	{512, 7, 6, 0, 0}, {2048, 7, 4, 3, 1},
}

var layouts = map[string]kernels.Layout{"nchw": kernels.NCHW, "nhwc": kernels.NHWC, "blocked": kernels.Blocked16}

func main() {
	log.SetFlags(0)
	log.SetPrefix("resnet50: ")
	batch := flag.Int("batch", 32, "images in a batch")
	layoutName := flag.String("layout", "nchw", "nchw, nhwc or blocked")
	threads := flag.Int("threads", 0, "goroutines; 0 means GOMAXPROCS")
	flag.Parse()
	layout, ok := layouts[*layoutName]
	switch {
	case !ok:
		log.Fatalf("-layout is %q, need nchw, nhwc or blocked", *layoutName)
	case *batch < 1 || *batch > 256:
		log.Fatalf("-batch is %d, need 1 to 256", *batch)
	case *threads < 0:
		log.Fatalf("-threads is %d, need 0 or more", *threads)
	case flag.NArg() > 0:
		log.Fatalf("unexpected argument %q; see -h", flag.Arg(0))
	}

	fmt.Printf("active target: %v\nbatch %d, %v, time for one layer\n", kernels.ActiveISA(), *batch, layout)
	config := kernels.BatchNormConfig{N: *batch, Layout: layout, Threads: *threads}
	if err := runNetwork[float32]("float32", config); err != nil {
		log.Fatal(err)
	}
	if err := runNetwork[kernels.BF16]("bf16", config); err != nil {
		log.Fatal(err)
	}
}

func runNetwork[T kernels.Float](typeName string, config kernels.BatchNormConfig) error {
	fmt.Printf("\n%-16s %6s %22s %22s\n", typeName, "layers", "forward", "backward")
	data := newData[T](config.N * shapes[0].channels * shapes[0].side * shapes[0].side)
	var layers int
	var total time.Duration
	for _, s := range shapes {
		config.C, config.H, config.W = s.channels, s.side, s.side
		var forward, backward cost
		for i := range s.layers {
			config.ReLU = kernels.ReLUFromMask
			if i >= s.layers-s.withoutReLU {
				config.ReLU = kernels.NoReLU
			}
			if err := runLayer(config, data, i < s.withResidual, &forward, &backward); err != nil {
				return fmt.Errorf("%s layer %d: %w", typeName, layers+i+1, err)
			}
		}
		fmt.Printf("%4d × %3d × %3d %6d %s %s\n", s.channels, s.side, s.side, s.layers, forward.per(s.layers), backward.per(s.layers))
		layers, total = layers+s.layers, total+forward.time+backward.time
	}
	fmt.Printf("%d layers checked, %.1f ms in all\n", layers, total.Seconds()*1e3)
	return nil
}

func runLayer[T kernels.Float](config kernels.BatchNormConfig, data *data[T], residual bool, forward, backward *cost) error {
	bn, err := kernels.NewBatchNorm[T](config)
	if err != nil {
		return err
	}
	t := data.tensors(bn, config.C, residual)
	if err := forward.add(bytesIn(t.X, t.Residual, t.Y), func() error { return bn.Forward(t) }); err != nil {
		return err
	}
	if err := backward.add(bytesIn(t.X, t.DY, t.DX, t.DResidual), func() error { return bn.Backward(t) }); err != nil {
		return err
	}
	return check(config, t)
}

// A cost adds up calls: their time, and the bytes of their tensors, each once.
type cost struct {
	time  time.Duration
	bytes int
}

func (c *cost) add(bytes int, call func() error) error {
	start := time.Now()
	err := call()
	c.time, c.bytes = c.time+time.Since(start), c.bytes+bytes
	return err
}

func (c cost) per(layers int) string {
	return fmt.Sprintf("%7.2f ms %6.1f GB/s", c.time.Seconds()*1e3/float64(layers), float64(c.bytes)/c.time.Seconds()/1e9)
}
