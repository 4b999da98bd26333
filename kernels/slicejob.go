package kernels

import (
	"strconv"

	"github.com/avokern/avokern/internal/mem"
)

// maxCall is the most elements that one call into assembly works through. The
// runtime cannot interrupt assembly, so a collection waits for that call.
// Functions that take long over an element use smaller pieces.
const maxCall = 128 << 10

// maxCallBytes is maxCall for what is only moved.
const maxCallBytes = 4 * maxCall

// A sliceJob checks the arguments of a slice function, and cuts up its work.
//
// Its messages are built without fmt, through which every argument would escape.
type sliceJob struct {
	function              string
	measure               string // the argument whose length is n
	n                     int
	dst                   []byte
	writesMask, readsMask bool

	inputBytes int
	inPlace    bool
	piece      int

	lo, hi int // the current piece
	stream bool
}

// slowPiece keeps a call under half a millisecond at 400 ns an element.
const slowPiece = 1 << 10

// isOnePiece, suits and suitsMask are quick tests, small enough to be inlined, that a
// sliceJob would do nothing but make one plain call.
func isOnePiece(dst []float32, piece int) bool {
	return !mem.RaceEnabled && (len(dst) <= shortSlice || len(dst) <= piece && mem.Address(dst)%mem.CacheLine == 0 && 16*len(dst) <= mem.StreamAbove)
}

func suits(dst, x []float32) bool {
	distance, bytes := mem.Address(dst)-mem.Address(x), uintptr(4*len(dst))
	return len(x) == len(dst) && (distance == 0 || distance >= bytes && -distance >= bytes)
}

func suitsMask(mask Mask, x []float32) bool {
	distance := mem.Address(mask) - mem.Address(x)
	return len(mask) == MaskLen(len(x)) && distance >= uintptr(4*len(x)) && -distance >= uintptr(len(mask))
}

// newSliceJob is small enough to be inlined, which spares copying the job.
func newSliceJob(function string, dst []byte, n int) sliceJob {
	return sliceJob{function: function, measure: "dst", n: n, dst: dst, piece: maxCall}
}

func newMaskJob(function string, dst Mask, measure string, n int) sliceJob {
	j := newSliceJob(function, dst, n)
	j.measure, j.writesMask = measure, true
	if len(dst) != MaskLen(n) {
		j.refuseMask("dst", len(dst))
	}
	return j
}

// read checks an input that dst may replace.
func (j *sliceJob) read(name string, x []float32) {
	j.readBytes(name, len(x), mem.Bytes(x), !j.writesMask)
}

func (j *sliceJob) readMask(name string, mask Mask) {
	if len(mask) != MaskLen(j.n) {
		j.refuseMask(name, len(mask))
	}
	j.readsMask = true
	j.readBytes(name, j.n, mask, false)
}

func (j *sliceJob) readBytes(name string, n int, data []byte, mayBeDst bool) {
	switch {
	case n != j.n:
		j.refuse("len(" + name + ") is " + strconv.Itoa(n) + ", need len(" + j.measure + "), which is " + strconv.Itoa(j.n))
	case !mem.Overlap(j.dst, data):
		j.inputBytes += len(data)
	case !mayBeDst:
		j.refuse("dst overlaps " + name + ", need separate memory")
	case !mem.Same(j.dst, data):
		j.refuse("dst overlaps " + name + " in part, need the very same slice or separate memory")
	default:
		j.inPlace = true
	}
	mem.NoteRead(data)
}

func (j *sliceJob) refuseMask(name string, length int) {
	j.refuse("len(" + name + ") is " + strconv.Itoa(length) + ", need " + strconv.Itoa(MaskLen(j.n)) +
		" for the " + strconv.Itoa(j.n) + " elements of " + j.measure)
}

func (j *sliceJob) refuse(problem string) { panic("kernels: " + j.function + ": " + problem) }

// next moves to the next piece, if there is one.
func (j *sliceJob) next() bool {
	if j.hi == 0 {
		mem.NoteWrite(j.dst)
	}
	j.lo, j.hi = j.hi, j.n
	if j.n-j.lo > shortSlice {
		j.cut()
	}
	return j.lo < j.n
}

// shortSlice is a length that is not worth an extra call to align dst.
const shortSlice = 1024

func (j *sliceJob) cut() {
	j.stream = len(j.dst)+j.inputBytes > mem.StreamAbove && !j.inPlace
	j.hi = j.lo + min(j.piece, j.n-j.lo)
	if j.lo > 0 || j.writesMask {
		return
	}
	// A short first piece aligns the rest, as long as they begin on a byte of a mask.
	if head := mem.ToNextLine(j.dst) / (len(j.dst) / j.n); head > 0 && (head%8 == 0 || !j.readsMask) {
		j.hi = head
	}
}
