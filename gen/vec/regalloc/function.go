package regalloc

import (
	"fmt"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/avokern/avokern/internal/mem"
)

// A Class is a set of interchangeable registers.
type Class struct {
	Width     reg.Spec
	Registers []reg.Index
	Move      any // the constructor that copies one, also from and to memory
}

// A Constant is a value that can be read again instead of being saved.
type Constant struct {
	Data      operand.Mem
	Load      any // the constructor that reads Data into a register
	LaneBytes int // nonzero if Data holds one lane rather than a whole register
}

// A Function is a kernel's code on virtual registers.
type Function struct {
	Code    []*Instr
	Classes map[reg.Kind]Class
	Accepts func(*ir.Instruction) bool // whether the target has an instruction

	hotSpills    int
	virtuals     [4]int // by kind
	constants    map[reg.ID]Constant
	reloads      map[reg.ID]bool // spilling these again would gain nothing
	alignedBase  reg.Register
	alignedBytes int
	wordBytes    int
}

// NewRegister returns a virtual register of the given kind, at full width.
func (f *Function) NewRegister(kind reg.Kind) reg.Register {
	if f.virtuals[kind] == math.MaxUint16 {
		panic(fmt.Sprintf("more than %d values", math.MaxUint16))
	}
	f.virtuals[kind]++
	return reg.NewVirtual(reg.Index(f.virtuals[kind]), kind, f.Classes[kind].Width)
}

// NewConstant returns a register that holds c wherever it is read.
func (f *Function) NewConstant(kind reg.Kind, c Constant) reg.Register {
	r := f.NewRegister(kind)
	if f.constants == nil {
		f.constants = map[reg.ID]Constant{}
	}
	f.constants[r.ID()] = c
	f.Code = slices.Insert(f.Code, 0, c.load(r, 1))
	return r
}

// IsConstant reports whether r came from NewConstant.
func (f *Function) IsConstant(r reg.Register) bool {
	_, ok := f.constants[r.ID()]
	return ok
}

func (c Constant) load(dst reg.Register, weight float64) *Instr {
	return &Instr{Form: Form{Constructor: c.Load, Operands: []operand.Op{c.Data, dst}}, Effect: Defines, Weight: weight}
}

// Copy returns the instruction that copies src to dst.
func (f *Function) Copy(src, dst reg.Register, weight float64) *Instr {
	return f.move(f.whole(src), f.whole(dst), dst.Kind(), Copies, weight)
}

func (f *Function) move(src, dst operand.Op, kind reg.Kind, effect Effect, weight float64) *Instr {
	return &Instr{Form: Form{Constructor: f.Classes[kind].Move, Operands: []operand.Op{src, dst}}, Effect: effect, Weight: weight}
}

func (f *Function) whole(r reg.Register) reg.Register {
	return reg.NewVirtual(r.ID().Index(), r.Kind(), f.Classes[r.Kind()].Width)
}

// Local reserves stack memory that is aligned to its size or to a cache line.
// Go aligns frames to 8 bytes only, so it is reached through a register.
func (f *Function) Local(bytes int) operand.Mem {
	if f.alignedBase == nil {
		f.alignedBase = f.NewRegister(reg.KindGP)
	}
	align := min(bytes, mem.CacheLine)
	offset := (f.alignedBytes + align - 1) / align * align
	f.alignedBytes = offset + bytes
	return operand.Mem{Base: f.alignedBase, Disp: offset}
}

// word reserves 8 bytes above the memory that Local hands out.
func (f *Function) word() operand.Mem {
	defer func() { f.wordBytes += 8 }()
	return operand.NewStackAddr(f.frameBytes())
}

func (f *Function) frameBytes() int {
	if f.alignedBase == nil {
		return f.wordBytes
	}
	return f.alignedBytes + mem.CacheLine + f.wordBytes
}

// Allocate replaces every virtual register, and returns the finished code and
// the size of its stack frame.
func (f *Function) Allocate() (nodes []ir.Node, frameBytes int, err error) {
	f.removeUnused()
	f.mergeCopies()
	f.chooseForms()

	// Vector spills need a general register, so those come last.
	if err := f.assign(reg.KindVector); err != nil {
		return nil, 0, err
	}
	if base := f.alignedBase; base != nil {
		f.Code = slices.Insert(f.Code, 0,
			&Instr{Form: Form{Constructor: x86.LEAQ, Operands: []operand.Op{operand.NewStackAddr(mem.CacheLine - 1), base}}, Effect: Defines, Weight: 1},
			&Instr{Form: Form{Constructor: x86.ANDQ, Operands: []operand.Op{operand.I8(-mem.CacheLine), base}}, Effect: Updates, Weight: 1})
	}
	for _, kind := range []reg.Kind{reg.KindOpmask, reg.KindGP} {
		if err := f.assign(kind); err != nil {
			return nil, 0, err
		}
	}

	for _, in := range f.Code {
		switch {
		case in.Node != nil:
			nodes = append(nodes, in.Node)
		case in.Effect == Copies && in.reads()[0].ID() == in.writes().ID():
		default:
			inst, err := in.Build()
			if err != nil {
				return nil, 0, err
			}
			nodes = append(nodes, inst)
		}
	}
	return nodes, f.frameBytes(), nil
}
