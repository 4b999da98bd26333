package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/avokern/avokern/kernels"
)

func TestPackRefusesOptions(t *testing.T) {
	type options = kernels.PackOptions
	for _, operand := range []string{"A", "B"} {
		refusesOptions[int8](t, operand, options{Panel: 16}, "Panel is 16", "32")
		refusesOptions[int8](t, operand, options{Panel: -32}, "Panel is -32")
		refusesOptions[int8](t, operand, options{Stride: 31}, "Stride is 31", "32")
		refusesOptions[int8](t, operand, options{Stride: -1}, "Stride is -1")
		refusesOptions[int8](t, operand, options{Stride: 63, Sums: true}, "Stride is 63", "64")
		refusesOptions[int8](t, operand, options{Stride: math.MaxInt/16 + 1}) // 32 of these wrap round to 0
		refusesOptions[uint16](t, operand, options{Stride: 15}, "Stride is 15", "16")
		refusesOptions[uint16](t, operand, options{Sums: true}, "Sums")
	}
	refusesOptions[uint8](t, "A", options{Panel: 48}, "Panel is 48", "32")
}

func refusesOptions[T kernels.Packable](t *testing.T, operand string, options kernels.PackOptions, words ...string) {
	t.Helper()
	p := packing[T]{operand, 3, 3, options}
	memory := noise[T](seeded(0), 5000)
	before := slices.Clone(memory)
	plain, packed := kernels.Matrix[T]{Rows: 3, Cols: 3, Data: memory[:9]}, memory[9:]
	_, err := p.packedLen()
	wantError(t, err, append(words, "kernels: Packed"+operand+"Len: ")...)
	wantError(t, p.pack(packed, plain), append(words, "kernels: Pack"+operand+": ")...)
	wantError(t, p.unpack(plain, packed), append(words, "kernels: Unpack"+operand+": ")...)
	wantBits(t, memory, before, "after refusing %+v", p)
}

func TestPackRefusesSizes(t *testing.T) {
	memory := noise[int8](seeded(0), 2000)
	before := slices.Clone(memory)
	plain, packed := kernels.Matrix[int8]{Rows: 3, Cols: 3, Data: memory[:20]}, memory[20:]
	for _, operand := range []string{"A", "B"} {
		p := packing[int8]{operand: operand}
		for words, bad := range badMatrices(plain.Data) {
			wantError(t, p.pack(packed, bad), "Pack"+operand, "src", words)
			wantError(t, p.unpack(bad, packed), "Unpack"+operand, "dst", words)
		}
		wantError(t, p.pack(packed[:1023], plain), "len(dst) is 1023", "1024")
		wantError(t, p.unpack(plain, packed[:1023]), "len(src) is 1023", "1024")

		for _, size := range [][2]int{{-1, 3}, {3, -1}, {halfRange, halfRange}, {math.MaxInt, 1}, {1, math.MaxInt}} {
			p.lines, p.k = size[0], size[1]
			_, err := p.packedLen()
			wantError(t, err, "Packed"+operand+"Len")
		}
	}
	// An empty matrix needs no Data, but its sums need room.
	wantError(t, kernels.PackA(packed, kernels.Matrix[int8]{Rows: math.MaxInt}, &kernels.PackOptions{Sums: true}), "PackA")
	wantBits(t, memory, before, "after the refusals")
}

func TestUnpackSumsRefuses(t *testing.T) {
	dst, src, sums := make([]int32, 33), noise[int8](seeded(0), 4096), &kernels.PackOptions{Sums: true}
	wantError(t, kernels.UnpackSums(dst, src, 3, nil), "UnpackSums", "Sums is false")
	wantError(t, kernels.UnpackSums(dst, src, -1, sums), "UnpackSums", "-1")
	wantError(t, kernels.UnpackSums(dst, src, math.MaxInt, sums), "UnpackSums")
	wantError(t, kernels.UnpackSums(dst, src[:4095], 3, sums), "UnpackSums", "len(src) is 4095", "4096")
	wantError(t, kernels.UnpackSums(dst, src, 3, &kernels.PackOptions{Sums: true, Panel: 40}), "UnpackSums", "Panel is 40")
	wantError(t, kernels.UnpackSums(dst, make([]uint16, 4096), 3, sums), "UnpackSums", "Sums")
	wantBits(t, dst, make([]int32, 33), "after the refusals")
}

// TestPackViews keeps the packed operand between two rows of the plain one.
func TestPackViews(t *testing.T) {
	const cols, packedLen = 5, 32 * 16
	for _, operand := range []string{"A", "B"} {
		memory := noise[uint16](seeded(0), packedLen+2*cols)
		plain := kernels.Matrix[uint16]{Rows: 2, Cols: cols, Stride: cols + packedLen, Data: memory}
		p := packing[uint16]{operand, 2, cols, kernels.PackOptions{Trans: operand == "B"}}
		want := slices.Clone(memory)
		p.model(want[cols:], plain)

		must(t, p.pack(memory[cols:][:packedLen], plain))
		must(t, p.pack(memory[cols:], plain)) // the spare length is no part of the operand
		clear(rowOf(plain, 1))
		must(t, p.unpack(plain, memory[cols:]))
		for _, shift := range []int{-1, 1} {
			wantError(t, p.pack(memory[cols+shift:], plain), "dst overlaps src")
			wantError(t, p.unpack(plain, memory[cols+shift:]), "dst overlaps src")
		}
		wantBits(t, memory, want, "packing %s in a gap", operand)
	}
}
