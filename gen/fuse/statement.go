package fuse

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// A lowering turns one kernel's source into a graph. Both sides of every branch
// are computed, and a mask chooses between them. Calls are inlined.
type lowering struct {
	*source
	graph
	root    *ast.FuncDecl
	calling []*types.Func
	steps   int
}

// maxSteps bounds the work on source whose operations are few because they repeat.
const maxSteps = 200 * MaxCost

// step counts work, and refuses a kernel that has grown too large.
func (l *lowering) step(work int) {
	if l.steps += work; l.cost > MaxCost || l.steps > maxSteps {
		l.refuse(l.root.Name, "%s is too large: the limit is %d operations after inlining, where a math call counts as %d, or %d if it is slow; split it into several kernels",
			l.root.Name.Name, MaxCost, mathCost, slowCost)
	}
}

// A frame is the state of one call, at one point of its body.
type frame struct {
	signature *types.Signature
	variables map[types.Object]value
	returned  condition
	results   []value // where returned holds
}

func (f *frame) fork() *frame {
	g := *f
	g.variables = maps.Clone(f.variables)
	return &g
}

// inline returns the results of a function of the package.
func (l *lowering) inline(at ast.Node, function *types.Func, args []value) []value {
	decl, signature := l.declarations[function], function.Signature()
	switch {
	case slices.Contains(l.calling, function):
		l.refuse(at, "%s calls itself, and recursion is not supported; write out the steps", function.Name())
	case decl == nil || decl.Body == nil:
		l.refuse(at, "%s has no body in Go; call a function that has one", function.Name())
	case signature.TypeParams() != nil:
		l.refuse(at, "%s is generic, which is not supported; write it for float32", function.Name())
	case signature.Variadic():
		l.refuse(at, "%s is variadic, which is not supported; give it fixed parameters", function.Name())
	}
	l.use(decl)
	l.calling = append(l.calling, function)
	defer func() { l.calling = l.calling[:len(l.calling)-1] }()

	f := &frame{signature: signature, variables: map[types.Object]value{}}
	for i := range signature.Params().Len() {
		f.variables[signature.Params().At(i)] = args[i]
	}
	for result := range signature.Results().Variables() {
		f.variables[result] = l.zero(l.kindAt(decl.Type.Results, result.Type()))
	}
	l.statement(f, decl.Body)
	return f.results
}

func (l *lowering) statement(f *frame, s ast.Stmt) {
	l.step(1)
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		l.statements(f, s.List)
	case *ast.DeclStmt:
		l.declaration(f, s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			l.assign(f, s.Lhs, l.expressions(f, s.Rhs))
		} else {
			operator := s.Tok - token.ADD_ASSIGN + token.ADD
			l.assign(f, s.Lhs, []value{l.arithmetic(s.TokPos, operator, l.expression(f, s.Lhs[0]), l.expression(f, s.Rhs[0]))})
		}
	case *ast.IncDecStmt:
		x, operator := l.expression(f, s.X), map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		l.assign(f, []ast.Expr{s.X}, []value{l.arithmetic(s.TokPos, operator, x, value{kind: x.kind, node: l.constant(1)})})
	case *ast.ReturnStmt:
		l.leave(f, s)
	case *ast.IfStmt:
		l.statement(f, s.Init)
		l.branch(f, l.expression(f, s.Cond).condition, s.Body.List, func() { l.statement(f, s.Else) })
	case *ast.SwitchStmt:
		l.switchStatement(f, s)
	case *ast.ForStmt, *ast.RangeStmt:
		l.refuse(s, "a loop is not supported; write out its steps, or put one step in a function and call that")
	case *ast.BranchStmt:
		l.refuse(s, "%s is not supported; use if and else, or return", s.Tok)
	case *ast.ExprStmt:
		l.refuse(s, "a call for its effect is not supported, since a kernel has none but its results; remove it, or return NaN for a bad argument")
	default:
		l.refuse(s, "this statement is not supported; use assignments, if, switch and return")
	}
}

func (l *lowering) statements(f *frame, list []ast.Stmt) {
	for _, s := range list {
		l.statement(f, s)
	}
}

func (l *lowering) declaration(f *frame, decl *ast.GenDecl) {
	if decl.Tok == token.TYPE {
		l.refuse(decl, "a type declaration is not supported here; move it out of the function")
	}
	for i := 0; decl.Tok == token.VAR && i < len(decl.Specs); i++ {
		spec := decl.Specs[i].(*ast.ValueSpec)
		var names []ast.Expr
		values := l.expressions(f, spec.Values)
		for _, name := range spec.Names {
			if names = append(names, name); spec.Values == nil {
				values = append(values, l.zero(l.kindAt(spec.Type, l.info.TypeOf(spec.Type))))
			}
		}
		l.assign(f, names, values)
	}
}

func (l *lowering) assign(f *frame, targets []ast.Expr, values []value) {
	for i, target := range targets {
		name, ok := ast.Unparen(target).(*ast.Ident)
		switch {
		case !ok:
			l.refuse(target, "only a local variable can be assigned; return the value instead")
		case name.Name == "_":
			continue
		}
		variable := l.info.ObjectOf(name)
		if variable.Parent() == variable.Pkg().Scope() {
			l.refuse(name, "%s is a package variable, which a kernel cannot change; return the value instead", name.Name)
		}
		if values[i].kind == unsupported {
			l.refuse(name, "the sign from math.Lgamma is not supported; assign it to _")
		}
		l.kindAt(name, variable.Type())
		f.variables[variable] = values[i]
	}
}

func (l *lowering) leave(f *frame, s *ast.ReturnStmt) {
	results := l.expressions(f, s.Results)
	for i := range f.signature.Results().Len() {
		if s.Results == nil {
			results = append(results, f.variables[f.signature.Results().At(i)])
		}
		if f.returned != never {
			results[i] = l.merge(f.returned, f.results[i], results[i])
		}
	}
	f.returned, f.results = always, results
}

// branch runs then where c holds, and otherwise, which works on f, elsewhere.
func (l *lowering) branch(f *frame, c condition, then []ast.Stmt, otherwise func()) {
	l.step(len(f.variables))
	taken := f.fork()
	l.statements(taken, then)
	otherwise()

	// In the order of their declarations, so that the same source gives the same code.
	for _, name := range slices.SortedFunc(maps.Keys(f.variables), func(a, b types.Object) int { return int(a.Pos() - b.Pos()) }) {
		switch x, isShared := taken.variables[name]; {
		case !isShared || taken.returned == always:
		case f.returned == always:
			f.variables[name] = x
		default:
			f.variables[name] = l.merge(c, x, f.variables[name])
		}
	}
	switch {
	case f.returned == never:
		f.results = taken.results
	case taken.returned != never:
		merged := make([]value, len(f.results))
		for i := range merged {
			merged[i] = l.merge(c, taken.results[i], f.results[i])
		}
		f.results = merged
	}
	f.returned = l.chooseCondition(c, taken.returned, f.returned)
}

func (l *lowering) switchStatement(f *frame, s *ast.SwitchStmt) {
	l.statement(f, s.Init)
	matches := func(e ast.Expr) condition { return l.expression(f, e).condition }
	if s.Tag != nil {
		l.expression(f, s.Tag)
		matches = func(e ast.Expr) condition { return l.comparison(f, e.Pos(), token.EQL, s.Tag, e) }
	}
	var fallback []ast.Stmt
	var from func(clauses []ast.Stmt)
	from = func(clauses []ast.Stmt) {
		if len(clauses) == 0 {
			l.statements(f, fallback)
			return
		}
		clause, c := clauses[0].(*ast.CaseClause), never
		for _, e := range clause.List {
			c = l.or(c, matches(e))
		}
		if clause.List == nil {
			fallback = clause.Body
			from(clauses[1:])
		} else {
			l.branch(f, c, clause.Body, func() { from(clauses[1:]) })
		}
	}
	from(s.Body.List)
}

// A refusal is a problem at a place in the source. Lowering panics with one.
type refusal struct {
	at      token.Position
	problem string
}

func (r refusal) Error() string { return fmt.Sprintf("%v: %s", r.at, r.problem) }
