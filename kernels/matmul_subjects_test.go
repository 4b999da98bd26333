package kernels_test

import (
	"math"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/kernels"
)

var matMulSubjects = []harness.Subject{
	gemmSubject[float32, float32, float32]("MatMul", "f32", everyTile(gemmVariants, firstTile+1)),
	gemmSubject[kernels.BF16, kernels.BF16, kernels.BF16]("MatMul", "bf16", thinned(firstTile, 1)),
	// With these types the bf16 kernels touch all three matrices, and no copy.
	gemmSubject[float32, float32, kernels.BF16]("MatMul", "mixed", everyTile(gemmVariants, firstTile+1)),
	gemmSubject[float32, float32, float32]("MatMulPacked", "f32", 1),
	intSubject[uint8, int8]("MatMulInt8", "u8i8", everyTile(2+2*matmul.TileRows, 2), intGemm{}),
	intSubject[int8, uint8]("MatMulInt8ScaledPacked", "i8u8", 2, intGemm{packed: true, scaled: true}),
	weightsSubject[float32]("f32", showFloatWeights),
	weightsSubject[kernels.BF16]("bf16", showFloatWeights),
	weightsSubject[int8]("i8", showIntWeights),
}

// The variants of a float product say what an exact trial sweeps.
const (
	anySide      = iota // m, k or n in turn, with any options
	dotProducts         // k, with few rows and TransB or with few columns
	sparseSide          // any side, with a sparse operand
	firstTile           // n, with a last tile of one row; and so on up to a full tile
	gemmVariants = firstTile + matmul.TileRows
)

// everyTile returns all the variants, or few where tests are slow.
func everyTile(all, few int) int {
	if triesLarge() {
		return all
	}
	return few
}

// gemmSides returns m, k and n. In an exact trial, any one of them is the trial's size.
func gemmSides(t *harness.Trial) (m, k, n int) {
	r := t.Rand
	if t.Mode == harness.Typical {
		return 1 + t.Size/thinned(100, 200), thinned(24, 6), thinned(72, 18)
	}
	sides := [3]int{t.Size, 1 + r.IntN(thinned(20, 7)), 1 + r.IntN(thinned(20, 7))}
	if t.Mode == harness.Random {
		terms := 1 + thinned(4*t.Size, t.Size/8)
		root := int(math.Cbrt(float64(terms)))
		sides[1], sides[2] = 1+r.IntN(pick(r, 8, 2*root, 2*root)), 1+root/2+r.IntN(2*root)
		sides[0] = 1 + terms/(max(sides[1], 4)*sides[2])
	}
	r.Shuffle(3, func(i, j int) { sides[i], sides[j] = sides[j], sides[i] })
	return sides[0], sides[1], sides[2]
}

// tileSides sweeps n. The last tile has so many rows, and meets every width of
// the last panel alone, then after one full tile, and then after two.
func tileSides(t *harness.Trial, rows int) (m, k, n int) {
	if harness.Emulated() {
		return 1 + t.Size%(2*matmul.TileRows), 1 + t.Rand.IntN(5), t.Size
	}
	return rows + max(t.Size-1, 0)/matmul.PanelWidth(16)*matmul.TileRows, 1 + t.Rand.IntN(12), t.Size
}

func trialGemm(t *harness.Trial) (g gemm) {
	r := t.Rand
	g.m, g.k, g.n = gemmSides(t)
	switch {
	case t.Mode == harness.Typical: // between them, the variants have every slice
		g.bias, g.taps = []biasKind{biasRow, biasMatrix, noBias}[min(t.Variant, 2)], 3*(t.Variant%2)
	case t.Mode == harness.Random || t.Variant == anySide:
		g = g.withAnything(r)
	case t.Variant == dotProducts:
		g = gemm{m: 1 + r.IntN(thinned(12, 4)), k: t.Size, n: 1 + r.IntN(10)}.withLayout(2).withFinish(r)
		if r.IntN(2) == 0 {
			g.m, g.n, g.TransB = g.n, g.m, r.IntN(2) == 0
		}
	case t.Variant == sparseSide && (t.Size%4 == 0 || !harness.Emulated()):
		g = sparseGemm(sparseRows+g.m/4, sparseDepth+g.k, sparseCols+g.n, r.IntN(2) == 0, pick(r, 0.8, 0.95))
		g = g.withLayout(r.IntN(4)).withFinish(r)
	default:
		g.m, g.k, g.n = tileSides(t, 1+t.Variant-firstTile)
		if r.IntN(3) != 0 { // a small product without options has a path of its own
			g = g.withFinish(r)
		}
	}
	g.Threads = t.Threads
	return g
}

func gemmSubject[C, A, B kernels.Float](function, typeName string, variants int) harness.Subject {
	return harness.Subject{
		Name: function + "-" + typeName, Function: function, Variants: variants, Shaped: true, Compare: compareProducts[C],
		Setup: func(t *harness.Trial) func() error {
			g := trialGemm(t)
			g.packed = function == "MatMulPacked"
			p := newGemmCall[C, A, B](supply{t.Rand, t}, g)
			return p.into(p.c)
		},
	}
}

// compareProducts allows for the last bit of an activation, and a NaN's payload. The sums are exact.
func compareProducts[C kernels.Float](got, want *harness.Trial) error {
	return closeTo("c", harness.Get[C](got, "c"), harness.Get[C](want, "c"), fromElem[C], 2*rounding[C](), 1)
}

// intSubject takes ByteDot from the variant's low bit. Variants 0 and 1 sweep any
// side, and each further pair a tile.
func intSubject[A, B int8 | uint8](function, typeName string, variants int, form intGemm) harness.Subject {
	s := harness.Subject{Name: function + "-" + typeName, Function: function, Variants: variants, Shaped: true}
	if form.scaled {
		s.Compare = compareProducts[float32]
	}
	s.Setup = func(t *harness.Trial) func() error {
		g, r := form, t.Rand
		g.m, g.k, g.n = gemmSides(t)
		g.hasScale, g.hasBias, g.Threads = g.scaled, g.scaled, t.Threads
		byteDot := t.Variant%2 == 0
		switch {
		case t.Mode == harness.Exact && t.Variant >= 2:
			g.m, g.k, g.n = tileSides(t, t.Variant/2)
			g = g.withZeros(r)
		case t.Mode != harness.Typical:
			g = g.withLayout(r.IntN(4)).withZeros(r)
			if g.packed = form.packed; g.scaled {
				g = g.withScaling(r)
			}
		}
		if t.Mode == harness.Random {
			byteDot = r.IntN(2) == 0
		}
		byteDot = byteDot && (isa.HasVNNI || isa.Active == isa.PureGo)

		p := newIntCall[A, B](supply{r, t}, g)
		var call func() error
		withByteDot(byteDot, func() { call = p.into(p.sums, p.floats) })
		return func() (err error) {
			withByteDot(byteDot, func() { err = call() })
			return err
		}
	}
	return s
}

type weight interface {
	float32 | kernels.BF16 | int8
}

// A weightsView takes the arguments of a product that depends on every weight.
type weightsView[T weight] func(s supply, k, n int, trans bool) (kernels.Matrix[T], func(*kernels.Weights[T]) error)

func weightsSubject[T weight](typeName string, view weightsView[T]) harness.Subject {
	return harness.Subject{
		Name: "PackWeights-" + typeName, Function: "PackWeights", Shaped: true, Allocates: true,
		Setup: func(t *harness.Trial) func() error {
			k, n := trialSides(t)
			if t.Mode != harness.Exact {
				k = 1 + k/thinned(4, 32)
			}
			k, n = flipped(t.Rand.IntN(2) == 0, k, n)
			trans := t.Rand.IntN(2) == 0
			b, show := view(supply{t.Rand, t}, k, n, trans)
			return func() error {
				w, err := kernels.PackWeights(b, trans)
				if err != nil {
					return err
				}
				return show(w)
			}
		},
	}
}

func showFloatWeights[T kernels.Float](s supply, k, n int, trans bool) (kernels.Matrix[T], func(*kernels.Weights[T]) error) {
	rows, cols := flipped(trans, k, n)
	b := takeMatrix(s, "b", rows, cols, kernels.Planes{}, func() T { return toElem[T](float64(smallInteger(s.Rand))) })
	a, c := integerMatrix(s.Rand, 1, k), takeMatrix[float32](s, "c", 1, n, kernels.Planes{}, nil, harness.Witness)
	return b, func(w *kernels.Weights[T]) error { return kernels.MatMulPacked(c, a, w, nil) }
}

func showIntWeights(s supply, k, n int, trans bool) (kernels.Matrix[int8], func(*kernels.Weights[int8]) error) {
	rows, cols := flipped(trans, k, n)
	b := takeMatrix(s, "b", rows, cols, kernels.Planes{}, drawingBytes[int8](s.Rand, nil))
	a, c := noiseMatrix[uint8](s.Rand, 1, k, 0), takeMatrix[int32](s, "c", 1, n, kernels.Planes{}, nil, harness.Witness)
	return b, func(w *kernels.Weights[int8]) error {
		return kernels.MatMulInt8Packed(c, a, w, &kernels.MatMulInt8Options{ZeroA: 3})
	}
}
