package pack

import (
	"fmt"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/packing"
)

func sumKernels() []emit.Kernel {
	const params = "sums []int32, matrix []byte, depth, stride int, signed bool"
	const doc = "adds to each sum the first depth bytes of its %s.\n// The sums are a multiple of %d, and depth of 32"
	return []emit.Kernel{
		{Name: "sumAlong", Doc: fmt.Sprintf(doc, "row", 4) + ".", Params: params, Fallback: "purego.SumAlong", Describe: sumAlong},
		{Name: "sumAcross", Doc: fmt.Sprintf(doc, "column", packing.SlabLanes) + " up to 256.", Params: params, Fallback: "purego.SumAcross", Describe: sumAcross},
	}
}

// signs returns what makes the bytes unsigned by xor, and what then corrects each
// sum. A signed byte comes out 128 too large.
func signs(k *vec.Kernel) (flip, correction vec.Bytes) {
	sign := k.Int(0)
	k.If(k.BoolArg("signed"), func() { sign.Set(k.Int(-128)) })
	size := k.Target.RegisterBytes()
	return k.SplatBytes(sign.And(vec.Imm(0xFF)).Mul(0x01010101), size), k.SplatBytes(sign.Times(k.IntArg("depth")), size)
}

// sumAlong takes four rows at once, whose sums come to share a chunk.
func sumAlong(k *vec.Kernel) {
	register := k.Target.RegisterBytes()
	sums, depth := k.SliceArg("sums", vec.Byte).Address(), k.IntArg("depth")
	flip, correction := signs(k)
	stride := block.NewStride(k.IntArg("stride"))
	nextRows := block.Walk(k.SliceArg("matrix", vec.Byte).Address(), stride.Bytes.Mul(4))
	k.Repeat(k.LenArg("sums").Shr(2), func() {
		at, left := nextRows(), depth.Var()
		var totals [4]vec.Bytes
		for r := range totals {
			totals[r] = k.ZeroBytes(register).Var()
		}
		for size := register; size >= 32; size /= 2 {
			k.While(left.AtLeast(vec.Imm(size)), func() {
				rows := stride.From(at)
				for r, total := range totals {
					total.Set(total.Add(k.LoadPieces(size, rows(r)).Xor(flip.Resized(size)).SumOctets().Resized(register), 4))
				}
				at.Advance(vec.Imm(size))
				left.Advance(vec.Imm(-size))
			})
		}
		add := func(a, b vec.Bytes) vec.Bytes { return a.Add(b, 4) }
		old := add(k.LoadPieces(vec.ChunkBytes, sums.Array(vec.Byte)), correction.Resized(vec.ChunkBytes))
		add(old, block.Totals(totals, add)).Store(sums.Array(vec.Byte))
		sums.Advance(vec.Imm(vec.ChunkBytes))
	})
}

// sumAcross sums in 16 bits, which hold 256 bytes.
func sumAcross(k *vec.Kernel) {
	sums, matrix := k.SliceArg("sums", vec.Byte).Address(), k.SliceArg("matrix", vec.Byte).Address()
	left := k.LenArg("sums")
	flip, correction := signs(k)
	stride := block.NewStride(k.IntArg("stride"))
	for _, size := range []int{k.Target.RegisterBytes(), packing.SlabLanes} {
		k.While(left.AtLeast(vec.Imm(size)), func() {
			zero := k.ZeroBytes(size)
			first, second := zero.Var(), zero.Var()
			nextRows := block.Walk(matrix, stride.Bytes.Mul(4))
			k.Repeat(k.IntArg("depth").Shr(2), func() {
				rows := stride.From(nextRows())
				for r := range 4 {
					a, b := vec.Zip(k.LoadPieces(size, rows(r)).Xor(flip.Resized(size)), zero, 1)
					first.Set(first.Add(a, 2))
					second.Set(second.Add(b, 2))
				}
			})
			var quarters [4]vec.Bytes // chunk c of quarter q has the columns from 16c + 4q on
			quarters[0], quarters[1] = vec.Zip(first, zero, 2)
			quarters[2], quarters[3] = vec.Zip(second, zero, 2)
			for at := 0; at < 4*size; at += size {
				var chunks []vec.Chunk
				for i := at / vec.ChunkBytes; i < (at+size)/vec.ChunkBytes; i++ {
					chunks = append(chunks, vec.Chunk{Of: quarters[i%4], Index: i / 4})
				}
				to := sums.Array(vec.Byte).Skip(at)
				k.JoinChunks(chunks).Add(k.LoadPieces(size, to), 4).Add(correction.Resized(size), 4).StorePieces(size, to)
			}
			sums.Advance(vec.Imm(4 * size))
			matrix.Advance(vec.Imm(size))
			left.Advance(vec.Imm(-size))
		})
	}
}
