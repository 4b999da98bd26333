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
func (c Conv2D) Index() (Indirect, error) {
	rows, cols, err := c.axes()
	if err != nil {
		return Indirect{}, failed("Conv2D.Index", err)
	}
	return c.table(rows.out, cols.out, rows.in, cols.in, rows.input, cols.input), nil
}

// GradientIndex returns the table that joins the pixels of dy which each input
// pixel reaches. With it, dy·w′ is the gradient of x, where w′ is w with each tap's
// Cin×Cout block transposed.
func (c Conv2D) GradientIndex() (Indirect, error) {
	rows, cols, err := c.axes()
	if err != nil {
		return Indirect{}, failed("Conv2D.GradientIndex", err)
	}
	return c.table(rows.in, cols.in, rows.out, cols.out, rows.output, cols.output), nil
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
func (c Conv2D) table(h, w, fromH, fromW int, row, col func(at, tap int) int) Indirect {
	t := Indirect{make([]int32, c.N*h*w*c.KernelH*c.KernelW), c.KernelH * c.KernelW}
	if len(t.Index) == 0 {
		return t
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
	return t
}

// maxTable bounds the entries of a table, and so the pixels that an entry can name.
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
	for _, image := range [][2]int{{rows.in, cols.in}, {rows.out, cols.out}} {
		if entries, ok := checkedProduct(max(c.N, 1), max(image[0], 1), max(image[1], 1), c.KernelH, c.KernelW); !ok || entries > maxTable {
			return convAxis{}, convAxis{}, fmt.Errorf("%d images of %d×%d under a kernel of %d×%d overflow a table, need at most %d entries",
				c.N, image[0], image[1], c.KernelH, c.KernelW, maxTable)
		}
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
