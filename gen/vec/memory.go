package vec

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/avokern/avokern/internal/mem"
)

// An Elem is the type of an array's elements.
type Elem int

// The element types. The first three load and store as [F32].
const (
	Float32 Elem = iota
	BFloat16
	Float16
	Float64
	Bits // a bit mask, low bit first, indexed in bytes
	Byte // anything that is only moved
)

// Bytes returns the size of an element.
func (e Elem) Bytes() int {
	return [...]int{Float32: 4, BFloat16: 2, Float16: 2, Float64: 8, Bits: 1, Byte: 1}[e]
}

// A Rounding says how to round, as when a store narrows float32 values. NaN stays NaN.
type Rounding int

// The roundings.
const (
	NearestEven Rounding = iota
	TowardZero
	Down // not for stores
	Up   // not for stores
	// NearestEvenShortNaN is a cheaper NearestEven for bfloat16. Each NaN must
	// have zero in its low 16 bits, as one does that was widened from bfloat16 or
	// that arithmetic made.
	NearestEvenShortNaN
)

// An Array is an address with an element type. Reads and writes go through its
// methods, and need no alignment.
type Array struct {
	k        *Kernel
	at       operand.Mem
	elem     Elem
	rounding Rounding
	stride   *Int  // elements from one lane to the next, if not 1
	stream   *Cond // when to write past the caches
}

// Array returns the array at the address a.
func (a Int) Array(elem Elem) Array { return Array{k: a.k, at: a.memory(), elem: elem} }

// Local returns bytes of stack memory, aligned to a cache line if as long.
func (k *Kernel) Local(bytes int) Array { return Array{k: k, at: k.code.Local(bytes), elem: Byte} }

// At returns the array from element i on. It follows later changes to i.
func (a Array) At(i Int) Array { return a.Plus(a.elem.Bytes(), i) }

// Plus returns the array that begins factor·bytes later, for a factor that is a power of two.
func (a Array) Plus(factor int, bytes Int) Array {
	if a.at.Index != nil {
		panic("an array is indexed twice")
	}
	if factor > 8 {
		factor, bytes = 1, bytes.Mul(Imm(factor))
	}
	a.at = a.at.Idx(bytes.r, uint8(factor))
	return a
}

// Address returns where the array begins.
func (a Array) Address() Int { return a.k.addressOf(a.at) }

// As returns the same memory with another element type.
func (a Array) As(elem Elem) Array {
	a.elem = elem
	return a
}

// PrefetchLine asks for the cache line in which the array begins. It never faults.
func (a Array) PrefetchLine() { a.k.prefetch(a.at) }

// PrefetchFar is PrefetchLine into the second cache, for what is needed much later.
func (a Array) PrefetchFar() { a.k.prefetchFar(a.at) }

// Skip returns the array without its first n elements.
func (a Array) Skip(n int) Array {
	a.at = a.at.Offset(n * a.elem.Bytes())
	return a
}

// Rounded returns the array with another rounding for its stores.
func (a Array) Rounded(mode Rounding) Array {
	a.rounding = mode
	return a
}

// Strided returns the array of every stride-th element.
func (a Array) Strided(stride Int) Array {
	a.stride = &stride
	return a
}

// Streaming returns the array with stores that bypass the caches when wanted
// holds and the address is aligned for it. The kernel must then call Fence.
func (a Array) Streaming(wanted Cond) Array {
	a.stream = &wanted
	return a
}

// Load reads a span of elements, widening them exactly.
func (a Array) Load(s Span) F32 {
	k := a.k
	if a.stride != nil {
		buffer := a.buffer(s)
		a.eachStrided(buffer, s, func(strided, packed operand.Mem) { k.copyElement(strided, packed, a.elem.Bytes()) })
		return buffer.Load(s)
	}
	return F32{k, k.load(a.at, a.elem, s)}
}

// LoadWhere is Load with zero for the elements whose bit in a Bits array is
// clear. The array must not be strided.
func (a Array) LoadWhere(s Span, bits Array) F32 {
	return F32{a.k, a.k.loadWhere(a.at, a.elem, s, bits.at)}
}

// Store writes a span of elements.
func (a Array) Store(s Span, x F32) {
	k := a.k
	if a.stride != nil {
		buffer := a.buffer(s)
		buffer.Store(k.Whole(s.registers), x)
		a.eachStrided(buffer, s, func(strided, packed operand.Mem) { k.copyElement(packed, strided, a.elem.Bytes()) })
		return
	}
	packed := a.pack(stretch(x.regs, s.registers))
	switch {
	case s.tail != nil:
		k.storeTail(a.at, s.tail, a.elem.Bytes(), packed)
	case a.stream == nil:
		k.storeWhole(a.at, packed)
	default:
		aligned := Cond{func() { k.addressOf(a.at).HasAny(min(mem.CacheLine, s.Width()*a.elem.Bytes()) - 1).test() }, jumpIfZero, jumpIfNotZero}
		k.ifAll([]Cond{*a.stream, aligned}, func() { k.streamWhole(a.at, packed) }, func() { k.storeWhole(a.at, packed) })
	}
}

// pack converts a bundle to the bytes that memory will hold.
func (a Array) pack(regs []reg.Register) []reg.Register {
	k := a.k
	switch {
	case a.elem == Float32:
		return regs
	case len(regs) == 1:
		return []reg.Register{lowHalf(a.pack(stretch(regs, 2))[0])}
	case len(regs)%2 != 0:
		panic("16-bit elements are stored from one register or an even number")
	case a.elem == BFloat16:
		return times(len(regs)/2, func(i int) reg.Register { return k.narrowBF16(regs[2*i], regs[2*i+1], a.rounding) })
	case a.elem == Float16:
		return times(len(regs)/2, func(i int) reg.Register {
			return k.joinHalves(k.narrowF16(regs[2*i], a.rounding), k.narrowF16(regs[2*i+1], a.rounding))
		})
	}
	panic("the array does not store float32")
}

// buffer returns stack memory through which a strided span passes.
func (a Array) buffer(s Span) Array {
	return Array{k: a.k, at: a.k.code.Local(s.Width() * a.elem.Bytes()), elem: a.elem, rounding: a.rounding}
}

func (a Array) eachStrided(buffer Array, s Span, visit func(strided, packed operand.Mem)) {
	k, size := a.k, a.elem.Bytes()
	strided, packed := k.addressOf(a.at), k.addressOf(buffer.at)
	k.Repeat(s.count(), func() {
		visit(strided.memory(), packed.memory())
		strided.Set(k.addressOf(strided.Array(a.elem).At(*a.stride).at))
		packed.Advance(Imm(size))
	})
}

// Broadcast returns the first element of a Float32 array in every lane.
func (a Array) Broadcast() F32 { return F32{a.k, a.k.broadcast(a.at, 4)} }

// LoadBits reads a span of a Bits array. Lanes beyond the span are arbitrary.
func (a Array) LoadBits(s Span) Mask { return Mask{a.k, a.k.loadBits(a.at, s)} }

// StoreBits writes the bytes of a Bits array that the span reaches. Their spare
// bits become zero.
func (a Array) StoreBits(s Span, m Mask) {
	if s.tail != nil {
		m = m.And(Mask{a.k, s.tail.lanes})
	}
	a.k.storeBits(a.at, s, stretch(m.regs, s.registers))
}

// Accumulate adds each lane of x to its element of a Float64 array.
func (a Array) Accumulate(x F32) {
	k := a.k
	for i, r := range x.regs {
		at := a.Skip(i * k.Target.Lanes).at
		k.storeWhole(at, k.binary(addFloats, 8, k.widenF32(r), k.loadWhole(at, 2)))
	}
}

// AccumulateTotal adds x's lanes pairwise in float32, and their total to the
// first element of a Float64 array.
func (a Array) AccumulateTotal(x F32) { a.k.addTotalTo(a.at, x.Fold().regs[0]) }

// Prefetch asks for the cache lines of a whole span. It never faults.
func (a Array) Prefetch(s Span) {
	bytes := s.Width() * a.elem.Bytes()
	if a.elem == Bits {
		bytes /= 8
	}
	for offset := 0; offset < bytes; offset += mem.CacheLine {
		a.k.prefetch(a.at.Offset(offset))
	}
}
