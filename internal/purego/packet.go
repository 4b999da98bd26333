package purego

import "github.com/avokern/avokern/internal/mem"

// Interleave4x64 swaps the middle two of every four 8-byte units.
func Interleave4x64(dst, src []byte, _ bool) {
	from, to := mem.Cast[[4][8]byte](src), mem.Cast[[4][8]byte](dst)
	for i := range to {
		p := from[i]
		to[i] = [4][8]byte{p[0], p[2], p[1], p[3]}
	}
}

// ExpandBF16 widens half 0 or 1 of each packet of 2·width bf16 values. A packet
// of width 8 acts as two of width 4.
func ExpandBF16(dst, src []byte, width, half int, _ bool) {
	if width == 8 {
		width = 4
	}
	from, to := mem.Cast[uint16](src), mem.Cast[uint32](dst)
	for at := 0; at < len(to); at += width {
		for i, x := range from[2*at+half*width:][:width] {
			to[at+i] = uint32(x) << 16
		}
	}
}

// LoadBF16 widens each 2 or 4 values, repeated, into the first four of width
// lanes, and clears the others.
func LoadBF16(dst, src []byte, width, values int, _ bool) {
	from, to := mem.Cast[uint16](src), mem.Cast[uint32](dst)
	clear(to)
	for ; len(to) > 0; from, to = from[values:], to[width:] {
		for i := range to[:4] {
			to[i] = uint32(from[i&(values-1)]) << 16
		}
	}
}

// BroadcastLane fills each packet of width elements with one of them.
func BroadcastLane[T uint32 | uint64](dst, src []byte, width, lane int, _ bool) {
	from, to := mem.Cast[T](src), mem.Cast[T](dst)
	for at := 0; at < len(to); at += width {
		x, packet := from[at+lane], to[at:][:width]
		for i := range packet {
			packet[i] = x
		}
	}
}
