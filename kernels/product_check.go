package kernels

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/avokern/avokern/internal/mem"
)

// setMatrix makes o the matrix m, if that is sound.
func setMatrix[T Float | int8 | uint8 | int32](o *operand, name string, m *Matrix[T]) error {
	if err := m.check(name); err != nil {
		return err
	}
	var zero T
	o.view, o.size, o.signed = m.view(), mem.SizeOf[T](), zero-1 < 0
	o.lanes, o.depth = m.Rows, m.Cols
	return nil
}

func (p *product) isSet() bool { return p.a.size != 0 && p.b.size != 0 && p.c.size != 0 }

// join makes o the matrix that a table describes.
func (o *operand) join(t Indirect) error {
	if !t.isOn() {
		return nil
	}
	if t.Taps < 1 {
		return badField("opt.Indirect.Taps", t.Taps, "1 or more")
	}
	cols, ok := checkedProduct(t.Taps, o.depth)
	switch {
	case len(t.Index)%t.Taps != 0:
		return fmt.Errorf("len(opt.Indirect.Index) is %d, need a multiple of Taps, which is %d", len(t.Index), t.Taps)
	case !ok:
		return fmt.Errorf("opt.Indirect.Taps is %d and a.Cols is %d, need a product that does not overflow", t.Taps, o.depth)
	}
	o.index, o.taps, o.lanes, o.depth = t.Index, t.Taps, len(t.Index)/t.Taps, cols
	return checkIndex("opt.Indirect.Index", t.Index, "a", o.rows)
}

// stack takes the padding out of o's rows.
func (o *operand) stack(name string, planes Planes) error {
	switch {
	case planes == Planes{}:
		return nil
	case planes.Height < 1:
		return badField(name+".Height", planes.Height, "1 or more")
	case planes.Pad < 0:
		return badField(name+".Pad", planes.Pad, "0 or more")
	case o.taps != 0:
		return errors.New("opt.Indirect and opt.PlanesA are both set, need one at the most")
	case planes.Pad > 0 && planes.Height < o.rows:
		o.planes = Planes{planes.Height, min(planes.Pad, o.rows-planes.Height)}
		period := o.planes.Height + o.planes.Pad
		o.lanes = o.rows/period*planes.Height + min(o.rows%period, planes.Height)
	}
	return nil
}

// check settles the shapes, and what else the float and integer products share.
func (p *product) check(transA, transB bool, threads int, actName string, act Activation) error {
	if p.b.isWeights && transB {
		return badField("opt.TransB", true, "false, since PackWeights has settled that")
	}
	if transA {
		p.a.turn()
	}
	if !transB && !p.b.isWeights {
		p.b.turn()
	}
	p.m, p.n, p.k, p.act, p.threads = p.a.lanes, p.b.lanes, p.a.depth, act, threads
	index := vectorView(p.a.index)
	switch {
	case p.b.depth != p.k:
		return fmt.Errorf("a gives a %d×%d operand and b a %d×%d one, need as many columns in the first as rows in the second", p.m, p.k, p.b.depth, p.n)
	case p.c.lanes != p.m && p.c.planes.Height != 0:
		return fmt.Errorf("c is %d×%d without the padding of opt.PlanesC, need %d×%d for the product of a and b", p.c.lanes, p.c.depth, p.m, p.n)
	case p.c.lanes != p.m || p.c.depth != p.n:
		return fmt.Errorf("c is %d×%d, need %d×%d for the product of a and b", p.c.lanes, p.c.depth, p.m, p.n)
	case threads < 0:
		return badField("opt.Threads", threads, "0 or more")
	case act.Kind < ActIdentity || act.Kind > ActSqrt:
		return badField(actName+".Kind", int(act.Kind), "one of the Act constants")
	case p.c.overlaps(&p.a.view):
		return overlapping("c", "a")
	case p.c.overlaps(&p.b.view):
		return overlapping("c", "b")
	}
	return p.read("opt.Indirect.Index", &index)
}

// read checks a further input.
func (p *product) read(name string, v *view) error {
	if p.c.overlaps(v) {
		return overlapping("c", name)
	}
	v.noteRead()
	return nil
}

// rowArgument returns nil, or a value for each column, as a view whose rows are all the same.
func (p *product) rowArgument(name string, row []float32) (view, error) {
	if row != nil && len(row) != p.n {
		return view{}, fmt.Errorf("len(%s) is %d, need %d, the columns of c", name, len(row), p.n)
	}
	v := vectorView(row)
	err := p.read(name, &v)
	v.stride = 0
	return v, err
}

func threadsOr(threads int) int {
	if threads == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return threads
}
