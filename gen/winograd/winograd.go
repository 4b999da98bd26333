// Package winograd describes the transforms that package internal/winograd defines.
package winograd

import (
	"fmt"
	"unsafe"

	"github.com/avokern/avokern/gen/block"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/winograd"
)

// Kernels lists the transforms.
func Kernels() []emit.Kernel {
	var kernels []emit.Kernel
	add := func(name string, t winograd.Transform, direction, elemName string) {
		elem := vec.Float32
		if elemName == "BF16" {
			elem = vec.BFloat16
		}
		kernels = append(kernels, emit.Kernel{
			Name: "winograd" + name + direction + elemName, Doc: "applies the transform " + name + ".", Params: "work *winograd.Tiles",
			Fallback: fmt.Sprintf("purego.Winograd{Transform: &winograd.%s, IsBF16: %t}.%s", name, elem == vec.BFloat16, direction),
			Describe: func(k *vec.Kernel) { describe(k, t, direction == "FromPlanes", elem) },
		})
	}
	for _, elem := range []string{"F32", "BF16"} {
		add("Input", winograd.Input, "ToPlanes", elem)
		add("Output", winograd.Output, "ToPlanes", elem)
		add("Output", winograd.Output, "FromPlanes", elem)
	}
	add("Weights", winograd.Weights, "ToPlanes", "F32")
	add("Weights", winograd.Weights, "FromPlanes", "F32")
	return kernels
}

var args winograd.Tiles

func describe(k *vec.Kernel, t winograd.Transform, back bool, elem vec.Elem) {
	field := func(offset uintptr) vec.Int { return k.IntArg("work").Field(offset) }
	side := len(t[0])
	pixelAt := block.Indexed(field(unsafe.Offsetof(args.Pixels)), field(unsafe.Offsetof(args.PixelStride)), field(unsafe.Offsetof(args.Outside)), 4)
	nextEntry := block.Walk(field(unsafe.Offsetof(args.Index)), k.Int(4))
	nextRow := block.Walk(field(unsafe.Offsetof(args.Planes)), field(unsafe.Offsetof(args.RowStride)))
	planeStride := field(unsafe.Offsetof(args.PlaneStride))
	starts, run := k.Local(8*side*side), k.Run(field(unsafe.Offsetof(args.Channels)), 1)

	k.Repeat(field(unsafe.Offsetof(args.Count)), func() {
		k.Count(k.Int(8*side*side), 8, func(slot vec.Int) { pixelAt(nextEntry()).Store(starts.At(slot)) })
		row, channel := nextRow(), k.Int(0)
		run.Each(func(s vec.Span) {
			later := field(unsafe.Offsetof(args.Ahead)).Array(elem).At(channel).Address()
			pixel := func(r, c int) vec.Array {
				start := starts.Skip(8 * (r*side + c)).LoadInt(8)
				if isShared := side == winograd.PatchSide && (min(r, c) == 0 || max(r, c) == side-1); s.IsWhole() && !isShared {
					start.Array(vec.Byte).At(later).PrefetchFar()
				}
				return start.Array(elem).At(channel)
			}
			// The planes are visited in order.
			nextPlane := block.Walk(row.Array(vec.Float32).At(channel).Address(), planeStride)
			if !back {
				sandwich(side, func(x []vec.F32) []vec.F32 { return evaluate(t, x) },
					func(c, r int) vec.F32 { return pixel(r, c).Load(s) },
					func(_, _ int, x vec.F32) { nextPlane().Array(vec.Float32).Store(s, x) })
			} else {
				add := field(unsafe.Offsetof(args.Add))
				sandwich(winograd.PatchSide, func(x []vec.F32) []vec.F32 { return interpolate(t, x) },
					func(_, _ int) vec.F32 { return nextPlane().Array(vec.Float32).Load(s) },
					func(c, r int, x vec.F32) {
						to, x := pixel(r, c), x.Var(x)
						k.If(add.NonZero(), func() { x.Set(x.Add(to.Load(s))) })
						to.Store(s, x)
					})
			}
			s.Advance(channel, vec.Imm(s.Width()))
		})
	})
}

// sandwich applies f along the second index of a square, and then along the first.
// The result's indices change places, so that each side is visited in order.
func sandwich(side int, f func([]vec.F32) []vec.F32, load func(i, j int) vec.F32, store func(j, i int, x vec.F32)) {
	var half [][]vec.F32
	for i := range side {
		var line []vec.F32
		for j := range side {
			line = append(line, load(i, j))
		}
		half = append(half, f(line))
	}
	for j := range half[0] {
		var line []vec.F32
		for i := range side {
			line = append(line, half[i][j])
		}
		for i, x := range f(line) {
			store(j, i, x)
		}
	}
}

// evaluate returns t·x. The rows of a pair share their even and their odd terms.
func evaluate(t winograd.Transform, x []vec.F32) []vec.F32 {
	y := []vec.F32{dot(t[0], x)}
	for _, row := range [][]float64{t[1], t[3]} {
		var parts [2][]float64
		for i, c := range row {
			parts[i%2], parts[1-i%2] = append(parts[i%2], c), append(parts[1-i%2], 0)
		}
		even, odd := dot(parts[0], x), dot(parts[1], x)
		y = append(y, even.Add(odd), even.Sub(odd))
	}
	return append(y, dot(t[5], x))
}

// interpolate returns tᵀ·x.
func interpolate(t winograd.Transform, x []vec.F32) (y []vec.F32) {
	byParity := [2][]vec.F32{{x[0], x[1].Add(x[2]), x[3].Add(x[4]), x[5]}, {x[0], x[1].Sub(x[2]), x[3].Sub(x[4]), x[5]}}
	for i := range t[0] {
		y = append(y, dot([]float64{t[0][i], t[1][i], t[3][i], t[5][i]}, byParity[i%2]))
	}
	return y
}

// dot begins with a term that needs no multiplication, if there is one.
func dot(coefficients []float64, x []vec.F32) vec.F32 {
	first := -1
	for i, c := range coefficients {
		if c == 1 || c != 0 && first < 0 {
			first = i
		}
	}
	sum := x[first]
	if coefficients[first] != 1 {
		sum = sum.Mul(coefficients[first])
	}
	for i, c := range coefficients {
		switch {
		case c == 0 || i == first:
		case c == 1:
			sum = sum.Add(x[i])
		default:
			sum = x[i].MulAdd(c, sum)
		}
	}
	return sum
}
