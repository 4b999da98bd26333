package rows

import (
	"github.com/viterin/vek/vek32"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

// The operations that write or read a mask.
var (
	lessMask = operation{
		name: "LessMask", inputs: twoInputs,
		ours: func(o *operands) { kernels.LessMask(o.mask, o.x, o.y) },
	}
	selectByMask = operation{
		name: "Select", inputs: twoInputs,
		ours: func(o *operands) { kernels.Select(o.dst, o.mask, o.x, o.y) },
	}
)

func setupLessMask(s source, e extent) measure.Case {
	w := lessMask.workload(s, e)
	w.out = w.newMask(s)
	form := lessMask.form(w, 0)
	// vek's mask is a []bool.
	bools := shm.View[bool](s.New(shm.Byte, e.n))
	form.Calls = []measure.Call{{
		Peer:    peers.Vek,
		Run:     func() error { vek32.Lt_Into(bools, w.x, w.y); return nil },
		Publish: func() { pack(w.mask, bools) },
	}}
	return measure.Case{Forms: []measure.Form{form}, Limit: bareLoop(reading(w.bare.reads...), reading().writing(w.out))}
}

func setupSelect(s source, e extent) measure.Case {
	w := selectByMask.workload(s, e)
	mask := w.newMask(s)
	kernels.LessMask(w.mask, w.x, w.y) // half of the bits, at random
	return measure.Case{Forms: []measure.Form{selectByMask.form(w, 0)}, Limit: bareLoop(reading(mask), w.bare)}
}

// newMask gives the operands a mask, and returns its tensor.
func (o *operands) newMask(s source) shm.Tensor {
	t := s.New(shm.Byte, (len(o.x)+7)/8)
	o.mask = t.Bytes
	return t
}

func pack(mask kernels.Mask, bools []bool) {
	clear(mask)
	for i, set := range bools {
		if set {
			mask[i/8] |= 1 << (i % 8)
		}
	}
}
