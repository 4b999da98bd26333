package matmul

import (
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/matmul"
)

// A dense is one kind of dense kernel.
type dense struct {
	bElem    vec.Elem
	tileRows int
	integer  bool
	// mulAdd adds to each lane of sum the products of its words of a and b.
	mulAdd func(sum, a, b vec.F32) vec.F32
}

var args matmul.Block

// describe goes through the tiles row by row, so a tile's rows of A stay in the
// first cache while the panels of B pass by from the second.
func (d dense) describe(k *vec.Kernel) {
	t := &tiles{dense: d, Kernel: k, starts: k.Local(8 * d.tileRows * (1 + matmul.MaxSegments))}
	t.result = newResult(k, d.integer)
	t.ahead = field(k, unsafe.Offsetof(args.Ahead))
	t.aheadLeft = length(k, unsafe.Offsetof(args.Ahead))
	findRows := t.rowFinder()
	width := matmul.PanelWidth(k.Target.Lanes)

	rowsLeft := field(k, unsafe.Offsetof(args.Rows))
	k.While(rowsLeft.NonZero(), func() {
		// Two even tiles are quicker than a whole one and a sliver.
		rows := rowsLeft.Var()
		k.If(rowsLeft.AtLeast(vec.Imm(d.tileRows+1)), func() { rows.Set(rowsLeft.Add(vec.Imm(1)).Shr(1).Min(k.Int(d.tileRows))) })
		findRows(rows)
		t.panel = field(k, unsafe.Offsetof(args.B))
		k.Count(field(k, unsafe.Offsetof(args.Cols)), width, func(col vec.Int) {
			colsLeft := field(k, unsafe.Offsetof(args.Cols)).Sub(col)
			block.Bounded(k, rows, colsLeft, d.tileRows, width/k.Target.Lanes, func(m int, span vec.Span) { t.tile(m, span, col) })
			t.panel.Advance(field(k, unsafe.Offsetof(args.PanelStride)))
		})
		t.result.advance(rows)
		rowsLeft.Set(rowsLeft.Sub(rows))
	})
}

// tiles is the state of the walk.
type tiles struct {
	dense
	*vec.Kernel
	result           result
	starts           vec.Array // addresses: the tile's rows of C, then the ends of its rows of A in each segment
	panel            vec.Int
	ahead, aheadLeft vec.Int
}

// rowFinder returns what fills starts for the next rows. Every shape of tile shares it.
func (t *tiles) rowFinder() func(rows vec.Int) {
	k := t.Kernel
	nextA, nextC := walk(k, unsafe.Offsetof(args.A)), walk(k, unsafe.Offsetof(args.C))
	nextEntries := block.Walk(field(k, unsafe.Offsetof(args.Index)), field(k, unsafe.Offsetof(args.Taps)).Mul(4))
	return func(rows vec.Int) {
		bytes, slots := field(k, unsafe.Offsetof(args.Depth)).Mul(4), rows.Mul(8)
		k.Count(slots, 8, func(slot vec.Int) { nextC().Store(t.starts.At(slot)) })
		k.IfElse(length(k, unsafe.Offsetof(args.Index)).NonZero().Not(), func() {
			k.Count(slots, 8, func(slot vec.Int) { nextA().Add(bytes).Store(t.starts.At(slot).Skip(8 * t.tileRows)) })
		}, func() {
			a := unsafe.Offsetof(args.A)
			row := block.Indexed(field(k, a), field(k, a+unsafe.Offsetof(args.A.Stride)), field(k, unsafe.Offsetof(args.Zeros)), 4)
			k.Count(slots, 8, func(slot vec.Int) {
				entry, to := nextEntries(), t.starts.At(slot).Address()
				k.Repeat(field(k, unsafe.Offsetof(args.Segments)), func() {
					to.Advance(vec.Imm(8 * t.tileRows))
					row(entry).Add(bytes).Store(to.Array(vec.Byte))
					entry.Advance(vec.Imm(4))
				})
			})
		})
	}
}

// listed returns the rows whose addresses are in a table, from byte factor·i on.
func listed(table vec.Array, m, factor int, i vec.Int) block.Rows {
	var rows []vec.Array
	for r := range m {
		rows = append(rows, table.Skip(8*r).LoadInt(8).Array(vec.Byte).Plus(factor, i))
	}
	return func(r int) vec.Array { return rows[r] }
}

func (t *tiles) tile(m int, span vec.Span, col vec.Int) {
	k := t.Kernel
	sums := block.Zero(k, m, span)
	bSpan := span
	if t.integer {
		bSpan = span.Whole()
	}
	b, bStride := t.panel.Var(), field(k, unsafe.Offsetof(args.BStride))
	isMain := span.IsWhole() && m > 2 // the others are rare, or wait for memory

	var ahead, aheadStride vec.Int
	if isMain {
		ahead, aheadStride = b.Var(), k.Int(0)
		k.If(t.aheadLeft.NonZero(), func() {
			ahead.Set(t.ahead.Field(0))
			aheadStride.Set(field(k, unsafe.Offsetof(args.AheadStride)))
			t.ahead.Advance(vec.Imm(8))
			t.aheadLeft.Advance(vec.Imm(-1))
		})
		k.If(field(k, unsafe.Offsetof(args.Depth)).AtLeast(vec.Imm(32)), func() {
			c := listed(t.starts, m, 4, col)
			for r := range m {
				c(r).As(vec.Float32).Prefetch(span)
			}
		})
	}

	ends := t.starts.Address()
	k.Repeat(field(k, unsafe.Offsetof(args.Segments)), func() {
		ends.Advance(vec.Imm(8 * t.tileRows))
		i := field(k, unsafe.Offsetof(args.Depth)).Mul(-4) // counts up to zero
		a := listed(ends.Array(vec.Byte), m, 1, i)
		loop := func(steps, prefetches int) {
			k.While(i.Less(vec.Imm(4-4*steps)), func() {
				for step := range steps {
					row := b.Array(t.bElem).Load(bSpan)
					b.Advance(bStride)
					sums.Broadcast(a.Skip(4*step), func(sum, value vec.F32) vec.F32 { return t.mulAdd(sum, value, row) })
					for range (prefetches + step) / steps {
						ahead.Array(vec.Byte).PrefetchFar()
						ahead.Advance(aheadStride)
					}
				}
				i.Advance(vec.Imm(4 * steps))
			})
		}
		if isMain {
			loop(matmul.StepsAtOnce, matmul.Prefetches(m, span.Width()*t.bElem.Bytes()))
			k.Aside(func() { loop(1, 0) })
		} else {
			loop(1, 0)
		}
	})
	t.result.finish(sums, listed(t.starts, m, 4, col), col)
}
