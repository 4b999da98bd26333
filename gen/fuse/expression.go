package fuse

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/types/typeutil"
)

// expressions returns the values of a list, which may be one call with several.
func (l *lowering) expressions(f *frame, list []ast.Expr) (values []value) {
	for _, e := range list {
		if _, isTuple := l.info.TypeOf(e).(*types.Tuple); !isTuple {
			values = append(values, l.expression(f, e))
		} else if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
			return l.call(f, call)
		} else {
			l.refuseExpression(e)
		}
	}
	return values
}

func (l *lowering) expression(f *frame, e ast.Expr) value {
	l.step(1)
	if v, ok := l.constantValue(e); ok {
		return v
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.expression(f, e.X)
	case *ast.Ident:
		if v, ok := f.variables[l.info.Uses[e]]; ok {
			return v
		}
	case *ast.CallExpr:
		if results := l.call(f, e); len(results) == 1 {
			return results[0]
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT || e.Op == token.ADD || e.Op == token.SUB || e.Op == token.XOR {
			return l.unary(e, l.expression(f, e.X))
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			return truth(l.and(l.expression(f, e.X).condition, l.expression(f, e.Y).condition))
		case token.LOR:
			return truth(l.or(l.expression(f, e.X).condition, l.expression(f, e.Y).condition))
		case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
			return truth(l.comparison(f, e.OpPos, e.Op, e.X, e.Y))
		}
		return l.arithmetic(e.OpPos, e.Op, l.expression(f, e.X), l.expression(f, e.Y))
	}
	l.refuseExpression(e)
	return value{}
}

func (l *lowering) refuseExpression(e ast.Expr) {
	name, _ := e.(*ast.Ident)
	if selector, ok := e.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	if variable, ok := l.info.Uses[name].(*types.Var); ok && !variable.IsField() {
		l.refuse(e, "%s is a package variable, which is not supported; make it a constant, or a parameter marked //avokern:scalar", name.Name)
	}
	l.refuse(e, "the expression %s is not supported; use parameters, local variables, constants, operators and calls", types.ExprString(e))
}

func (l *lowering) constantValue(e ast.Expr) (value, bool) {
	known := l.info.Types[e]
	if x, ok := l.fold(e); ok {
		return value{kind: double, node: l.constant(float32(x)), loose: x == x && float64(float32(x)) != x}, true
	}
	if known.Value == nil {
		return value{}, false
	}
	switch k := l.kindAt(e, known.Type); k {
	case boolean:
		return truth(condition{negated: constant.BoolVal(known.Value)}), true
	case bf16:
		bits, _ := constant.Uint64Val(known.Value)
		return value{kind: k, node: l.constant(math.Float32frombits(uint32(bits) << 16))}, true
	default:
		x, _ := constant.Float32Val(known.Value)
		return value{kind: k, node: l.constant(x)}, true
	}
}

const bf16Advice = "call its Float32 method first, and kernels.NewBF16 on the result"

func (l *lowering) unary(e *ast.UnaryExpr, x value) value {
	switch {
	case x.kind == bf16:
		l.refuse(e, "%s on a BF16 is integer arithmetic; %s", e.Op, bf16Advice)
	case e.Op == token.NOT:
		x.condition = x.condition.not()
	case e.Op == token.SUB:
		x.node = l.graph.call("Neg", x.node)
	}
	return x
}

func (l *lowering) arithmetic(at token.Pos, operator token.Token, x, y value) value {
	switch x.kind {
	case bf16:
		l.refuseAt(at, "%s on a BF16 is integer arithmetic; %s", operator, bf16Advice)
	case double:
		l.refuseAt(at, "float64 arithmetic is not supported; compute in float32, and wrap each math call as float32(math.F(float64(x)))")
	}
	name := map[token.Token]string{token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Div"}[operator]
	// Dividing by a power of two gives the bits of multiplying by its reciprocal.
	if exponent := y.node.bits >> 23 & 0xFF; name == "Div" && y.node.op == opConstant && y.node.bits<<9 == 0 && exponent > 0 && exponent < 254 {
		name, y.node = "Mul", l.constant(1/math.Float32frombits(y.node.bits))
	}
	return value{kind: single, node: l.graph.call(name, x.node, y.node)}
}

func (l *lowering) comparison(f *frame, at token.Pos, operator token.Token, left, right ast.Expr) condition {
	if _, ok := l.fold(left); ok {
		left, right = right, left
		operator = map[token.Token]token.Token{
			token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ, token.EQL: token.EQL, token.NEQ: token.NEQ,
		}[operator]
	}
	x, y := l.expression(f, left), l.expression(f, right)
	switch bound, isConstant := l.fold(right); {
	case x.kind == bf16:
		l.refuseAt(at, "%s on a BF16 compares its bits; call its Float32 method first", operator)
	case x.kind == boolean:
		same := l.chooseCondition(x.condition, y.condition, y.condition.not())
		same.negated = same.negated != (operator == token.NEQ)
		return same
	case isConstant && y.loose && !x.loose:
		return l.compareWithDouble(operator, x.node, bound)
	case x.loose || y.loose:
		l.refuseAt(at, "a float64 that is not exactly a float32 cannot be compared; convert both sides to float32")
	}
	return l.compare(operator.String(), x.node, y.node)
}

// compareWithDouble compares with a bound that lies between two float32 values.
func (l *lowering) compareWithDouble(operator token.Token, x *node, bound float64) condition {
	above := float32(bound)
	if float64(above) < bound {
		above = math.Nextafter32(above, float32(math.Inf(1)))
	}
	switch operator {
	case token.EQL:
		return never
	case token.NEQ:
		return always
	case token.LSS, token.LEQ:
		return l.compare("<", x, l.constant(above))
	}
	return l.compare(">=", x, l.constant(above))
}

func (l *lowering) call(f *frame, e *ast.CallExpr) []value {
	if target := l.info.Types[e.Fun]; target.IsType() {
		return []value{l.conversion(e, target.Type, f)}
	}
	switch callee := typeutil.Callee(l.info, e).(type) {
	case *types.Builtin:
		if name := map[string]string{"min": "Min", "max": "Max"}[callee.Name()]; name != "" {
			return []value{l.extremum(e, name, l.expressions(f, e.Args))}
		}
	case *types.Func:
		isMethod := callee.Signature().Recv() != nil
		switch {
		case isIn(callee, "math"):
			return l.mathCall(f, e, callee.Name())
		case isIn(callee, kernelsPath) && callee.Name() == "NewBF16":
			return []value{{kind: bf16, node: l.expression(f, e.Args[0]).node, loose: true}}
		case isMethod && kindOf(callee.Signature().Recv().Type()) == bf16 && callee.Name() == "Float32" && len(e.Args) == 0:
			x := l.expression(f, ast.Unparen(e.Fun).(*ast.SelectorExpr).X)
			if x.loose {
				x.node = l.add(operation{op: opRoundToBF16, args: [3]*node{x.node}})
			}
			return []value{{kind: single, node: x.node}}
		case isMethod:
			l.refuse(e, "the method %s is not supported; call a plain function of this package", callee.Name())
		case callee.Pkg() == l.pkg.Types:
			for param := range callee.Signature().Params().Variables() {
				if callee.Signature().TypeParams() == nil && !callee.Signature().Variadic() {
					l.kindAt(e, param.Type())
				}
			}
			return l.inline(e, callee, l.expressions(f, e.Args))
		}
	}
	l.refuse(e, "the call of %s is not supported; call min, max, package math, kernels.NewBF16 or a function declared in this package", types.ExprString(e.Fun))
	return nil
}

func (l *lowering) conversion(e *ast.CallExpr, to types.Type, f *frame) value {
	target := l.kindAt(e, to)
	x := l.expression(f, e.Args[0])
	switch {
	case x.kind == target:
	case x.kind == bf16:
		l.refuse(e, "converting a BF16 gives its bits as a number; call its Float32 method instead")
	case target == bf16:
		l.refuse(e, "converting to BF16 makes an integer of the number; call kernels.NewBF16 instead")
	default:
		x.kind, x.loose = target, false
	}
	return x
}

func (l *lowering) extremum(e *ast.CallExpr, name string, args []value) value {
	result := args[0]
	if result.kind == bf16 {
		l.refuse(e, "%s on a BF16 compares its bits; %s", types.ExprString(e.Fun), bf16Advice)
	}
	for _, x := range args[1:] {
		result.node, result.loose = l.graph.call(name, result.node, x.node), result.loose || x.loose
	}
	return result
}
