package kernels

import (
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/packing"
)

// The 8-bit product has two kernels. One multiplies unsigned by signed bytes, and
// an operand of the other sign is shifted by 128, along with its zero point. The
// other multiplies int16 values, in a pass over the even bytes and one over the odd.
//
// With x and y the values that a kernel sees, and K the depth padded to whole words,
//
//	Σ (x − zx)(y − zy) = Σ xy − zy·Σx − zx·Σy + K·zx·zy

func usesByteDot() bool { return isa.ByteDot && isa.Active != isa.AVX2 }

func (p *product) planIntegers() {
	p.method, p.depth = byIntegers, 512
	if usesByteDot() {
		p.depth = 1024
	}
	p.planPrefetch()
}

// An encoding is how the kernel at hand sees an operand's bytes.
type encoding struct {
	flip, keep, offset int // of recodeBytes
	shift              int32
}

// These fill 32 bits. Flipping the sign bit and taking 128 away extends the sign.
const (
	signBits = 0x80808080 - 1<<32
	lowBytes = 0x00FF00FF
	minus128 = 0xFF80FF80 - 1<<32
)

func encodingFor(o *operand, wantSigned bool) encoding {
	switch {
	case !usesByteDot() && o.signed:
		return encoding{signBits, lowBytes, minus128, 0}
	case !usesByteDot():
		return encoding{keep: lowBytes}
	case o.signed == wantSigned:
		return encoding{}
	case o.signed:
		return encoding{signBits, -1, 0, 128}
	}
	return encoding{signBits, -1, 0, -128}
}

func (e encoding) isIdentity() bool { return e.keep == 0 }

// recode takes whole cache lines.
func (e encoding) recode(dst, src []byte, pass int) {
	recodeBytes(dst[:len(src)], src, e.flip, 8*pass, e.keep, e.offset)
}

func (w *productWorker) multiplyIntegers() {
	b := &w.block
	passes := 2
	if usesByteDot() {
		passes = 1
	}
	x, y := encodingFor(w.left, false), encodingFor(w.right, true)
	zx, zy := w.left.zero+x.shift, w.right.zero+y.shift
	const group = 48
	terms := mem.Cast[int32](w.terms.take(4 * (w.cols + 2*group)))
	colTerms, rowTerms := terms[:w.cols], terms[w.cols:]

	for step, last := 0, false; !last; {
		depth := min(w.k-step, roundUp(evenPart(w.k-step, w.depth), 64))
		last = step+depth == w.k
		padded := roundUp(depth, 4)
		b.Depth, b.Segments = padded/4, 1
		right := w.bytePanels(region{w.col, step, w.cols, depth}, y, passes)

		ahead := w.aheadOfRight(step + depth)

		var steps matmul.Steps
		if zx != 0 || padded != depth {
			// Each padding byte is a zero, whose product with the other must go.
			constant := int32(padded)*zx*zy - int32(padded-depth)*w.left.zero*w.right.zero
			if zx != 0 {
				w.columnSums(colTerms, right[:passes], step, padded, y)
			}
			for j, sum := range colTerms {
				colTerms[j] = constant - zx*sum
			}
			steps |= matmul.AddBias
		}
		for row, rows, end := w.row, 0, w.row+w.rows; row < end; row += rows {
			rows = cut(row, end, group)
			var rowSums []int32
			if zy != 0 {
				rowSums, steps = rowTerms[:roundUp(rows, 4)], steps|matmul.AddRowTerms
			}
			left := w.byteRows(region{row, step, rows, depth}, x, passes, rowSums)
			for i, sum := range rowSums {
				rowTerms[i] = -zy * (sum + int32(padded)*x.shift)
			}
			w.aimAhead(ahead, region{row, step, rows, depth}, group)
			part := rect{row, rows, w.col, w.cols}
			result := matmul.Result{Rows: rows, Cols: w.cols, Steps: steps | resumes(step > 0), Bias: mem.Bytes(colTerms), RowTerms: rowTerms}
			result.C = w.c.from(row, w.col) // float32 has room for the sums
			for pass := range passes {
				w.multiplyWords(left[pass], right[pass], result)
				result.Steps, b.Ahead = matmul.Resume, nil
			}
			if last && w.scaled {
				w.scale(part)
			}
		}
		step += depth
	}
}

func (w *productWorker) multiplyWords(left matmul.Rows, right panels, result matmul.Result) {
	b := &w.block
	b.Result, b.A, b.B, b.BStride, b.PanelStride = result, left, right.data, right.stride, right.panelStride
	if usesByteDot() {
		multiplyBytes(b)
	} else {
		multiplyInt16(b)
	}
}

// The integer ones are as long as a block is deep, and the others as it is wide.
var byteOnes, int16Ones, floatOnes = repeated[uint8](1024), repeated[int16](256), repeated[float32](256)

func repeated[T uint8 | int16 | float32](n int) []byte {
	ones := make([]T, n)
	for i := range ones {
		ones[i] = 1
	}
	return mem.Bytes(ones)
}

// columnSums sums a block's columns. Weights know the sums over their whole depth,
// which count for the first block.
func (w *productWorker) columnSums(sums []int32, passes []panels, step, padded int, y encoding) {
	if !w.right.isPacked() {
		ones := int16Ones
		if usesByteDot() {
			ones = byteOnes
		}
		for pass, right := range passes {
			w.multiplyWords(matmul.Rows{Data: ones[:padded]}, right, matmul.Result{Rows: 1, Cols: len(sums), C: matmul.Rows{Data: mem.Bytes(sums)}, Steps: resumes(pass > 0)})
		}
		return
	}
	for j := range sums {
		if sums[j] = int32(padded) * y.shift; step == 0 && padded > 0 {
			sums[j] += w.right.columnSums[w.col+j]
		}
	}
}

// byteRows returns a region of the left operand for each pass. If sums is not nil,
// it gets the sum of each row as it is stored.
func (w *productWorker) byteRows(r region, e encoding, passes int, sums []int32) (rows [2]matmul.Rows) {
	o := w.left
	clear(sums)
	switch {
	case r.depth == 0:
		return rows
	case e.isIdentity() && !o.across && r.depth%4 == 0 && (sums == nil || r.depth%32 == 0 && r.lanes%4 == 0):
		if rows[0] = o.from(r.lane, r.step); sums != nil {
			sumAlong(sums, rows[0].Data, r.depth, o.stride, o.signed)
		}
		return rows
	}
	stride := roundUp(r.depth, mem.CacheLine)
	raw := w.leftRaw.take(roundUp(r.lanes, 4) * stride)
	if r.depth < stride {
		copyRows(raw[stride-mem.CacheLine:], zeros[:], r.lanes, mem.CacheLine, stride, 0, false)
	}
	w.copyLanes(o, raw, stride, r)
	if sums != nil {
		sumAlong(sums, raw, stride, stride, o.signed)
	}
	for pass := passes - 1; pass >= 0; pass-- {
		rows[pass] = matmul.Rows{Data: raw, Stride: stride}
		if pass == 1 {
			rows[pass].Data = w.leftWide.take(len(raw))
		}
		if !e.isIdentity() {
			e.recode(rows[pass].Data, raw, pass)
		}
	}
	return rows
}

// bytePanels returns a region of the right operand for each pass.
func (w *productWorker) bytePanels(r region, e encoding, passes int) (blocks [2]panels) {
	if r.depth == 0 {
		return blocks
	}
	o, width := w.right, panelWidth()
	count, bytes := ceilDiv(r.lanes, width), roundUp(r.depth, 4)*width
	var raw panels
	if o.isPacked() {
		raw = o.inPlace(r)
		raw.stride *= 4
	} else {
		raw = panels{w.rightRaw.take(count * bytes), 4 * width, bytes}
		o.copyWords(raw, r)
	}
	if e.isIdentity() {
		return [2]panels{raw}
	}
	for pass := passes - 1; pass >= 0; pass-- {
		blocks[pass] = panels{[]*scratch{&w.rightRaw, &w.rightWide}[pass].take(count * bytes), raw.stride, bytes}
		for panel := range count {
			e.recode(blocks[pass].data[panel*bytes:], raw.data[panel*raw.panelStride:][:bytes], pass)
		}
	}
	return blocks
}

// copyWords packs a region of a plain matrix of bytes, and fills its last words with zeros.
func (o *operand) copyWords(dst panels, r region) {
	width := dst.stride / 4
	if !o.across {
		whole := r.depth / 4
		if words := (operand{view: o.view, size: 4}); whole > 0 {
			words.copyPanels(dst, region{r.lane, r.step / 4, r.lanes, whole})
		}
		for lane := 0; lane < r.lanes && r.depth%4 != 0; lane += width {
			last := dst.data[lane/width*dst.panelStride+whole*dst.stride:][:dst.stride]
			clear(last)
			copyRows(last, o.row(r.lane + lane)[r.step+4*whole:], min(width, r.lanes-lane), r.depth%4, 4, o.stride, false)
		}
		return
	}
	p := packer{kind: byteWords, across: true}
	p.packFormat = packFormat{layout: packing.ByteWords, lanes: r.lanes, depth: r.depth, panel: width, padded: roundUp(r.depth, 4), panels: ceilDiv(r.lanes, width)}
	p.packed, p.matrix = view{data: dst.data, stride: dst.panelStride}, o.view
	p.matrix.data = p.corner(r)
	p.band(0, p.panels*width, nil)
}

// scale turns a part's sums, which are in c, into their float32 results.
func (w *productWorker) scale(part rect) {
	b := &w.block
	b.A, b.B, b.Bias, b.BiasStride = b.C, floatOnes[:4*part.cols], zeros[:4*part.cols], 0
	if len(w.scales.data) > 0 {
		b.B = w.scales.data[4*part.col:]
	}
	if len(w.bias.data) > 0 {
		b.Bias = w.bias.data[4*part.col:]
	}
	scaleSums(b)
	w.complete(part)
}
