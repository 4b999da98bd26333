package regalloc

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// spill moves values to memory for their whole lives. An instruction then
// takes them as memory operands where it can, and through a register otherwise.
func (f *Function) spill(victims []reg.ID) {
	homes := map[reg.ID]Constant{}
	for _, id := range victims {
		homes[id] = f.home(id)
	}
	var code []*Instr
	for _, in := range f.Code {
		code = append(code, f.rewrite(in, homes)...)
	}
	f.Code = code
}

// home returns where a spilled value lives and how to read it back.
func (f *Function) home(id reg.ID) Constant {
	if c, ok := f.constants[id]; ok {
		return c
	}
	class := f.Classes[id.Kind()]
	if id.Kind() == reg.KindVector {
		return Constant{Data: f.Local(int(class.Width.Size())), Load: class.Move}
	}
	return Constant{Data: f.word(), Load: class.Move}
}

func (f *Function) rewrite(in *Instr, homes map[reg.ID]Constant) []*Instr {
	spilled := func(r reg.Register) bool {
		_, ok := homes[r.ID()]
		return ok
	}
	store := func(src reg.Register, id reg.ID) *Instr {
		return f.move(src, homes[id].Data, src.Kind(), Reads, in.Weight)
	}
	if w := in.writes(); w != nil && spilled(w) && f.IsConstant(w) {
		return nil
	}
	if in.Effect == Copies {
		switch src, dst := in.reads()[0], in.writes(); {
		case spilled(src) && !spilled(dst):
			return []*Instr{homes[src.ID()].load(dst, in.Weight)}
		case spilled(dst) && !spilled(src):
			return []*Instr{store(src, dst.ID())}
		}
	}

	var before, after []*Instr
	for _, r := range in.mentions() {
		if !spilled(r) || !contains(in.mentions(), r) || f.fold(in, r, homes[r.ID()]) {
			continue
		}
		temp := f.NewRegister(r.Kind())
		if f.reloads == nil {
			f.reloads = map[reg.ID]bool{}
		}
		f.reloads[temp.ID()] = true
		if contains(in.reads(), r) {
			before = append(before, homes[r.ID()].load(temp, in.Weight))
		}
		if w := in.writes(); w != nil && w.ID() == r.ID() {
			after = append(after, store(temp, r.ID()))
		}
		in.rename(map[reg.ID]reg.ID{r.ID(): temp.ID()})
	}
	return slices.Concat(before, []*Instr{in}, after)
}

// fold tries to replace the operand r with its place in memory.
func (f *Function) fold(in *Instr, r reg.Register, home Constant) bool {
	isR := func(op operand.Op) bool {
		s, ok := op.(reg.Register)
		return ok && s.ID() == r.ID()
	}
	at := slices.IndexFunc(in.Operands, isR)
	if in.Effect == Copies || slices.ContainsFunc(in.Operands, operand.IsMem) || slices.ContainsFunc(in.Operands[at+1:], isR) {
		return false
	}
	if home.LaneBytes != 0 && home.LaneBytes != in.LaneBytes {
		return false
	}
	// Only whole general registers change in memory as they would in place.
	isResult := in.Effect != Reads && at == len(in.Operands)-1
	if isResult && (in.Effect != Updates || !operand.IsR64(in.Operands[at])) {
		return false
	}

	form := in.Form
	form.Operands = slices.Clone(form.Operands)
	form.Operands[at] = home.Data
	form.broadcasts = home.LaneBytes != 0
	if form.Commutes && at == 1 {
		form.Operands[0], form.Operands[1] = form.Operands[1], form.Operands[0]
	}
	if inst, err := form.Build(); err != nil || !f.Accepts(inst) {
		return false
	}
	in.Form = form
	if isResult {
		in.Effect = Reads
	}
	return true
}
