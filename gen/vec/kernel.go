// Package vec describes a kernel once for every target.
//
// A description is a Go function that calls the methods of a [Kernel] and of
// the values it hands out. Each call records instructions, on as many
// registers as it likes; [Build] then fits them to the target.
//
// A vector value is a bundle of registers, and each operation works through
// the bundle. That is how loops are unrolled and independent chains
// interleaved. A value of one register, such as a constant, combines with a
// bundle of any length.
package vec

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/avokern/avokern/gen/vec/regalloc"
)

// A Kernel records one function for one target.
type Kernel struct {
	Target *Target

	backend
	code       regalloc.Function
	signature  *gotypes.Signature
	pool       *Pool
	constants  map[string]reg.Register
	weight     float64                   // how often the code being recorded runs
	loopWeight float64                   // how often a loop in it repeats
	uniform    map[reg.ID]bool           // registers whose lanes are all the same
	chunkPairs map[[2]Chunk]reg.Register // steps that JoinChunks may share
	unroll     int                       // registers in a bundle of Sweep
	unrolls    bool                      // whether Sweep was called
	labels     int
	detours    []detour
}

// Build runs describe and returns the function that it described, with every
// register assigned. Its constants are added to pool.
func Build(name string, signature *gotypes.Signature, target *Target, pool *Pool, describe func(*Kernel)) (fn *ir.Function, err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case string:
			err = fmt.Errorf("%s", p)
		default:
			panic(p)
		}
	}()
	for unroll := maxUnroll; ; unroll /= 2 {
		k := newKernel(target, signature, pool, unroll)
		describe(k)
		k.leaveVectorCode()
		k.do(x86.RET)

		fn = ir.NewFunction(name)
		fn.SetSignature(signature)
		if fn.Nodes, fn.LocalSize, err = k.code.Allocate(); err != nil {
			return nil, err
		}
		if unroll = k.unroll; !k.unrolls || unroll == 1 || k.code.HotSpills() <= tolerableSpills {
			fn.Nodes = k.moveDetours(fn.Nodes)
			return fn, nil
		}
	}
}

const (
	maxUnroll       = 4
	tolerableSpills = 2 // these cost less than halving the chains in flight
)

func newKernel(target *Target, signature *gotypes.Signature, pool *Pool, unroll int) *Kernel {
	k := &Kernel{
		Target: target, signature: signature, pool: pool, constants: map[string]reg.Register{}, uniform: map[reg.ID]bool{},
		chunkPairs: map[[2]Chunk]reg.Register{}, weight: 1, loopWeight: loopWeight, unroll: unroll,
	}
	k.backend = target.backend(k)
	k.code.Classes = target.classes()
	k.code.Accepts = func(inst *ir.Instruction) bool { return target.Check(inst) == nil }
	return k
}

func (k *Kernel) node(n ir.Node) { k.code.Code = append(k.code.Code, &regalloc.Instr{Node: n}) }

type form = regalloc.Form

func formOf(constructor any, operands ...operand.Op) form {
	return form{Constructor: constructor, Operands: operands}
}

// record appends an instruction. A form that does not exist is reported here,
// while the caller is still known.
func (k *Kernel) record(in *regalloc.Instr) {
	for _, f := range append([]form{in.Form}, in.Choices...) {
		if f.Constructor == nil {
			continue
		}
		if _, err := f.Build(); err != nil {
			panic(fmt.Sprintf("%s: %v", runtime.FuncForPC(reflect.ValueOf(f.Constructor).Pointer()).Name(), err))
		}
	}
	in.Weight = k.weight
	k.code.Code = append(k.code.Code, in)
}

// do records an instruction that writes no register.
func (k *Kernel) do(constructor any, operands ...operand.Op) {
	k.record(&regalloc.Instr{Form: formOf(constructor, operands...)})
}

// define records f with dst as its last operand, and returns dst.
func (k *Kernel) define(dst reg.Register, f form) reg.Register {
	f.Operands = append(f.Operands, dst)
	k.record(&regalloc.Instr{Form: f, Effect: regalloc.Defines})
	return dst
}

// vector records an instruction that computes a new vector register.
func (k *Kernel) vector(constructor any, operands ...operand.Op) reg.Register {
	return k.define(k.code.NewRegister(reg.KindVector), formOf(constructor, operands...))
}

// shortVector is vector for a result of fewer bytes than a register.
func (k *Kernel) shortVector(bytes int, constructor any, operands ...operand.Op) reg.Register {
	dst := k.code.NewRegister(reg.KindVector)
	k.define(low(dst, bytes), formOf(constructor, operands...))
	return dst
}

// general records an instruction that computes a new general register.
func (k *Kernel) general(width reg.Spec, constructor any, operands ...operand.Op) reg.Register {
	dst := k.code.NewRegister(reg.KindGP)
	k.define(narrow(dst, width), formOf(constructor, operands...))
	return dst
}

// overwriting records one of several equivalent instructions that each destroy
// their last operand. The operand is copied first if it is still needed.
func (k *Kernel) overwriting(choices ...form) reg.Register {
	operands := choices[0].Operands
	dst := k.code.NewRegister(operands[len(operands)-1].(reg.Register).Kind())
	k.record(&regalloc.Instr{Choices: choices, Result: dst})
	return dst
}

func (k *Kernel) assign(dst, src reg.Register) { k.record(k.code.Copy(src, dst, 0)) }

func (k *Kernel) clone(src reg.Register) reg.Register {
	dst := k.code.NewRegister(src.Kind())
	k.assign(dst, src)
	return dst
}
