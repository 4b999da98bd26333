package kernels

import (
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// An operand is a matrix of a product. Its lanes are the rows of A or the columns
// of B, and its depth is the side that is summed over. For c they are its rows and columns.
type operand struct {
	view
	size         int // of an element
	signed       bool
	zero         int32
	lanes, depth int
	across       bool // a row of the matrix crosses the lanes, instead of running along one

	index  []int32
	taps   int
	planes Planes

	// Weights have a row of the view for each panel, unless they are narrower than one.
	isWeights  bool
	panel      int
	isFinite   bool
	columnSums []int32
}

func (o *operand) turn() { o.lanes, o.depth, o.across = o.depth, o.lanes, true }

// straighten makes a dense column a row, which the dot kernel can take.
func (o *operand) straighten() {
	if o.lanes == 1 && o.across && o.isPlain() && o.stride == o.size {
		o.view, o.across = vectorView(o.data), false
	}
}

func (o *operand) isPacked() bool { return o.panel != 0 }
func (o *operand) isPlain() bool  { return o.panel|o.taps|o.planes.Height == 0 }

// storedRow returns the row of the view that holds a tap of the matrix's row r, or
// a negative number for zeros.
func (o *operand) storedRow(r, tap int) int {
	switch {
	case o.taps != 0:
		return int(o.index[r*o.taps+tap])
	case o.planes.Height != 0:
		return r + r/o.planes.Height*o.planes.Pad
	}
	return r
}

// from returns the matrix from an element on. It must have no table.
func (o *operand) from(r, col int) matmul.Rows {
	rows := matmul.Rows{Data: o.row(o.storedRow(r, 0))[col*o.size:], Stride: o.stride}
	if h := o.planes.Height; h != 0 {
		rows.Left, rows.Height, rows.Gap = h-r%h, h, o.planes.Pad*o.stride
	}
	return rows
}

// note tells the race detector of the rows in use.
func (o *operand) note(access func([]byte)) {
	if !mem.RaceEnabled || len(o.data) == 0 {
		return
	}
	rows := o.lanes
	if o.isWeights {
		return // nobody can write it
	} else if o.across {
		rows = o.depth
	}
	for r := range rows {
		for tap := range max(o.taps, 1) {
			if stored := o.storedRow(r, tap); stored >= 0 {
				access(o.row(stored)[:o.width])
			}
		}
	}
}

// fetch copies a rectangle of the matrix.
func (o *operand) fetch(dst []byte, dstStride int, r rect) {
	if o.isPlain() {
		copyRows(dst, o.row(r.row)[r.col*o.size:], r.rows, r.cols*o.size, dstStride, o.stride, false)
		return
	}
	if o.taps == 0 {
		for i, rows := 0, 0; i < r.rows; i += rows {
			plane := o.from(r.row+i, r.col)
			rows = min(plane.Left, r.rows-i)
			copyRows(dst[i*dstStride:], plane.Data, rows, r.cols*o.size, dstStride, o.stride, false)
		}
		return
	}
	tap, at := r.col*o.size/o.width, r.col*o.size%o.width
	for left := r.cols * o.size; left > 0; tap, at = tap+1, 0 {
		bytes := min(left, o.width-at)
		gatherRows32(dst, o.data[min(at, len(o.data)):], zeros[:bytes], o.index[r.row*o.taps+tap:], o.taps, r.rows, bytes, dstStride, o.stride, 8, false)
		dst, left = dst[bytes:], left-bytes
	}
}

// copyLanes copies a region of the operand, a row for each lane.
func (w *productWorker) copyLanes(o *operand, dst []byte, dstStride int, r region) {
	turn := func(dst, src []byte, srcStride, lanes int) {
		transposition{o.size, dstStride, srcStride}.run(dst, src, r.depth, lanes, false)
	}
	switch {
	case o.isPacked():
		for lane, end := r.lane, r.lane+r.lanes; lane < end; lane += o.panel - lane%o.panel {
			turn(dst[(lane-r.lane)*dstStride:], o.row(lane / o.panel)[(r.step*o.panel+lane%o.panel)*o.size:], o.panel*o.size, min(end-lane, o.panel-lane%o.panel))
		}
	case !o.across:
		o.fetch(dst, dstStride, rect{r.lane, r.lanes, r.step, r.depth})
	case o.isPlain():
		turn(dst, o.row(r.step)[r.lane*o.size:], o.stride, r.lanes)
	default:
		stride := roundUp(r.lanes*o.size, mem.CacheLine)
		gathered := w.gathered.take(r.depth * stride)
		o.fetch(gathered, stride, rect{r.step, r.depth, r.lane, r.lanes})
		turn(dst, gathered, stride, r.lanes)
	}
}

// floatRows returns a region of the left operand as float32 rows at a stride.
func (w *productWorker) floatRows(r region) matmul.Rows {
	o := w.left
	switch {
	case r.depth == 0:
		return matmul.Rows{}
	case o.size == 4 && !o.across && o.isPlain():
		return o.from(r.lane, r.step)
	}
	length := roundUp(r.depth, 16)
	raw := w.leftRaw.take(r.lanes * length * o.size)
	w.copyLanes(o, raw, length*o.size, r)
	if o.size == 2 {
		raw = widen(w.leftWide.take(2*len(raw)), raw)
	}
	return matmul.Rows{Data: raw, Stride: 4 * length}
}

func widen(dst, src []byte) []byte {
	fromBF16(mem.Cast[float32](dst)[:len(src)/2], mem.Cast[uint16](src), false)
	return dst
}

// panels is a block of the right operand, as the kernels take it.
type panels struct {
	data                []byte
	stride, panelStride int
}

// inPlace returns a block of packed weights, or of a matrix whose rows cross the lanes.
func (o *operand) inPlace(r region) panels {
	if o.isPacked() {
		return panels{o.row(r.lane / o.panel)[r.step*o.panel*o.size:], o.panel * o.size, o.stride}
	}
	return panels{o.row(r.step)[r.lane*o.size:], o.stride, panelWidth() * o.size}
}

// copyPanels packs a region of floats, whose matrix is plain or crosses the lanes.
// It leaves the last panel's spare columns.
func (o *operand) copyPanels(dst panels, r region) {
	width := dst.stride / o.size
	whole := 0
	if o.across && o.isPlain() {
		// A panel's row is one element of a transposition.
		if whole = r.lanes / width; whole > 0 {
			transposition{dst.stride, dst.panelStride, o.stride}.block(dst.data, o.row(r.step)[r.lane*o.size:], r.depth, whole)
		}
	}
	for panel := whole; panel*width < r.lanes; panel++ {
		to, lane, lanes := dst.data[panel*dst.panelStride:], r.lane+panel*width, min(width, r.lanes-panel*width)
		if o.across {
			o.fetch(to, dst.stride, rect{r.step, r.depth, lane, lanes})
		} else {
			transposition{o.size, dst.stride, o.stride}.block(to, o.row(lane)[r.step*o.size:], lanes, r.depth)
		}
	}
}

// floatPanels returns a region of the right operand as float32 panels, with room
// for a whole number of units of columns.
func (w *productWorker) floatPanels(r region, unit int) panels {
	o, width := w.right, panelWidth()
	count := roundUp(r.lanes, unit) / width
	var raw panels
	if o.isPacked() {
		raw = o.inPlace(r)
	} else {
		raw = panels{w.rightRaw.take(count * r.depth * width * o.size), width * o.size, r.depth * width * o.size}
		o.copyPanels(raw, r)
	}
	if o.size == 4 {
		return raw
	}
	wide := panels{w.rightWide.take(count * r.depth * width * 4), width * 4, r.depth * width * 4}
	for panel := range count {
		widen(wide.data[panel*wide.panelStride:], raw.data[panel*raw.panelStride:][:wide.panelStride/2])
	}
	return wide
}
