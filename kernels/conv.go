package kernels

import (
	"cmp"
	"fmt"
	"math"
)

// Conv2D describes a 2-D convolution of NHWC tensors as an [Indirect] product. The
// input x has a row for each pixel and a column for each of its channels, and so
// has the output y. The weights w have KernelH·KernelW·Cin rows, in that order, and
// Cout columns.
type Conv2D struct {
	N, H, W              int     // of the input
	KernelH, KernelW     int     // 1 or more
	StrideH, StrideW     int     // 0 means 1
	Pad                  Padding // zeros around each image, which take no memory
	DilationH, DilationW int     // 0 means 1
}

// A convAxis is the height or the width of a convolution.
type convAxis struct{ in, out, kernel, stride, pad, dilation int }

// OutputSize returns the height and width of y.
func (c Conv2D) OutputSize() (h, w int, err error) {
	rows, cols, err := c.axes()
	return rows.out, cols.out, failed("Conv2D.OutputSize", err)
}

// Index returns the table that joins the pixels of x under each output pixel.
// With it, x·w is y, and with TransA as well, x·dy is the gradient of w.
//
// The table's entries, and the pixels that they name, must each be fewer than 2^31.
func (c Conv2D) Index() (t Indirect, err error) {
	rows, cols, err := c.axes()
	if err == nil {
		t, err = c.table(rows.out, cols.out, rows.in, cols.in, rows.input, cols.input)
	}
	return t, failed("Conv2D.Index", err)
}

// GradientIndex returns the table that joins the pixels of dy which each input
// pixel reaches. With it, dy·w′ is the gradient of x, where w′ is w with each tap's
// Cin×Cout block transposed. It has the limits of [Conv2D.Index].
func (c Conv2D) GradientIndex() (t Indirect, err error) {
	rows, cols, err := c.axes()
	if err == nil {
		t, err = c.table(rows.in, cols.in, rows.out, cols.out, rows.output, cols.output)
	}
	return t, failed("Conv2D.GradientIndex", err)
}

// input returns the input position under a tap of an output position, or −1.
func (a convAxis) input(out, tap int) int {
	if in := out*a.stride + tap*a.dilation - a.pad; in >= 0 && in < a.in {
		return in
	}
	return -1
}

// output returns the output position whose tap is over an input position, or −1.
func (a convAxis) output(in, tap int) int {
	if at := in + a.pad - tap*a.dilation; at >= 0 && at%a.stride == 0 && at/a.stride < a.out {
		return at / a.stride
	}
	return -1
}

// table has a row for each pixel of h×w images, naming pixels of fromH×fromW ones.
func (c Conv2D) table(h, w, fromH, fromW int, row, col func(at, tap int) int) (Indirect, error) {
	taps, ok1 := checkedProduct(c.KernelH, c.KernelW)
	entries, ok2 := checkedProduct(c.N, h, w, taps)
	pixels, ok3 := checkedProduct(c.N, fromH, fromW)
	if !ok1 || !ok2 || !ok3 || max(entries, pixels) > maxTable {
		return Indirect{}, fmt.Errorf("%d images of %d×%d under a kernel of %d×%d overflow a table, need at most %d entries and pixels",
			c.N, c.H, c.W, c.KernelH, c.KernelW, maxTable)
	}
	t := Indirect{make([]int32, entries), taps}
	if entries == 0 {
		return t, nil
	}
	image := t.Index[: 0 : len(t.Index)/c.N]
	for pixel := range h * w {
		for i := range c.KernelH {
			for j, y := 0, row(pixel/w, i); j < c.KernelW; j++ {
				x := col(pixel%w, j)
				if x < 0 || y < 0 {
					image = append(image, -1)
				} else {
					image = append(image, int32(y*fromW+x))
				}
			}
		}
	}
	for n := 1; n < c.N; n++ {
		to := t.Index[n*len(image):][:len(image)]
		for i, entry := range image {
			to[i] = (entry + int32(n*fromH*fromW)) | entry>>31 // −1 stays
		}
	}
	return t, nil
}

// maxTable bounds the entries of a table, and the pixels that they name.
const maxTable = math.MaxInt32

func (c Conv2D) axes() (rows, cols convAxis, err error) {
	if c.N < 0 {
		return rows, cols, badField("N", c.N, "0 or more")
	}
	rows, errH := newConvAxis("H", convAxis{c.H, 0, c.KernelH, c.StrideH, c.Pad.H, c.DilationH})
	cols, errW := newConvAxis("W", convAxis{c.W, 0, c.KernelW, c.StrideW, c.Pad.W, c.DilationW})
	if err := cmp.Or(errH, errW); err != nil {
		return convAxis{}, convAxis{}, err
	}
	return rows, cols, nil
}

func newConvAxis(side string, a convAxis) (convAxis, error) {
	const most = maxTable / 4 // so that sums of them fit in any int
	for _, field := range []struct {
		name         string
		value, least int
	}{{"", a.in, 0}, {"Kernel", a.kernel, 1}, {"Stride", a.stride, 0}, {"Pad.", a.pad, 0}, {"Dilation", a.dilation, 0}} {
		if field.value < field.least || field.value > most {
			return a, badField(field.name+side, field.value, fmt.Sprintf("%d to %d", field.least, most))
		}
	}
	a.stride, a.dilation = max(a.stride, 1), max(a.dilation, 1)
	padded, reach := a.in+2*a.pad, int64(a.kernel-1)*int64(a.dilation)+1
	if reach > int64(padded) {
		return a, badField("Kernel"+side, a.kernel, fmt.Sprintf("one that fits: it reaches over %d pixels, and the padded %s is %d", reach, side, padded))
	}
	a.out = (padded-int(reach))/a.stride + 1
	return a, nil
}
