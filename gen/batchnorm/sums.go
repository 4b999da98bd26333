package batchnorm

import (
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/bntile"
)

// A summand returns the span's u and v, for Sum += u and Sum2 += u·v.
type summand func(vec.Span) (u, v vec.F32)

// sum adds up the tile in float32, and moves what it has to the float64 columns
// before a lane has added enough values to lose digits. It calls prepare for
// each set of columns.
func (t *tile) sum(prepare func() summand) {
	if t.shape == bntile.Wide {
		t.sumInMemory(prepare)
	} else {
		t.eachColumns(func(spans sweep) { t.sumInRegisters(spans, prepare()) })
	}
}

// sums is a strip of each of the two sums.
type sums [2]vec.F32

var sumNames, laneNames = [2]string{"Sum", "Sum2"}, [2]string{"Lanes", "Lanes2"}

func (s sums) add(u, v vec.F32) {
	s[0].Set(s[0].Add(u))
	s[1].Set(u.MulAdd(v, s[1]))
}

// chain returns a function to call before each addition to the lanes. It runs
// flush when they are full.
func (t *tile) chain(flush func()) (makeRoom func()) {
	k := t.k
	room := k.Int(bntile.MaxChain + 1)
	return func() {
		k.Rarely(room.CountDown(), func() {
			flush()
			room.Set(k.Int(bntile.MaxChain))
		})
	}
}

func (t *tile) sumInRegisters(spans sweep, terms summand) {
	total := sums{t.strip.Var(t.k.Const(0)), t.strip.Var(t.k.Const(0))}
	flush := func() {
		for i, x := range total {
			columns := t.field(sumNames[i]).Array(vec.Float64).At(t.column)
			if t.shape == bntile.Periodic {
				columns.Accumulate(x)
			} else {
				columns.AccumulateTotal(x)
			}
			x.Set(t.k.Const(0))
		}
	}
	makeRoom := t.chain(flush)
	spans(func(s vec.Span) {
		makeRoom()
		total.add(terms(s))
	})
	flush()
}

func (t *tile) sumInMemory(prepare func() summand) {
	lanes, lanes2 := t.columns("Lanes"), t.columns("Lanes2")
	makeRoom := t.chain(t.flushLanes)
	t.eachRow(func() {
		makeRoom()
		t.eachStrip(func(spans sweep) {
			spans(func(s vec.Span) {
				u, v := prepare()(s)
				total := sums{lanes.Load(t.strip), lanes2.Load(t.strip)}
				total.add(u, v)
				lanes.Store(t.strip, total[0])
				lanes2.Store(t.strip, total[1])
			})
		})
	})
	t.k.Aside(t.flushLanes)
}

// flushLanes adds the run's Lanes and Lanes2 to the sums, and clears them.
func (t *tile) flushLanes() {
	k := t.k
	repeat, first := t.field("Repeat"), t.field("Column")
	end := first.Add(t.field("Run"))
	byChannel := repeat.Less(vec.Imm(2)).Not()
	for i := range sumNames {
		sums, lanes := t.field(sumNames[i]).Array(vec.Float64), t.field(laneNames[i]).Array(vec.Float32)
		k.If(byChannel, func() {
			plane, channel, column := k.Run(repeat, bntile.StripRegisters), k.Int(0), k.Int(0)
			k.While(column.Less(end), func() {
				total, at := t.strip.Var(k.Const(0)), column.Var()
				plane.Each(func(s vec.Span) {
					total.Set(total.Add(lanes.At(at).Load(s)))
					s.Advance(at, t.width)
				})
				sums.At(channel).AccumulateTotal(total)
				channel.Advance(vec.Imm(1))
				column.Advance(repeat)
			})
		})
		column := first.Var()
		k.While(column.Less(end), func() {
			k.If(byChannel.Not(), func() { sums.At(column).Accumulate(lanes.At(column).Load(t.strip)) })
			lanes.At(column).Store(t.strip, k.Const(0))
			column.Advance(t.width)
		})
	}
}
