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
	width    func(lanes int) int
	integer  bool
	// mulAdd adds to each lane of sum the products of its words of a and b.
	mulAdd func(sum, a, b vec.F32) vec.F32
}

var args matmul.Block

// describe goes through the tiles row by row, so a tile's rows of A stay in the
// first cache while the panels of B pass by from the second.
func (d dense) describe(k *vec.Kernel) {
	t := &tiles{dense: d, Kernel: k, starts: k.Local(8 * d.tileRows * (1 + matmul.MaxSegments)), row: k.Int(0), prefetches: k.Int(0)}
	width := d.width(k.Target.Lanes)
	left := field(k, unsafe.Offsetof(args.Rows))
	k.While(left.NonZero(), func() {
		// Two even tiles are quicker than a whole one and a sliver.
		rows := left.Sub(vec.Imm(d.tileRows+1)).IfNegative(left, left.Add(vec.Imm(1)).Shr(1).Min(k.Int(d.tileRows)))
		t.findRows(rows)
		t.panel = field(k, unsafe.Offsetof(args.B))
		k.Count(field(k, unsafe.Offsetof(args.Cols)), width, func(col vec.Int) {
			if t.panels() > 1 {
				t.tile(1, k.Whole(width/t.panels()/k.Target.Lanes), col)
			} else {
				colsLeft := field(k, unsafe.Offsetof(args.Cols)).Sub(col)
				block.Bounded(k, rows, colsLeft, d.tileRows, width/k.Target.Lanes, func(m int, span vec.Span) { t.tile(m, span, col) })
			}
			t.panel.Advance(field(k, unsafe.Offsetof(args.PanelStride)).Mul(vec.Imm(t.panels())))
		})
		t.row.Advance(rows)
		left.Set(left.Sub(rows))
	})
}

// tiles is the state of the walk. Little of it stays in registers, so there is little.
type tiles struct {
	dense
	*vec.Kernel
	row, panel vec.Int
	prefetches vec.Int   // the entries of Ahead that are used up
	starts     vec.Array // addresses: the tile's rows of C, then the ends of its rows of A in each segment
}

// panels returns how many of them a tile covers.
func (t *tiles) panels() int {
	return max(1, t.width(t.Target.Lanes)/matmul.PanelWidth(t.Target.Lanes))
}

// findRows fills starts. Every shape of tile shares this code.
func (t *tiles) findRows(rows vec.Int) {
	k := t.Kernel
	bytes := func() vec.Int { return field(k, unsafe.Offsetof(args.Depth)).Mul(4) }
	k.Usually(length(k, unsafe.Offsetof(args.Scatter)).NonZero().Not(), func() {
		t.listRows(unsafe.Offsetof(args.C), t.starts, func() vec.Int { return k.Int(0) })
	}, func() {
		c := field(k, unsafe.Offsetof(args.C))
		row := block.Indexed(c, field(k, unsafe.Offsetof(args.C)+unsafe.Offsetof(args.C.Stride)), c, 4)
		nextEntry := block.Walk(t.row.Mul(4).Add(field(k, unsafe.Offsetof(args.Scatter))), k.Int(4))
		k.Count(rows.Mul(8), 8, func(slot vec.Int) { row(nextEntry()).Store(t.starts.At(slot)) })
	})
	k.Usually(length(k, unsafe.Offsetof(args.Index)).NonZero().Not(), func() {
		t.listRows(unsafe.Offsetof(args.A), t.starts.Skip(8*t.tileRows), bytes)
	}, func() {
		a, rowBytes := unsafe.Offsetof(args.A), field(k, unsafe.Offsetof(args.Taps)).Mul(4)
		row := block.Indexed(field(k, a).Add(bytes()), field(k, a+unsafe.Offsetof(args.A.Stride)), field(k, unsafe.Offsetof(args.Zeros)).Add(bytes()), 4)
		nextEntries := block.Walk(t.row.Times(rowBytes).Add(field(k, unsafe.Offsetof(args.Index))), rowBytes)
		k.Count(rows.Mul(8), 8, func(slot vec.Int) {
			entry, to := nextEntries(), t.starts.At(slot).Address()
			k.Repeat(field(k, unsafe.Offsetof(args.Segments)), func() {
				to.Advance(vec.Imm(8 * t.tileRows))
				row(entry).Store(to.Array(vec.Byte))
				entry.Advance(vec.Imm(4))
			})
		})
	})
}

// listRows lists a tile's rows of the matmul.Rows at an offset, plus some bytes.
func (t *tiles) listRows(matrix uintptr, table vec.Array, bytes func() vec.Int) {
	k := t.Kernel
	k.Usually(field(k, matrix+unsafe.Offsetof(args.A.Height)).NonZero().Not(), func() {
		stride, to := field(k, matrix+unsafe.Offsetof(args.A.Stride)), table.Address().Array(vec.Byte)
		at := t.row.Times(stride).Add(field(k, matrix)).Add(bytes())
		for r := range t.tileRows {
			at.Store(to.Skip(8 * r))
			at = at.Add(stride)
		}
	}, func() {
		next := walk(k, matrix)
		k.Repeat(t.row, func() { next() })
		k.Count(k.Int(8*t.tileRows), 8, func(slot vec.Int) { next().Add(bytes()).Store(table.At(slot)) })
	})
}

// listed returns the rows whose addresses are in a table, from byte factor·i on.
func listed(table vec.Array, m, factor int, i vec.Int) block.Rows {
	var rows []vec.Array
	for r := range m {
		rows = append(rows, table.Skip(8*r).LoadInt(8).Array(vec.Byte).Plus(factor, i))
	}
	return func(r int) vec.Array { return rows[r] }
}

// c returns a tile's rows of C, through copies that are sure to be in registers.
func (t *tiles) c(m int, col vec.Int) block.Rows {
	return listed(t.starts.Address().Array(vec.Byte), m, 4, col.Var())
}

func (t *tiles) tile(m int, span vec.Span, col vec.Int) {
	k := t.Kernel
	var sums []block.Block // for each panel
	for range t.panels() {
		sums = append(sums, block.Zero(k, m, span))
	}
	bSpan := span
	if t.integer {
		bSpan = span.Whole()
	}
	panels := block.NewStride(field(k, unsafe.Offsetof(args.PanelStride)))
	streamAhead := field(k, unsafe.Offsetof(args.AheadStride))
	b, bStride := t.panel.Var(), field(k, unsafe.Offsetof(args.BStride))
	isMain := span.IsWhole() && m > 2                       // the others are rare, or wait for memory
	fetchesAhead := isMain && t.tileRows <= matmul.TileRows // a taller tile leaves no register for it

	var ahead, aheadStride vec.Int
	if fetchesAhead {
		ahead, aheadStride = b.Var(), k.Int(0)
		k.If(t.prefetches.Less(length(k, unsafe.Offsetof(args.Ahead))), func() {
			ahead.Set(field(k, unsafe.Offsetof(args.Ahead)).Array(vec.Byte).Plus(8, t.prefetches).LoadInt(8))
			aheadStride.Set(field(k, unsafe.Offsetof(args.AheadStride)))
			t.prefetches.Advance(vec.Imm(1))
		})
	}
	if isMain {
		k.If(field(k, unsafe.Offsetof(args.Depth)).AtLeast(vec.Imm(32)), func() {
			c := t.c(m, col)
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
					later := panels.From(b.Add(streamAhead))
					for p, at := 0, panels.From(b); p < len(sums); p++ {
						row := at(p).As(t.bElem).Load(bSpan)
						if len(sums) > 1 {
							later(p).As(t.bElem).Prefetch(bSpan)
						}
						sums[p].Broadcast(a.Skip(4*step), func(sum, value vec.F32) vec.F32 { return t.mulAdd(sum, value, row) })
					}
					b.Advance(bStride)
					for range (prefetches + step) / steps {
						ahead.Array(vec.Byte).PrefetchFar()
						ahead.Advance(aheadStride)
					}
				}
				i.Advance(vec.Imm(4 * steps))
			})
		}
		switch {
		case fetchesAhead:
			loop(matmul.StepsAtOnce, matmul.Prefetches(m, span.Width()*t.bElem.Bytes()))
		case isMain || m == t.tileRows && span.Width() == k.Target.Lanes:
			loop(matmul.StepsAtOnce, 0)
		default:
			loop(1, 0)
			return
		}
		k.Aside(func() { loop(1, 0) })
	})
	for p, panel := range sums {
		if p > 0 {
			col = col.Add(vec.Imm(span.Width()))
		}
		finish(k, t.integer, panel, t.c(m, col), t.row, col)
	}
}
