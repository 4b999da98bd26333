package kernels

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/avokern/avokern/internal/mem"
)

// Weights is a copy of a product's B operand, in the order that this processor's
// kernels read it. It never changes, so any number of goroutines may use it at
// once. It lives in memory only.
type Weights[T float32 | BF16 | int8 | uint8] struct{ packed operand }

// PackWeights packs the k×n matrix b, or with trans the n×k matrix, as PyTorch
// keeps a linear layer's. The copy pads n by less than 128, and to at most 4n.
func PackWeights[T float32 | BF16 | int8 | uint8](b Matrix[T], trans bool) (*Weights[T], error) {
	var plain operand
	if err := setMatrix(&plain, "b", &b); err != nil {
		return nil, failed("PackWeights", err)
	}
	if !trans {
		plain.turn()
	}
	packed, err := plain.pack()
	if err != nil {
		return nil, failed("PackWeights", err)
	}
	return &Weights[T]{packed}, nil
}

// Dims returns the shape of the operand.
func (w *Weights[T]) Dims() (k, n int) {
	if w == nil {
		return 0, 0
	}
	return w.packed.depth, w.packed.lanes
}

func (w *Weights[T]) set(o *operand) error {
	if w == nil || !w.packed.isWeights {
		return errors.New("b is nil or empty, need the result of PackWeights")
	}
	*o = w.packed
	return nil
}

func (o *operand) pack() (operand, error) {
	packed := operand{size: o.size, signed: o.signed, lanes: o.lanes, depth: o.depth, across: true, isWeights: true, isFinite: true}
	if len(o.data) == 0 {
		return packed, nil
	}
	o.note(mem.NoteRead)
	if o.lanes <= stripWidth()/2 && o.lanes < panelWidth() {
		packed.view = o.copyAcross() // panels would be mostly padding
		return packed, nil
	}
	packed.panel = panelWidth()
	depth, unit, stepBytes := o.depth, stripWidth(), packed.panel*o.size
	if o.size == 1 {
		depth, unit, stepBytes = roundUp(depth, 4), packed.panel, 4*stepBytes
	}
	count := ceilDiv(o.lanes, unit) * (unit / packed.panel)
	bytes, ok := checkedProduct(count, packed.panel, depth, o.size)
	if !ok {
		return operand{}, fmt.Errorf("b gives a %d×%d operand, need a packed size that does not overflow", o.depth, o.lanes)
	}
	packed.view = view{alignedBytes(bytes), count, bytes / count, bytes / count}

	for r := range (region{lanes: o.lanes, depth: o.depth}).blocks(512, 256) {
		dst := packed.inPlace(r)
		if dst.stride = stepBytes; o.size == 1 {
			o.copyWords(dst, r)
		} else {
			o.copyPanels(dst, r)
		}
	}
	if o.size == 1 {
		packed.columnSums = packed.sumColumns()
	} else {
		packed.isFinite = o.allFinite()
	}
	return packed, nil
}

// copyAcross returns a copy of a plain operand with a row for each step of its depth.
func (o *operand) copyAcross() view {
	width := o.lanes * o.size
	stride := min(1<<bits.Len(uint(width-1)), roundUp(width, mem.CacheLine)) // few rows straddle a cache line
	v := view{alignedBytes((o.depth-1)*stride + width), o.depth, width, stride}
	for r := range (region{lanes: o.lanes, depth: o.depth}).blocks(o.lanes, 1024) {
		if o.across {
			copyRows(v.row(r.step), o.row(r.step), r.depth, width, stride, o.stride, false)
		} else {
			transposition{o.size, stride, o.stride}.run(v.row(r.step), o.data[r.step*o.size:], o.lanes, r.depth, false)
		}
	}
	return v
}

// sumColumns multiplies a row of ones by packed bytes.
func (o *operand) sumColumns() []int32 {
	sums := make([]int32, o.lanes)
	p := newProduct()
	defer p.release()
	p.b = *o
	p.multiplyOnes(vectorView(sums), byteOnes[:1])
	return sums
}
