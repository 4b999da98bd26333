package kernels

import (
	"cmp"
	"fmt"

	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
)

// MatMulOptions are the options of [MatMul], which computes
//
//	c = Activation(Alpha·a·b + Beta·c + bias)
//
// Nil and the zero value give c = a·b.
type MatMulOptions struct {
	TransA, TransB   bool // the matrix holds the transpose of the operand
	SparseA, SparseB bool // a hint that the operand is mostly zeros; it changes speed alone
	Threads          int  // the most goroutines a call uses; 0 means GOMAXPROCS

	Alpha      float32         // 0 means 1
	Beta       float32         // with 0, the old c is not read
	Bias       []float32       // a row of n values, added to each row
	BiasMatrix Matrix[float32] // or m×n values instead
	Activation Activation

	Indirect         Indirect // A joins rows of a; TransA then transposes the joined matrix
	PlanesA, PlanesC Planes   // rows to skip in a and in c
}

// Indirect makes a matrix from the rows of another. Its row i is the rows
// Index[i*Taps : (i+1)*Taps], end to end, and a negative index is a row of zeros.
// [Conv2D] builds the tables of a convolution. The zero value turns it off.
type Indirect struct {
	Index []int32
	Taps  int
}

// Planes makes a [Matrix] a stack of padded planes: after every Height rows come
// Pad rows that are neither read nor written. The Matrix's Rows counts those too,
// and may end anywhere. The padding counts as part of the matrix when
// overlaps are checked. The zero value turns it off.
type Planes struct{ Height, Pad int }

// MatMul multiplies the m×k matrix a by the k×n matrix b into c:
//
//	c[i][j] = Σ a[i][p]·b[p][j]
//
// Products and sums are float32, and are rounded to C once. On ordinary data the
// error is within 2e-6·Σ|a||b| for k up to 1,000; a constant matrix, whose roundings
// all go the same way, can reach 5e-6.
//
// NaN and infinities propagate, so 0·Inf is NaN, also with a sparse hint. The
// bits are the same for every thread count.
//
// It returns an error, having written nothing, if the shapes or options disagree
// or if c overlaps an input.
func MatMul[C, A, B Float](c Matrix[C], a Matrix[A], b Matrix[B], opt *MatMulOptions) error {
	if mem.SizeOf[C]()+mem.SizeOf[A]()+mem.SizeOf[B]() == 12 && (opt == nil || opt.isPlain()) {
		// A small product takes about as long as its checks, so it builds no job.
		m, n, k := c.Rows, c.Cols, a.Cols
		cLen, aLen, bLen := extent(m, n, c.Stride), extent(m, k, a.Stride), extent(k, n, b.Stride)
		if cLen <= uint(len(c.Data)) && aLen <= uint(len(a.Data)) && bLen <= uint(len(b.Data)) &&
			a.Rows == m && b.Rows == k && b.Cols == n && m|n|k < smallSide && !mem.RaceEnabled {
			var w matmul.Block
			w.C.Data, w.A.Data, w.B = mem.Bytes(c.Data[:cLen]), mem.Bytes(a.Data[:aLen]), mem.Bytes(b.Data[:bLen])
			if !mem.Overlap(w.C.Data, w.A.Data) && !mem.Overlap(w.C.Data, w.B) && m*n*k < 2*workPerThread {
				w.Rows, w.Cols, w.Depth, w.Segments = m, n, k, 1
				w.C.Stride, w.A.Stride, w.BStride, w.PanelStride = 4*max(c.Stride, n), 4*max(a.Stride, k), 4*max(b.Stride, n), 4*panelWidth()
				multiplyUnpacked(&w)
				return nil
			}
		}
	}
	p := newProduct()
	defer p.release()
	return failed("MatMul", cmp.Or(setMatrix(&p.c, "c", &c), setMatrix(&p.a, "a", &a), setMatrix(&p.b, "b", &b), p.runFloats(opt)))
}

// multiplyUnpacked runs the float32 kernel whose tile suits the width.
func multiplyUnpacked(w *matmul.Block) {
	if w.Cols <= tallWidth() {
		multiplyTall(w)
	} else {
		multiplyF32(w)
	}
}

// smallSide bounds the sides of a product that needs no blocking. It is a power of two.
const smallSide = 128

func (o *MatMulOptions) isPlain() bool {
	return !o.TransA && !o.TransB && o.Threads >= 0 && o.Alpha == 0 && o.Beta == 0 && o.Bias == nil && !o.hasBiasMatrix() &&
		o.Activation.Kind == ActIdentity && !o.Indirect.isOn() && o.PlanesA == Planes{} && o.PlanesC == Planes{}
}

func (o *MatMulOptions) hasBiasMatrix() bool {
	return o.BiasMatrix.Rows|o.BiasMatrix.Cols|len(o.BiasMatrix.Data) != 0
}

func (t Indirect) isOn() bool { return t.Taps|len(t.Index) != 0 }

// MatMulPacked is [MatMul] with weights that were packed beforehand. It refuses
// TransB, which belongs to [PackWeights].
func MatMulPacked[C, A, B Float](c Matrix[C], a Matrix[A], b *Weights[B], opt *MatMulOptions) error {
	p := newProduct()
	defer p.release()
	return failed("MatMulPacked", cmp.Or(setMatrix(&p.c, "c", &c), setMatrix(&p.a, "a", &a), b.set(&p.b), p.runFloats(opt)))
}

// runFloats checks the options against the operands, and multiplies. It does
// nothing unless all three were set.
func (p *product) runFloats(opt *MatMulOptions) error {
	if !p.isSet() {
		return nil
	}
	var o MatMulOptions
	if opt != nil {
		o = *opt
	}
	if err := cmp.Or(p.a.join(o.Indirect), p.a.stack("opt.PlanesA", o.PlanesA), p.c.stack("opt.PlanesC", o.PlanesC)); err != nil {
		return err
	}
	if err := p.check(o.TransA, o.TransB, o.Threads, "opt.Activation", o.Activation); err != nil {
		return err
	}
	if err := p.setBias(&o); err != nil {
		return err
	}
	p.alpha, p.beta = cmp.Or(o.Alpha, 1), o.Beta
	p.run(o.SparseA, o.SparseB)
	return nil
}

func (p *product) setBias(o *MatMulOptions) (err error) {
	if !o.hasBiasMatrix() {
		p.bias, err = p.rowArgument("opt.Bias", o.Bias)
		return err
	}
	switch bias := &o.BiasMatrix; {
	case o.Bias != nil:
		return fmt.Errorf("opt.Bias and opt.BiasMatrix are both set, need one at the most")
	case bias.check("opt.BiasMatrix") != nil:
		return bias.check("opt.BiasMatrix")
	case bias.Rows != p.m || bias.Cols != p.n:
		return fmt.Errorf("opt.BiasMatrix is %d×%d, need %d×%d", bias.Rows, bias.Cols, p.m, p.n)
	}
	p.bias = o.BiasMatrix.view()
	return p.read("opt.BiasMatrix", &p.bias)
}
