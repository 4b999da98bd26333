package vec

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/avokern/avokern/gen/vec/regalloc"
)

// A Target is a family of processors that kernels are generated for.
type Target struct {
	Name  string
	Level string // the name of its constant in package isa
	Lanes int    // float32 values in a register

	extensions      []string // as avo names them
	vectorRegisters int
	maskRegisters   int
	backend         func(*Kernel) backend
}

// Targets lists the targets of an ordinary kernel, the most capable first.
var Targets = []*Target{AVX512, AVX2}

// A backend holds the operations that targets do in different ways. A slice of
// registers is a bundle, and a mask is in whatever kind of register the target
// compares into.
type backend interface {
	// splat returns a constant with these 4 or 8 bytes in every lane.
	splat(lane []byte) reg.Register

	compare(predicate uint8, laneBytes int, a, b reg.Register) reg.Register
	greaterInts(laneBytes int, a, b reg.Register) reg.Register
	combineMasks(op logic, a, b reg.Register) reg.Register
	// testMask sets the zero flag if the mask holds in no lane.
	testMask(mask reg.Register)
	keep(laneBytes int, mask, x reg.Register) reg.Register
	blend(laneBytes int, mask, a, b reg.Register) reg.Register
	round(x reg.Register, laneBytes int, mode Rounding) reg.Register
	scale(a, n F32) F32
	normalize(a F32) (m, e F32)
	logEdges(x, y F32) F32
	upperHalf(x reg.Register) reg.Register

	// prepareTail fills in the masks that the partial accesses below need.
	prepareTail(t *tail, registers int)
	load(at operand.Mem, elem Elem, s Span) []reg.Register
	// loadWhere is load with zero in the lanes whose bit in memory is clear.
	loadWhere(at operand.Mem, elem Elem, s Span, bits operand.Mem) []reg.Register
	// storeTail stores the first elements of registers that are packed full.
	storeTail(at operand.Mem, t *tail, elemBytes int, packed []reg.Register)
	loadBits(at operand.Mem, s Span) []reg.Register
	storeBits(at operand.Mem, s Span, masks []reg.Register)

	narrowBF16(a, b reg.Register, mode Rounding) reg.Register
	joinHalves(low, high reg.Register) reg.Register

	chunkOps() chunkOps
	// joinChunks takes 2 or 4 chunks from registers of at least as many.
	joinChunks(chunks []Chunk) reg.Register
	// pick16 applies a shuffle to one register.
	pick16(x reg.Register, s Shuffle) reg.Register
}

// The general registers leave out SP, BP (profilers follow it) and R15 (dynamic
// linking overwrites it on each access to a global).
var generalRegisters = []reg.Index{0, 1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14}

// RegisterBytes returns the size of a vector register.
func (t *Target) RegisterBytes() int { return 4 * t.Lanes }

// Registers returns the number of vector registers.
func (t *Target) Registers() int { return t.vectorRegisters }

func (t *Target) classes() map[reg.Kind]regalloc.Class {
	from := func(first, n int) (indices []reg.Index) {
		for i := range n {
			indices = append(indices, reg.Index(first+i))
		}
		return indices
	}
	return map[reg.Kind]regalloc.Class{
		reg.KindGP:     {Width: reg.S64, Registers: generalRegisters, Move: moveGeneral},
		reg.KindVector: {Width: vectorSpec(t.RegisterBytes()), Registers: from(0, t.vectorRegisters), Move: moveVector},
		reg.KindOpmask: {Width: reg.S64, Registers: from(1, t.maskRegisters), Move: moveMask}, // K0 means "no mask"
	}
}

// Check returns an error if the target lacks the instruction or one of its
// registers.
func (t *Target) Check(inst *ir.Instruction) error {
	for _, extension := range inst.ISA {
		if !slices.Contains(t.extensions, extension) {
			return fmt.Errorf("%s needs %s, which %s lacks", inst.Opcode, extension, t.Name)
		}
	}
	for _, r := range inst.Registers() {
		if r.Kind() == reg.KindPseudo || r.ID().IsVirtual() {
			continue
		}
		class := t.classes()[r.Kind()]
		if r.Size() > class.Width.Size() || !slices.Contains(class.Registers, r.ID().Index()) {
			return fmt.Errorf("%s uses %s, which %s code may not", inst.Opcode, r.Asm(), t.Name)
		}
	}
	return nil
}

func vectorSpec(bytes int) reg.Spec {
	return map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[max(bytes, 16)]
}

// low returns the first bytes of a vector register, 16 at the least.
func low(r reg.Register, bytes int) reg.Register {
	return reg.NewVirtual(r.ID().Index(), r.Kind(), vectorSpec(bytes))
}

// lowHalf returns the lower half of a vector register.
func lowHalf(r reg.Register) reg.Register { return low(r, int(r.Size())/2) }

// narrow returns a general register at a smaller width.
func narrow(r reg.Register, width reg.Spec) reg.Register {
	return reg.NewVirtual(r.ID().Index(), reg.KindGP, width)
}
