package vmath

import "github.com/avokern/avokern/gen/vec"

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
