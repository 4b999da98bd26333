// Package matmul describes the kernels of the matrix products. Package
// internal/matmul defines what they compute.
package matmul

import (
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/pack"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/packing"
)

// FloatKernels lists the kernels of the float32 and bf16 products.
func FloatKernels() []emit.Kernel {
	fma := func(sum, a, b vec.F32) vec.F32 { return a.MulAdd(b, sum) }
	row := func(name string, elem vec.Elem) emit.Kernel {
		k := kernel("multiplyRows"+name, "Block", "is multiply"+name+" a row at a time, on whole strips.", dense{elem, 1, matmul.StripWidth, false, fma}.describe)
		k.Fallback = "purego.Multiply" + name
		return k
	}
	return []emit.Kernel{
		kernel("multiplyF32", "Block", "multiplies float32 operands.", dense{vec.Float32, matmul.TileRows, matmul.PanelWidth, false, fma}.describe),
		kernel("multiplyTall", "Block", "is multiplyF32 with the tall tile.", dense{vec.Float32, matmul.TallRows, matmul.TallWidth, false, fma}.describe),
		// Taller products widen B beforehand.
		kernel("multiplyBF16", "Block", "multiplies a float32 A by a bf16 B.", dense{vec.BFloat16, 4, matmul.PanelWidth, false, fma}.describe),
		row("F32", vec.Float32), row("BF16", vec.BFloat16),
		kernel("finishSums", "Block", "finishes the float32 sums in A.", func(k *vec.Kernel) { finishSums(k, false) }),
		kernel("dotsF32", "Dots", "takes a float32 Y.", func(k *vec.Kernel) { dots(k, vec.Float32) }),
		kernel("dotsBF16", "Dots", "takes a bf16 Y.", func(k *vec.Kernel) { dots(k, vec.BFloat16) }),
		kernel("multiplySparse", "Sparse", "multiplies the nonzeros of A.", sparse),
		{
			Name:     "nonzeroBits",
			Doc:      "writes a Mask of each row's float32 values that are not zero.",
			Params:   "bits, a []byte, rows, depth, bitsStride, stride int",
			Fallback: "purego.NonzeroBits",
			Describe: nonzeroBits,
		},
	}
}

// IntegerKernels lists the kernels of the 8-bit products.
func IntegerKernels() []emit.Kernel {
	adding := func(dot func(sum, a, b vec.Ints[float32]) vec.Ints[float32]) func(*vec.Kernel) {
		return dense{vec.Float32, matmul.TileRows, matmul.PanelWidth, true, func(sum, a, b vec.F32) vec.F32 { return dot(sum.Bits(), a.Bits(), b.Bits()).Floats() }}.describe
	}
	bytes := kernel("multiplyBytes", "Block", "multiplies an unsigned A by a signed B, in bytes.", adding(vec.AddByteProducts))
	bytes.Targets = []*vec.Target{vec.AVX512VNNI}
	return []emit.Kernel{
		bytes,
		kernel("multiplyInt16", "Block", "multiplies int16 operands.", adding(vec.AddInt16Products)),
		kernel("scaleSums", "Block", "stores the int32 sums in A times the row B, plus the row Bias, as float32.", func(k *vec.Kernel) { finishSums(k, true) }),
		{
			Name:     "recodeBytes",
			Doc:      "sets each 16 bits of dst, which is whole cache lines, to (x^flip)>>shift&keep + offset.\n// The shift is 0 or 8, and the other three fill 32 bits.",
			Params:   "dst, src []byte, flip, shift, keep, offset int",
			Fallback: "purego.RecodeBytes",
			Describe: recodeBytes,
		},
		pack.Packer{Name: "WordsAcross", Layout: packing.ByteWords, Across: true}.Kernel(),
	}
}

func kernel(name, argument, doc string, describe func(*vec.Kernel)) emit.Kernel {
	return emit.Kernel{
		Name: name, Doc: doc, Params: "work *matmul." + argument,
		Fallback: "purego." + string(name[0]-'a'+'A') + name[1:], Describe: describe,
	}
}

// field loads a word of the kernel's argument; for a slice, that is its start.
func field(k *vec.Kernel, offset uintptr) vec.Int { return k.IntArg("work").Field(offset) }

// length loads the length of a slice in the kernel's argument.
func length(k *vec.Kernel, offset uintptr) vec.Int { return field(k, offset+8) }

// walk goes through the matmul.Rows at an offset in the kernel's argument.
func walk(k *vec.Kernel, offset uintptr) block.Cursor {
	var m matmul.Rows
	of := func(member uintptr) vec.Int { return field(k, offset+member) }
	return block.WalkPlanes(k, of(0), of(unsafe.Offsetof(m.Stride)), of(unsafe.Offsetof(m.Left)), of(unsafe.Offsetof(m.Height)), of(unsafe.Offsetof(m.Gap)))
}

func recodeBytes(k *vec.Kernel) {
	size := k.Target.RegisterBytes()
	dst, src := k.SliceArg("dst", vec.Byte), k.SliceArg("src", vec.Byte)
	flip, keep, offset := k.SplatBytes(k.IntArg("flip"), size), k.SplatBytes(k.IntArg("keep"), size), k.SplatBytes(k.IntArg("offset"), size)
	loop := func(shift int) func() {
		return func() {
			k.Count(k.LenArg("dst"), mem.CacheLine, func(i vec.Int) {
				for at := 0; at < mem.CacheLine; at += size {
					x := k.LoadPieces(size, src.At(i).Skip(at)).Xor(flip).Floats().Bits()
					if shift > 0 {
						x = x.Shr(shift) // what crosses into the lower 16 bits is not kept
					}
					x.And(keep.Floats().Bits()).Floats().Bytes().Add(offset, 2).Store(dst.At(i).Skip(at))
				}
			})
		}
	}
	k.IfElse(k.IntArg("shift").NonZero(), loop(8), loop(0))
}
