// Package slicejob checks the arguments of a function on slices, and cuts up its work.
package slicejob

import (
	"strconv"

	"github.com/avokern/avokern/internal/mem"
)

// MaxCall is the most elements that one call into assembly works through. The
// runtime cannot interrupt assembly, so a collection waits for that call.
// Functions that take long over an element use smaller pieces.
const MaxCall = 128 << 10

// A Job checks the arguments of a slice function, and cuts up its work.
//
// Its messages are built without fmt, through which every argument would escape.
type Job struct {
	function              string
	dstName               string
	measure               string // the argument whose length is n
	n                     int
	dst                   []byte
	writesMask, readsMask bool

	inputBytes int
	inPlace    bool
	Piece      int // the most elements in a piece

	Lo, Hi int  // the current piece
	Stream bool // whether it should be written past the caches
}

// SlowPiece keeps a call under half a millisecond at 400 ns an element.
const SlowPiece = 1 << 10

// New starts the job of a function, whose name begins with its package's. It is small enough to be inlined, which spares copying the job.
func New(function string, dst []byte, n int) Job {
	return Job{function: function, dstName: "dst", measure: "dst", n: n, dst: dst, Piece: MaxCall}
}

// NewMask is New for a dst of one bit for each of the n elements of measure.
func NewMask(function string, dst []byte, measure string, n int) Job {
	j := New(function, dst, n)
	j.measure, j.writesMask = measure, true
	if len(dst) != maskLen(n) {
		j.refuseMask("dst", len(dst))
	}
	return j
}

// Read checks an input that dst may replace.
func (j *Job) Read(name string, x []float32) {
	j.ReadBytes(name, len(x), mem.Bytes(x), !j.writesMask)
}

// ReadMask checks an input of one bit an element.
func (j *Job) ReadMask(name string, mask []byte) {
	if len(mask) != maskLen(j.n) {
		j.refuseMask(name, len(mask))
	}
	j.readsMask = true
	j.ReadBytes(name, j.n, mask, false)
}

// ReadBytes checks an input of n elements of any type.
func (j *Job) ReadBytes(name string, n int, data []byte, mayBeDst bool) {
	switch {
	case n != j.n:
		j.Refuse("len(" + name + ") is " + strconv.Itoa(n) + ", need len(" + j.measure + "), which is " + strconv.Itoa(j.n))
	case !mem.Overlap(j.dst, data):
		j.inputBytes += len(data)
	case !mayBeDst:
		j.Refuse(j.dstName + " overlaps " + name + ", need separate memory")
	case !mem.Same(j.dst, data):
		j.Refuse(j.dstName + " overlaps " + name + " in part, need the very same slice or separate memory")
	default:
		j.inPlace = true
	}
	mem.NoteRead(data)
}

func (j *Job) refuseMask(name string, length int) {
	j.Refuse("len(" + name + ") is " + strconv.Itoa(length) + ", need " + strconv.Itoa(maskLen(j.n)) +
		" for the " + strconv.Itoa(j.n) + " elements of " + j.measure)
}

// Refuse panics.
func (j *Job) Refuse(problem string) { panic(j.function + ": " + problem) }

// Next moves to the next piece, if there is one.
func (j *Job) Next() bool {
	if j.Hi == 0 {
		mem.NoteWrite(j.dst)
	}
	j.Lo, j.Hi = j.Hi, j.n
	if j.n-j.Lo > Short {
		j.cut()
	}
	return j.Lo < j.n
}

// Short is a length that is not worth an extra call to align dst.
const Short = 1024

func (j *Job) cut() {
	j.Stream = len(j.dst)+j.inputBytes > mem.StreamAbove && !j.inPlace
	j.Hi = j.Lo + min(j.Piece, j.n-j.Lo)
	if j.Lo > 0 || j.writesMask {
		return
	}
	// A short first piece aligns the rest, as long as they begin on a byte of a mask.
	if head := mem.ToNextLine(j.dst) / (len(j.dst) / j.n); head > 0 && (head%8 == 0 || !j.readsMask) {
		j.Hi = head
	}
}

func maskLen(n int) int { return (n + 7) / 8 }

// A Slice is an argument of a function with several outputs.
type Slice struct {
	Name string
	Len  int
	Data []byte
}

// StartMany makes a zero Job that of a function with several outputs, which come
// first among the slices, and checks them all.
func (j *Job) StartMany(function string, outputs int, slices []Slice) {
	j.function, j.measure, j.n = function, slices[0].Name, slices[0].Len
	// The first output comes last, and stays as the one that pieces are aligned to.
	for i := outputs - 1; i >= 0; i-- {
		j.dstName, j.dst, j.inputBytes = slices[i].Name, slices[i].Data, 0
		for k := i + 1; k < len(slices); k++ {
			if s := &slices[k]; s.Len != j.n || mem.RaceEnabled || mem.Overlap(j.dst, s.Data) {
				j.ReadBytes(s.Name, s.Len, s.Data, k >= outputs)
			} else {
				j.inputBytes += len(s.Data)
			}
		}
		mem.NoteWrite(j.dst)
	}
}
