package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// besselFar is where the last interval of besselPieces starts.
const besselFar = 11

// i0eParts returns I0e(a) as y·(1 + correction), for a finite a that is not negative.
//
// g = c/I0e(a)² is all but a straight line, which tends to 2πc·a. On each of eight
// intervals it is a line, whose rounding error is kept, and a small polynomial of
// degree 7: in a, or in 1/a on the last. y is √(c/g), and the correction Newton's.
func i0eParts(a f32) (y, correction f32) {
	p := besselPieces.pieceOf(a.AtMost(besselPieces.last))
	// The rounding of the index decides, so that the test and the table agree.
	far := a.Add(besselPieces.offset).GreaterEqual(besselFar + besselPieces.offset)
	t, base, slope := a.Sub(p.row(0)), p.row(1), p.row(2)
	line := t.MulAdd(slope, base)
	rest := t.MulAdd(slope, base.Sub(line)).Add(p.poly(3, far.Select(a.Reciprocal(), t)))

	y = a.Const(math.Sqrt(besselScale)).Div(line.Add(rest).Sqrt())
	high := y.Mul(line)
	low := y.MulAdd(rest, y.MulSub(line, high))
	return y, y.MulFrom(low, y.MulFrom(high, besselScale)).Mul(0.5 / besselScale)
}

// I0e adds up i0eParts.
func I0e(x f32) f32 {
	a := x.Abs()
	y, correction := i0eParts(a)
	return y.MulAdd(correction, y).Where(a.NotEqual(inf))
}

// I0 is 2^n·e^r·y, with Exp's reduction and polynomial, and the y of i0eParts, whose
// correction joins the small terms. The leading ones, y + y·r, are added without loss.
func I0(x f32) f32 {
	a := x.Abs().AtMost(92)
	y, correction := i0eParts(a)
	n := nearest32(a, math.Log2E)
	high, low := n.MulFrom(ln2High, a), n.Mul(-ln2Low)
	r := high.Add(low)
	rest := r.Mul(r).MulAdd(r.Poly(expPoly...), low)
	sum := y.MulAdd(high, y)
	small := y.MulAdd(rest, correction.MulAdd(y.MulAdd(rest, sum), y.MulAdd(high, y.Sub(sum))))
	return vec.Scale(sum.Add(small), n)
}
