package main_test

import (
	"fmt"
	"slices"
	"strings"
)

// A kind is the name of a type that random programs use.
type kind string

const (
	float   kind = "float32"
	boolean kind = "bool"
	bf16    kind = "kernels.BF16"
	named   kind = "weight"
	wide    kind = "float64" // holds a float32 exactly
)

// prelude is what every package of random programs has.
const prelude = `
import (
	"math"

	"github.com/avokern/avokern/kernels"
)

type weight float32

const (
	third         = 1.0 / 3
	tenth float32 = 0.1
)

var _, _ = math.Abs, kernels.NewBF16

// number keeps a NaN's sign, which Go leaves open, from deciding a result.
//
//avokern:kernel Number
func number(x float32) float32 {
	if x != x {
		return -1
	}
	return x
}
`

var (
	exactConstants = []string{"0", "1", "-1", "2", "0.5", "-2.5", "3", "0.75"}
	otherConstants = []string{"0.1", "1e-3", "third", "tenth", "math.Pi", "(1 << 3)", "(7 / 2)", "float32(math.Sqrt(2))", "float32(math.Floor(2.7))"}
	rareConstants  = []string{"1e-42", "math.MaxFloat32", "float32(math.Inf(1))", "float32(math.Inf(-1))", "float32(math.NaN())", "float32(math.Copysign(0, -1))"}
	comparisons    = []string{"<", "<=", ">", ">=", "<", ">", "==", "!="}

	// inexactFunctions may differ from package math. FMA does because Go's rounds twice.
	inexactFunctions = strings.Fields("Exp Exp2 Expm1 Log Log2 Log10 Log1p Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Erf Erfc Erfinv Atan2 Hypot Pow FMA")
	arities          = map[string]int{"Atan2": 2, "Hypot": 2, "Pow": 2, "FMA": 3}
)

func pick[T any](p *program, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *program) oneIn(n int) bool { return p.IntN(n) == 0 }

// variable returns a visible variable of a kind, more often a recent one, or "".
func (p *program) variable(k kind) string {
	var names []string
	for _, v := range p.visible() {
		if v.kind == k && !v.constant && (v.scalar || !p.scalarsOnly) {
			names = append(names, v.name)
		}
	}
	if names == nil {
		return ""
	}
	return names[max(p.IntN(len(names)), p.IntN(len(names)))]
}

// expr returns an expression that is no constant, so that it cannot overflow while compiling.
func (p *program) expr(k kind, depth int) string {
	if name := p.variable(k); name != "" && (depth <= 0 || p.oneIn(5)) {
		return name
	}
	if depth > 0 && p.oneIn(5) {
		if call, _ := p.call(depth-1, func(results []kind) bool { return slices.Equal(results, []kind{k}) }); call != "" {
			return call
		}
	}
	switch k {
	case boolean:
		return p.condition(depth - 1)
	case bf16:
		return "kernels.NewBF16(" + p.expr(float, depth-1) + ")"
	case named:
		return "(weight(" + p.expr(float, depth-1) + ") * " + pick(p, "3", "third") + ")"
	case wide:
		return p.exactCall(depth - 1)
	}
	return p.arithmetic(depth - 1)
}

// operand is expr or a constant.
func (p *program) operand(k kind, depth int) string {
	switch {
	case !p.oneIn(4) || k == bf16:
		return p.expr(k, depth)
	case k == boolean:
		return pick(p, "true", "false", "(third < 1)")
	case k != float:
		return pick(p, exactConstants...)
	case p.oneIn(12):
		return pick(p, rareConstants...)
	}
	constants := slices.Concat(exactConstants, otherConstants)
	for _, v := range p.visible() {
		if v.constant {
			constants = append(constants, v.name, v.name, v.name)
		}
	}
	return pick(p, constants...)
}

// operands returns n operands, of which one at least is no constant.
func (p *program) operands(k kind, n, depth int) []string {
	list, varying := make([]string, n), p.IntN(n)
	for i := range list {
		if i == varying {
			list[i] = p.expr(k, depth)
		} else {
			list[i] = p.operand(k, depth)
		}
	}
	return list
}

func (p *program) binary(k kind, depth int, operators ...string) string {
	return "(" + strings.Join(p.operands(k, 2, depth), " "+pick(p, operators...)+" ") + ")"
}

func (p *program) arguments(k kind, n, depth int) string {
	return "(" + strings.Join(p.operands(k, n, depth), ", ") + ")"
}

func (p *program) arithmetic(depth int) string {
	if p.inexact > 0 && p.oneIn(3) {
		p.inexact--
		name := pick(p, inexactFunctions...)
		return "float32(" + pick(p, "", "", "-") + "math." + name + p.arguments(wide, max(1, arities[name]), depth) + ")"
	}
	switch p.IntN(20) {
	case 0:
		return "(" + pick(p, "-", "-", "+") + p.expr(float, depth) + ")"
	case 1, 2:
		return pick(p, "min", "max") + p.arguments(float, pick(p, 1, 2, 2, 2, 3), depth)
	case 3, 4, 5:
		return "float32(" + p.expr(wide, depth+1) + ")"
	case 6:
		return "float32(math.Sqrt(" + pick(p, "math.Abs", "math.Abs", "") + "(" + p.expr(wide, depth) + ")))"
	case 7:
		return "math.Nextafter32" + p.arguments(float, 2, depth)
	case 8:
		return p.expr(bf16, depth) + ".Float32()"
	case 9:
		return "float32(" + p.expr(named, depth) + ")"
	}
	return p.binary(float, depth, "+", "+", "-", "-", "*", "*", "/")
}

func (p *program) exactCall(depth int) string {
	if depth < 0 {
		return "float64(" + p.expr(float, 0) + ")"
	}
	switch p.IntN(12) {
	case 0:
		return "(-" + p.expr(wide, depth) + ")"
	case 1, 2, 3, 4:
		return "math." + pick(p, "Abs", "Ceil", "Floor", "Trunc", "Round", "RoundToEven") + p.arguments(wide, 1, depth)
	case 5, 6:
		return "math." + pick(p, "Max", "Min") + p.arguments(wide, 2, depth)
	case 7:
		return fmt.Sprintf("math.Copysign(%s, float64(number(%s)))", p.operand(wide, depth), p.expr(float, depth))
	case 8:
		if p.mods > 0 {
			p.mods--
			return "math.Mod" + p.arguments(wide, 2, depth)
		}
	}
	return "float64(" + p.expr(float, depth) + ")"
}

func (p *program) condition(depth int) string {
	if depth <= 0 {
		return p.binary(float, 0, comparisons...)
	}
	switch p.IntN(14) {
	case 0:
		return "!" + p.expr(boolean, depth)
	case 1, 2, 3, 4:
		return p.binary(boolean, depth, "&&", "||", "&&", "||", "==", "!=")
	case 5:
		return p.binary(pick(p, wide, named), depth, comparisons...)
	case 6:
		return "math.IsNaN(" + p.expr(wide, depth) + ")"
	case 7:
		return "math.IsInf(" + p.expr(wide, depth) + ", " + pick(p, "-1", "0", "1", "2") + ")"
	case 9:
		return "(" + p.expr(wide, depth) + " " + pick(p, comparisons...) + " " + pick(p, "0.1", "-third", "1.000000001", "1e-50", "1e39", "-1e39") + ")"
	case 8:
		return "math.Signbit(float64(number(" + p.expr(float, depth) + ")))"
	}
	return p.binary(float, depth, comparisons...)
}

// call returns a call of a helper whose results suit, or "".
func (p *program) call(depth int, suits func([]kind) bool) (string, []kind) {
	for _, i := range p.Perm(len(p.helpers)) {
		if h := p.helpers[i]; p.calls > 0 && suits(h.results) {
			p.calls--
			var args []string
			for _, k := range h.params {
				args = append(args, p.operand(k, depth))
			}
			return h.name + "(" + strings.Join(args, ", ") + ")", h.results
		}
	}
	return "", nil
}
