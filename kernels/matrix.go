package kernels

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/avokern/avokern/internal/mem"
)

// A Matrix is row-major: element (r, c) is Data[r*Stride+c]. It has the fields
// of gonum's blas32.General, so one converts to the other; gonum needs Stride set.
type Matrix[T any] struct {
	Rows, Cols int
	Stride     int // 0 means Cols
	Data       []T // at least (Rows-1)*Stride + Cols long; an empty matrix needs none
}

// Element is the numbers of 1, 2, 4 or 8 bytes, [BF16] and other named types
// among them. They are moved bit for bit.
type Element interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~uint | ~uintptr |
		~float32 | ~float64 | ~complex64
}

// A view is the memory of a matrix. Its data ends with the last row, and is
// empty if the matrix is.
type view struct {
	data                []byte
	rows, width, stride int // the last two in bytes
}

// extent returns the elements from a matrix's first to its last, or a number past
// any length if its sizes are unsound or it is empty. It is inlined.
func extent(rows, cols, stride int) uint {
	high, before := bits.Mul(uint(rows-1), uint(max(stride, cols)))
	if high != 0 || int(before)|(rows-1)|(cols-1)|stride < 0 || uint(stride-1) < uint(cols-1) {
		return math.MaxUint
	}
	return before + uint(cols)
}

// check says what is wrong with m, if anything.
func (m *Matrix[T]) check(name string) error {
	if extent(m.Rows, m.Cols, m.Stride) <= uint(len(m.Data)) {
		return nil
	}
	return badMatrix(name, m.Rows, m.Cols, m.Stride, len(m.Data))
}

func badMatrix(name string, rows, cols, stride, length int) error {
	switch {
	case rows < 0:
		return badField(name+".Rows", rows, "0 or more")
	case cols < 0:
		return badField(name+".Cols", cols, "0 or more")
	case stride != 0 && stride < cols:
		return badField(name+".Stride", stride, fmt.Sprintf("0, or at least Cols, which is %d", cols))
	case rows == 0 || cols == 0:
		return nil
	}
	stride = max(stride, cols)
	before, ok := checkedProduct(rows-1, stride)
	if !ok || before+cols < 0 {
		return fmt.Errorf("%s has %d rows at a stride of %d, need a size that does not overflow", name, rows, stride)
	}
	return fmt.Errorf("len(%s.Data) is %d, need at least %d for %d×%d at a stride of %d", name, length, before+cols, rows, cols, stride)
}

// view returns the memory of a sound matrix.
func (m *Matrix[T]) view() view {
	size, stride := mem.SizeOf[T](), m.Cols
	if m.Rows > 1 {
		stride = max(m.Stride, m.Cols)
	}
	length := 0
	if m.Rows != 0 && m.Cols != 0 {
		length = (m.Rows-1)*stride + m.Cols
	}
	return view{mem.Bytes(m.Data[:length]), m.Rows, m.Cols * size, stride * size}
}

// vectorView returns a slice as a view of one row.
func vectorView[T any](s []T) view {
	data := mem.Bytes(s)
	return view{data, 1, len(data), len(data)}
}

// row returns the memory from the start of row r on.
func (v *view) row(r int) []byte { return v.data[r*v.stride:] }

// overlaps reports whether two views share a byte.
func (v *view) overlaps(w *view) bool { return mem.Overlap(v.data, w.data) && rowsOverlap(v, w) }

func rowsOverlap(v, w *view) bool {
	if v.rows > w.rows {
		v, w = w, v
	}
	distance := mem.Distance(w.data, v.data)
	for r := range v.rows {
		// Only the last row of w that begins before this one ends can reach into it.
		start := distance + r*v.stride
		if last := start + v.width - 1; last >= 0 && min(last/w.stride, w.rows-1)*w.stride+w.width > start {
			return true
		}
	}
	return false
}

// noteRead and noteWrite tell the race detector of the rows, and not of the gaps.
func (v *view) noteRead()  { v.note(mem.NoteRead) }
func (v *view) noteWrite() { v.note(mem.NoteWrite) }

func (v *view) note(access func([]byte)) {
	for r := 0; mem.RaceEnabled && len(v.data) > 0 && r < v.rows; r++ {
		access(v.row(r)[:v.width])
	}
}

// failed puts a function's name before the problem that it met.
func failed(function string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("kernels: %s: %w", function, err)
}

func overlapping(output, input string) error {
	return fmt.Errorf("%s overlaps %s, need separate memory", output, input)
}

// isAligned reports whether every row begins on a cache line.
func (v *view) isAligned() bool { return (mem.Address(v.data)|uintptr(v.stride))%mem.CacheLine == 0 }
