package kernels

import (
	"errors"
	"fmt"
	"slices"

	"github.com/avokern/avokern/internal/mem"
)

// Weights is a copy of a product's B operand, in the order that this processor's
// kernels read it. It never changes, so any number of goroutines may use it at
// once. It lives in memory only.
type Weights[T float32 | BF16 | int8 | uint8] struct{ packed operand }

// PackWeights packs the k×n matrix b, or with trans the n×k matrix, as PyTorch
// keeps a linear layer's. The copy has n rounded up to 128 columns at the most.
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
func (w *Weights[T]) Dims() (k, n int) { return w.packed.depth, w.packed.lanes }

func (w *Weights[T]) set(o *operand) error {
	if w == nil || !w.packed.isPacked() {
		return errors.New("b is nil or empty, need the result of PackWeights")
	}
	*o = w.packed
	return nil
}

func (o *operand) pack() (operand, error) {
	packed := operand{size: o.size, signed: o.signed, lanes: o.lanes, depth: o.depth, across: true, panel: panelWidth(), isFinite: true}
	if len(o.data) == 0 {
		return packed, nil
	}
	o.note(mem.NoteRead)
	depth, unit, stepBytes := o.depth, stripWidth(), packed.panel*o.size
	if o.size == 1 {
		depth, unit, stepBytes = roundUp(depth, 4), packed.panel, 4*stepBytes
	}
	count := ceilDiv(o.lanes, unit) * (unit / packed.panel)
	bytes, ok := checkedProduct(count, packed.panel, depth, o.size)
	if !ok {
		return operand{}, fmt.Errorf("b gives a %d×%d operand, need a packed size that does not overflow", o.depth, o.lanes)
	}
	data := make([]byte, bytes+mem.CacheLine)
	packed.view = view{data[mem.ToNextLine(data):][:bytes], count, bytes / count, bytes / count}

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

// sumColumns multiplies a row of ones by packed bytes.
func (o *operand) sumColumns() []int32 {
	sums := make([]int32, o.lanes)
	p := newProduct()
	defer p.release()
	p.a = operand{view: vectorView(slices.Repeat([]uint8{1}, o.depth)), size: 1, lanes: 1, depth: o.depth}
	p.b, p.c = *o, operand{view: vectorView(sums), size: 4, lanes: 1, depth: o.lanes}
	p.m, p.n, p.k, p.threads = 1, o.lanes, o.depth, 1
	p.run(false, false)
	return sums
}
