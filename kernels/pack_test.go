package kernels_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

// checkPacking packs src over noise, and unpacks it again over noise.
func checkPacking[T kernels.Packable](t *testing.T, r *rand.Rand, p packing[T], src kernels.Matrix[T]) {
	if n, err := p.packedLen(); n != p.len() || err != nil {
		t.Fatalf("%+v: the packed length is %d, %v, want %d", p, n, err, p.len())
	}
	packed := noise[T](r, p.len()+r.IntN(2)*70)
	want := slices.Clone(packed)
	wantSums := p.model(want, src)
	must(t, p.pack(packed, src))
	wantBits(t, packed, want, "packing %v as %+v", shapeOf[T](src), p)

	back := noiseMatrix[T](r, src.Rows, src.Cols, anyStride(r, src.Cols))
	wantBack := cloneMatrix(back)
	for i := range src.Rows {
		copy(rowOf(wantBack, i), rowOf(src, i))
	}
	must(t, p.unpack(back, packed))
	wantBits(t, back.Data, wantBack.Data, "unpacking %+v into %v", p, shapeOf[T](back))

	if p.Sums {
		sums := noise[int32](r, p.lines)
		must(t, kernels.UnpackSums(sums, packed, p.k, &p.PackOptions))
		wantBits(t, sums, wantSums, "the sums of %+v", p)
	}
}

// checkPackings packs noise with every option, and some Stride.
func checkPackings[T kernels.Packable](t *testing.T, r *rand.Rand, lines, k int) {
	for _, p := range everyPacking[T](lines, k) {
		p.chooseStride(r)
		rows, cols := p.plainShape()
		checkPacking(t, r, p, noiseMatrix[T](r, rows, cols, anyStride(r, cols)))
	}
}

func TestPackShapes(t *testing.T) {
	eachWithTargets(t, packShapes[int8], packShapes[uint8], packShapes[kernels.BF16])
}

func packShapes[T kernels.Packable](t *testing.T, r *rand.Rand) {
	for _, lines := range thinned([]int{0, 1, 7, 8, 9, 16, 31, 32, 33, 47, 48, 49, 64, 97}, []int{49}) {
		for _, k := range thinned([]int{0, 1, 2, 3, 4, 5, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130}, []int{0, 35}) {
			checkPackings[T](t, r, lines, k)
		}
	}
}

func TestPackOtherTypes(t *testing.T) {
	type quantised int8 // whose sums are signed too
	checkPackings[quantised](t, seeded(0), 5, 9)
	checkPackings[int16](t, seeded(1), 5, 9)
	checkPackings[uint16](t, seeded(2), 5, 9)
	checkPackings[kernels.F16](t, seeded(3), 5, 9)
}

// TestPackLarge has operands that are cut into several calls, along either side.
func TestPackLarge(t *testing.T) {
	if !triesLarge() {
		t.Skip("too slow here")
	}
	eachWithTargets(t, packLarge[int8], packLarge[uint16])
}

func packLarge[T kernels.Packable](t *testing.T, r *rand.Rand) {
	checkPackings[T](t, r, 50, 4500)
	checkPackings[T](t, r, 2100, 70)
}

func TestPackStreaming(t *testing.T) {
	streamAlways(t)
	eachWithTargets(t, packStreaming[uint8], packStreaming[kernels.BF16])
}

func packStreaming[T kernels.Packable](t *testing.T, r *rand.Rand) {
	for range thinned(8, 1) {
		checkPackings[T](t, r, thinned(96, 48)+r.IntN(3), thinned(128, 64)+r.IntN(3))
	}
}

// TestPackExtremeSums overflows any partial sum that is kept in 16 bits.
func TestPackExtremeSums(t *testing.T) {
	harness.EachTarget(t, func(t *testing.T) {
		extremeSums[int8](t, -128, 127, -1)
		extremeSums[uint8](t, 255, 128, 1)
	})
}

func extremeSums[T int8 | uint8](t *testing.T, values ...T) {
	for _, p := range everyPacking[T](len(values), thinned(20_001, 301)) {
		if !p.Sums {
			continue
		}
		rows, cols := p.plainShape()
		src := kernels.Matrix[T]{Rows: rows, Cols: cols, Data: slices.Repeat(values, p.k)}
		if p.linesAreRows() {
			for i := range src.Data {
				src.Data[i] = values[i/p.k]
			}
		}
		checkPacking(t, seeded(0), p, src)
	}
}

func TestPackNilOptions(t *testing.T) {
	r := seeded(0)
	src := noiseMatrix[int8](r, 5, 5, 0)
	for _, c := range []struct {
		operand string
		length  func(int, int, *kernels.PackOptions) (int, error)
		pack    func([]int8, kernels.Matrix[int8], *kernels.PackOptions) error
		unpack  func(kernels.Matrix[int8], []int8, *kernels.PackOptions) error
	}{
		{"A", kernels.PackedALen[int8], kernels.PackA[int8], kernels.UnpackA[int8]},
		{"B", kernels.PackedBLen[int8], kernels.PackB[int8], kernels.UnpackB[int8]},
	} {
		n, err := c.length(5, 5, nil)
		must(t, err)
		got, want, back := noise[int8](r, n), make([]int8, 32*32), noiseMatrix[int8](r, 5, 5, 0)
		(&packing[int8]{operand: c.operand, lines: 5, k: 5}).model(want, src)
		must(t, c.pack(got, src, nil))
		wantBits(t, got, want, "packing %s", c.operand)
		must(t, c.unpack(back, got, nil))
		wantBits(t, back.Data[:25], src.Data[:25], "unpacking %s", c.operand)
	}
}

// TestPackFormat pins version 1 of the packed bytes, which users may have stored.
// A change that fails it needs a migration, not new digests.
func TestPackFormat(t *testing.T) {
	type options = kernels.PackOptions
	cases := []struct {
		digest  func(*testing.T, string, options) string
		operand string
		options options
		want    string
	}{
		{packDigest[int8], "A", options{}, "1d2fa203b0f1"},
		{packDigest[int8], "A", options{Sums: true}, "756b115bbb77"},
		{packDigest[uint8], "A", options{Sums: true, Trans: true, Stride: 99}, "ccb83914c9ac"},
		{packDigest[uint16], "A", options{}, "2c954d0e4a35"},
		{packDigest[uint8], "B", options{}, "5bc5eabf4411"},
		{packDigest[uint8], "B", options{Sums: true}, "949524d0da88"},
		{packDigest[int8], "B", options{Sums: true, Panel: 48}, "f42669c26fb6"},
		{packDigest[uint16], "B", options{}, "85e3c7473221"},
		{packDigest[uint16], "B", options{Trans: true, Panel: 48, Stride: 51}, "e9ebaedf6482"},
	}
	harness.EachTarget(t, func(t *testing.T) {
		for i, c := range cases {
			if got := c.digest(t, c.operand, c.options); got != c.want {
				t.Errorf("case %d, %s with %+v: the digest is %s, want %s", i, c.operand, c.options, got, c.want)
			}
		}
	})
}

func packDigest[T kernels.Packable](t *testing.T, operand string, options kernels.PackOptions) string {
	p := packing[T]{operand, 50, 37, options}
	rows, cols := p.plainShape()
	src, dst := kernels.Matrix[T]{Rows: rows, Cols: cols, Data: make([]T, rows*cols)}, make([]T, p.len())
	for i := range src.Data {
		src.Data[i] = T(uint32(i) * 0x9E3779B1 >> 16)
	}
	must(t, p.pack(dst, src))
	return fmt.Sprintf("%.6x", sha256.Sum256(mem.Bytes(dst)))
}
