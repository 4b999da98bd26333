package accuracy

import (
	"bytes"
	"fmt"
	"math"

	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/mem"
)

// check runs a batch on the active target. The best target must come first.
func (m *meter) check(b *batch, d depth) {
	switch n := len(b.x); {
	case isa.Active == isa.Best:
		m.raise(&m.best, m.measure(b, b.best, 0, n, d))
	case isa.Active != isa.PureGo:
		m.kernel(b.got, b.x, b.y)
		m.compare(b, "differ from "+isa.Best.String())
	case d == thorough:
		m.raise(&m.pureGo, m.measure(b, b.got, 0, n, d))
	default:
		from := b.rand.IntN(n - n/64 + 1)
		m.raise(&m.pureGo, m.measure(b, b.got, from, from+n/64, d))
	}
	if d == thorough && isa.Active != isa.PureGo {
		m.runShuffled(b)
		m.compare(b, "change with their neighbours or position")
	}
}

// measure runs part of a batch into dst, and holds it to the bound.
func (m *meter) measure(b *batch, dst []float32, from, to int, d depth) worst {
	m.kernel(dst[from:to], b.x[from:to], b.y[from:to])
	var w worst
	var over, wrong tally
	exact := b.exact[:to]
	for i := from; i < len(exact); i++ {
		// Most results end here, which keeps a sweep of 2^32 quick.
		if same(dst[i], float32(exact[i])) {
			continue
		}
		ulps := Error(float64(dst[i]), exact[i])
		if math.IsInf(ulps, 1) || d == thorough && m.isSpecialCase(b.args(i), exact[i]) {
			wrong.add(i)
			continue
		}
		if ulps > m.Bound {
			over.add(i)
		}
		if ulps > w.ulps {
			w = worst{ulps, b.args(i)}
		}
	}
	m.report(fmt.Sprintf("are over the bound of %v ULP", m.Bound), over, b, dst[over.first], b.exact[over.first])
	m.report("have the wrong sign or special value", wrong, b, dst[wrong.first], b.exact[wrong.first])
	return w
}

// compare holds b.got to the bits of the best target.
func (m *meter) compare(b *batch, kind string) {
	if bytes.Equal(mem.Cast[byte](b.got), mem.Cast[byte](b.best)) {
		return
	}
	var differ tally
	for i, got := range b.got {
		if !same(got, b.best[i]) {
			differ.add(i)
		}
	}
	m.report(kind, differ, b, b.got[differ.first], b.best[differ.first])
}

// runShuffled fills b.got by calls of random lengths, on the inputs in a random
// order and among special values.
func (m *meter) runShuffled(b *batch) {
	const longest = 200
	var x, y, got [longest]float32
	var origin [longest]int
	special := func() float32 { return specialValues[b.rand.IntN(len(specialValues))] }
	for order := b.rand.Perm(len(b.x)); len(order) > 0; {
		n := 0
		for length := 1 + b.rand.IntN(longest); n < length && len(order) > 0; n++ {
			if b.rand.IntN(8) == 0 {
				origin[n], x[n], y[n] = -1, special(), special()
			} else {
				origin[n], x[n], y[n], order = order[0], b.x[order[0]], b.y[order[0]], order[1:]
			}
		}
		m.kernel(got[:n], x[:n], y[:n])
		for i, at := range origin[:n] {
			if at >= 0 {
				b.got[at] = got[i]
			}
		}
	}
}
