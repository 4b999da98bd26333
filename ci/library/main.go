// Command library is built as a plugin and as a C shared library, where global
// data is reached in other ways than in a program. See ci/buildmodes.
package main

import (
	"fmt"
	"math"
	"os"

	"github.com/avokern/avokern/kernels"
)

// Check runs kernels that use constants and every general register.
func Check() error {
	if got, want := kernels.ActiveISA().String(), os.Getenv("AVOKERN_WANT_ISA"); want != "" && got != want {
		return fmt.Errorf("the active target is %s, want %s", got, want)
	}
	for _, layout := range []kernels.Layout{kernels.NCHW, kernels.NHWC, kernels.Blocked8} {
		if err := checkLayout(layout); err != nil {
			return fmt.Errorf("%v: %w", layout, err)
		}
	}
	fmt.Println("active target:", kernels.ActiveISA())
	return nil
}

// checkLayout uses one image of −2 and one of 2, whose results are known exactly.
func checkLayout(layout kernels.Layout) error {
	const channels = 200
	bn, err := kernels.NewBatchNorm[kernels.BF16](kernels.BatchNormConfig{N: 2, C: channels, H: 15, W: 15, Layout: layout, ReLU: kernels.ReLUFromMask})
	if err != nil {
		return err
	}
	n := bn.InputLen()
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(i/(n/2)*4 - 2)
	}
	tensor := func() []kernels.BF16 { return make([]kernels.BF16, n) }
	t := &kernels.BatchNormTensors[kernels.BF16]{
		X: tensor(), Y: tensor(), DX: tensor(), DResidual: tensor(), Mask: make(kernels.Mask, bn.MaskLen()),
		Mean: make([]float32, channels), InvStd: make([]float32, channels),
	}
	kernels.ToBF16(t.X, x)
	t.DY = t.X
	if err := bn.Forward(t); err != nil {
		return err
	}
	if err := bn.Backward(t); err != nil {
		return err
	}
	for i := range x {
		y, dx, g := t.Y[i].Float32(), t.DX[i].Float32(), t.DResidual[i].Float32()
		if y != max(x[i]/2, 0) || g != max(x[i], 0) || !(math.Abs(float64(dx)) < 1e-5) {
			return fmt.Errorf("x = %v gives y = %v, dx = %v and dresidual = %v", x[i], y, dx, g)
		}
	}
	return nil
}

func main() {}
