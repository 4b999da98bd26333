package network

import "github.com/avokern/avokern/kernels"

// A convolution has the methods of [kernels.Conv3x3].
type convolution[T kernels.Float] interface {
	Forward(y, x []T, weights []float32) error
	InputGradient(dx, dy []T, weights []float32, add bool) error
	WeightGradient(dweights []float32, x, dy []T) error
}

func newConvolution[T kernels.Float](batch, side, in, out, kernel, stride, threads int) convolution[T] {
	if kernel == 3 && stride == 1 {
		c, err := kernels.NewConv3x3[T](kernels.Conv3x3Config{N: batch, H: side, W: side, In: in, Out: out, Threads: threads})
		must(err)
		return c
	}
	pad := kernels.Padding{H: (kernel - 1) / 2, W: (kernel - 1) / 2}
	conv := kernels.Conv2D{N: batch, H: side, W: side, KernelH: kernel, KernelW: kernel, StrideH: stride, StrideW: stride, Pad: pad}
	table, err := conv.Index()
	must(err)
	return &indirect[T]{side, in, out, stride, threads, table}
}

// An indirect is a convolution as matrix products, whose rows an index table picks.
type indirect[T kernels.Float] struct {
	side, in, out, stride, threads int
	table                          kernels.Indirect
}

func (c *indirect[T]) Forward(y, x []T, weights []float32) error {
	return kernels.MatMul(matrix(y, c.out), matrix(x, c.in), matrix(weights, c.out),
		&kernels.MatMulOptions{Indirect: c.table, Threads: c.threads})
}

func (c *indirect[T]) WeightGradient(dweights []float32, x, dy []T) error {
	return kernels.MatMul(matrix(dweights, c.out), matrix(x, c.in), matrix(dy, c.out),
		&kernels.MatMulOptions{Indirect: c.table, TransA: true, Threads: c.threads})
}

// InputGradient needs patches that do not overlap, as the stride of the one layer that
// calls it makes them. Each row of the kernel then fills every stride-th row of the image.
// Conv2D.GradientIndex would serve any stride, with a little more work.
func (c *indirect[T]) InputGradient(dx, dy []T, weights []float32, add bool) error {
	run, across := c.stride*c.in, c.side/c.stride // the values in a row of a patch, and the patches in a row
	opt := kernels.MatMulOptions{TransB: true, PlanesC: kernels.Planes{Height: across, Pad: c.side - across}, Threads: c.threads}
	if add {
		opt.Beta = 1
	}
	for i := range c.stride {
		kernelRow := matrix(weights[i*run*c.out:][:run*c.out], c.out)
		if err := kernels.MatMul(matrix(dx[i*across*run:], run), matrix(dy, c.out), kernelRow, &opt); err != nil {
			return err
		}
	}
	return nil
}
