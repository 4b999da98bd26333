package kernels

import "cmp"

// MatMulInt8Options are the options of [MatMulInt8]. Nil means the zero value.
type MatMulInt8Options struct {
	TransA, TransB bool  // the matrix holds the transpose of the operand
	ZeroA, ZeroB   int32 // the zero points
	Threads        int   // the most goroutines a call uses; 0 means GOMAXPROCS
}

// MatMulInt8 multiplies the m×k matrix a by the k×n matrix b into c:
//
//	c[i][j] = Σ (a[i][p] − ZeroA)·(b[p][j] − ZeroB)
//
// The result is exact modulo 2^32 on every processor. Errors are as for [MatMul].
func MatMulInt8[A, B int8 | uint8](c Matrix[int32], a Matrix[A], b Matrix[B], opt *MatMulInt8Options) error {
	p := newProduct()
	defer p.release()
	return failed("MatMulInt8", cmp.Or(setMatrix(&p.c, "c", &c), setMatrix(&p.a, "a", &a), setMatrix(&p.b, "b", &b), p.runIntegers(nil, opt)))
}

// MatMulInt8Packed is [MatMulInt8] with weights that were packed beforehand.
func MatMulInt8Packed[A, B int8 | uint8](c Matrix[int32], a Matrix[A], b *Weights[B], opt *MatMulInt8Options) error {
	p := newProduct()
	defer p.release()
	return failed("MatMulInt8Packed", cmp.Or(setMatrix(&p.c, "c", &c), setMatrix(&p.a, "a", &a), b.set(&p.b), p.runIntegers(nil, opt)))
}

// A Scaling turns the exact sums of an 8-bit product into float32:
//
//	c[i][j] = Activation(float32(sum[i][j])·Scale[j] + Bias[j])
//
// The multiplication and the addition are rounded once.
type Scaling struct {
	Scale, Bias []float32 // n values each; nil means ones, and zeros
	Activation  Activation
}

// MatMulInt8Scaled is [MatMulInt8], followed by a scaling while the sums are in cache.
func MatMulInt8Scaled[A, B int8 | uint8](c Matrix[float32], a Matrix[A], b Matrix[B], scaling Scaling, opt *MatMulInt8Options) error {
	p := newProduct()
	defer p.release()
	return failed("MatMulInt8Scaled", cmp.Or(setMatrix(&p.c, "c", &c), setMatrix(&p.a, "a", &a), setMatrix(&p.b, "b", &b), p.runIntegers(&scaling, opt)))
}

// MatMulInt8ScaledPacked is [MatMulInt8Scaled] with weights that were packed beforehand.
func MatMulInt8ScaledPacked[A, B int8 | uint8](c Matrix[float32], a Matrix[A], b *Weights[B], scaling Scaling, opt *MatMulInt8Options) error {
	p := newProduct()
	defer p.release()
	return failed("MatMulInt8ScaledPacked", cmp.Or(setMatrix(&p.c, "c", &c), setMatrix(&p.a, "a", &a), b.set(&p.b), p.runIntegers(&scaling, opt)))
}

// runIntegers is runFloats for 8-bit operands.
func (p *product) runIntegers(scaling *Scaling, opt *MatMulInt8Options) error {
	if !p.isSet() {
		return nil
	}
	var o MatMulInt8Options
	if opt != nil {
		o = *opt
	}
	var s Scaling
	if p.scaled = scaling != nil; p.scaled {
		s = *scaling
	}
	err := p.check(o.TransA, o.TransB, o.Threads, "scaling.Activation", s.Activation)
	if err == nil {
		p.scales, err = p.rowArgument("scaling.Scale", s.Scale)
	}
	if err == nil {
		p.bias, err = p.rowArgument("scaling.Bias", s.Bias)
	}
	if err == nil {
		p.a.zero, p.b.zero = o.ZeroA, o.ZeroB
		p.run(false, false)
	}
	return err
}
