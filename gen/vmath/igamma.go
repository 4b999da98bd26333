package vmath

import (
	"math"

	"github.com/avokern/avokern/gen/vec"
)

// Where the methods meet. The polynomials and the numbers of terms depend on these.
const (
	igammaLargeA = 12
	igammaTinyA  = 1.0 / 16
	igammaSmallX = 3
)

// Igamma is P(a, x). In float64, it finds the tail on x's side of the peak, as
// x^a·e^−x/Γ(1 + a) times
//
//   - Temme's uniform expansion, for a large a and x within a/2 of it;
//   - or else the power series of P, for x below a or 3;
//   - or else Legendre's continued fraction for Q.
//
// The other tail is 1 minus that. A method runs only if some lane needs it, and
// has a fixed number of terms: some lane would need nearly all of them anyway.
func Igamma(a, x f32) f32 { return igammaTail(a, x, false) }

// Igammac is Q(a, x), by the methods of [Igamma]. One more serves a tiny a with a
// small x, where 1 − P would lose more than ten bits.
func Igammac(a, x f32) f32 { return igammaTail(a, x, true) }

// igammaTail returns Q if upper is set, and otherwise P. At an edge of the domain
// the order of a and x decides the result, and the methods see ones.
func igammaTail(a, x f32, upper bool) f32 {
	inside := a.Greater(0).And(x.Greater(0)).And(a.AtLeast(x).Less(inf))
	isOne := x.Greater(a)
	if upper {
		isOne = x.Less(a)
	}
	defined := a.GreaterEqual(0).And(x.GreaterEqual(0)).And(a.NotEqual(x))
	edge := defined.Select(isOne.Keep(1), math.NaN())
	tail := igammaInside(vec.Widen(inside.Select(a, 1)), vec.Widen(inside.Select(x, 1)), upper)
	return inside.Select(vec.Narrow(tail), edge)
}

// igammaInside is igammaTail for positive and finite arguments.
func igammaInside(a, x f64, upper bool) f64 {
	k, factor := a.Kernel(), newIgammaFactor(a, x)
	result := a.Var(0)
	// method fills the given lanes from a function that returns Q or P.
	method := func(lanes vec.Bools[float64], givesUpper bool, tail func() f64) {
		k.If(lanes.Any(), func() {
			y := tail()
			if givesUpper != upper {
				y = y.From(1)
			}
			result.Set(lanes.Select(y, result))
		})
	}

	peak := a.GreaterEqual(igammaLargeA).And(x.Sub(a).Abs().LessEqual(a.Mul(0.5)))
	boundary := a.AtLeast(igammaSmallX)
	// Past these limits the factor is as good as zero, and the recurrences would overflow.
	limitedA, limitedX := a.AtMost(0x1p19), x.AtMost(0x1p20)
	method(x.Less(boundary).AndNot(peak), false, func() f64 { return factor.value.Mul(igammaSeries(limitedA, limitedX)) })
	method(x.GreaterEqual(boundary).AndNot(peak), true, func() f64 { return factor.value.Mul(igammaFraction(limitedA, limitedX)) })
	method(peak, upper, func() f64 {
		if upper {
			return igammaUniform(factor, x.Sub(a), 1)
		}
		return igammaUniform(factor, x.Sub(a), -1)
	})
	if upper {
		method(a.Less(igammaTinyA).And(x.Less(igammaSmallX)), true, func() f64 { return igammaTiny(a, x, factor.logRatio) })
	}
	return result
}
