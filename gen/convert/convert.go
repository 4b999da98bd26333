// Package convert describes the conversions between float32 and the 16-bit
// floating-point types.
package convert

import (
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
)

// Kernels lists the conversions.
func Kernels() []emit.Kernel {
	const narrowing, widening = "dst []uint16, src []float32", "dst []float32, src []uint16"
	var kernels []emit.Kernel
	add := func(name, fallback, params string, to, from vec.Elem, rounding vec.Rounding) {
		kernels = append(kernels, emit.Kernel{
			Name:     name,
			Doc:      "converts len(dst) elements; src must hold as many.",
			Params:   params + ", stream bool",
			Fallback: "purego." + fallback,
			Describe: func(k *vec.Kernel) { convert(k, to, from, rounding) },
		})
	}
	add("toBF16", "ToBF16", narrowing, vec.BFloat16, vec.Float32, vec.NearestEven)
	add("toBF16Trunc", "ToBF16Trunc", narrowing, vec.BFloat16, vec.Float32, vec.TowardZero)
	add("fromBF16", "FromBF16", widening, vec.Float32, vec.BFloat16, vec.NearestEven)
	add("toF16", "ToF16", narrowing, vec.Float16, vec.Float32, vec.NearestEven)
	add("toF16Trunc", "ToF16Trunc", narrowing, vec.Float16, vec.Float32, vec.TowardZero)
	add("fromF16", "FromF16", widening, vec.Float32, vec.Float16, vec.NearestEven)
	return kernels
}

func convert(k *vec.Kernel, to, from vec.Elem, rounding vec.Rounding) {
	dst, src := k.SliceArg("dst", to).Rounded(rounding), k.SliceArg("src", from)
	run := k.Run(k.LenArg("dst"), 4)
	stream := k.BoolArg("stream")
	i := k.Int(0)
	loop := func(dst vec.Array) {
		run.Each(func(s vec.Span) {
			dst.At(i).Store(s, src.At(i).Load(s))
			s.Advance(i, vec.Imm(s.Width()))
		})
	}
	k.IfElse(stream, func() {
		loop(dst.Streaming(stream))
		k.Fence()
	}, func() {
		loop(dst)
	})
}
