// Package matmul defines the arguments of the product kernels, for the generator,
// the pure Go kernels and their callers. Strides are in bytes.
//
// The kernels count depth in words of 4 bytes: one float32, two int16 or four
// bytes of A, which meet as many of a column of B. A bf16 B has half words.
package matmul

// TileRows is the most rows of C that are in registers at once.
const TileRows = 6

// PanelWidth returns the columns of C that are in registers at once, for a target
// with so many float32 lanes. With TileRows, three quarters of its registers hold sums.
func PanelWidth(lanes int) int { return lanes * lanes / 4 }

// TallRows is the height of a second float32 kernel. It serves narrow
// products, and those whose rows it covers in fewer passes over B.
const TallRows = 8

// TallWidth returns the columns of the tall tile.
func TallWidth(lanes int) int { return lanes * (lanes/4 - 1) }

// MaxSegments bounds Block.Segments.
const MaxSegments = 32

// Rows is a matrix that may be a stack of padded planes.
type Rows struct {
	Data   []byte
	Stride int
	// After Left rows, and then after every Height, come Gap more bytes. Without
	// planes all three are zero.
	Left, Height, Gap int
}

// Row returns the data from row r on.
func (m *Rows) Row(r int) []byte {
	at := r * m.Stride
	if m.Height > 0 {
		at += (r + m.Height - m.Left) / m.Height * m.Gap
	}
	return m.Data[at:]
}

// A Result says what becomes of Rows×Cols sums, both one at the least:
//
//	C = relu(Alpha·(sums + C) + Beta·C + Bias)    in float32
//	C = sums + C + Bias + RowTerms                in int32, wrapping around
type Result struct {
	Rows, Cols  int
	C           Rows
	Scatter     []int32 // if not empty, the row of C for each row of a float product
	Steps       Steps
	Alpha, Beta float32
	Bias        []byte // a matrix, or one row with a stride of 0
	BiasStride  int
	RowTerms    []int32
}

// Steps is the parts of a Result's formula that apply.
type Steps int

// The steps.
const (
	Resume Steps = 1 << iota // C holds the sums of earlier blocks
	Scale
	AddOld
	AddBias
	AddRowTerms
	ReLU
)

// A Block is the work of one call of a dense kernel.
type Block struct {
	Result
	Depth, Segments int // the depth is Segments runs of Depth words; one segment at the least

	// Segment s of row r is A's row Index[r·Taps+s], or Zeros if that is negative.
	// Without an Index there is one segment, which is row r.
	A     Rows
	Index []int32
	Taps  int
	Zeros []byte

	// Word d of column j is in panel j/width, at d·BStride, place j%width. The integer
	// kernels read whole panels.
	B                    []byte
	BStride, PanelStride int

	// While it works on a tile, the kernel takes the next address from Ahead and
	// prefetches Prefetches lines from there, AheadStride apart. The kernels for single
	// rows instead prefetch B that many bytes beyond what they read.
	Ahead       []uintptr
	AheadStride int
}

// StepsAtOnce is the words that one iteration of the widest loop covers.
const StepsAtOnce = 4

// Prefetches returns the lines that an iteration prefetches in a tile of so many
// rows. Short tiles come in pairs, and each fetches half of a later panel.
func Prefetches(rows, panelRowBytes int) int {
	lines := StepsAtOnce * panelRowBytes / 64
	if rows > 4 {
		return max(1, lines/8)
	}
	return lines / 2
}

// DotRows is the rows of Y that a dot kernel takes at once.
const DotRows = 4

// Dots is the work of one call of a dot kernel, which adds to Sums[i][j] the dot
// product of X's row i and Y's row j. It may write as far as a multiple of DotRows.
type Dots struct {
	XRows, YRows, Depth int // Depth is in elements; X is float32
	X, Y, Sums          Rows
}

// StripWidth returns the columns of C, whole panels, that the kernels for single
// rows hold at once. Eight chains of sums keep the multipliers busy.
func StripWidth(lanes int) int { return 8 * lanes }

// Sparse is the work of one call of the sparse kernel, which adds to each row of
// Sums the rows of B that Bits selects, times A's values. It does whole strips.
type Sparse struct {
	Rows, Strips int
	Words        int // of 64 bits, in each row of Bits
	A, Bits      Rows
	Sums         Rows
	B            []byte // float32 panels
	PanelStride  int
}
