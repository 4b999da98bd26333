package kernels

import (
	"fmt"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/winograd"
)

// Conv3x3Config describes a 3×3 convolution of NHWC tensors with a stride of 1 and a
// padding of 1, so that the output is as large as the input.
type Conv3x3Config struct {
	N, H, W int
	In, Out int // channels: 1 to 4,096, and at most 2^20 as a product
	Threads int // the most goroutines a call uses; 0 means GOMAXPROCS
}

// A Conv3x3 computes that convolution by Winograd's method, with up to four times
// fewer multiplications than [Conv2D] needs. It suits layers with many more pixels
// than channels. It holds no tensors, and is safe for concurrent use.
//
// The weights are [3][3][In][Out], as for Conv2D, and with zeros outside the image
//
//	y[n][h][w][o] = Σ x[n][h+i−1][w+j−1][c]·weights[i][j][c][o]
//
// Pixels are mixed in 6×6 patches. So on ordinary data the error is within 1e-5 of the
// result's largest magnitude, beyond the rounding of BF16, and a NaN or an infinity
// can make a NaN of any output within three pixels. The bits are the same for every
// thread count. Scratch memory is about 144·In·Out bytes, and 11·(In+Out) KiB for each
// goroutine. WeightGradient takes both for each, and up to 36 MiB of partial sums.
type Conv3x3[T Float] struct{ shape conv3x3Shape }

type conv3x3Shape struct {
	Conv3x3Config
	tilesPerImage  int
	patches, tiles []int32 // the pixels of one image's 6×6 and 4×4 squares
}

// NewConv3x3 checks config.
func NewConv3x3[T Float](config Conv3x3Config) (*Conv3x3[T], error) {
	if err := config.check(); err != nil {
		return nil, failed("NewConv3x3", err)
	}
	down, across := ceilDiv(config.H, winograd.TileSide), ceilDiv(config.W, winograd.TileSide)
	s := conv3x3Shape{Conv3x3Config: config, tilesPerImage: down * across}
	squares := func(side, pad int) ([]int32, error) {
		axis := func(in int) convAxis { return convAxis{in: in, stride: winograd.TileSide, pad: pad, dilation: 1} }
		t, err := Conv2D{N: 1, H: config.H, W: config.W, KernelH: side, KernelW: side}.table(down, across, config.H, config.W, axis(config.H).input, axis(config.W).input)
		return t.Index, err
	}
	var err error
	if s.patches, err = squares(winograd.PatchSide, 1); err == nil {
		s.tiles, err = squares(winograd.TileSide, 0)
	}
	if err != nil {
		return nil, failed("NewConv3x3", err)
	}
	return &Conv3x3[T]{s}, nil
}

func (c *Conv3x3Config) check() error {
	const mostChannels, mostWeights = 4096, 1 << 20
	_, fits := checkedProduct(c.N, c.H, c.W, max(c.In, c.Out), 8)
	switch {
	case c.N|c.H|c.W < 0 || !fits || max(c.H, c.W) > maxTable/4:
		return fmt.Errorf("N×H×W is %d×%d×%d, need sizes of 0 or more that do not overflow", c.N, c.H, c.W)
	case ceilDiv(c.H, winograd.TileSide) > maxTable/winograd.Planes/max(1, ceilDiv(c.W, winograd.TileSide)):
		return fmt.Errorf("H×W is %d×%d, need at most %d tiles of 4×4 in an image", c.H, c.W, maxTable/winograd.Planes)
	case min(c.In, c.Out) < 1 || max(c.In, c.Out) > mostChannels || c.In*c.Out > mostWeights:
		return fmt.Errorf("the channels In and Out are %d and %d, need 1 to %d and a product of at most %d", c.In, c.Out, mostChannels, mostWeights)
	case c.Threads < 0:
		return badField("Threads", c.Threads, "0 or more")
	}
	return nil
}

// Forward convolves x into y. Like the other methods, it returns an error if a slice
// has the wrong length or if the first overlaps another.
func (c *Conv3x3[T]) Forward(y, x []T, weights []float32) error {
	s := &c.shape
	return failed("Conv3x3.Forward", s.run(convForward, mem.SizeOf[T](), s.tensor("y", mem.Bytes(y), s.Out), s.tensor("x", mem.Bytes(x), s.In), s.weights("weights", weights)))
}

// InputGradient computes the gradient of x from that of y. With add, it adds that
// to dx, as a residual connection needs.
func (c *Conv3x3[T]) InputGradient(dx, dy []T, weights []float32, add bool) error {
	s, op := &c.shape, convBackward
	if add {
		op = convAddBackward
	}
	return failed("Conv3x3.InputGradient", s.run(op, mem.SizeOf[T](), s.tensor("dx", mem.Bytes(dx), s.In), s.tensor("dy", mem.Bytes(dy), s.Out), s.weights("weights", weights)))
}

// WeightGradient computes the gradient of the weights.
func (c *Conv3x3[T]) WeightGradient(dweights []float32, x, dy []T) error {
	s := &c.shape
	return failed("Conv3x3.WeightGradient", s.run(convWeights, mem.SizeOf[T](), s.weights("dweights", dweights), s.tensor("x", mem.Bytes(x), s.In), s.tensor("dy", mem.Bytes(dy), s.Out)))
}

// tensor returns an argument whose elemBytes the method run fills in.
func (s *conv3x3Shape) tensor(name string, data []byte, channels int) argument {
	return argument{name: name, data: data, want: s.N * s.H * s.W * channels, use: read}
}

func (s *conv3x3Shape) weights(name string, data []float32) argument {
	return argument{name: name, data: mem.Bytes(data), elemBytes: 4, want: 9 * s.In * s.Out, use: read}
}
