package kernels_test

import (
	"math/rand/v2"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

func checkAnySigns(t *testing.T, r *rand.Rand, g intGemm) {
	t.Helper()
	pick(r, signMixes...)(t, r, g)
}

func TestMatMulInt8SignsAndLayouts(t *testing.T) {
	r := seeded(0)
	for mix, check := range signMixes {
		for _, layout := range thinned(upTo(7), []int{mix, 7 - mix}) {
			for _, g := range thinned([]intGemm{{m: 1, k: 37, n: 83}, {m: 5, k: 3, n: 7}, {m: 32, k: 70, n: 131}}, []intGemm{{m: 7, k: 9, n: 19}}) {
				g = g.withLayout(layout)
				check(t, r, g)
				check(t, r, g.withZeros(r))
			}
		}
	}
}

func TestMatMulInt8Random(t *testing.T) {
	r := seeded(0)
	side := func() int { return r.IntN(pick(r, 5, 13, thinned(40, 13), thinned(150, 30))) }
	for i := range harness.Effort(400) {
		g := intGemm{m: side(), k: side(), n: side()}.withLayout(r.IntN(8)).withZeros(r)
		if i%2 == 0 {
			g = g.withScaling(r)
		}
		checkAnySigns(t, r, g)
	}
}

func TestMatMulInt8Empty(t *testing.T) {
	r := seeded(0)
	for _, g := range []intGemm{{m: 7, n: 19}, {k: 5, n: 3}, {m: 3, k: 5}, {}} {
		for layout := range thinned(8, 1) {
			checkAnySigns(t, r, g.withLayout(layout).withZeros(r))
			checkAnySigns(t, r, g.withLayout(layout).withScaling(r))
		}
	}
}

func TestMatMulInt8Blocks(t *testing.T) {
	r := seeded(0)
	shapes := longShapes
	if !triesLarge() {
		shapes = []gemm{{m: 2, k: 2500, n: 3}}
	}
	for i, s := range shapes {
		for layout := range harness.Effort(4) {
			g := intGemm{m: s.m, k: s.k, n: s.n}.withLayout((i + 3*layout) % 8).withZeros(r)
			if layout%2 != 0 {
				g = g.withScaling(r)
			}
			checkAnySigns(t, r, g)
		}
	}
}

// These are the ends of both ranges, where a sum of 16 bits saturates.
var extremeBytes = []byte{0x00, 0x7F, 0x80, 0xFF}

func TestMatMulInt8Extremes(t *testing.T) {
	r := seeded(0)
	for _, check := range signMixes {
		check(t, r, intGemm{m: 7, k: 13, n: 18, bitsOfA: extremeBytes, bitsOfB: extremeBytes}.withZeros(r))
		for i := range thinned(16, 0) {
			check(t, r, intGemm{m: 7, k: 70, n: 18, bitsOfA: extremeBytes[i/4:][:1], bitsOfB: extremeBytes[i%4:][:1]}.withLayout(r.IntN(8)))
		}
	}
}

func TestMatMulInt8WrapsAround(t *testing.T) {
	if !triesLarge() {
		t.Skip("slow")
	}
	const k = 140_000 // so many products of 128·128 pass 2^31
	r := seeded(0)
	checkIntGemm[uint8, uint8](t, r, intGemm{m: 2, k: k, n: 2, bitsOfA: []byte{0xFF}, bitsOfB: []byte{0xFF}})
	checkIntGemm[uint8, int8](t, r, intGemm{m: 1, k: k, n: 2, bitsOfA: []byte{0xFF}, bitsOfB: []byte{0x80}, packed: true})
	checkIntGemm[int8, int8](t, r, intGemm{m: 2, k: k, n: 1, bitsOfA: []byte{0x80}, bitsOfB: []byte{0x80}}.withScaling(r))
}

func TestMatMulInt8DoesNotSaturate(t *testing.T) {
	eachIntKernel(func(kernel string) {
		c := denseMatrix[int32](1, 1)
		must(t, kernels.MatMulInt8(c, denseMatrix[uint8](1, 2, 255, 255), denseMatrix[int8](2, 1, 127, 127), nil))
		if c.Data[0] != 64770 {
			t.Errorf("%s: {255, 255}·{127, 127} is %d, want 64770", kernel, c.Data[0])
		}
	})
}

func TestMatMulInt8Activations(t *testing.T) {
	r := seeded(0)
	for _, act := range everyActivation() {
		checkAnySigns(t, r, intGemm{m: thinned(9, 1), k: 3, n: thinned(75, 17), scaled: true, hasScale: true, activation: act}.withLayout(r.IntN(8)))
	}
}
