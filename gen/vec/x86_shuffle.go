package vec

// This file holds the moves and shuffles that AVX2 and AVX-512 share.

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

var (
	addUnits            = map[int]any{1: x86.VPADDB, 2: x86.VPADDW, 4: x86.VPADDD, 8: x86.VPADDQ}
	absoluteDifferences = x86.VPSADBW
)

// sized records an instruction whose result is as wide as its last operand.
func (k *Kernel) sized(constructor any, operands ...operand.Op) reg.Register {
	size := int(operands[len(operands)-1].(reg.Register).Size())
	return low(k.shortVector(size, constructor, operands...), size)
}

func (k *Kernel) broadcast32(x Int) reg.Register {
	return k.vector(x86.VPBROADCASTD, low(k.shortVector(16, x86.VMOVD, narrow(x.r, reg.S32)), 16))
}

// loadFirst reads the first size bytes of a register, and leaves the rest arbitrary.
func (k *Kernel) loadFirst(at operand.Mem, size int) reg.Register {
	load, isShort := map[int]any{1: x86.VPBROADCASTB, 2: x86.VPBROADCASTW, 4: x86.VMOVD, 8: x86.VMOVQ}[size]
	if !isShort {
		load = moveVector
	}
	return low(k.shortVector(size, load, at), size)
}

// loadRepeated fills a register of some bytes with copies of size bytes.
func (k *Kernel) loadRepeated(at operand.Mem, size, bytes int) reg.Register {
	if size >= bytes {
		return k.loadFirst(at, size)
	}
	load := map[int]any{4: x86.VPBROADCASTD, 8: x86.VPBROADCASTQ, 16: k.chunkOps().repeat, 32: x86.VBROADCASTI64X4}[size]
	return low(k.shortVector(bytes, load, at), bytes)
}

// chunkOps holds the instructions on one chunk, which the targets spell differently.
type chunkOps struct{ insert, extract, repeat any }

// insert replaces piece i of x.
func (k *Kernel) insert(x reg.Register, i int, piece operand.Op, size int) reg.Register {
	op := map[int]any{1: x86.VPINSRB, 2: x86.VPINSRW, 4: x86.VPINSRD, 8: x86.VPINSRQ, 16: k.chunkOps().insert, 32: x86.VINSERTI64X4}[size]
	return k.sized(op, operand.U8(i), piece, x)
}

// extract writes piece i of x.
func (k *Kernel) extract(x reg.Register, i int, to operand.Mem, size int) {
	if i == 0 && size >= 4 {
		k.do(map[int]any{4: x86.VMOVD, 8: x86.VMOVQ, 16: moveVector, 32: moveVector, 64: moveVector}[size], low(x, size), to)
		return
	}
	op := map[int]any{1: x86.VPEXTRB, 2: x86.VPEXTRW, 4: x86.VPEXTRD, 8: x86.VPEXTRQ, 16: k.chunkOps().extract, 32: x86.VEXTRACTI64X4}[size]
	k.do(op, operand.U8(i), x, to)
}

func (k *Kernel) chunk(x reg.Register, i int) reg.Register {
	if i > 0 {
		x = k.shortVector(ChunkBytes, k.chunkOps().extract, operand.U8(i), x)
	}
	return low(x, ChunkBytes)
}

func (k *Kernel) zip(a, b reg.Register, unit int) (first, second reg.Register) {
	ops := map[int][2]any{
		1: {x86.VPUNPCKLBW, x86.VPUNPCKHBW}, 2: {x86.VPUNPCKLWD, x86.VPUNPCKHWD},
		4: {x86.VPUNPCKLDQ, x86.VPUNPCKHDQ}, 8: {x86.VPUNPCKLQDQ, x86.VPUNPCKHQDQ},
	}[unit]
	return k.sized(ops[0], b, a), k.sized(ops[1], b, a)
}

func (k *Kernel) unzip(first, second reg.Register, unit int) (a, b reg.Register) {
	switch unit {
	case 4:
		return k.sized(x86.VSHUFPS, operand.U8(0x88), second, first), k.sized(x86.VSHUFPS, operand.U8(0xDD), second, first)
	case 1, 2:
		evenThenOdd := func(i int) int { return i%8/unit*2*unit + i%unit + i%ChunkBytes/8*unit }
		first, second = k.pickInChunks(first, evenThenOdd), k.pickInChunks(second, evenThenOdd)
	}
	return k.zip(first, second, 8)
}

// pickInChunks returns, as byte i, byte from(i) of the same chunk of x, or zero
// where from(i) is negative.
func (k *Kernel) pickInChunks(x reg.Register, from func(i int) int) reg.Register {
	picks := table(k, func(i int) uint8 {
		if i >= int(x.Size()) || from(i) < 0 {
			return 0x80
		}
		return uint8(from(i) % ChunkBytes)
	})
	return k.sized(x86.VPSHUFB, low(picks, int(x.Size())), x)
}

// pick32 returns, as 32-bit lane i, lane from(i) of x, which has two chunks or more.
func (k *Kernel) pick32(x reg.Register, from func(i int) int) reg.Register {
	lanes := int(x.Size()) / 4
	return k.sized(x86.VPERMD, x, low(table(k, func(i int) uint32 { return uint32(from(i % lanes)) }), int(x.Size())))
}
