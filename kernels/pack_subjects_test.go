package kernels_test

import (
	"slices"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

var packSubjects = slices.Concat(
	packSubjectsOf[int8]("i8"), packSubjectsOf[uint8]("u8")[:2], // only the sums tell these apart
	packSubjectsOf[kernels.BF16]("bf16"), []harness.Subject{unpackSumsSubject},
)

// packSubjectsOf returns PackA, PackB, UnpackA and UnpackB.
func packSubjectsOf[T kernels.Packable](typeName string) []harness.Subject {
	type matrix = kernels.Matrix[T]
	list := []harness.Subject{
		{Function: "PackA", Setup: setUpPack[T]("A"), OnStack: func() {
			succeed(kernels.PackA(make([]T, 1024), matrix{Rows: 2, Cols: 3, Data: make([]T, 6)}, &kernels.PackOptions{Trans: true}))
		}},
		{Function: "PackB", Setup: setUpPack[T]("B"), OnStack: func() {
			succeed(kernels.PackB(make([]T, 1536), matrix{Rows: 2, Cols: 3, Data: make([]T, 6)}, &kernels.PackOptions{Panel: 48}))
		}},
		{Function: "UnpackA", Setup: setUpUnpack[T]("A"), OnStack: func() {
			succeed(kernels.UnpackA(matrix{Rows: 2, Cols: 3, Data: make([]T, 6)}, make([]T, 1024), &kernels.PackOptions{Trans: true}))
		}},
		{Function: "UnpackB", Setup: setUpUnpack[T]("B"), OnStack: func() {
			succeed(kernels.UnpackB(matrix{Rows: 2, Cols: 3, Data: make([]T, 6)}, make([]T, 1536), &kernels.PackOptions{Panel: 48}))
		}},
	}
	for i := range list {
		s := &list[i]
		s.Name, s.Variants, s.Shaped, s.ReturnsError = s.Function+"-"+typeName, 4, true, true
	}
	return list
}

// trialPacking takes Trans from the variant's low bit. The next says which side is swept.
func trialPacking[T kernels.Packable](t *harness.Trial, operand string) packing[T] {
	p := packing[T]{operand: operand}
	if p.k, p.lines = trialSides(t); t.Variant&2 != 0 {
		p.k, p.lines = p.lines, p.k
	}
	if t.Mode != harness.Typical {
		p.chooseOptions(t.Rand)
	} else if t.Variant&2 != 0 {
		p.Sums = mem.SizeOf[T]() == 1
	}
	if t.Mode != harness.Random {
		p.Trans = t.Variant&1 != 0
	}
	return p
}

func setUpPack[T kernels.Packable](operand string) func(*harness.Trial) func() error {
	return func(t *harness.Trial) func() error {
		p := trialPacking[T](t, operand)
		rows, cols := p.plainShape()
		src := inMatrix[T](t, "src", rows, cols, trialStride(t, cols))
		dst := harness.Out[T](t, "dst", p.len(), harness.MayBeLonger)
		return func() error { return p.pack(dst, src) }
	}
}

func setUpUnpack[T kernels.Packable](operand string) func(*harness.Trial) func() error {
	return func(t *harness.Trial) func() error {
		p := trialPacking[T](t, operand)
		rows, cols := p.plainShape()
		src := harness.In[T](t, "src", p.len(), harness.MayBeLonger)
		scramble(t.Rand, src)
		dst := outMatrix[T](t, "dst", rows, cols, trialStride(t, cols))
		return func() error { return p.unpack(dst, src) }
	}
}

var unpackSumsSubject = harness.Subject{
	Name: "UnpackSums", Shaped: true, ReturnsError: true,
	OnStack: func() {
		succeed(kernels.UnpackSums(make([]int32, 3), make([]int8, 2048), 5, &kernels.PackOptions{Sums: true}))
	},
	Setup: func(t *harness.Trial) func() error {
		p := packing[int8]{operand: "B"}
		p.lines, p.k = trialSides(t)
		p.chooseOptions(t.Rand)
		p.Sums, p.Stride = true, 0
		if t.Mode == harness.Typical {
			p.lines = roundUp(p.lines, p.panel()) // so that the last sum is read
		}
		src := harness.In[int8](t, "src", p.len(), harness.MayBeLonger, harness.UnusedEnd(28*p.panel()))
		scramble(t.Rand, src)
		dst := harness.Out[int32](t, "dst", p.lines, harness.SetsLength(true))
		return func() error { return kernels.UnpackSums(dst, src, p.k, &p.PackOptions) }
	},
}
