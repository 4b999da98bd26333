package kernels

import (
	"fmt"
	"iter"

	"github.com/avokern/avokern/internal/mem"
)

// maxCall is the most elements that one call into assembly works through. The
// runtime cannot interrupt assembly, so a collection waits for that call.
const maxCall = 128 << 10

// A piece is the part of a slice function's work that goes into one call.
type piece struct {
	lo, hi int
	stream bool
}

// pieces checks the arguments of a slice function, and cuts up its work.
func pieces[D, S any](function string, dst []D, src []S) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		first := firstPiece(function, dst, src)
		for p := first; p.lo < len(dst) && yield(p); {
			p.lo, p.hi = p.hi, p.hi+min(maxCall, len(dst)-p.hi)
		}
	}
}

func firstPiece[D, S any](function string, dst []D, src []S) piece {
	if len(dst) != len(src) {
		panic(fmt.Sprintf("kernels: %s: len(dst) is %d, need len(src), which is %d", function, len(dst), len(src)))
	}
	written, read := mem.Bytes(dst), mem.Bytes(src)
	if mem.Overlap(written, read) {
		panic(fmt.Sprintf("kernels: %s: dst overlaps src, need separate memory", function))
	}
	mem.NoteRead(read)
	mem.NoteWrite(written)

	// Aligned stores are faster, which repays an extra call on all but short slices.
	const alignAbove = 1024
	p := piece{hi: min(len(dst), maxCall), stream: len(written)+len(read) > mem.StreamAbove}
	if head := mem.ToNextLine(dst); head > 0 && len(dst) > alignAbove {
		p.hi = head
	}
	return p
}
