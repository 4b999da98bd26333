// Package regalloc gives registers to the values of a kernel, and keeps in
// memory those that do not fit. avo's own allocator never spills and does not
// know which registers a target has.
//
// Control flow must be structured: a value that outlives a loop iteration is
// first written before the loop.
package regalloc

import (
	"reflect"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A Form is an instruction that avo has not built yet, so its operands can
// still change.
type Form struct {
	Constructor any          // a function of avo's x86 package
	Operands    []operand.Op // in Go's order, destination last
	Commutes    bool         // the first two operands may swap
	LaneBytes   int          // size of the lane it can broadcast from memory, or 0
	broadcasts  bool
}

// Build returns the instruction, or an error if it has no such form.
func (f Form) Build() (*ir.Instruction, error) {
	args := make([]reflect.Value, len(f.Operands))
	for i, op := range f.Operands {
		args[i] = reflect.ValueOf(op)
	}
	out := reflect.ValueOf(f.Constructor).Call(args)
	if err, _ := out[1].Interface().(error); err != nil {
		return nil, err
	}
	inst := out[0].Interface().(*ir.Instruction)
	if f.broadcasts {
		inst.Suffixes = append([]string{"BCST"}, inst.Suffixes...)
	}
	return inst, nil
}

func (f Form) last() reg.Register {
	return f.Operands[len(f.Operands)-1].(reg.Register)
}

// An Effect says what an instruction does to its last operand.
type Effect int

const (
	Reads   Effect = iota // stores, comparisons and jumps
	Defines               // writes it and does nothing else
	Copies                // like Defines, for a whole-register move
	Updates               // reads and writes it
)

// An Instr is one line of a kernel: a Form, a choice of Forms, or a Node.
type Instr struct {
	Form
	Effect Effect

	// Choices are equivalent forms that each overwrite their last operand. The
	// allocator picks one that needs no copy to leave its value in Result.
	Choices []Form
	Result  reg.Register

	Node ir.Node // a label, comment or directive

	Weight float64 // how often it runs, relative to the function's entry
}

// reads lists the registers whose values the instruction needs.
func (in *Instr) reads() []reg.Register {
	ops := in.Operands
	switch {
	case in.Choices != nil:
		ops = in.Choices[0].Operands
	case in.Effect == Defines || in.Effect == Copies:
		ops = ops[:len(ops)-1]
	}
	var regs []reg.Register
	for _, op := range ops {
		regs = append(regs, operand.Registers(op)...)
	}
	return regs
}

// writes returns the register that the instruction changes, or nil.
func (in *Instr) writes() reg.Register {
	switch {
	case in.Choices != nil:
		return in.Result
	case in.Effect == Reads:
		return nil
	}
	return in.last()
}

// mentions lists every register that the instruction reads or writes.
func (in *Instr) mentions() []reg.Register {
	if w := in.writes(); w != nil {
		return append(in.reads(), w)
	}
	return in.reads()
}

// endsBlock reports whether control can enter or leave at the instruction.
func (in *Instr) endsBlock() bool {
	_, isLabel := in.Node.(ir.Label)
	return isLabel || in.jumpTarget() != ""
}

func (in *Instr) jumpTarget() ir.Label {
	if len(in.Operands) != 1 {
		return ""
	}
	target, _ := in.Operands[0].(operand.LabelRef)
	return ir.Label(target)
}

// rename replaces registers, keeping the width at which each is used.
func (in *Instr) rename(names map[reg.ID]reg.ID) {
	register := func(r reg.Register) reg.Register {
		if r == nil {
			return nil
		}
		if id, ok := names[r.ID()]; ok {
			return withID(r, id)
		}
		return r
	}
	form := func(f *Form) {
		f.Operands = slices.Clone(f.Operands)
		for i, op := range f.Operands {
			switch op := op.(type) {
			case reg.Register:
				f.Operands[i] = register(op)
			case operand.Mem:
				op.Base, op.Index = register(op.Base), register(op.Index)
				f.Operands[i] = op
			}
		}
	}
	form(&in.Form)
	for i := range in.Choices {
		form(&in.Choices[i])
	}
	in.Result = register(in.Result)
}

// withID returns the register id at the width of r.
func withID(r reg.Register, id reg.ID) reg.Register {
	if id.IsVirtual() {
		return reg.NewVirtual(id.Index(), id.Kind(), reg.Spec(r.Mask()))
	}
	return reg.LookupID(id, reg.Spec(r.Mask()))
}

func contains(regs []reg.Register, r reg.Register) bool {
	return slices.ContainsFunc(regs, func(s reg.Register) bool { return s.ID() == r.ID() })
}
