package vec

import (
	"bytes"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// AVX2 is Haswell, Zen and everything since. Its masks are vectors whose lanes
// are all ones or all zeros.
var AVX2 = &Target{
	Name:            "AVX2",
	Level:           "AVX2",
	Lanes:           8,
	extensions:      []string{"CMOV", "MMX+", "AVX", "AVX2", "FMA3", "F16C", "BMI", "BMI2"}, // avo files SFENCE and PREFETCH under MMX+
	vectorRegisters: 16,
	backend:         func(k *Kernel) backend { return avx2{k} },
}

type avx2 struct{ k *Kernel }

func (t avx2) splat(lane []byte) reg.Register {
	return t.k.constant(reg.KindVector, bytes.Repeat(lane, 32/len(lane)), moveVector, 0)
}

func (t avx2) compare(predicate uint8, laneBytes int, a, b reg.Register) reg.Register {
	return t.k.vector(compareFloats.of(laneBytes), operand.U8(predicate), b, a)
}

func (t avx2) greaterInts(laneBytes int, a, b reg.Register) reg.Register {
	return t.k.vector(compareGreater.of(laneBytes), b, a)
}

func (t avx2) combineMasks(op logic, a, b reg.Register) reg.Register {
	return t.k.lanewise([]lanewise{both: andBits, either: orBits, secondOnly: secondBitsOnly}[op], 4, a, b)
}

func (t avx2) testMask(mask reg.Register) { t.k.do(x86.VTESTPS, mask, mask) }

func (t avx2) keep(_ int, mask, x reg.Register) reg.Register {
	return t.k.lanewise(andBits, 4, mask, x)
}

func (t avx2) blend(_ int, mask, a, b reg.Register) reg.Register {
	return t.k.vector(x86.VBLENDVPS, mask, a, b)
}

func (t avx2) round(x reg.Register, laneBytes int, mode Rounding) reg.Register {
	return t.k.vector(byWidth{x86.VROUNDPS, x86.VROUNDPD}.of(laneBytes), mode.control(), x)
}

// scale multiplies twice, since 2^n itself may be out of range.
func (t avx2) scale(a, n F32) F32 {
	biased := ToInts(n).Add(2 * 127)
	first := biased.Shr(1)
	return a.Mul(first.Shl(23).Floats()).Mul(biased.Sub(first).Shl(23).Floats())
}

func (t avx2) normalize(a F32) (m, e F32) {
	const twoThirds = 0x3F2AAAAB
	subnormal := a.Less(0x1p-126)
	offset := subnormal.Select(a.Mul(0x1p23), a).Bits().Sub(twoThirds)
	return offset.And(1<<23 - 1).Add(twoThirds).Floats(), ToFloats(offset.Sar(23)).Sub(subnormal.Keep(23))
}

func (t avx2) logEdges(x, y F32) F32 {
	// A mask's lanes are NaN where it holds.
	y = x.Less(math.Inf(1)).Select(y, x).Bits().Or(Ints[float32](x.Less(0))).Floats()
	return x.Equal(0).Select(math.Inf(-1), y)
}

func (t avx2) upperHalf(x reg.Register) reg.Register {
	return t.k.shortVector(16, x86.VEXTRACTF128, operand.U8(1), x)
}

func (t avx2) joinHalves(a, b reg.Register) reg.Register {
	return t.k.vector(x86.VINSERTF128, operand.U8(1), lowHalf(b), a)
}

func (t avx2) chunkOps() chunkOps {
	return chunkOps{x86.VINSERTI128, x86.VEXTRACTI128, x86.VBROADCASTI128}
}

func (t avx2) joinChunks(c []Chunk) reg.Register {
	if c[0].Index == 0 && c[1].Index == 0 { // cheaper than the general form on Zen
		return t.k.insert(c[0].Of.r, 1, low(c[1].Of.r, ChunkBytes), ChunkBytes)
	}
	return t.k.sized(x86.VPERM2I128, operand.U8(c[0].Index|(2+c[1].Index)<<4), c[1].Of.r, c[0].Of.r)
}

// pick16 needs every chunk of x to hold the words that it is to receive.
func (t avx2) pick16(x reg.Register, s Shuffle) reg.Register {
	return t.k.pickInChunks(x, func(i int) int { return 2*s(i/2) + i%2 })
}

// prepareTail adds two masks for each register of 16-bit elements, since masked
// loads move 32 bits a lane: the whole pairs, and the last element.
func (t avx2) prepareTail(tl *tail, registers int) {
	k := t.k
	below := func(limit reg.Register, first int) reg.Register {
		return k.vector(x86.VPCMPGTD, table(k, func(i int) uint32 { return uint32(first + i) }), limit)
	}
	count := k.broadcast32(tl.count)
	tl.lanes = times(registers, func(r int) reg.Register { return below(count, 8*r) })

	pairs := k.vector(x86.VPSRLD, operand.U8(1), count)
	count16 := k.vector(x86.VPBROADCASTW, lowHalf(count))
	for r := range (registers + 1) / 2 {
		isLast := k.vector(x86.VPCMPEQW, table(k, func(i int) uint16 { return uint16(16*r + i + 1) }), count16)
		tl.extra = append(tl.extra, below(pairs, 8*r), isLast)
	}
}

func (t avx2) load(at operand.Mem, elem Elem, s Span) []reg.Register {
	if elem == Float32 {
		return t.load32(at, s)
	}
	widen := map[Elem]func(reg.Register) reg.Register{BFloat16: t.widenBF16, Float16: t.k.widenF16}[elem]
	return each(func(r ...reg.Register) reg.Register { return widen(r[0]) }, t.load16(at, s))
}

func (t avx2) loadWhere(at operand.Mem, elem Elem, s Span, bits operand.Mem) []reg.Register {
	return t.k.binary(andBits, 4, t.loadBits(bits, s), t.load(at, elem, s))
}

func (t avx2) load32(at operand.Mem, s Span) []reg.Register {
	if s.tail == nil {
		return t.k.loadWhole(at, s.registers)
	}
	return times(s.registers, func(r int) reg.Register { return t.k.vector(x86.VMASKMOVPS, at.Offset(32*r), s.tail.lanes[r]) })
}

// load16 repeats the elements in both halves, so that widening crosses none.
func (t avx2) load16(at operand.Mem, s Span) []reg.Register {
	k := t.k
	if s.tail == nil {
		return times(s.registers, func(r int) reg.Register { return k.vector(x86.VBROADCASTI128, at.Offset(16*r)) })
	}
	last := k.vector(x86.VPBROADCASTW, k.addressOf(at).memory().Idx(s.tail.count.r, 2).Offset(-2))
	var regs []reg.Register
	for r := range (s.registers + 1) / 2 {
		pairs := k.vector(x86.VPMASKMOVD, at.Offset(32*r), s.tail.extra[2*r])
		all := k.vector(x86.VPOR, t.keep(4, s.tail.extra[2*r+1], last), pairs)
		regs = append(regs, k.vector(x86.VPERMQ, operand.U8(0x44), all), k.vector(x86.VPERMQ, operand.U8(0xEE), all))
	}
	return regs[:s.registers]
}

// storeTail writes a power of two of bytes for each bit of the count. A masked
// store would not do 16-bit elements, and takes tens of cycles on Zen 1 to 3.
func (t avx2) storeTail(at operand.Mem, tl *tail, elemBytes int, packed []reg.Register) {
	k := t.k
	next := k.addressOf(at)
	rest := each(func(r ...reg.Register) reg.Register { return k.clone(r[0]) }, packed)
	largest := len(packed) * int(packed[0].Size()) / 2
	if tl.mayBeWhole {
		largest *= 2
	}
	for size := largest; size >= elemBytes; size /= 2 {
		k.If(tl.count.HasAny(size/elemBytes), func() {
			switch x := low(rest[0], 16); {
			case size >= 32:
				n := size / 32
				k.storeWhole(next.memory(), rest[:n])
				for i := range min(n, len(rest)-n) {
					k.assign(rest[i], rest[n+i])
				}
			case size == 16:
				k.do(moveVector, x, next.memory())
				k.assign(rest[0], t.upperHalf(rest[0]))
			case size == 2:
				k.do(x86.VPEXTRW, operand.U8(0), x, next.memory())
			default:
				k.do(map[int]any{8: x86.VMOVQ, 4: x86.VMOVD}[size], x, next.memory())
				if size > elemBytes {
					k.assign(rest[0], k.shortVector(16, x86.VPSRLDQ, operand.U8(size), x))
				}
			}
			if size > elemBytes {
				next.Advance(Imm(size))
			}
		})
	}
}

// ifByteInSpan runs body if the span reaches byte i of a bit mask.
func (t avx2) ifByteInSpan(s Span, i int, body func()) {
	if s.tail == nil || i == 0 {
		body()
		return
	}
	t.k.If(s.tail.count.Less(Imm(8*i+1)).Not(), body)
}

func (t avx2) loadBits(at operand.Mem, s Span) []reg.Register {
	k := t.k
	var masks []reg.Register
	for first := 0; first < s.registers; first += 4 {
		n := min(4, s.registers-first)
		var word reg.Register
		if s.tail == nil && n == 4 {
			word = k.vector(x86.VPBROADCASTD, at.Offset(first))
		} else {
			gathered := k.Int(0)
			for i := range n {
				t.ifByteInSpan(s, first+i, func() {
					gathered.Advance(k.integer(x86.MOVBQZX, at.Offset(first+i)).apply(x86.SHLQ, operand.U8(8*i)))
				})
			}
			word = k.broadcast32(gathered)
		}
		masks = slices.Concat(masks, times(n, func(r int) reg.Register {
			toSign := table(k, func(i int) uint32 { return uint32(31 - 8*r - i) })
			return k.vector(x86.VPSRAD, operand.U8(31), k.vector(x86.VPSLLVD, toSign, word))
		}))
	}
	return masks
}

func (t avx2) storeBits(at operand.Mem, s Span, masks []reg.Register) {
	for i, m := range masks {
		t.ifByteInSpan(s, i, func() {
			t.k.do(x86.MOVB, narrow(t.k.general(reg.S32, x86.VMOVMSKPS, m), reg.S8), at.Offset(i))
		})
	}
}

func (t avx2) widenBF16(x reg.Register) reg.Register { return t.pick16(x, widenBF16From(0)) }

// narrowBF16 first gathers the upper and the lower 16 bits of both registers,
// so that rounding works on twice as many lanes at once.
func (t avx2) narrowBF16(a, b reg.Register, mode Rounding) reg.Register {
	k := t.k
	lowerThenUpper := table(k, func(i int) uint8 { return uint8(i%8/2*4 + i%2 + i%16/8*2) })
	splitA, splitB := k.vector(x86.VPSHUFB, lowerThenUpper, a), k.vector(x86.VPSHUFB, lowerThenUpper, b)
	upper := k.vector(x86.VPUNPCKHQDQ, splitB, splitA)
	if mode != TowardZero {
		// Round up if lower, with upper's last bit to break the tie, exceeds 0x8000.
		lower := k.vector(x86.VPUNPCKLQDQ, splitB, splitA)
		excess := k.vector(x86.VPOR, lower, k.vector(x86.VPAND, k.splat16(1), upper))
		carry := k.vector(x86.VPSRLW, operand.U8(15), k.vector(x86.VPSUBUSW, k.splat16(1), excess))
		upper = k.vector(x86.VPADDW, carry, upper)
	}
	if mode != NearestEvenShortNaN {
		isNaN := k.vector(x86.VPACKSSDW, t.compare(unordered, 4, b, b), t.compare(unordered, 4, a, a))
		upper = k.vector(x86.VPBLENDVB, isNaN, k.splat16(canonicalBF16NaN), upper)
	}
	return k.vector(x86.VPERMQ, operand.U8(0xD8), upper)
}
