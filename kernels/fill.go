package kernels

import (
	"fmt"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/slicejob"
)

// Arange counts from start in steps:
//
//	dst[i] = float32(math.FMA(float64(i), float64(step), float64(start)))
//
// Errors do not add up from one element to the next.
func Arange(dst []float32, start, step float32) {
	job := slicejob.New("kernels: Arange", mem.Bytes(dst), len(dst))
	for job.Next() {
		arange(dst[job.Lo:job.Hi], float64(job.Lo), float64(start), float64(step), job.Stream)
	}
}

// LoadPartial copies all of src to the start of dst, and sets the rest of dst to
// zero. It panics if src is the longer, or if they overlap and begin apart.
func LoadPartial(dst, src []float32) {
	checkPartial("LoadPartial", "src", "dst", src, dst)
	Copy(dst[:len(src)], src)
	Fill(dst[len(src):], 0)
}

// StorePartial fills dst from the start of src. It panics if dst is the longer,
// or if they overlap and begin apart.
func StorePartial(dst, src []float32) {
	checkPartial("StorePartial", "dst", "src", dst, src)
	Copy(dst, src[:len(dst)])
}

func checkPartial(function, partName, wholeName string, part, whole []float32) {
	if len(part) > len(whole) {
		panic(fmt.Sprintf("kernels: %s: len(%s) is %d, need at most len(%s), which is %d", function, partName, len(part), wholeName, len(whole)))
	}
	if mem.Overlap(mem.Bytes(part), mem.Bytes(whole)) && &part[0] != &whole[0] {
		panic(fmt.Sprintf("kernels: %s: dst overlaps src in part, need the same start or separate memory", function))
	}
}

// copyBytes is Copy for any elements, whose slices have been checked.
func copyBytes(dst, src []byte) {
	if mem.Same(dst, src) {
		return
	}
	stream := 2*len(dst) > mem.StreamAbove
	for len(dst) > 0 {
		n, head := min(len(dst), maxCallBytes), mem.ToNextLine(dst)
		if stream && head > 0 {
			n = head
		} else if stream && n > mem.CacheLine {
			n &= -mem.CacheLine
		}
		copyRows(dst, src, 1, n, 0, 0, stream && n%mem.CacheLine == 0)
		dst, src = dst[n:], src[n:]
	}
}
