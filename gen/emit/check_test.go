package emit

import (
	"strings"
	"testing"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/avokern/avokern/gen/vec"
)

func TestCheck(t *testing.T) {
	inst := func(i *ir.Instruction, err error) ir.Node {
		if err != nil {
			t.Fatal(err)
		}
		return i
	}
	leave := func(nodes ...ir.Node) []ir.Node { return append(nodes, inst(x86.VZEROUPPER()), inst(x86.RET())) }
	stream := func() ir.Node { return inst(x86.VMOVNTPS(reg.Y0, operand.Mem{Base: reg.RAX})) }
	skip := func() ir.Node { return inst(x86.JEQ(operand.LabelRef("skip"))) }

	for _, c := range []struct {
		want   string
		target *vec.Target
		nodes  []ir.Node
	}{
		{"", vec.AVX2, leave(inst(x86.VADDPS(reg.Y15, reg.Y0, reg.Y0)), stream(), inst(x86.SFENCE()))},
		{"", vec.AVX512, leave(inst(x86.VADDPS(reg.Z31, reg.Z0, reg.K7, reg.Z0)))},
		{"uses Y16", vec.AVX2, leave(inst(x86.VADDPS(reg.Y16, reg.Y0, reg.Y0)))},
		{"uses X31", vec.AVX2, leave(inst(x86.VMOVUPS(reg.X31, operand.Mem{Base: reg.RAX})))},
		{"needs AVX512F", vec.AVX2, leave(inst(x86.VADDPS(reg.Z1, reg.Z0, reg.Z0)))},
		{"needs AVX512", vec.AVX2, leave(inst(x86.VPSLLD(operand.U8(1), operand.Mem{Base: reg.RAX}, reg.Y0)))},
		{"needs AVX512VBMI", vec.AVX512, leave(inst(x86.VPERMB(reg.Z1, reg.Z0, reg.Z0)))},
		{"uses R15", vec.AVX512, leave(inst(x86.MOVQ(operand.Mem{Base: reg.R15}, reg.RAX)))},
		{"uses BP", vec.AVX2, leave(inst(x86.MOVQ(reg.RAX, reg.RBP)))},
		{"legacy SSE", vec.AVX2, leave(inst(x86.MOVQ(reg.RAX, reg.X0)))},
		{"without VZEROUPPER", vec.AVX2, []ir.Node{inst(x86.RET())}},
		{"without VZEROUPPER", vec.AVX2, []ir.Node{skip(), inst(x86.VZEROUPPER()), ir.Label("skip"), inst(x86.RET())}},
		{"without SFENCE", vec.AVX2, leave(inst(x86.SFENCE()), stream())},
		{"without SFENCE", vec.AVX2, leave(stream(), skip(), inst(x86.SFENCE()), ir.Label("skip"))},
	} {
		fn := ir.NewFunction("f")
		fn.Nodes = c.nodes
		if err := check(fn, c.target); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got the error %v, want %q", err, c.want)
		}
	}
}

func TestErrorsNameTheKernel(t *testing.T) {
	for want, describe := range map[string]func(*vec.Kernel){
		"without SFENCE": func(k *vec.Kernel) {
			k.SliceArg("dst", vec.Float32).Streaming(k.LenArg("dst").NonZero()).Store(k.Whole(1), k.Const(1))
		},
		"unknown variable": func(k *vec.Kernel) { k.LenArg("src") },
	} {
		_, err := Assembly(Library, []Kernel{{Name: "careless", Params: "dst []float32", Describe: describe}})
		if err == nil || !strings.Contains(err.Error(), "kernel careless for AVX512") || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want the kernel's name and %q", err, want)
		}
	}
}
