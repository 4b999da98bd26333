package regalloc

import (
	"slices"

	"github.com/mmcloughlin/avo/reg"
)

// removeUnused deletes instructions whose results nobody reads.
func (f *Function) removeUnused() {
	readers := map[reg.ID]int{}
	for _, in := range f.Code {
		for _, r := range in.reads() {
			readers[r.ID()]++
		}
	}
	for i, in := range slices.Backward(f.Code) {
		if w := in.writes(); w != nil && readers[w.ID()] == 0 {
			for _, r := range in.reads() {
				readers[r.ID()]--
			}
			f.Code[i] = nil
		}
	}
	f.Code = slices.DeleteFunc(f.Code, func(in *Instr) bool { return in == nil })
}

// mergeCopies turns "t = op(...); v = t" into "v = op(...)".
func (f *Function) mergeCopies() {
	live := f.intervals()
	for i, in := range f.Code {
		if in.Effect != Copies {
			continue
		}
		temp, variable := in.reads()[0], in.writes()
		life := live[temp.ID()]
		if life.end != readAt(i) || f.IsConstant(temp) {
			continue
		}
		first := life.start / 2
		obstacle := func(in *Instr) bool { return in.endsBlock() || contains(in.mentions(), variable) }
		if slices.ContainsFunc(f.Code[first+1:i], obstacle) {
			continue
		}
		for _, in := range f.Code[first : i+1] {
			in.rename(map[reg.ID]reg.ID{temp.ID(): variable.ID()})
		}
		live[variable.ID()].start = min(live[variable.ID()].start, life.start)
	}
	f.Code = slices.DeleteFunc(f.Code, func(in *Instr) bool {
		return in.Effect == Copies && in.reads()[0].ID() == in.writes().ID()
	})
}

// chooseForms settles each choice of forms, preferring the one that overwrites
// the result's own register and then one that overwrites a dying value.
func (f *Function) chooseForms() {
	live := f.intervals()
	var code []*Instr
	for i, in := range f.Code {
		if in.Choices == nil {
			code = append(code, in)
			continue
		}
		pick := slices.IndexFunc(in.Choices, func(c Form) bool { return c.last().ID() == in.Result.ID() })
		if pick >= 0 {
			code = append(code, &Instr{Form: in.Choices[pick], Effect: Updates, Weight: in.Weight})
			continue
		}
		pick = slices.IndexFunc(in.Choices, func(c Form) bool { return live[c.last().ID()].end == readAt(i) })
		form := in.Choices[max(pick, 0)]
		source, work := form.last(), in.Result
		if contains(in.reads(), work) {
			work = f.NewRegister(work.Kind())
		}
		update := &Instr{Form: form, Effect: Updates, Weight: in.Weight}
		update.rename(map[reg.ID]reg.ID{source.ID(): work.ID()})
		code = append(code, f.Copy(source, work, in.Weight), update)
		if work != in.Result {
			code = append(code, f.Copy(work, in.Result, in.Weight))
		}
	}
	f.Code = code
}
