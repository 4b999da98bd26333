package vec

import (
	"slices"

	"github.com/mmcloughlin/avo/reg"
)

// ChunkBytes is the size of the parts of a register within which shuffles are cheap.
const ChunkBytes = 16

// Bytes is one register, or its first chunks, whose contents are only moved or
// treated as unsigned integers.
type Bytes struct {
	k *Kernel
	r reg.Register
}

// Size returns the number of bytes.
func (a Bytes) Size() int { return int(a.r.Size()) }

// Floats returns a whole register as float32 lanes, bit for bit.
func (a Bytes) Floats() F32 { return F32{a.k, []reg.Register{a.r}} }

// Bytes returns a bundle of one register, bit for bit.
func (a Floats[L]) Bytes() Bytes {
	if len(a.regs) != 1 {
		panic("only a bundle of one register is Bytes")
	}
	return Bytes{a.k, a.regs[0]}
}

// Halves cuts a register of two chunks or more.
func (a Bytes) Halves() (lower, upper Bytes) {
	return a.Resized(a.Size() / 2), Bytes{a.k, low(a.k.upperHalf(a.r), a.Size()/2)}
}

// ZeroBytes returns size zero bytes, a chunk at the least.
func (k *Kernel) ZeroBytes(size int) Bytes { return Bytes{k, low(k.splat32(0), size)} }

// SplatBytes returns the low 32 bits of x, repeated over size bytes.
func (k *Kernel) SplatBytes(x Int, size int) Bytes { return Bytes{k, low(k.broadcast32(x), size)} }

// Resized returns the register's first size bytes. Those beyond the size at which
// a was computed are zero.
func (a Bytes) Resized(size int) Bytes { return Bytes{a.k, low(a.r, size)} }

// Var returns a new variable that starts at a.
func (a Bytes) Var() Bytes { return Bytes{a.k, low(a.k.clone(a.r), a.Size())} }

// Set assigns b to the variable a.
func (a Bytes) Set(b Bytes) { a.k.assign(a.r, b.r) }

// LoadPieces reads size bytes from each array and joins them. Both size and the
// number of pieces are powers of two.
func (k *Kernel) LoadPieces(size int, pieces ...Array) Bytes {
	if perChunk := ChunkBytes / size; size < ChunkBytes && len(pieces) > perChunk {
		var chunks []Chunk
		for part := range slices.Chunk(pieces, perChunk) {
			chunks = append(chunks, Chunk{k.LoadPieces(size, part...), 0})
		}
		return k.JoinChunks(chunks)
	}
	x := k.loadFirst(pieces[0].at, size)
	for i, piece := range pieces[1:] {
		x = k.insert(low(x, size*len(pieces)), i+1, piece.at, size)
	}
	return Bytes{k, x}
}

// StorePieces writes a's first pieces of size bytes, one to each array.
func (a Bytes) StorePieces(size int, pieces ...Array) {
	if perChunk := ChunkBytes / size; size < ChunkBytes && a.Size() > ChunkBytes {
		for i, part := range slices.Collect(slices.Chunk(pieces, perChunk)) {
			Bytes{a.k, a.k.chunk(a.r, i)}.StorePieces(size, part...)
		}
		return
	}
	for i, piece := range pieces {
		a.k.extract(a.r, i, piece.at, size)
	}
}

// Store writes all of a.
func (a Bytes) Store(to Array) { a.StorePieces(a.Size(), to) }

// Stream writes a past the caches, to an array that is aligned to its size. The
// kernel must then call Fence.
func (a Bytes) Stream(to Array) { a.k.streamWhole(to.at, []reg.Register{a.r}) }

// Zip takes units of 1, 2, 4 or 8 bytes from a and b in turn. Each chunk of the
// first result comes from the first halves of their chunks, and so on.
func Zip(a, b Bytes, unit int) (first, second Bytes) {
	x, y := a.k.zip(a.r, b.r, unit)
	return Bytes{a.k, x}, Bytes{a.k, y}
}

// Unzip undoes Zip.
func Unzip(first, second Bytes, unit int) (a, b Bytes) {
	x, y := first.k.unzip(first.r, second.r, unit)
	return Bytes{first.k, x}, Bytes{first.k, y}
}

// UnzipCost returns the instructions that Unzip takes for each one of Zip.
func UnzipCost(unit int) int {
	if unit < 4 {
		return 2
	}
	return 1
}

// A Chunk is a part of a register.
type Chunk struct {
	Of    Bytes
	Index int
}

// JoinChunks returns the register that holds 1, 2 or 4 chunks in order. It
// shares steps with earlier calls, so their results must not have been Set.
func (k *Kernel) JoinChunks(chunks []Chunk) Bytes {
	inOrder, allFirst := true, true
	for i, c := range chunks {
		inOrder = inOrder && c == Chunk{chunks[0].Of, i}
		allFirst = allFirst && c.Index == 0
	}
	size := len(chunks) * ChunkBytes
	switch x := chunks[0].Of.r; {
	case inOrder:
		return Bytes{k, low(x, size)}
	case len(chunks) == 1:
		return Bytes{k, k.chunk(x, chunks[0].Index)}
	case allFirst && chunks[0].Of.Size() == ChunkBytes:
		for i, c := range chunks[1:] {
			x = k.insert(low(x, size), i+1, c.Of.r, ChunkBytes)
		}
		return Bytes{k, x}
	}
	return Bytes{k, k.joinChunks(chunks)}
}

// Add adds integers of unit bytes, wrapping around.
func (a Bytes) Add(b Bytes, unit int) Bytes {
	return Bytes{a.k, a.k.sized(addUnits[unit], b.r, a.r)}
}

// AddFloats adds float32 values.
func (a Bytes) AddFloats(b Bytes) Bytes { return Bytes{a.k, a.k.sized(addFloats.of(4), b.r, a.r)} }

// Xor returns a ^ b.
func (a Bytes) Xor(b Bytes) Bytes { return Bytes{a.k, a.k.sized(xorBits.of(4), b.r, a.r)} }

// SumOctets returns the sum of each 8 bytes, as an integer of 8 bytes.
func (a Bytes) SumOctets() Bytes {
	return Bytes{a.k, a.k.sized(absoluteDifferences, a.k.ZeroBytes(a.Size()).r, a.r)}
}
