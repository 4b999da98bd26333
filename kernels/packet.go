package kernels

import (
	"fmt"

	"github.com/avokern/avokern/internal/mem"
)

// Interleave4x64 swaps the middle two 64-bit quarters of each packet of width 8,
// so its float32 lanes come out in the order 0 1 4 5 2 3 6 7. Packets of width 4
// and 16 are copied unchanged. A packet holds width float32 or 2·width BF16 values.
//
// dst may be src. It panics on another width, on lengths that differ or are not
// whole packets, and on a partial overlap.
func Interleave4x64[T Float](dst, src []T, width int) {
	size := mem.SizeOf[T]()
	job := newPacketJob("Interleave4x64", mem.Bytes(dst), size, mem.Bytes(src), size)
	job.check(width, 4, 4*width, 4*width, true)
	if width != 8 {
		copyBytes(mem.Bytes(dst), mem.Bytes(src))
		return
	}
	for job.next() {
		interleave4x64(job.to, job.from, job.stream)
	}
}

// ExpandBF16Low widens, exactly, half of each packet of 2·width values into width
// lanes: values 0–3 at width 4, 0–3 and 8–11 at width 8, and 0–15 at width 16.
//
// It panics on another width, on lengths that are not as many whole packets, and
// on an overlap.
func ExpandBF16Low(dst []float32, src []BF16, width int) { expand("ExpandBF16Low", dst, src, width, 0) }

// ExpandBF16High widens the values that [ExpandBF16Low] leaves: 4–7 at width 4,
// 4–7 and 12–15 at width 8, and 16–31 at width 16.
func ExpandBF16High(dst []float32, src []BF16, width int) {
	expand("ExpandBF16High", dst, src, width, 1)
}

func expand(function string, dst []float32, src []BF16, width, half int) {
	job := newPacketJob(function, mem.Bytes(dst), 4, mem.Bytes(src), 2)
	job.check(width, 4, 4*width, 4*width, false)
	for job.next() {
		expandBF16(job.to, job.from, width, half, job.stream)
	}
}

// Load4BF16 widens, exactly, each four values a b c d into a packet of width
// lanes: a b c d, then zeros. It panics as [ExpandBF16Low] does.
func Load4BF16(dst []float32, src []BF16, width int) { load("Load4BF16", dst, src, width, 4) }

// Load2BF16 widens, exactly, each two values a b into a packet of width lanes:
// a b a b, then zeros. It panics as [ExpandBF16Low] does.
func Load2BF16(dst []float32, src []BF16, width int) { load("Load2BF16", dst, src, width, 2) }

func load(function string, dst []float32, src []BF16, width, values int) {
	job := newPacketJob(function, mem.Bytes(dst), 4, mem.Bytes(src), 2)
	job.check(width, 4, 4*width, 2*values, false)
	for job.next() {
		loadBF16(job.to, job.from, width, values, job.stream)
	}
}

// BroadcastLane fills each packet of width elements with its lane 0, 1, 2 or 3:
//
//	dst[i] = src[i-i%width+lane]
//
// The width is 4, 8 or 16, and for float64 also 2. dst may be src. It panics as
// [Interleave4x64] does, and on a lane that the packet lacks.
func BroadcastLane[T float32 | int32 | float64](dst, src []T, width, lane int) {
	size := mem.SizeOf[T]()
	job := newPacketJob("BroadcastLane", mem.Bytes(dst), size, mem.Bytes(src), size)
	job.check(width, 16/size, size*width, size*width, true)
	if lane < 0 || lane >= min(4, width) {
		panic(fmt.Sprintf("kernels: BroadcastLane: lane is %d, need 0 to %d", lane, min(4, width)-1))
	}
	for job.next() {
		if size == 4 {
			broadcastLane32(job.to, job.from, width, lane, job.stream)
		} else {
			broadcastLane64(job.to, job.from, width, lane, job.stream)
		}
	}
}
