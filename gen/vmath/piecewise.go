package vmath

import "github.com/avokern/avokern/gen/vec"

// A piecewise is a function of a, from 0 to last, with a polynomial for each of
// eight intervals. Eight entries are what one permutation reaches on every target.
// The interval's index is three bits of a + offset, from bit shift up.
type piecewise struct {
	offset, last float64
	shift        int
	rows         [][8]float32 // centre, base, and the coefficients of P
}

// at returns the base of a's interval, t = a − centre, and P(t).
func (p piecewise) at(a f32) (base, t, poly f32) {
	piece := p.pieceOf(a)
	t = a.Sub(piece.row(0))
	poly = piece.poly(2, t)
	return piece.row(1), t, poly
}

// odd evaluates an odd function as base + t·P(t). In the first interval the base
// is t itself.
func (p piecewise) odd(x f32) f32 {
	base, t, poly := p.at(x.Abs().AtMost(p.last))
	return withSignOf(x, t.MulAdd(poly, base.Equal(0).Select(t, base)))
}

// A piece is each lane's interval of a piecewise, for a function that forms the
// polynomial's argument itself.
type piece struct {
	rows  [][8]float32
	index vec.Ints[float32]
}

func (p piecewise) pieceOf(a f32) piece { return piece{p.rows, a.Add(p.offset).Bits().Shr(p.shift)} }

func (p piece) row(i int) f32 { return vec.Lookup(p.rows[i], p.index) }

// poly evaluates the polynomial whose coefficients are the rows from first on.
func (p piece) poly(first int, t f32) f32 {
	sum := p.row(len(p.rows) - 1)
	for i := len(p.rows) - 2; i >= first; i-- {
		sum = sum.MulAdd(t, p.row(i))
	}
	return sum
}
