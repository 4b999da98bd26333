package vec

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/avokern/avokern/gen/vec/regalloc"
)

// A Pool holds the constants of the kernels in one assembly file. The zero
// value is empty and ready.
type Pool struct{ data map[string][]byte }

// add returns the address of data. Symbols are named after their contents, so
// a new constant changes no other line of the file.
func (p *Pool) add(data []byte) operand.Mem {
	name := fmt.Sprintf("table_%.4x", sha256.Sum256(data))
	for _, size := range []int{8, 4} {
		if n := len(data) / size; n > 0 && bytes.Equal(data, bytes.Repeat(data[:size], n)) {
			lane := slices.Clone(data[:size])
			slices.Reverse(lane)
			name = fmt.Sprintf("splat%d_%x", n, lane)
		}
	}
	if p.data == nil {
		p.data = map[string][]byte{}
	}
	if known, ok := p.data[name]; ok && !bytes.Equal(known, data) {
		panic("two constants are both named " + name)
	}
	p.data[name] = data
	return operand.NewDataAddr(operand.NewStaticSymbol(name), 0)
}

// Globals returns the constants that the functions refer to, sorted by name.
func (p *Pool) Globals(functions []*ir.Function) []*ir.Global {
	used := map[string]bool{}
	for _, fn := range functions {
		for _, inst := range fn.Instructions() {
			for _, op := range inst.Operands {
				if m, ok := op.(operand.Mem); ok && m.Symbol.Static {
					used[m.Symbol.Name] = true
				}
			}
		}
	}
	var globals []*ir.Global
	for _, name := range slices.Sorted(maps.Keys(used)) {
		g := ir.NewStaticGlobal(name)
		g.Attributes = attr.RODATA | attr.NOPTR
		for word := range slices.Chunk(p.data[name], 8) {
			if len(word) == 4 {
				g.Append(operand.U32(binary.LittleEndian.Uint32(word)))
			} else {
				g.Append(operand.U64(binary.LittleEndian.Uint64(word)))
			}
		}
		globals = append(globals, g)
	}
	return globals
}

// constant returns the register that load fills from data. laneBytes is
// nonzero if load broadcasts.
func (k *Kernel) constant(kind reg.Kind, data []byte, load any, laneBytes int) reg.Register {
	key := fmt.Sprint(kind, laneBytes, data)
	if k.constants[key] == nil {
		k.constants[key] = k.code.NewConstant(kind, regalloc.Constant{Data: k.pool.add(data), Load: load, LaneBytes: laneBytes})
	}
	return k.constants[key]
}

// table returns a constant vector whose lane i is lane(i).
func table[T uint8 | uint16 | uint32](k *Kernel, lane func(i int) T) reg.Register {
	var data []byte
	for i := 0; len(data) < k.Target.RegisterBytes(); i++ {
		data = append(data, bytesOf(lane(i))...)
	}
	return k.constant(reg.KindVector, data, moveVector, 0)
}

func (k *Kernel) splat32(bits uint32) reg.Register { return k.splat(bytesOf(bits)) }
func (k *Kernel) splat16(bits uint16) reg.Register { return k.splat32(uint32(bits) * 0x10001) }

func bytesOf[T uint8 | uint16 | uint32 | uint64](x T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, x) // fails only for other types
	return data
}
