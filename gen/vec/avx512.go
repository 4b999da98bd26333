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
	Lanes:           16,
	extensions:      slices.Concat(AVX2.extensions, []string{"AVX512F", "AVX512DQ", "AVX512BW", "AVX512VL"}),
	vectorRegisters: 32,
	maskRegisters:   7,
	backend:         func(k *Kernel) backend { return avx512{k} },
}

type avx512 struct{ k *Kernel }

func (t avx512) mask(constructor any, operands ...operand.Op) reg.Register {
	return t.k.define(t.k.code.NewRegister(reg.KindOpmask), formOf(constructor, operands...))
}

func (t avx512) splat(lane []byte) reg.Register {
	return t.k.constant(reg.KindVector, lane, map[int]any{4: x86.VBROADCASTSS, 8: x86.VBROADCASTSD}[len(lane)], len(lane))
}

func (t avx512) compare(predicate uint8, a, b reg.Register) reg.Register {
	f := formOf(x86.VCMPPS, operand.U8(predicate), b, a)
	f.LaneBytes = 4
	return t.k.define(t.k.code.NewRegister(reg.KindOpmask), f)
}

func (t avx512) andMasks(a, b reg.Register) reg.Register { return t.mask(x86.KANDW, b, a) }
func (t avx512) keep(mask, x reg.Register) reg.Register  { return t.k.vector(x86.VMOVUPS_Z, x, mask) }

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
	k := t.k
	if s.tail == nil {
		width := map[int]any{4: x86.KMOVW, 2: x86.KMOVD}[elem.Bytes()]
		if s.registers == 1 {
			width = x86.KMOVW
		}
		return t.loadMasked(at, elem, s.registers, times(s.registers, func(r int) reg.Register { return t.mask(width, bits.Offset(2*r)) }))
	}
	word := k.integer(x86.VMOVQ, low(k.shortVector(16, x86.VMOVDQU8_Z, bits, s.tail.extra[0]), 16))
	all := t.mask(x86.KANDQ, t.mask(x86.KMOVQ, word.r), s.tail.lanes[0])
	return t.loadMasked(at, elem, s.registers, t.byRegister(all, s.registers))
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
			return t.widenBF16(loaded, half)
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

func (t avx512) widenBF16(x reg.Register, half int) reg.Register {
	upperHalves := t.k.constant(reg.KindOpmask, bytesOf[uint32](0xAAAAAAAA), x86.KMOVD, 4)
	return t.k.vector(x86.VPERMW_Z, x, table(t.k, func(i int) uint16 { return uint16(16*half + i/2) }), upperHalves)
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
	// A digit for each class of x: 0 keeps the destination, and 1 takes x.
	const allButNaN = 0x11111100
	return t.k.overwriting(formOf(x86.VFIXUPIMMPS, operand.U8(0), t.k.splat32(allButNaN), x, t.k.splat32(canonicalBF16NaN<<16)))
}
