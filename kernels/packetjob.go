package kernels

import (
	"math/bits"
	"strconv"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/slicejob"
)

// A packetJob is a slicejob.Job for a function on packets.
type packetJob struct {
	function         string
	dst, src         []byte // what is left
	dstSize, srcSize int    // of an element
	out, shrink      int    // a packet has out bytes in dst, and out>>shrink in src
	isLarge          bool

	to, from []byte // the current piece
	stream   bool
}

func newPacketJob(function string, dst []byte, dstSize int, src []byte, srcSize int) packetJob {
	return packetJob{function: function, dst: dst, dstSize: dstSize, src: src, srcSize: srcSize}
}

// check takes the bytes of a packet in dst and in src.
func (j *packetJob) check(width, narrowest, out, in int, mayBeSrc bool) {
	j.out, j.shrink = out, (bits.TrailingZeros(uint(out))-bits.TrailingZeros(uint(in)))&63
	inPlace := mem.Overlap(j.dst, j.src)
	switch text := strconv.Itoa; {
	case width < narrowest || width > 16 || width&(width-1) != 0:
		widths := "4, 8 or 16"
		if narrowest == 2 {
			widths = "2, " + widths
		}
		j.refuse("width is " + text(width) + ", need " + widths)
	case len(j.dst)&(out-1) != 0:
		j.refuse("len(dst) is " + text(len(j.dst)/j.dstSize) + ", need whole packets of " + text(out/j.dstSize))
	case len(j.src) != len(j.dst)>>j.shrink:
		j.refuse("len(src) is " + text(len(j.src)/j.srcSize) + ", need " + text(len(j.dst)>>j.shrink/j.srcSize) +
			" for the " + text(len(j.dst)/out) + " packets of dst")
	case inPlace && !mayBeSrc:
		j.refuse("dst overlaps src, need separate memory")
	case inPlace && !mem.Same(j.dst, j.src):
		j.refuse("dst overlaps src in part, need the very same slice or separate memory")
	}
	mem.NoteRead(j.src)
	mem.NoteWrite(j.dst)
	j.isLarge = len(j.dst)+len(j.src) > mem.StreamAbove && !inPlace
}

func (j *packetJob) refuse(problem string) { panic("kernels: " + j.function + ": " + problem) }

// next moves to the next piece, if there is one. In a long job, a first piece of
// whole packets aligns the rest if it can.
func (j *packetJob) next() bool {
	n, head := min(len(j.dst), maxCallBytes), mem.ToNextLine(j.dst)
	if n > 4*slicejob.Short && head > 0 && head&(j.out-1) == 0 {
		n = head
	}
	j.stream = j.isLarge && head == 0
	j.to, j.dst = j.dst[:n], j.dst[n:]
	j.from, j.src = j.src[:n>>j.shrink], j.src[n>>j.shrink:]
	return n > 0
}
