package vec

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// AVX512 is Skylake-X, Zen 4 and everything since. Its masks are opmask
// registers.
var AVX512 = &Target{
	Name:            "AVX512",
	Level:           "AVX512",
	Lanes:           16,
	extensions:      slices.Concat(AVX2.extensions, []string{"AVX512F", "AVX512DQ", "AVX512BW", "AVX512VL"}),
	vectorRegisters: 32,
	maskRegisters:   7,
	backend:         func(k *Kernel) backend { return avx512{k} },
}

// AVX512VNNI adds the dot product of bytes, which came with Cascade Lake and Zen 4.
// The caller of a kernel for it checks for that.
var AVX512VNNI = func() *Target {
	t := *AVX512
	t.Name, t.extensions = "AVX512VNNI", append(slices.Clip(t.extensions), "AVX512VNNI")
	return &t
}()

type avx512 struct{ k *Kernel }

func (t avx512) mask(constructor any, operands ...operand.Op) reg.Register {
	return t.k.define(t.k.code.NewRegister(reg.KindOpmask), formOf(constructor, operands...))
}

func (t avx512) splat(lane []byte) reg.Register {
	return t.k.constant(reg.KindVector, lane, broadcastLane.of(len(lane)), len(lane))
}

func (t avx512) compare(predicate uint8, laneBytes int, a, b reg.Register) reg.Register {
	return t.k.define(t.k.code.NewRegister(reg.KindOpmask), laneForm(compareFloats, laneBytes, operand.U8(predicate), b, a))
}

func (t avx512) greaterInts(laneBytes int, a, b reg.Register) reg.Register {
	return t.k.define(t.k.code.NewRegister(reg.KindOpmask), laneForm(compareGreater, laneBytes, b, a))
}

func (t avx512) combineMasks(op logic, a, b reg.Register) reg.Register {
	return t.mask([]any{both: x86.KANDW, either: x86.KORW, secondOnly: x86.KANDNW}[op], b, a)
}

func (t avx512) testMask(mask reg.Register) { t.k.do(x86.KORTESTW, mask, mask) }

func (t avx512) keep(laneBytes int, mask, x reg.Register) reg.Register {
	return t.k.vector(byWidth{x86.VMOVUPS_Z, x86.VMOVUPD_Z}.of(laneBytes), x, mask)
}

func (t avx512) blend(laneBytes int, mask, a, b reg.Register) reg.Register {
	return t.k.define(t.k.code.NewRegister(reg.KindVector), laneForm(byWidth{x86.VBLENDMPS, x86.VBLENDMPD}, laneBytes, a, b, mask))
}

func (t avx512) round(x reg.Register, laneBytes int, mode Rounding) reg.Register {
	return t.k.vector(byWidth{x86.VRNDSCALEPS, x86.VRNDSCALEPD}.of(laneBytes), mode.control(), x)
}

func (t avx512) scale(a, n F32) F32 { return a.binary(lanewise{byWidth: byWidth{x86.VSCALEFPS}}, n) }

func (t avx512) normalize(a F32) (m, e F32) {
	const halfToOneWithoutSign = 0b0110
	m = a.unary(func(x reg.Register, _ int) reg.Register {
		return t.k.vector(x86.VGETMANTPS, operand.U8(halfToOneWithoutSign), x)
	})
	e = a.unary(func(x reg.Register, _ int) reg.Register { return t.k.vector(x86.VGETEXPPS, x) })
	small, large := m.Less(2.0/3), m.NotLess(2.0/3)
	addWhere := func(r ...reg.Register) reg.Register {
		return t.k.overwriting(formOf(x86.VADDPS, r[2], r[1], r[0], r[1]))
	}
	return m.with(each(addWhere, small.regs, m.regs, m.regs)), e.with(each(addWhere, large.regs, e.regs, e.Const(1).regs))
}

func (t avx512) logEdges(x, y F32) F32 {
	// From the last digit: NaN twice, zero, one, −Inf, +Inf, negative, positive.
	// 0 keeps y, and 3, 4 and 5 give NaN, −Inf and +Inf.
	const responses = 0x03530433
	return y.with(each(func(r ...reg.Register) reg.Register { return t.fixUp(responses, r[0], r[1]) }, x.regs, y.regs))
}

// fixUp replaces y according to the class of x. responses has a digit for each class.
func (t avx512) fixUp(responses uint32, x, y reg.Register) reg.Register {
	return t.k.overwriting(laneForm(byWidth{x86.VFIXUPIMMPS}, 4, operand.U8(0), t.k.splat32(responses), x, y))
}

func (t avx512) upperHalf(x reg.Register) reg.Register {
	if x.Size() == 32 {
		return t.k.shortVector(16, x86.VEXTRACTF32X4, operand.U8(1), x)
	}
	return t.k.shortVector(32, x86.VEXTRACTF64X4, operand.U8(1), x)
}

func (t avx512) joinHalves(a, b reg.Register) reg.Register {
	return t.k.vector(x86.VINSERTF64X4, operand.U8(1), lowHalf(b), a)
}

// prepareTail adds a mask that selects the bytes of a bit mask.
func (t avx512) prepareTail(tl *tail, registers int) {
	if registers > 4 {
		panic("a tail covers at most 4 registers")
	}
	tl.lanes = t.byRegister(t.mask(x86.KMOVQ, tl.count.lowOnes().r), registers)
	tl.extra = []reg.Register{t.mask(x86.KMOVQ, tl.count.Add(Imm(7)).Shr(3).lowOnes().r)}
}

// byRegister splits the mask of a bundle. The later lanes' bits stay above each
// register's own, so mask 2r also serves register r of 16-bit elements.
func (t avx512) byRegister(all reg.Register, registers int) []reg.Register {
	return times(registers, func(r int) reg.Register {
		if r == 0 {
			return all
		}
		return t.mask(x86.KSHIFTRQ, operand.U8(16*r), all)
	})
}

func (t avx512) load(at operand.Mem, elem Elem, s Span) []reg.Register {
	if s.tail == nil {
		return t.loadMasked(at, elem, s.registers, nil)
	}
	return t.loadMasked(at, elem, s.registers, s.tail.lanes)
}

func (t avx512) loadWhere(at operand.Mem, elem Elem, s Span, bits operand.Mem) []reg.Register {
	if s.tail == nil && elem.Bytes() == 2 && s.registers > 1 {
		pairs := times(s.registers, func(r int) reg.Register { return t.mask(x86.KMOVD, bits.Offset(2*r)) })
		return t.loadMasked(at, elem, s.registers, pairs)
	}
	return t.loadMasked(at, elem, s.registers, t.loadBits(bits, s))
}

func (t avx512) loadBits(at operand.Mem, s Span) []reg.Register {
	k := t.k
	if s.tail == nil {
		return times(s.registers, func(r int) reg.Register { return t.mask(x86.KMOVW, at.Offset(2*r)) })
	}
	word := k.integer(x86.VMOVQ, low(k.shortVector(16, x86.VMOVDQU8_Z, at, s.tail.extra[0]), 16))
	return t.byRegister(t.mask(x86.KANDQ, t.mask(x86.KMOVQ, word.r), s.tail.lanes[0]), s.registers)
}

// loadMasked loads every lane if masks is nil. It reads 16-bit elements two
// registers at a time, since loads are the scarce resource.
func (t avx512) loadMasked(at operand.Mem, elem Elem, registers int, masks []reg.Register) []reg.Register {
	k, size := t.k, elem.Bytes()
	var loaded reg.Register
	return times(registers, func(r int) reg.Register {
		half := r % (4 / size)
		if from := at.Offset(16 * size * r); half == 0 {
			bytes := min(64, 16*size*(registers-r))
			if masks == nil {
				loaded = k.shortVector(bytes, moveVector, from)
			} else {
				loaded = k.shortVector(bytes, map[int]any{4: x86.VMOVUPS_Z, 2: x86.VMOVDQU16_Z}[size], from, masks[r])
			}
		}
		switch {
		case elem == BFloat16:
			return t.pick16(loaded, widenBF16From(16*half))
		case elem == Float16 && half == 0:
			return k.widenF16(loaded)
		case elem == Float16:
			return k.widenF16(t.upperHalf(loaded))
		}
		return loaded
	})
}

func (t avx512) storeTail(at operand.Mem, tl *tail, elemBytes int, packed []reg.Register) {
	store := map[int]any{4: x86.VMOVUPS, 2: x86.VMOVDQU16}[elemBytes]
	for r, x := range packed {
		t.k.do(store, x, tl.lanes[r*4/elemBytes], at.Offset(64*r))
	}
}

func (t avx512) storeBits(at operand.Mem, s Span, masks []reg.Register) {
	k := t.k
	width := 0 // masks hold 16 << width bits
	for ; len(masks) > 1; width++ {
		join := []any{x86.KUNPCKWD, x86.KUNPCKDQ}[width]
		masks = times(len(masks)/2, func(i int) reg.Register { return t.mask(join, masks[2*i], masks[2*i+1]) })
	}
	if s.tail == nil {
		k.do([]any{x86.KMOVW, x86.KMOVD, x86.KMOVQ}[width], masks[0], at)
		return
	}
	bits := k.shortVector(16, x86.VMOVQ, k.integer(x86.KMOVQ, masks[0]).r)
	k.do(x86.VMOVDQU8, low(bits, 16), s.tail.extra[0], at)
}

func (t avx512) pick16(x reg.Register, s Shuffle) reg.Register {
	var kept uint32
	picks := table(t.k, func(i int) uint16 {
		if s(i) != Zero {
			kept |= 1 << i
		}
		return uint16(max(s(i), 0))
	})
	return t.k.vector(x86.VPERMW_Z, low(x, 64), picks, t.k.constant(reg.KindOpmask, bytesOf(kept), x86.KMOVD, 4))
}

func (t avx512) chunkOps() chunkOps {
	return chunkOps{x86.VINSERTI32X4, x86.VEXTRACTI32X4, x86.VBROADCASTI32X4}
}

// joinChunks uses an instruction that takes two chunks from one register and two
// from another. Where a pair comes from two registers, an earlier step brings it
// together, along with its neighbours, which another result is likely to need.
func (t avx512) joinChunks(c []Chunk) reg.Register {
	k := t.k
	if len(c) == 2 {
		return k.sized(x86.VSHUFI64X2, operand.U8(c[0].Index|c[1].Index<<1), c[1].Of.r, c[0].Of.r)
	}
	twoAndTwo := func(a, b reg.Register, picks ...int) reg.Register {
		return k.sized(x86.VSHUFI64X2, operand.U8(picks[0]|picks[1]<<2|picks[2]<<4|picks[3]<<6), b, a)
	}
	pair := func(a, b Chunk) (r reg.Register, first, second int) {
		if a.Of == b.Of {
			return a.Of.r, a.Index, b.Index
		}
		i, j := a.Index&^1, b.Index&^1
		key := [2]Chunk{{a.Of, i}, {b.Of, j}}
		if k.chunkPairs[key] == nil {
			k.chunkPairs[key] = twoAndTwo(a.Of.r, b.Of.r, i, i+1, j, j+1)
		}
		return k.chunkPairs[key], a.Index - i, 2 + b.Index - j
	}
	a, i0, i1 := pair(c[0], c[1])
	b, i2, i3 := pair(c[2], c[3])
	return twoAndTwo(a, b, i0, i1, i2, i3)
}

// narrowBF16 first gathers the upper and the lower 16 bits of both registers,
// so that rounding works on twice as many lanes at once.
func (t avx512) narrowBF16(a, b reg.Register, mode Rounding) reg.Register {
	k := t.k
	if mode != NearestEvenShortNaN {
		a, b = t.canonicalNaN(a), t.canonicalNaN(b)
	}
	halves := func(which int) reg.Register {
		picks := table(k, func(i int) uint16 { return uint16(2*i + which) })
		return k.overwriting(formOf(x86.VPERMI2W, b, a, picks), formOf(x86.VPERMT2W, b, picks, a))
	}
	upper := halves(1)
	if mode == TowardZero {
		return upper
	}
	// Round up if lower, with upper's last bit to break the tie, exceeds 0x8000.
	const lastOrBothOthers, above = 0xF8, 6
	excess := k.overwriting(formOf(x86.VPTERNLOGD, operand.U8(lastOrBothOthers), k.splat16(1), upper, halves(0)))
	carry := t.mask(x86.VPCMPUW, operand.U8(above), k.splat16(0x8000), excess)
	return k.overwriting(formOf(x86.VPADDW, k.splat16(1), upper, carry, upper))
}

// canonicalNaN replaces every NaN with one that neither rounding nor truncation
// can turn into a number.
func (t avx512) canonicalNaN(x reg.Register) reg.Register {
	const takeAllButNaN = 0x11111100
	return t.fixUp(takeAllButNaN, x, t.k.splat32(canonicalBF16NaN<<16))
}
