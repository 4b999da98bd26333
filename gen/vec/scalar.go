package vec

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/avokern/avokern/gen/vec/regalloc"
)

// An Int is a 64-bit integer or an address in a general register. Like every
// value here it can be changed with Set, which changes all copies of the Go
// value; Var makes an independent one.
type Int struct {
	k *Kernel
	r reg.Register
}

// A Scalar is an [Int] or an [Imm].
type Scalar interface{ operand() operand.Op }

// An Imm is an integer known when the kernel is generated.
type Imm int

func (a Int) operand() operand.Op { return a.r }

func (c Imm) operand() operand.Op {
	if c < math.MinInt32 || c > math.MaxInt32 {
		panic(fmt.Sprintf("the immediate %d does not fit in 32 bits", c))
	}
	return operand.I32(c)
}

func (k *Kernel) integer(constructor any, operands ...operand.Op) Int {
	return Int{k, k.general(reg.S64, constructor, operands...)}
}

// Int returns a new variable that starts at x.
func (k *Kernel) Int(x int) Int { return k.integer(x86.MOVQ, Imm(x).operand()) }

func (k *Kernel) argument(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err.Error())
	}
	return basic.Addr
}

// IntArg loads an int or pointer argument.
func (k *Kernel) IntArg(name string) Int {
	return k.integer(x86.MOVQ, k.argument(k.signature.Params().Lookup(name)))
}

// FixedArg is IntArg for a value that is never Set. It takes a register only where
// a loop gains from that, and is otherwise read where the caller left it.
func (k *Kernel) FixedArg(name string) Int {
	at := k.argument(k.signature.Params().Lookup(name))
	return Int{k, k.code.NewConstant(reg.KindGP, regalloc.Constant{Data: at, Load: moveGeneral})}
}

// BoolArg loads a bool argument.
func (k *Kernel) BoolArg(name string) Cond {
	return k.integer(x86.MOVBQZX, k.argument(k.signature.Params().Lookup(name))).NonZero()
}

// FloatArg loads a floating-point argument into every lane.
func FloatArg[L Lane](k *Kernel, name string) Floats[L] {
	return Floats[L]{k, k.broadcast(k.argument(k.signature.Params().Lookup(name)), laneBytes[L]())}
}

// SliceArg loads the start of a slice argument.
func (k *Kernel) SliceArg(name string, elem Elem) Array {
	return k.integer(x86.MOVQ, k.argument(k.signature.Params().Lookup(name).Base())).Array(elem)
}

// LenArg loads the length of a slice argument.
func (k *Kernel) LenArg(name string) Int {
	return k.integer(x86.MOVQ, k.argument(k.signature.Params().Lookup(name).Len()))
}

// Field loads the word at a byte offset from the address a.
func (a Int) Field(offset uintptr) Int {
	return a.k.integer(x86.MOVQ, operand.Mem{Base: a.r, Disp: int(offset)})
}

// LoadInt reads a signed integer of 4 or 8 bytes.
func (a Array) LoadInt(bytes int) Int {
	return a.k.integer(map[int]any{4: x86.MOVLQSX, 8: x86.MOVQ}[bytes], a.at)
}

// Store writes a's 8 bytes.
func (a Int) Store(to Array) { a.k.do(x86.MOVQ, a.r, to.at) }

// EachBit runs body with the position of each bit of a that is set, the lowest first.
func (a Int) EachBit(body func(position Int)) {
	k, left := a.k, a.Var()
	k.While(left.NonZero(), func() {
		position := k.integer(x86.TZCNTQ, left.r)
		left.Set(k.integer(x86.BLSRQ, left.r))
		body(position)
	})
}

// Var returns a new variable that starts at a.
func (a Int) Var() Int { return Int{a.k, a.k.clone(a.r)} }

// Set assigns b to a.
func (a Int) Set(b Int) { a.k.assign(a.r, b.r) }

// Advance adds b to the variable a.
func (a Int) Advance(b Scalar) { a.Set(a.apply(x86.ADDQ, b.operand())) }

func (a Int) apply(constructor any, b operand.Op) Int {
	return Int{a.k, a.k.overwriting(formOf(constructor, b, a.r))}
}

// Add returns a + b.
func (a Int) Add(b Scalar) Int { return a.apply(x86.ADDQ, b.operand()) }

// Sub returns a − b.
func (a Int) Sub(b Scalar) Int { return a.apply(x86.SUBQ, b.operand()) }

// AtMost returns the lesser of a and b.
func (a Int) AtMost(b Imm) Int {
	least := a.Var()
	a.k.If(a.Less(b).Not(), func() { least.Set(a.k.Int(int(b))) })
	return least
}

// Min returns the lesser of a and b, without a branch.
func (a Int) Min(b Int) Int {
	a.k.do(x86.CMPQ, b.r, a.r)
	return a.apply(x86.CMOVQLT, b.r)
}

// IfNegative returns then if a is negative and otherwise if not, without a branch.
func (a Int) IfNegative(then, otherwise Int) Int {
	a.k.do(x86.TESTQ, a.r, a.r)
	return otherwise.apply(x86.CMOVQLT, then.r)
}

// Times returns a · b.
func (a Int) Times(b Int) Int { return a.apply(x86.IMULQ, b.r) }

// And returns a & b.
func (a Int) And(b Scalar) Int { return a.apply(x86.ANDQ, b.operand()) }

// Mul returns a · b.
func (a Int) Mul(b Imm) Int {
	if b == 1 {
		return a.Var()
	}
	if a.k.code.IsConstant(a.r) {
		a = a.Var() // go vet cannot tell the size of an argument in this instruction
	}
	return a.k.integer(x86.IMUL3Q, b.operand(), a.r)
}

// Shr returns a >> bits, for a that is not negative.
func (a Int) Shr(bits int) Int { return a.apply(x86.SHRQ, operand.U8(bits)) }

// lowOnes returns a word whose lowest a bits are set, for a below 256.
func (a Int) lowOnes() Int { return a.k.integer(x86.BZHIQ, a.r, a.k.Int(-1).r) }

func (k *Kernel) addressOf(at operand.Mem) Int {
	if at.Index == nil && at.Disp == 0 && at.Base.ID().IsVirtual() {
		return Int{k, at.Base}.Var()
	}
	return k.integer(x86.LEAQ, at)
}

func (a Int) memory() operand.Mem { return operand.Mem{Base: a.r} }

// copyElement moves one element of 2 or 4 bytes.
func (k *Kernel) copyElement(from, to operand.Mem, bytes int) {
	if bytes == 2 {
		k.do(x86.MOVW, narrow(k.general(reg.S32, x86.MOVWLZX, from), reg.S16), to)
	} else {
		k.do(x86.MOVL, narrow(k.general(reg.S32, x86.MOVL, from), reg.S32), to)
	}
}
