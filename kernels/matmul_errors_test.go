package kernels_test

// The harness spoils the length of each slice. This file has the other mistakes.

import (
	"math"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

// floatArguments is a sound product of 3×3 matrices, for a test to spoil.
type floatArguments struct {
	c, a, b kernels.Matrix[float32]
	kernels.MatMulOptions
}

type floatRefusal struct {
	words []string
	spoil func(p *floatArguments)
}

func floatRefusals(spare []float32) []floatRefusal {
	type args = floatArguments
	words := func(w ...string) []string { return w }
	table := func(taps int, index ...int32) kernels.Indirect { return kernels.Indirect{Index: index, Taps: taps} }
	list := []floatRefusal{
		{words("c is 2×3", "3×3"), func(p *args) { p.c.Rows = 2 }},
		{words("c is 3×4", "3×3"), func(p *args) { p.c.Cols = 4 }},
		{words("2", "3"), func(p *args) { p.a.Cols = 2 }},
		{words("2", "3"), func(p *args) { p.a.Rows, p.TransA = 2, true }},
		{words("Threads is -1"), func(p *args) { p.Threads = -1 }},
		{words("Kind is 16"), func(p *args) { p.Activation.Kind = kernels.ActSqrt + 1 }},
		{words("Kind is -1"), func(p *args) { p.Activation.Kind = -1 }},
		{words("Bias) is 2", "3"), func(p *args) { p.Bias = spare[:2] }},
		{words("Bias) is 0", "3"), func(p *args) { p.Bias = spare[:0] }},
		{words("BiasMatrix is 1×3", "3×3"), func(p *args) { p.BiasMatrix = denseMatrix(1, 3, spare...) }},
		{words("Bias", "BiasMatrix"), func(p *args) { p.Bias, p.BiasMatrix = spare[:3], denseMatrix(3, 3, spare...) }},

		{words("Taps is 0"), func(p *args) { p.Indirect = table(0, 0, 1, 2) }},
		{words("Taps is -1"), func(p *args) { p.Indirect = table(-1, 0, 1, 2) }},
		{words("Index) is 3", "2"), func(p *args) { p.Indirect = table(2, 0, 1, 2) }},
		{words("Index[2] is 3"), func(p *args) { p.Indirect = table(1, 0, 1, 3) }},
		{words("Index[0] is 2147483647"), func(p *args) { p.Indirect = table(1, math.MaxInt32, 1, 2) }},
		{words("c is 3×3", "2×3"), func(p *args) { p.Indirect = table(1, 0, 1) }},
		{words("Taps"), func(p *args) { p.Indirect, p.c.Rows = table(math.MaxInt), 0 }},
		{words("PlanesA", "Indirect"), func(p *args) { p.Indirect, p.PlanesA = table(1, 0, 1, 2), kernels.Planes{Height: 3, Pad: 1} }},

		{words("PlanesA.Height is -1"), func(p *args) { p.PlanesA.Height = -1 }},
		{words("PlanesC.Height is 0"), func(p *args) { p.PlanesC.Pad = 1 }},
		{words("PlanesC.Pad is -1"), func(p *args) { p.PlanesC = kernels.Planes{Height: 1, Pad: -1} }},
		{words("c is", "2×3"), func(p *args) { p.PlanesA = kernels.Planes{Height: 1, Pad: 1} }},
		{words("c is", "3×3"), func(p *args) { p.PlanesC = kernels.Planes{Height: 1, Pad: 1} }},
		{nil, func(p *args) { p.PlanesC = kernels.Planes{Height: 2, Pad: math.MaxInt} }},

		{words("c overlaps a"), func(p *args) { p.c = p.a }},
		{words("c overlaps a"), func(p *args) { p.c.Data = p.a.Data[8:] }},
		{words("c overlaps", "Bias"), func(p *args) { p.Bias = p.c.Data[8:11] }},
		{words("c overlaps", "BiasMatrix"), func(p *args) { p.BiasMatrix = p.c }},
		{words("c overlaps", "Index"), func(p *args) { p.Indirect = table(1, mem.Cast[int32](mem.Bytes(p.c.Data[6:9]))...) }},
	}
	for word, bad := range badMatrices(spare) {
		list = append(list,
			floatRefusal{words("c", word), func(p *args) { p.c = bad }},
			floatRefusal{words("a", word), func(p *args) { p.a = bad }},
			floatRefusal{words("BiasMatrix", word), func(p *args) { p.BiasMatrix = bad }})
	}
	return list
}

func TestMatMulRefuses(t *testing.T) {
	memory := make([]float32, 80)
	fill(memory, func() float32 { return -1 }) // a negative index too
	before := slices.Clone(memory)
	sound := floatArguments{c: denseMatrix(3, 3, memory...), a: denseMatrix(3, 3, memory[20:]...), b: denseMatrix(3, 3, memory[40:]...)}
	w, err := kernels.PackWeights(sound.b, false)
	must(t, err)
	for _, c := range floatRefusals(memory[60:]) {
		p := sound
		c.spoil(&p)
		wantError(t, kernels.MatMul(p.c, p.a, p.b, &p.MatMulOptions), append(c.words, "kernels: MatMul: ")...)
		wantError(t, kernels.MatMulPacked(p.c, p.a, w, &p.MatMulOptions), append(c.words, "kernels: MatMulPacked: ")...)
		wantBits(t, memory, before, "after refusing with %q", c.words)
	}

	c, a := sound.c, sound.a
	for word, bad := range badMatrices(sound.b.Data) {
		wantError(t, kernels.MatMul(c, a, bad, nil), "kernels: MatMul: ", "b", word)
		_, err := kernels.PackWeights(bad, true)
		wantError(t, err, "kernels: PackWeights: ", "b", word)
	}
	wantError(t, kernels.MatMul(c, a, c, nil), "c overlaps b")
	wantError(t, kernels.MatMulPacked(c, a, w, &kernels.MatMulOptions{TransB: true}), "kernels: MatMulPacked: ", "TransB")
	wantError(t, kernels.MatMulPacked(c, a, (*kernels.Weights[float32])(nil), nil), "kernels: MatMulPacked: ", "b is nil")
	wantError(t, kernels.MatMulPacked(c, a, new(kernels.Weights[float32]), nil), "kernels: MatMulPacked: ")
	wantBits(t, memory, before, "after the refusals")
}

// intArguments is a sound product of 3×3 matrices, for a test to spoil. The scaled forms write floats to c.
type intArguments struct {
	c    kernels.Matrix[int32]
	a, b kernels.Matrix[int8]
	w    *kernels.Weights[int8]
	kernels.MatMulInt8Options
	kernels.Scaling
}

func (p *intArguments) call(function string) error {
	floats := kernels.Matrix[float32]{Rows: p.c.Rows, Cols: p.c.Cols, Stride: p.c.Stride, Data: mem.Cast[float32](mem.Bytes(p.c.Data))}
	switch function {
	case "MatMulInt8":
		return kernels.MatMulInt8(p.c, p.a, p.b, &p.MatMulInt8Options)
	case "MatMulInt8Packed":
		return kernels.MatMulInt8Packed(p.c, p.a, p.w, &p.MatMulInt8Options)
	case "MatMulInt8Scaled":
		return kernels.MatMulInt8Scaled(floats, p.a, p.b, p.Scaling, &p.MatMulInt8Options)
	}
	return kernels.MatMulInt8ScaledPacked(floats, p.a, p.w, p.Scaling, &p.MatMulInt8Options)
}

func TestMatMulInt8Refuses(t *testing.T) {
	type args = intArguments
	memory := noise[int32](seeded(0), 60)
	before := slices.Clone(memory)
	bytes, floats := mem.Cast[int8](mem.Bytes(memory)), mem.Cast[float32](mem.Bytes(memory))
	sound := args{c: denseMatrix(3, 3, memory...), a: denseMatrix(3, 3, bytes[80:]...), b: denseMatrix(3, 3, bytes[120:]...)}
	var err error
	sound.w, err = kernels.PackWeights(sound.b, false)
	must(t, err)

	all := []string{"MatMulInt8", "MatMulInt8Scaled", "MatMulInt8ScaledPacked", "MatMulInt8Packed"}
	plain, scaled, packed := all[:2], all[1:3], all[2:]
	refuses := func(functions []string, spoil func(*args), words ...string) {
		t.Helper()
		for _, function := range functions {
			p := sound
			spoil(&p)
			wantError(t, p.call(function), append(words, "kernels: "+function+": ")...)
			wantBits(t, memory, before, "after %s refused with %q", function, words)
		}
	}
	refuses(all, func(p *args) { p.c.Cols = 4 }, "c is 3×4", "3×3")
	refuses(all, func(p *args) { p.a.Cols = 2 }, "2", "3")
	refuses(all, func(p *args) { p.Threads = -1 }, "Threads is -1")
	refuses(all, func(p *args) { p.a.Data = bytes[35:] }, "c overlaps a")
	refuses(plain, func(p *args) { p.b.Data = bytes[35:] }, "c overlaps b")
	refuses(packed, func(p *args) { p.TransB = true }, "TransB")
	refuses(packed, func(p *args) { p.w = nil }, "b is nil")
	refuses(scaled, func(p *args) { p.Scale = floats[50:52] }, "Scale) is 2", "3")
	refuses(scaled, func(p *args) { p.Bias = floats[50:54] }, "Bias) is 4", "3")
	refuses(scaled, func(p *args) { p.Scale = floats[8:11] }, "c overlaps", "Scale")
	refuses(scaled, func(p *args) { p.Bias = floats[8:11] }, "c overlaps", "Bias")
	refuses(scaled, func(p *args) { p.Activation.Kind = 99 }, "Kind is 99")
	for word, bad := range badMatrices(bytes[160:]) {
		refuses(all, func(p *args) { p.a = bad }, "a", word)
		refuses(plain, func(p *args) { p.b = bad }, "b", word)
	}
	for word, bad := range badMatrices(memory) {
		refuses(all, func(p *args) { p.c = bad }, "c", word)
	}
}
