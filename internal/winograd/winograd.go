// Package winograd defines the transforms of Winograd's convolution F(4×4, 3×3), for
// the generator, the pure Go kernels and their callers.
//
// A 6×6 patch d of the input and a 3×3 kernel g give 4×4 outputs with 36 products
// in place of 144:
//
//	y = Outputᵀ · [(Weights·g·Weightsᵀ) ⊙ (Input·d·Inputᵀ)] · Output
//
// That evaluates two polynomials at six points, multiplies, and interpolates. Each
// of the 36 places is a plane, in which the sum over channels is a matrix product.
package winograd

// The sides of a patch, of a tile of outputs and of a kernel.
const (
	PatchSide, TileSide, KernelSide = 6, 4, 3
	Planes                          = PatchSide * PatchSide
)

// points come in pairs of opposite sign after the first, and the sixth is infinity.
// Magnitudes near one keep the rounding errors small.
var points = []float64{0, 0.625, -0.625, 1.5, -1.5}

// A Transform has a row for each point. Within a pair, the second row is the first
// with its odd columns negated.
type Transform [PatchSide][]float64

// The three transforms.
var (
	Input   = newTransform(PatchSide, vanishingAt)
	Output  = newTransform(TileSide, func(j int) []float64 { return powers(j, TileSide, 1) })
	Weights = newTransform(KernelSide, func(j int) []float64 {
		scale := 1.0
		for i, p := range points {
			if i != j && j < len(points) {
				scale /= points[j] - p
			}
		}
		return powers(j, KernelSide, scale)
	})
)

func newTransform(side int, row func(j int) []float64) (t Transform) {
	for j := range t {
		t[j] = make([]float64, side)
		copy(t[j], row(j))
	}
	return t
}

// vanishingAt returns the monic polynomial whose roots are the points but point j.
func vanishingAt(j int) []float64 {
	poly := []float64{1}
	for i, p := range points {
		if i != j {
			poly = append([]float64{0}, poly...)
			for d := range len(poly) - 1 {
				poly[d] -= p * poly[d+1]
			}
		}
	}
	return poly
}

// powers returns the first n powers of point j, scaled. At infinity only the last counts.
func powers(j, n int, scale float64) []float64 {
	row := make([]float64, n)
	if j == len(points) {
		row[n-1] = scale
		return row
	}
	for i := range row {
		row[i], scale = scale, scale*points[j]
	}
	return row
}

// Tiles is the work of one call of a kernel, which transforms squares of pixels
// to the planes or, with the transpose, back. Strides are in bytes.
type Tiles struct {
	Count, Channels int // one at the least

	// Index names each square's pixels, row by row. A negative entry is the pixel at
	// Outside, which holds zeros to be read or takes what is written.
	Pixels      []byte
	PixelStride int
	Index       []int32
	Outside     []byte
	Ahead       int // from a pixel to the one that is prefetched meanwhile

	// Plane 6i+j is point i down the square and point j across it. Each plane has a
	// float32 row for each square.
	Planes                 []byte
	PlaneStride, RowStride int

	Add int // on the way back, 1 to add to the pixels
}
