package kernels_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

// zeroLane marks a lane that is cleared.
const zeroLane = -1

// packetTable says, for each width, where each lane of the result comes from.
var packetTable = map[int]struct{ interleave, low, high []int }{
	4: {[]int{0, 1, 2, 3}, []int{0, 1, 2, 3}, []int{4, 5, 6, 7}},
	8: {[]int{0, 1, 4, 5, 2, 3, 6, 7}, []int{0, 1, 2, 3, 8, 9, 10, 11}, []int{4, 5, 6, 7, 12, 13, 14, 15}},
	16: {
		[]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		[]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		[]int{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	},
}

// shuffled picks the given lanes from each packet of size values.
func shuffled[T any](src []T, size int, lanes []int) []T {
	dst := make([]T, len(src)/size*len(lanes))
	for p := range len(src) / size {
		for i, lane := range lanes {
			if lane != zeroLane {
				dst[p*len(lanes)+i] = src[p*size+lane]
			}
		}
	}
	return dst
}

// withOddValues returns noise in which many values of every floating-point type
// are signalling or quiet NaNs with payloads, or subnormal.
func withOddValues[T any](r *rand.Rand, n int) []T {
	s := noise[T](r, n)
	halves := mem.Cast[uint16](s)
	for i := range min(len(halves), 500) {
		halves[i] = pick(r, halves[i], halves[i], 0x7F81, 0xFFA3, 0x7FF1, 0xFFFF, 0x0001, 0x8000)
	}
	return s
}

// eachPacketCount runs a check with few packets, with enough for several calls, and with streaming stores.
func eachPacketCount(t *testing.T, check func(t *testing.T, r *rand.Rand, width, packets int)) {
	harness.EachTarget(t, func(t *testing.T) {
		r := seeded(0)
		for _, width := range packetWidths {
			for _, packets := range thinned(append(upTo(35), 140_000/width+1), []int{1, 19}) {
				check(t, r, width, packets)
			}
		}
		streamAlways(t)
		for _, width := range packetWidths {
			for range thinned(10, 1) {
				check(t, r, width, thinned(500, 40)+r.IntN(8))
			}
		}
	})
}

func TestInterleave4x64(t *testing.T) {
	eachPacketCount(t, func(t *testing.T, r *rand.Rand, width, packets int) {
		checkInterleave[float32](t, r, width, packets)
		checkInterleave[kernels.BF16](t, r, width, packets)
	})
}

func checkInterleave[T kernels.Float](t *testing.T, r *rand.Rand, width, packets int) {
	n := packets * width * 4 / mem.SizeOf[T]()
	src, dst := withOddValues[T](r, n), noise[T](r, n)
	want := mem.Cast[T](shuffled(mem.Cast[[4]byte](src), width, packetTable[width].interleave))
	kernels.Interleave4x64(dst, src, width)
	wantBits(t, dst, want, "%T, width %d", dst, width)
	kernels.Interleave4x64(src, src, width)
	wantBits(t, src, want, "%T, width %d, in place", dst, width)
}

func TestWideningPackets(t *testing.T) {
	eachPacketCount(t, func(t *testing.T, r *rand.Rand, width, packets int) {
		zeros := slices.Repeat([]int{zeroLane}, width-4)
		for _, c := range []struct {
			name  string
			call  func([]float32, []kernels.BF16, int)
			takes int
			lanes []int
		}{
			{"ExpandBF16Low", kernels.ExpandBF16Low, 2 * width, packetTable[width].low},
			{"ExpandBF16High", kernels.ExpandBF16High, 2 * width, packetTable[width].high},
			{"Load4BF16", kernels.Load4BF16, 4, append([]int{0, 1, 2, 3}, zeros...)},
			{"Load2BF16", kernels.Load2BF16, 2, append([]int{0, 1, 0, 1}, zeros...)},
		} {
			src, dst := withOddValues[kernels.BF16](r, packets*c.takes), noise[float32](r, packets*width)
			want := make([]uint32, len(dst))
			for i, value := range shuffled(src, c.takes, c.lanes) {
				want[i] = uint32(value) << 16
			}
			c.call(dst, src, width)
			wantBits(t, mem.Cast[uint32](dst), want, "%s, width %d", c.name, width)
		}
	})
}

func TestBroadcastLane(t *testing.T) {
	eachPacketCount(t, func(t *testing.T, r *rand.Rand, width, packets int) {
		for _, lane := range thinned(upTo(3), []int{r.IntN(4)}) {
			checkBroadcast[float32](t, r, width, packets, lane)
			checkBroadcast[int32](t, r, width, packets, lane)
			checkBroadcast[float64](t, r, width, packets, lane)
			if width == 4 {
				checkBroadcast[float64](t, r, 2, packets, lane%2)
			}
		}
	})
}

func checkBroadcast[T float32 | int32 | float64](t *testing.T, r *rand.Rand, width, packets, lane int) {
	src, dst := withOddValues[T](r, packets*width), noise[T](r, packets*width)
	want := shuffled(src, width, slices.Repeat([]int{lane}, width))
	kernels.BroadcastLane(dst, src, width, lane)
	wantBits(t, dst, want, "%T, lane %d of %d", dst, lane, width)
	kernels.BroadcastLane(src, src, width, lane)
	wantBits(t, src, want, "%T, lane %d of %d, in place", dst, lane, width)
}

func TestPacketsRefuse(t *testing.T) {
	r := seeded(0)
	dst, src, halves, doubles := noise[float32](r, 64), noise[float32](r, 64), noise[kernels.BF16](r, 128), noise[float64](r, 8)
	before := slices.Clone(dst)
	refuses := func(call func(), words ...string) {
		t.Helper()
		wantError(t, panicOf(call), words...)
		wantBits(t, dst, before, "after the refusal with %q", words)
	}
	for name, call := range map[string]func(n, width int){
		"Interleave4x64": func(n, width int) { kernels.Interleave4x64(dst[:n], src[:n], width) },
		"ExpandBF16Low":  func(n, width int) { kernels.ExpandBF16Low(dst[:n], halves[:2*n], width) },
		"ExpandBF16High": func(n, width int) { kernels.ExpandBF16High(dst[:n], halves[:2*n], width) },
		"Load4BF16":      func(n, width int) { kernels.Load4BF16(dst[:n], halves[:n/2], width) },
		"Load2BF16":      func(n, width int) { kernels.Load2BF16(dst[:n], halves[:n/4], width) },
		"BroadcastLane":  func(n, width int) { kernels.BroadcastLane(dst[:n], src[:n], width, 0) },
	} {
		for _, width := range []int{0, -4, 1, 2, 12, 32} {
			refuses(func() { call(0, width) }, fmt.Sprintf("kernels: %s: width is %d", name, width))
			refuses(func() { call(64, width) }, fmt.Sprintf("kernels: %s: width is %d", name, width))
		}
		refuses(func() { call(12, 8) }, name, "len(") // a packet and a half
	}
	refuses(func() { kernels.Interleave4x64(halves[:8], halves[8:16], 8) }, "Interleave4x64", "is 8", "16")
	refuses(func() { kernels.BroadcastLane(dst, src, 8, 4) }, "BroadcastLane", "lane is 4")
	refuses(func() { kernels.BroadcastLane(dst, src, 8, -1) }, "BroadcastLane", "lane is -1")
	refuses(func() { kernels.BroadcastLane(doubles, doubles, 2, 2) }, "BroadcastLane", "lane is 2")
	refuses(func() { kernels.BroadcastLane(doubles, doubles, 1, 0) }, "BroadcastLane", "width is 1", "2, 4, 8 or 16")
	refuses(func() { kernels.ExpandBF16Low(dst, mem.Cast[kernels.BF16](dst), 8) }, "ExpandBF16Low", "dst overlaps src")
}
