// Package block describes work on small matrices that are held in registers.
//
// [Rows] say where a matrix's rows are. A [Block] is up to 16 rows of float32
// values, to compute on. A [Tile] is a rearrangement of any elements, such as a
// transposition, for which this package finds the shuffles.
package block

import "github.com/avokern/avokern/gen/vec"

// Rows gives the start of each row of a block, as an array of bytes.
type Rows func(r int) vec.Array

// Dense returns the single row at an address.
func Dense(at vec.Array) Rows { return func(int) vec.Array { return at } }

// Skip returns the rows without their first bytes.
func (rows Rows) Skip(bytes int) Rows {
	return func(r int) vec.Array { return rows(r).Skip(bytes) }
}

// A Stride is the bytes from one row to the next.
type Stride struct{ Bytes, triple vec.Int }

// NewStride prepares a stride. Call it outside the loops that use it.
func NewStride(bytes vec.Int) Stride { return Stride{bytes, bytes.Mul(3)} }

// From returns the rows that follow each other at the stride. Four of them share
// a register, which is filled when one of them is first asked for.
func (s Stride) From(first vec.Int) Rows {
	fours := map[int]vec.Int{0: first}
	return func(r int) vec.Array {
		if _, known := fours[r/4]; !known {
			if before, known := fours[r/4-1]; known {
				fours[r/4] = before.Array(vec.Byte).Plus(4, s.Bytes).Address()
			} else {
				fours[r/4] = s.Bytes.Mul(vec.Imm(r &^ 3)).Add(first)
			}
		}
		row := fours[r/4].Array(vec.Byte)
		switch r % 4 {
		case 0:
			return row
		case 3:
			return row.Plus(1, s.triple)
		}
		return row.Plus(r%4, s.Bytes)
	}
}

// A Cursor returns the address of the next row of a matrix each time that its
// code runs.
type Cursor func() vec.Int

// Take returns the next n rows.
func (next Cursor) Take(n int) Rows {
	var rows []vec.Array
	for range n {
		rows = append(rows, next().Array(vec.Byte))
	}
	return func(r int) vec.Array { return rows[r] }
}

// Walk goes through rows at a stride in bytes.
func Walk(first, stride vec.Int) Cursor {
	at := first.Var()
	return func() vec.Int {
		row := at.Var()
		at.Advance(stride)
		return row
	}
}

// WalkPlanes is Walk through a stack of planes, with gap more bytes after every
// height rows. The first plane has only left rows to go.
func WalkPlanes(k *vec.Kernel, first, stride, left, height, gap vec.Int) Cursor {
	at, left := first.Var(), left.Var()
	return func() vec.Int {
		row := at.Var()
		at.Advance(stride)
		k.If(left.CountDown(), func() {
			at.Advance(gap)
			left.Set(height)
		})
		return row
	}
}

// Indexed returns the rows of a matrix by the signed index of some bytes at an
// address. A negative index gives the row at zeros.
func Indexed(first, stride, zeros vec.Int, indexBytes int) func(entry vec.Int) vec.Int {
	return func(entry vec.Int) vec.Int {
		index := entry.Array(vec.Byte).LoadInt(indexBytes)
		return index.IfNegative(zeros, index.Times(stride).Add(first))
	}
}
