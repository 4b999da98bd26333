package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// Erfinv is x times a polynomial of degree 6 on each of eight intervals of
// w = −ln(1 − x²), which is below 16. The logarithm is Log's, but the interval's
// centre comes off before its parts are added, so that w is never rounded.
func Erfinv(x f32) f32 {
	square := x.Mul(x)
	q := square.From(1)
	lost := x.MulFrom(x, q.From(1))
	m, e := vec.Normalize(q)
	f := m.Sub(1)
	ff := f.Mul(f)
	logM := f.Add(ff.MulAdd(polyByHalves(f, ff, logPoly), lost.Div(q)))

	p := erfinvPieces.pieceOf(e.MulSub(-math.Ln2, logM))
	t := e.MulSub(-ln2High, p.row(0)).Sub(e.MulAdd(ln2Low, logM))
	const lift = 0x1p32 // keeps the smaller product's bits when x is tiny
	a := x.Abs().Mul(lift)
	y := a.MulAdd(p.row(1), a.Mul(p.poly(2, t))).Mul(1.0 / lift)
	return withSignOf(x, vec.LogEdges(q, y).Abs())
}
