// Package packet describes the shuffles of packets, over slices of them.
package packet

import (
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/mem"
)

// A variant is one shuffle, with the arguments that ask for it.
type variant struct {
	arguments map[string]int
	shuffle   vec.Shuffle
	in, out   int // bytes in a packet
}

// Kernels lists the packet operations.
func Kernels() []emit.Kernel {
	var expand, load, broadcast32, broadcast64 []variant
	for width := 2; width <= 16; width *= 2 {
		for lane := range min(4, width) {
			arguments := map[string]int{"width": width, "lane": lane}
			broadcast64 = append(broadcast64, variant{arguments, vec.BroadcastLane(8, width, lane), 8 * width, 8 * width})
			if width > 2 {
				broadcast32 = append(broadcast32, variant{arguments, vec.BroadcastLane(4, width, lane), 4 * width, 4 * width})
			}
		}
		for i := 0; i < 2 && width > 2; i++ {
			values := 2 << i
			expand = append(expand, variant{map[string]int{"width": width, "half": i}, vec.ExpandBF16(width, i), 4 * width, 4 * width})
			load = append(load, variant{map[string]int{"width": width, "values": values}, vec.LoadBF16(values, width), 2 * values, 4 * width})
		}
	}
	return []emit.Kernel{
		kernel("interleave4x64", "Interleave4x64", nil, []variant{{nil, vec.Interleave4x64(), 32, 32}}),
		kernel("expandBF16", "ExpandBF16", []string{"width", "half"}, expand),
		kernel("loadBF16", "LoadBF16", []string{"width", "values"}, load),
		kernel("broadcastLane32", "BroadcastLane[uint32]", []string{"width", "lane"}, broadcast32),
		kernel("broadcastLane64", "BroadcastLane[uint64]", []string{"width", "lane"}, broadcast64),
	}
}

func kernel(name, fallback string, arguments []string, variants []variant) emit.Kernel {
	params := "dst, src []byte, "
	for _, argument := range arguments {
		params += argument + " int, "
	}
	return emit.Kernel{
		Name:     name,
		Doc:      "fills dst, which is whole packets. With stream, dst begins on a cache line.",
		Params:   params + "stream bool",
		Fallback: "purego." + fallback,
		Describe: func(k *vec.Kernel) {
			given := map[string]vec.Int{}
			for _, argument := range arguments {
				given[argument] = k.IntArg(argument)
			}
			var cases []vec.Case
			for _, v := range variants {
				c := vec.Case{Do: func() { v.describe(k) }}
				for _, argument := range arguments {
					c.When = append(c.When, given[argument].Equal(vec.Imm(v.arguments[argument])))
				}
				cases = append(cases, c)
			}
			k.Switch(cases...)
		},
	}
}

func (v variant) describe(k *vec.Kernel) {
	dst, src := k.SliceArg("dst", vec.Byte).Address(), k.SliceArg("src", vec.Byte).Address()
	left := k.LenArg("dst")
	loop := func(step int, store func(x vec.Bytes, to vec.Array)) {
		size := min(step, k.Target.RegisterBytes())
		k.While(left.AtLeast(vec.Imm(step)), func() {
			var results []vec.Bytes // all are read first, since dst may be src
			for at := 0; at < step; at += size {
				results = append(results, src.Array(vec.Byte).LoadShuffled(v.shuffle.From(at), size))
			}
			for i, x := range results {
				store(x, dst.Array(vec.Byte).Skip(i*size))
			}
			dst.Advance(vec.Imm(step))
			src.Advance(vec.Imm(step / v.out * v.in))
			left.Advance(vec.Imm(-step))
		})
	}
	k.If(k.BoolArg("stream"), func() {
		loop(max(v.out, mem.CacheLine), vec.Bytes.Stream)
		k.Fence()
	})
	long := max(v.out, 2*mem.CacheLine)
	loop(long, vec.Bytes.Store)
	if v.out < long {
		loop(v.out, vec.Bytes.Store)
	}
}
