package regalloc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/reg"
)

// An instruction reads before it writes, so a result can take the register of
// an operand that dies there.
func readAt(index int) int  { return 2 * index }
func writeAt(index int) int { return 2*index + 1 }

// An interval is the stretch of code over which a value holds a register.
type interval struct {
	id         reg.ID
	start, end int
	cost       float64 // how often it is read or written
	hottest    float64 // the weight of its most frequent use
	copyOf     reg.ID  // sharing this value's register saves a move
}

func (f *Function) intervals() map[reg.ID]*interval {
	live := map[reg.ID]*interval{}
	touch := func(r reg.Register, at int, in *Instr) {
		if !r.ID().IsVirtual() {
			return
		}
		v := live[r.ID()]
		if v == nil {
			v = &interval{id: r.ID(), start: at}
			if in.Effect == Copies {
				v.copyOf = in.reads()[0].ID()
			}
			live[r.ID()] = v
		}
		v.end = at
		v.cost += in.Weight
		v.hottest = max(v.hottest, in.Weight)
	}
	labels := map[ir.Label]int{}
	for i, in := range f.Code {
		for _, r := range in.reads() {
			touch(r, readAt(i), in)
		}
		if r := in.writes(); r != nil {
			touch(r, writeAt(i), in)
		}
		if label, ok := in.Node.(ir.Label); ok {
			labels[label] = readAt(i)
		}
		// A value that enters a loop is needed again by the next iteration.
		if top, isLoop := labels[in.jumpTarget()]; isLoop {
			for _, v := range live {
				if v.start < top && v.end > top {
					v.end = writeAt(i)
				}
			}
		}
	}
	return live
}

// sorted lists the intervals of one kind in the order they begin.
func (f *Function) sorted(kind reg.Kind) []*interval {
	var list []*interval
	for id, v := range f.intervals() {
		if id.Kind() == kind {
			list = append(list, v)
		}
	}
	slices.SortFunc(list, func(a, b *interval) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.id, b.id))
	})
	return list
}

// assign spills values of one kind until the rest fit, and gives those registers.
func (f *Function) assign(kind reg.Kind) error {
	for {
		list := f.sorted(kind)
		victims, err := f.victims(list, len(f.Classes[kind].Registers))
		if err != nil {
			return err
		}
		if len(victims) == 0 {
			f.bind(list, kind)
			return nil
		}
		f.spill(victims)
	}
}

// hotWeight is the least weight of an instruction in a loop that matters.
const hotWeight = 4

// HotSpills returns how many vectors and masks that a loop uses Allocate had to
// keep in memory, constants aside.
func (f *Function) HotSpills() int { return f.hotSpills }

// victims picks values to keep in memory so that at most n are ever live.
func (f *Function) victims(list []*interval, n int) ([]reg.ID, error) {
	// The best victim frees a register for long and is seldom touched.
	price := func(v *interval) float64 { return v.cost / float64(v.end-v.start+1) }
	var victims []reg.ID
	var active []*interval
	for _, next := range list {
		if _, isConstant := f.constants[next.id]; isConstant && next.hottest < hotWeight {
			victims = append(victims, next.id) // no loop gains from loading it early
			continue
		}
		active = slices.DeleteFunc(active, func(v *interval) bool { return v.end < next.start })
		active = append(active, next)
		if len(active) <= n {
			continue
		}
		best := -1
		for i, v := range active {
			if !f.reloads[v.id] && (best < 0 || price(v) < price(active[best])) {
				best = i
			}
		}
		if best < 0 {
			return nil, fmt.Errorf("an instruction needs more than the %d registers of its kind", n)
		}
		victims = append(victims, active[best].id)
		if _, isConstant := f.constants[active[best].id]; !isConstant && active[best].hottest >= hotWeight && next.id.Kind() != reg.KindGP {
			f.hotSpills++
		}
		active = slices.Delete(active, best, best+1)
	}
	return victims, nil
}

// bind cannot run out of registers: intervals that never overlap more than n
// deep can be coloured with n colours in the order they begin.
func (f *Function) bind(list []*interval, kind reg.Kind) {
	class := f.Classes[kind]
	names := map[reg.ID]reg.ID{}
	freeFrom := map[reg.ID]int{}
	for _, v := range list {
		choice, ok := names[v.copyOf]
		for i := 0; !ok || freeFrom[choice] > v.start; i++ {
			choice, ok = reg.LookupPhysical(kind, class.Registers[i], class.Width).ID(), true
		}
		names[v.id], freeFrom[choice] = choice, v.end+1
	}
	for _, in := range f.Code {
		in.rename(names)
	}
}
