package block

import (
	"fmt"

	"github.com/avokern/avokern/gen/vec"
)

// MaxRows is the most rows of a Block.
const MaxRows = 16

// A Block is a variable of M×N values of 32 bits in registers. Its span gives N,
// and if that is partial, loads give zero beyond it and stores stop at it.
//
// Its methods work a row at a time, so each needs only one row of spare registers.
type Block struct {
	span vec.Span
	rows []vec.F32
}

func fill(m int, span vec.Span, row func(r int) vec.F32) Block {
	if m < 1 || m > MaxRows {
		panic(fmt.Sprintf("a block has 1 to %d rows, not %d", MaxRows, m))
	}
	b := Block{span: span}
	for r := range m {
		b.rows = append(b.rows, span.Var(row(r)))
	}
	return b
}

// Zero returns a block of m rows of zero bits.
func Zero(k *vec.Kernel, m int, span vec.Span) Block {
	return fill(m, span, func(int) vec.F32 { return k.Zero() })
}

// Load reads m rows of elements, widening them.
func Load(from Rows, elem vec.Elem, m int, span vec.Span) Block {
	return fill(m, span, func(r int) vec.F32 { return from(r).As(elem).Load(span) })
}

// Store writes the block, rounding to elem.
func (b Block) Store(to Rows, elem vec.Elem) {
	for r, row := range b.rows {
		to(r).As(elem).Store(b.span, row)
	}
}

// Row returns one row.
func (b Block) Row(r int) vec.F32 { return b.rows[r] }

// Update replaces each row. That is how a block is scaled or activated.
func (b Block) Update(f func(r int, row vec.F32) vec.F32) {
	for r, row := range b.rows {
		row.Set(f(r, row))
	}
}

// Combine updates each row with one of 32-bit values from memory. With a stride of
// zero, that broadcasts one row.
func (b Block) Combine(from Rows, f func(row, other vec.F32) vec.F32) {
	b.Update(func(r int, row vec.F32) vec.F32 { return f(row, from(r).As(vec.Float32).Load(b.span)) })
}

// Broadcast updates each row with the first 32 bits of one from memory, in every lane.
func (b Block) Broadcast(column Rows, f func(row, value vec.F32) vec.F32) {
	b.Update(func(r int, row vec.F32) vec.F32 { return f(row, column(r).Broadcast()) })
}

// Bounded runs body on the shape that fits at a matrix's boundary. rows is from 1
// to m, and cols is 1 or more, of which the span takes up to so many registers.
func Bounded(k *vec.Kernel, rows, cols vec.Int, m, registers int, body func(m int, span vec.Span)) {
	eachHeight := func(span func() vec.Span) func() {
		return func() {
			s := span()
			var cases []vec.Case
			for height := m; height >= 1; height-- {
				cases = append(cases, vec.Case{When: []vec.Cond{rows.Equal(vec.Imm(height))}, Do: func() { body(height, s) }})
			}
			cases[m-1].When = nil
			k.Switch(cases...)
		}
	}
	cases := []vec.Case{{
		When: []vec.Cond{cols.AtLeast(vec.Imm(registers * k.Target.Lanes))},
		Do:   eachHeight(func() vec.Span { return k.Whole(registers) }),
	}}
	for n := 1; n <= registers; n++ {
		cases = append(cases, vec.Case{
			When: []vec.Cond{cols.Less(vec.Imm(n*k.Target.Lanes + 1))},
			Do:   eachHeight(func() vec.Span { return k.Partial(cols, n) }),
		})
	}
	cases[registers].When = nil
	k.Switch(cases...)
}

// Totals returns one chunk that holds the sums of the 32-bit lanes of four registers.
func Totals(four [4]vec.Bytes, add func(a, b vec.Bytes) vec.Bytes) vec.Bytes {
	addPairs := func(a, b vec.Bytes) vec.Bytes { return add(vec.Unzip(a, b, 4)) }
	all := addPairs(addPairs(four[0], four[1]), addPairs(four[2], four[3]))
	for all.Size() > vec.ChunkBytes {
		all = add(all.Halves())
	}
	return all
}
