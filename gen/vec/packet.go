package vec

import (
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A Shuffle rearranges packets. It says which 16-bit word of its input becomes
// word i of its output, or gives Zero.
type Shuffle func(i int) int

// Zero is what a Shuffle gives for a word of zero bits.
const Zero = -1

// packets returns the shuffle that turns every in units into out units, each of
// some words, taking unit pick(i) of a packet for its unit i.
func packets(in, out, words int, pick func(i int) int) Shuffle {
	return func(i int) int {
		packet, unit := i/words/out, i/words%out
		if pick(unit) == Zero {
			return Zero
		}
		return (packet*in+pick(unit))*words + i%words
	}
}

// widened returns the shuffle that widens the bf16 values which s picks.
func (s Shuffle) widened() Shuffle {
	return func(i int) int {
		if i%2 == 0 {
			return Zero
		}
		return s(i / 2)
	}
}

// widenBF16From widens consecutive values.
func widenBF16From(first int) Shuffle {
	return Shuffle(func(i int) int { return first + i }).widened()
}

// ExpandBF16 widens half 0 or 1 of each packet of 2·width bf16 values. A packet
// of width 8 acts as two of width 4.
func ExpandBF16(width, half int) Shuffle {
	if width == 8 {
		width = 4
	}
	return packets(2*width, width, 1, func(i int) int { return half*width + i }).widened()
}

// LoadBF16 widens each 2 or 4 values, repeated, into the first four of width
// lanes. The other lanes are zero.
func LoadBF16(values, width int) Shuffle {
	return packets(values, width, 1, func(i int) int {
		if i >= 4 {
			return Zero
		}
		return i % values
	}).widened()
}

// BroadcastLane fills each packet of width elements with one of them.
func BroadcastLane(elemBytes, width, lane int) Shuffle {
	return packets(width, width, elemBytes/2, func(int) int { return lane })
}

// Interleave4x64 swaps the middle two of every four 64-bit units.
func Interleave4x64() Shuffle {
	return packets(4, 4, 4, func(i int) int { return [4]int{0, 2, 1, 3}[i] })
}

// From returns s without its first bytes of output.
func (s Shuffle) From(bytes int) Shuffle { return func(i int) int { return s(bytes/2 + i) } }

// window returns the least aligned power of two of bytes, 4 or more, that holds
// the input of s's first bytes of output. Its size is 0 if those are all zero.
func (s Shuffle) window(bytes int) (start, size int) {
	var words []int
	for i := range bytes / 2 {
		if s(i) != Zero {
			words = append(words, s(i))
		}
	}
	if words == nil {
		return 0, 0
	}
	lo, hi := 2*slices.Min(words), 2*slices.Max(words)
	size = max(4, 1<<bits.Len(uint(lo^hi)))
	return lo &^ (size - 1), size
}

// LoadShuffled returns the first bytes of what s makes of the array. It reads
// within the least aligned power of two of bytes that holds their input.
func (a Array) LoadShuffled(s Shuffle, bytes int) Bytes {
	return Bytes{a.k, a.k.loadShuffled(a.at, s, bytes)}
}

func (k *Kernel) loadShuffled(at operand.Mem, s Shuffle, bytes int) reg.Register {
	start, size := s.window(bytes)
	switch {
	case size == 0:
		return k.ZeroBytes(bytes).r
	case size > k.Target.RegisterBytes():
		panic("a shuffle takes one register from more than one")
	}
	at = at.Offset(start)
	// The window repeats, so a word is found at any place that is the same modulo its size.
	x := k.loadRepeated(at, size, max(size, bytes))
	isDone, staysInChunks, movesPairs := true, true, true
	for i := range bytes / 2 {
		from := s(i)
		isDone = isDone && from != Zero && (2*from-2*i)%size == 0
		staysInChunks = staysInChunks && (from == Zero || size <= ChunkBytes || (2*from-start)/ChunkBytes == 2*i%size/ChunkBytes)
		movesPairs = movesPairs && from != Zero && from == s(i&^1)&^1+i%2
	}
	local := Shuffle(func(i int) int {
		if i >= bytes/2 || s(i) == Zero {
			return Zero
		}
		return s(i) - start/2
	})
	switch {
	case isDone:
	case staysInChunks:
		x = k.pickInChunks(x, func(i int) int { return 2*local(i/2) + i%2 })
	case movesPairs:
		x = k.pick32(x, func(i int) int { return max(local(2*i), 0) / 2 })
	default:
		x = k.pick16(x, local)
	}
	return low(x, bytes)
}
