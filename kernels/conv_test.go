package kernels_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

func denseMatrix[T any](rows, cols int, data ...T) kernels.Matrix[T] {
	if data == nil {
		data = make([]T, rows*cols)
	}
	return kernels.Matrix[T]{Rows: rows, Cols: cols, Data: data}
}

func integerMatrix(r *rand.Rand, rows, cols int) kernels.Matrix[float32] {
	m := denseMatrix[float32](rows, cols)
	fill(m.Data, func() float32 { return smallInteger(r) })
	return m
}

// outputSide counts the places where a window fits.
func outputSide(in, kernel, stride, pad, dilation int) (n int) {
	for start := -pad; start+(kernel-1)*max(dilation, 1) < in+pad; start += max(stride, 1) {
		n++
	}
	return n
}

// directConvolution returns the output and both gradients, by the definition.
func directConvolution(c kernels.Conv2D, outH, outW int, x, w, dy kernels.Matrix[float32]) (y, dx, dw []float32) {
	y, dx, dw = make([]float32, len(dy.Data)), make([]float32, len(x.Data)), make([]float32, len(w.Data))
	for out := range dy.Rows {
		for tap := range c.KernelH * c.KernelW {
			row := out/outW%outH*max(c.StrideH, 1) - c.Pad.H + tap/c.KernelW*max(c.DilationH, 1)
			col := out%outW*max(c.StrideW, 1) - c.Pad.W + tap%c.KernelW*max(c.DilationW, 1)
			if row < 0 || row >= c.H || col < 0 || col >= c.W {
				continue
			}
			in := (out/(outH*outW)*c.H+row)*c.W + col
			for i := range x.Cols {
				for o := range w.Cols {
					xAt, wAt, yAt := in*x.Cols+i, (tap*x.Cols+i)*w.Cols+o, out*w.Cols+o
					y[yAt] += x.Data[xAt] * w.Data[wAt]
					dx[xAt] += dy.Data[yAt] * w.Data[wAt]
					dw[wAt] += dy.Data[yAt] * x.Data[xAt]
				}
			}
		}
	}
	return y, dx, dw
}

func checkConvolution(t *testing.T, r *rand.Rand, c kernels.Conv2D, inChannels, outChannels int) {
	outH, outW := outputSide(c.H, c.KernelH, c.StrideH, c.Pad.H, c.DilationH), outputSide(c.W, c.KernelW, c.StrideW, c.Pad.W, c.DilationW)
	h, w, err := c.OutputSize()
	if outH == 0 || outW == 0 {
		wantError(t, err, "Conv2D")
		return
	}
	if err != nil || h != outH || w != outW {
		t.Fatalf("%+v: OutputSize is %d×%d, %v, want %d×%d", c, h, w, err, outH, outW)
	}
	index, err := c.Index()
	must(t, err)
	gradientIndex, err := c.GradientIndex()
	must(t, err)

	taps := c.KernelH * c.KernelW
	x, dy := integerMatrix(r, c.N*c.H*c.W, inChannels), integerMatrix(r, c.N*outH*outW, outChannels)
	weights, turned := integerMatrix(r, taps*inChannels, outChannels), denseMatrix[float32](taps*outChannels, inChannels)
	for tap, size := 0, inChannels*outChannels; tap < taps; tap++ {
		kernels.Transpose(denseMatrix(outChannels, inChannels, turned.Data[tap*size:]...), denseMatrix(inChannels, outChannels, weights.Data[tap*size:]...))
	}
	y, dx, dw := directConvolution(c, outH, outW, x, weights, dy)

	check := func(name string, want []float32, a, b kernels.Matrix[float32], opt kernels.MatMulOptions) {
		got := kernels.Matrix[float32]{Rows: len(want) / b.Cols, Cols: b.Cols, Data: blank[float32](len(want))}
		must(t, kernels.MatMul(got, a, b, &opt))
		if !slices.Equal(got.Data, want) {
			t.Fatalf("%+v, %d to %d channels: %s differs from the direct convolution's", c, inChannels, outChannels, name)
		}
	}
	check("y", y, x, weights, kernels.MatMulOptions{Indirect: index})
	check("dw", dw, x, dy, kernels.MatMulOptions{Indirect: index, TransA: true})
	check("dx", dx, dy, turned, kernels.MatMulOptions{Indirect: gradientIndex})
}

func TestConv2D(t *testing.T) {
	eachWithTargets(t, func(t *testing.T, r *rand.Rand) {
		same := kernels.Padding{H: 1, W: 1}
		checkConvolution(t, r, kernels.Conv2D{N: 0, H: 4, W: 4, KernelH: 3, KernelW: 3}, 2, 3)
		checkConvolution(t, r, kernels.Conv2D{N: 2, H: 7, W: 6, KernelH: 3, KernelW: 3, Pad: same}, thinned(64, 3), thinned(70, 4))
		for range harness.Effort(96) {
			checkConvolution(t, r, kernels.Conv2D{
				N: 1 + r.IntN(2), H: 1 + r.IntN(9), W: 1 + r.IntN(9), KernelH: 1 + r.IntN(4), KernelW: 1 + r.IntN(4),
				StrideH: r.IntN(4), StrideW: r.IntN(4), DilationH: r.IntN(4), DilationW: r.IntN(4),
				Pad: kernels.Padding{H: r.IntN(4), W: r.IntN(4)},
			}, 1+r.IntN(thinned(20, 4)), 1+r.IntN(thinned(20, 4)))
		}
	})
}

// Wide taps that are mostly absent are skipped, which must not hide a 0·Inf.
func TestConv2DSkipsAbsentTaps(t *testing.T) {
	conv := kernels.Conv2D{N: 1, H: 11, W: 10, KernelH: 3, KernelW: 3, StrideH: 2, StrideW: 2, Pad: kernels.Padding{H: 1, W: 1}}
	harness.EachTarget(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(9, 10))
		checkConvolution(t, r, conv, 3, 32)
		if harness.Emulated() {
			return
		}
		checkConvolution(t, r, conv, 70, 300)
		checkConvolution(t, r, kernels.Conv2D{N: 9, H: 14, W: 14, KernelH: 2, KernelW: 2, StrideH: 2, StrideW: 2}, 260, 33)

		table, err := conv.GradientIndex()
		dx, dy, w := integerMatrix(r, 110, 1), integerMatrix(r, 30, 32), integerMatrix(r, 9*32, 1)
		w.Data[5] = float32(math.Inf(1))
		if err := errors.Join(err, kernels.MatMul(dx, dy, w, &kernels.MatMulOptions{Indirect: table})); err != nil {
			t.Fatal(err)
		}
		for i, x := range dx.Data {
			if table.Index[9*i] < 0 && x == x {
				t.Fatalf("row %d multiplies an absent tap by +Inf and is %v, want NaN", i, x)
			}
		}
	})
}

func TestConv2DRefuses(t *testing.T) {
	type conv = kernels.Conv2D
	for _, c := range []struct {
		words string
		spoil func(*conv)
	}{
		{"N is -1", func(c *conv) { c.N = -1 }},
		{"H is -1", func(c *conv) { c.H = -1 }},
		{"W is -1", func(c *conv) { c.W = -1 }},
		{"KernelH is 0", func(c *conv) { c.KernelH = 0 }},
		{"KernelW is -3", func(c *conv) { c.KernelW = -3 }},
		{"StrideH is -1", func(c *conv) { c.StrideH = -1 }},
		{"StrideW is -1", func(c *conv) { c.StrideW = -1 }},
		{"DilationH is -1", func(c *conv) { c.DilationH = -1 }},
		{"DilationW is -1", func(c *conv) { c.DilationW = -1 }},
		{"Pad.H is -1", func(c *conv) { c.Pad.H = -1 }},
		{"Pad.W is -1", func(c *conv) { c.Pad.W = -1 }},
		{"", func(c *conv) { c.KernelH = 6 }},
		{"", func(c *conv) { c.DilationW = 3 }},
		{"", func(c *conv) { c.DilationH = math.MaxInt }}, // the window's extent wraps round to −1
		{"", func(c *conv) { c.Pad.W = math.MaxInt }},
	} {
		bad := conv{N: 1, H: 5, W: 5, KernelH: 3, KernelW: 3}
		c.spoil(&bad)
		_, _, err := bad.OutputSize()
		wantError(t, err, "kernels: Conv2D.OutputSize: ", c.words)
		_, err = bad.Index()
		wantError(t, err, "kernels: Conv2D.Index: ", c.words)
		_, err = bad.GradientIndex()
		wantError(t, err, "kernels: Conv2D.GradientIndex: ", c.words)
	}

	// An int32 cannot name the rows of these.
	for _, bad := range []conv{
		{N: 3, H: 1 << 15, W: 1 << 15, KernelH: 1, KernelW: 1},
		{N: 1, H: halfRange, W: halfRange, KernelH: 1, KernelW: 1},
	} {
		_, err := bad.Index()
		wantError(t, err, "Conv2D.Index")
		_, err = bad.GradientIndex()
		wantError(t, err, "Conv2D.GradientIndex")
	}
}

// A vision transformer's patches: the input's pixels times the taps pass 2^31, and the table is small.
func TestConv2DLargePatches(t *testing.T) {
	c := kernels.Conv2D{N: 256, H: 224, W: 224, KernelH: 16, KernelW: 16, StrideH: 16, StrideW: 16}
	if h, w, err := c.OutputSize(); h != 14 || w != 14 || err != nil {
		t.Errorf("OutputSize is %d×%d, %v, want 14×14", h, w, err)
	}
	_, err := c.GradientIndex()
	wantError(t, err, "kernels: Conv2D.GradientIndex: ", "overflow")
	if triesLarge() {
		table, err := c.Index()
		must(t, err)
		if pixels := c.N * c.H * c.W; len(table.Index) != pixels || int(table.Index[pixels-1]) != pixels-1 {
			t.Errorf("the table has %d entries, want one for each of %d pixels, the last one last", len(table.Index), pixels)
		}
	}
}
