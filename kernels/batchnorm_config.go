package kernels

import (
	"fmt"
	"math"
	"math/bits"
)

// A ReLUMode says whether a batch norm ends in a ReLU, and from what the
// backward pass learns where it let values through.
type ReLUMode int

// The ReLU modes. The last two give the same results.
const (
	NoReLU         ReLUMode = iota
	ReLUFromOutput          // Backward reads Y
	ReLUFromMask            // Forward writes Mask and Backward reads it, which is faster
)

// String returns the name of the constant.
func (m ReLUMode) String() string {
	return enumName("ReLUMode", int(m), "NoReLU", "ReLUFromOutput", "ReLUFromMask")
}

func enumName(typ string, value int, names ...string) string {
	if value < 0 || value >= len(names) {
		return fmt.Sprintf("%s(%d)", typ, value)
	}
	return names[value]
}

// Padding is a rim of H rows above and below each image, and of W pixels on its
// left and right. The rim is neither read nor written.
type Padding struct{ H, W int }

// BatchNormConfig describes a batch norm. Only the sizes are required.
type BatchNormConfig struct {
	N, C, H, W       int      // of the input, without padding
	Layout           Layout   // of every tensor
	StrideH, StrideW int      // the output keeps every StrideH-th row and StrideW-th column; 0 means 1
	PadIn, PadOut    Padding  // around the input and the output
	ReLU             ReLUMode // whether a ReLU follows
	Epsilon          float32  // added to the variance; 0 means 1e-5
	Momentum         float32  // the batch's weight in the running statistics, at most 1; 0 means 0.1
	Threads          int      // the most goroutines a call uses; 0 means GOMAXPROCS
}

// maxTensorLen leaves room to count a tensor's bytes, and its mask's bits.
const maxTensorLen = math.MaxInt / 8

func (c *BatchNormConfig) check() error {
	counts := []struct {
		name  string
		value int
	}{
		{"N", c.N}, {"C", c.C}, {"H", c.H}, {"W", c.W}, {"StrideH", c.StrideH}, {"StrideW", c.StrideW},
		{"PadIn.H", c.PadIn.H}, {"PadIn.W", c.PadIn.W}, {"PadOut.H", c.PadOut.H}, {"PadOut.W", c.PadOut.W},
		{"Threads", c.Threads},
	}
	for _, count := range counts {
		if count.value < 0 {
			return badField(count.name, count.value, "0 or more")
		}
	}
	if err := c.Layout.check("Layout", "C", c.C); err != nil {
		return err
	}
	switch {
	case c.ReLU < NoReLU || c.ReLU > ReLUFromMask:
		return badField("ReLU", int(c.ReLU), "NoReLU, ReLUFromOutput or ReLUFromMask")
	case !(c.Epsilon >= 0 && c.Epsilon <= math.MaxFloat32):
		return badField("Epsilon", c.Epsilon, "a finite value of 0 or more")
	case !(c.Momentum >= 0 && c.Momentum <= 1):
		return badField("Momentum", c.Momentum, "a value from 0 to 1")
	}
	if err := c.checkSize("PadIn", c.H, c.W, c.PadIn); err != nil {
		return err
	}
	outH, outW := c.outputSize()
	return c.checkSize("PadOut", outH, outW, c.PadOut)
}

func (c *BatchNormConfig) checkSize(padName string, h, w int, pad Padding) error {
	size, overflow := uint64(1), max(h, w, pad.H, pad.W) > maxTensorLen
	for _, n := range []int{c.N, c.C, h + 2*pad.H, w + 2*pad.W} {
		var high uint64
		high, size = bits.Mul64(size, uint64(max(n, 1)))
		overflow = overflow || high != 0 || size > maxTensorLen
	}
	if overflow {
		return fmt.Errorf("N×C×H×W is %d×%d×%d×%d with %s %v, which overflows; need at most %d elements",
			c.N, c.C, h, w, padName, pad, maxTensorLen)
	}
	return nil
}

// strides returns the strides, no longer than the image, so that a stride with
// no effect is 1.
func (c *BatchNormConfig) strides() (h, w int) {
	return max(1, min(c.StrideH, c.H)), max(1, min(c.StrideW, c.W))
}

func (c *BatchNormConfig) outputSize() (h, w int) {
	strideH, strideW := c.strides()
	return ceilDiv(c.H, strideH), ceilDiv(c.W, strideW)
}
