package harness

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/avokern/avokern/internal/mem"
)

// A buffer is one slice argument.
type buffer struct {
	name      string
	data      []byte
	elemBytes int
	isOutput  bool
	traits

	region        *region
	before, after []byte // guard values
}

type traits struct {
	optional, setsLength, mayBeLonger bool
	witness                           bool
	mayBe                             string
	unusedEnd                         int
}

// A Trait is a freedom that an argument has.
type Trait func(*traits)

// Optional marks an argument that may be nil.
func Optional(t *traits) { t.optional = true }

// MayBeLonger marks an argument that may be longer than the call needs.
func MayBeLonger(t *traits) { t.mayBeLonger = true }

// Witness marks an output that is no argument of the function, but where the
// subject shows an opaque result. It is never spoiled.
func Witness(t *traits) { t.witness = true }

// UnusedEnd marks an argument whose last bytes a call needs and does not touch.
func UnusedEnd(bytes int) Trait { return func(t *traits) { t.unusedEnd = bytes } }

// SetsLength marks, if on, an argument whose length no other can contradict.
func SetsLength(on bool) Trait { return func(t *traits) { t.setsLength = on } }

// MayBe marks an output that may be the very same slice as an earlier input.
func MayBe(input string) Trait { return func(t *traits) { t.mayBe = input } }

// In returns an input of n elements. Fill it before Setup returns; it is
// read-only after that.
func In[T any](t *Trial, name string, n int, traits ...Trait) []T {
	return mem.Cast[T](t.add(&buffer{name: name, elemBytes: mem.SizeOf[T]()}, n, traits))
}

// Out returns an output of n elements, full of guard values unless Setup fills
// it. Any that the pure Go kernel leaves, the assembly must leave too.
func Out[T any](t *Trial, name string, n int, traits ...Trait) []T {
	return mem.Cast[T](t.add(&buffer{name: name, elemBytes: mem.SizeOf[T](), isOutput: true}, n, traits))
}

// Get returns an argument by name, or nil if the trial has none.
func Get[T any](t *Trial, name string) []T {
	if b := t.find(name); b != nil {
		return mem.Cast[T](b.data)
	}
	return nil
}

func (t *Trial) find(name string) *buffer {
	if i := slices.IndexFunc(t.buffers, func(b *buffer) bool { return b.name == name }); i >= 0 {
		return t.buffers[i]
	}
	return nil
}

// Guard is the bits of a guard value. It is a NaN in float32 and in both 16-bit
// types, and one that no arithmetic makes.
const Guard uint32 = 0xFFA5FFA5

var guard = bytes.Repeat(binary.LittleEndian.AppendUint32(nil, Guard), margin/4)

// margin is how many guard bytes lie on each side of an argument.
const margin = 512

// FillGuard fills b with guard values.
func FillGuard(b []byte) {
	for len(b) > 0 {
		b = b[copy(b, guard):]
	}
}

func isGuard(b []byte) bool { return bytes.Equal(b, guard[:len(b)]) }

func (t *Trial) add(b *buffer, n int, traits []Trait) []byte {
	for _, set := range traits {
		set(&b.traits)
	}
	size := t.fault.length(b.name, n) * b.elemBytes
	switch {
	case size < 0: // nil
	case b.name == t.inPlace:
		b.data, b.region = t.find(b.mayBe).data, t.find(b.mayBe).region
	case t.fault.kind == overlap && b.name == t.fault.name:
		other := t.find(t.fault.other)
		b.data, b.region = other.region.overlapping(other.data, size, b.elemBytes), other.region
		other.after = nil
	default:
		b.region = t.arena.region(size, t.place)
		b.before, b.data, b.after = b.region.cut(size, b.elemBytes, len(t.buffers), t.place)
		FillGuard(b.before)
		FillGuard(b.data)
		FillGuard(b.after)
	}
	t.buffers = append(t.buffers, b)
	return b.data
}

// seal makes the inputs read-only.
func (t *Trial) seal() {
	for _, b := range t.buffers {
		written := func(o *buffer) bool { return o.isOutput && o.region == b.region }
		if b.region != nil && !slices.ContainsFunc(t.buffers, written) {
			b.region.setWritable(false)
		}
	}
}

func (t *Trial) checkMargins() error {
	for _, b := range t.buffers {
		if !isGuard(b.before) || !isGuard(b.after) {
			return fmt.Errorf("memory next to %s was written", b.name)
		}
	}
	return nil
}

// eachDifference reports the first output element whose bits differ between two
// trials in a way that matters to differs.
func eachDifference(got, want *Trial, differs func(got, want []byte) bool) error {
	for i, w := range want.buffers {
		g := got.buffers[i]
		if !w.isOutput || bytes.Equal(g.data, w.data) {
			continue
		}
		for at := 0; at < len(w.data); at += w.elemBytes {
			a, b := g.data[at:][:w.elemBytes], w.data[at:][:w.elemBytes]
			if !bytes.Equal(a, b) && differs(a, b) {
				return fmt.Errorf("%s[%d] of %d has the bytes % x, want % x", w.name, at/w.elemBytes, len(w.data)/w.elemBytes, a, b)
			}
		}
	}
	return nil
}

func identical(got, want *Trial) error {
	return eachDifference(got, want, func(_, _ []byte) bool { return true })
}

// Value returns x or, now and then in a trial with special values, one of those.
func (t *Trial) Value(x float32) float32 {
	if !t.Special || t.Rand.IntN(max(t.Size/2, 8)) != 0 {
		return x
	}
	specials := []uint32{
		0x7FC00000, 0x7F800001, 0xFFFFFFFF, 0x7FFFFFFF, // NaNs
		0x7F800000, 0xFF800000, 0, 0x80000000, 1, 0x807FFFFF, 0x00400000,
	}
	return math.Float32frombits(specials[t.Rand.IntN(len(specials))])
}
