package fuse

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A mathFunction is a function of package math that has the same name and meaning
// in package kernels.
type mathFunction struct {
	class class
	fold  any // the function itself
}

type class int

const (
	// A commuting function gives the same whether its arguments or its result are rounded.
	commuting class = iota + 1
	exact           // on float32 values, it gives one
	rounded         // the float32 function gives its result, rounded
	inexact         // the float32 function is within its error bound of that
)

var mathFunctions = map[string]mathFunction{
	"Abs": {commuting, math.Abs}, "Copysign": {commuting, math.Copysign}, "Max": {commuting, math.Max}, "Min": {commuting, math.Min},

	"Ceil": {exact, math.Ceil}, "Floor": {exact, math.Floor}, "Trunc": {exact, math.Trunc},
	"RoundToEven": {exact, math.RoundToEven}, "Mod": {exact, math.Mod},

	"Sqrt": {rounded, math.Sqrt},

	"FMA": {inexact, nil}, "Pow": {inexact, math.Pow}, "Hypot": {inexact, math.Hypot},
	"Exp": {inexact, math.Exp}, "Exp2": {inexact, math.Exp2}, "Expm1": {inexact, math.Expm1},
	"Log": {inexact, math.Log}, "Log2": {inexact, math.Log2}, "Log10": {inexact, math.Log10}, "Log1p": {inexact, math.Log1p},
	"Sin": {inexact, math.Sin}, "Cos": {inexact, math.Cos}, "Tan": {inexact, math.Tan},
	"Asin": {inexact, math.Asin}, "Acos": {inexact, math.Acos}, "Atan": {inexact, math.Atan}, "Atan2": {inexact, math.Atan2},
	"Sinh": {inexact, math.Sinh}, "Cosh": {inexact, math.Cosh}, "Tanh": {inexact, math.Tanh},
	"Erf": {inexact, math.Erf}, "Erfc": {inexact, math.Erfc}, "Erfinv": {inexact, math.Erfinv}, "Lgamma": {inexact, nil},
}

// mathName returns the name of the function of package math that e calls, if it does.
func (s *source) mathName(e *ast.CallExpr) string {
	if callee, ok := typeutil.Callee(s.info, e).(*types.Func); ok && isIn(callee, "math") {
		return callee.Name()
	}
	return ""
}

// isSquare reports whether a call of math.Pow has the exponent 2, which a
// multiplication rounds correctly.
func (s *source) isSquare(e *ast.CallExpr) bool {
	if s.mathName(e) != "Pow" || len(e.Args) != 2 {
		return false
	}
	exponent, ok := s.fold(e.Args[1])
	return ok && exponent == 2
}

func (l *lowering) mathCall(f *frame, e *ast.CallExpr, name string) []value {
	function := mathFunctions[name]
	switch name {
	case "IsInf":
		return []value{truth(l.isInf(f, e))}
	case "Inf":
		l.refuse(e, "the sign of math.Inf must be a constant; choose between math.Inf(1) and math.Inf(-1) with if")
	case "Nextafter":
		l.refuse(e, "math.Nextafter takes a step of float64; call math.Nextafter32 instead")
	case "IsNaN", "Signbit", "Nextafter32":
		function.class = commuting
	}
	if function.class == 0 {
		l.refuse(e, "math.%s is not supported; write it with IsInf, IsNaN, Nextafter32, Signbit, %s", name, strings.Join(slices.Sorted(maps.Keys(mathFunctions)), ", "))
	}

	result := value{kind: double, loose: function.class >= rounded}
	var args []*node
	for i, x := range l.expressions(f, e.Args) {
		if x.loose && function.class != commuting {
			l.refuseLoose(e.Args[min(i, len(e.Args)-1)], name)
		}
		args, result.loose = append(args, x.node), result.loose || x.loose
	}
	switch {
	case name == "IsNaN":
		return []value{truth(l.compare("!=", args[0], args[0]))}
	case name == "Signbit":
		return []value{truth(condition{mask: l.add(operation{op: opSignBit, args: [3]*node{args[0]}})})}
	case name == "Nextafter32":
		return []value{{kind: single, node: l.graph.call("Nextafter", args...)}}
	case l.isSquare(e):
		result.node, l.squares[e] = l.graph.call("Mul", args[0], args[0]), true
	default:
		result.node = l.graph.call(name, args...)
	}
	if sign := map[string]int{"Max": 1, "Min": -1}[name]; sign != 0 {
		// Unlike the built-in functions, these prefer an infinity to a NaN.
		inf := l.constant(float32(math.Inf(sign)))
		result.node = l.choose(l.or(l.compare("==", args[0], inf), l.compare("==", args[1], inf)), inf, result.node)
	}
	if name == "Lgamma" {
		return []value{result, {kind: unsupported}}
	}
	return []value{result}
}

func (l *lowering) refuseLoose(e ast.Expr, function string) {
	l.refuse(e, "this argument of math.%s is a float64 that is not exactly a float32; round it yourself, as float64(float32(%s))", function, types.ExprString(e))
}

func (l *lowering) isInf(f *frame, e *ast.CallExpr) condition {
	if len(e.Args) != 2 || l.info.Types[e.Args[1]].Value == nil {
		l.refuse(e, "the sign of math.IsInf must be a constant; write 1, -1 or 0")
	}
	x, sign := l.expression(f, e.Args[0]), constant.Sign(l.info.Types[e.Args[1]].Value)
	if x.loose {
		l.refuseLoose(e.Args[0], "IsInf")
	}
	if sign == 0 {
		x.node = l.graph.call("Abs", x.node)
	}
	return l.compare("==", x.node, l.constant(float32(math.Inf(sign))))
}

type folding struct {
	x  float64
	ok bool
}

// fold returns the value of a float64 expression that is made of constants alone,
// such as 1/math.Sqrt(2*math.Pi), which Go itself leaves to run time.
func (s *source) fold(e ast.Expr) (float64, bool) {
	result, known := s.folded[e]
	if !known && kindOf(s.info.TypeOf(e)) == double {
		result.x, result.ok = s.foldAnew(e)
		s.folded[e] = result
	}
	return result.x, result.ok
}

func (s *source) foldAnew(e ast.Expr) (float64, bool) {
	if known := s.info.Types[e].Value; known != nil {
		x, _ := constant.Float64Val(known)
		return x, true
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.fold(e.X)
	case *ast.UnaryExpr:
		x, ok := s.fold(e.X)
		if e.Op == token.SUB {
			x = -x
		}
		return x, ok
	case *ast.BinaryExpr:
		x, xOK := s.fold(e.X)
		y, yOK := s.fold(e.Y)
		return map[token.Token]float64{token.ADD: x + y, token.SUB: x - y, token.MUL: x * y, token.QUO: x / y}[e.Op], xOK && yOK
	case *ast.CallExpr:
		return s.foldCall(e)
	}
	return 0, false
}

func (s *source) foldCall(e *ast.CallExpr) (float64, bool) {
	name := s.mathName(e)
	switch {
	case name == "NaN":
		return math.NaN(), true
	case name == "Inf" && s.info.Types[e.Args[0]].Value != nil:
		return math.Inf(constant.Sign(s.info.Types[e.Args[0]].Value)), true
	}
	var args []float64
	for _, arg := range e.Args {
		x, ok := s.fold(arg)
		if args = append(args, x); !ok {
			return 0, false
		}
	}
	switch f := mathFunctions[name].fold.(type) {
	case func(float64) float64:
		return f(args[0]), true
	case func(float64, float64) float64:
		return f(args[0], args[1]), true
	}
	return 0, false
}
