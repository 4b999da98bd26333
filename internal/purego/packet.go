package purego

import "github.com/avokern/avokern/internal/mem"

// Interleave4x64 swaps the middle two of every four 8-byte units.
func Interleave4x64(dst, src []byte, _ bool) {
	from, to := mem.Cast[[4]uint64](src), mem.Cast[[4]uint64](dst)
	for i := range to {
		p, q := &from[i], &to[i]
		q[0], q[1], q[2], q[3] = p[0], p[2], p[1], p[3]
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
	if width > 4 {
		clear(to)
	}
	for i, at := 0, 0; at < len(to); i, at = i+values, at+width {
		low, high, q := from[i:i+2], from[i+values-2:i+values], to[at:at+4]
		q[0], q[1], q[2], q[3] = uint32(low[0])<<16, uint32(low[1])<<16, uint32(high[0])<<16, uint32(high[1])<<16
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
