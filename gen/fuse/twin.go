package fuse

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/printer"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// A function's twin is what the generated test holds the assembly to: the same
// source, with its inexact math calls going to package kernels and with each
// product rounded, whatever the compiler would fuse. It comes from the syntax and
// not from the graph, so that it checks the lowering too.

func (s *source) twinName(decl *ast.FuncDecl) string {
	return fmt.Sprint("avokernTwin", slices.Index(s.used, decl))
}

// twins rewrites the functions in use. Their syntax is of no other use afterwards.
func (s *source) twins() (string, error) {
	var text strings.Builder
	for _, decl := range s.used {
		fmt.Fprintf(&text, "\n// %s is %s as the assembly computes it.\n", s.twinName(decl), decl.Name.Name)
		twin := astutil.Apply(&ast.FuncDecl{Name: ast.NewIdent(s.twinName(decl)), Type: decl.Type, Body: decl.Body}, s.replaceLeaf, s.replaceOperation)
		if err := printer.Fprint(&text, token.NewFileSet(), twin); err != nil {
			return "", err
		}
		text.WriteString("\n")
	}
	return text.String(), nil
}

func code(format string, args ...any) *ast.Ident { return ast.NewIdent(fmt.Sprintf(format, args...)) }

// replaceLeaf spells out constants and types, which may come from any import.
// Local names get an underscore, so that they hide nothing that the twin adds.
func (s *source) replaceLeaf(c *astutil.Cursor) bool {
	switch n := c.Node().(type) {
	case *ast.CommentGroup:
		c.Replace((*ast.CommentGroup)(nil))
		return false
	case *ast.DeclStmt:
		if n.Decl.(*ast.GenDecl).Tok == token.CONST {
			c.Delete()
			return false
		}
	case ast.Expr:
		if leaf := s.leaf(n); leaf != nil {
			c.Replace(leaf)
			return false
		}
	}
	return true
}

func (s *source) leaf(e ast.Expr) *ast.Ident {
	known := s.info.Types[e]
	typeName := map[kind]string{single: "float32", double: "float64", boolean: "bool", bf16: s.Imports.Kernels + ".BF16"}[kindOf(known.Type)]
	if _, isSignature := e.(*ast.FuncType); known.IsType() && !isSignature {
		return code("%s", typeName)
	}
	switch x, isFolded := s.fold(e); {
	case known.Value == nil && isFolded:
		return code("%s.Float64frombits(%#x)", s.Imports.Math, math.Float64bits(x))
	case known.Value == nil:
	case kindOf(known.Type) == single:
		x, _ := constant.Float32Val(known.Value)
		return code("float32(%s)", strconv.FormatFloat(float64(x), 'g', -1, 32))
	case isFolded:
		return code("float64(%s)", strconv.FormatFloat(x, 'g', -1, 64))
	case kindOf(known.Type) == bf16:
		return code("%s(%s)", typeName, known.Value)
	default:
		return code("%s", known.Value)
	}
	if name, ok := e.(*ast.Ident); ok && name.Name != "_" {
		if _, isVariable := s.info.ObjectOf(name).(*types.Var); isVariable {
			return code("%s_", name.Name)
		}
	}
	return nil
}

// replaceOperation runs after the operands have been replaced.
func (s *source) replaceOperation(c *astutil.Cursor) bool {
	round := func(e ast.Expr) ast.Expr { return &ast.CallExpr{Fun: code("float32"), Args: []ast.Expr{e}} }
	switch n := c.Node().(type) {
	case *ast.BinaryExpr:
		if n.Op == token.MUL || n.Op == token.QUO {
			c.Replace(round(n))
		}
	case *ast.AssignStmt:
		if n.Tok == token.MUL_ASSIGN || n.Tok == token.QUO_ASSIGN {
			product := &ast.BinaryExpr{X: n.Lhs[0], Op: n.Tok - token.ADD_ASSIGN + token.ADD, Y: &ast.ParenExpr{X: n.Rhs[0]}}
			n.Tok, n.Rhs[0] = token.ASSIGN, round(product)
		}
	case *ast.CallExpr:
		s.replaceCallee(n)
	}
	return true
}

func (s *source) replaceCallee(e *ast.CallExpr) {
	callee, ok := typeutil.Callee(s.info, e).(*types.Func)
	if !ok || callee.Signature().Recv() != nil {
		return
	}
	switch name := callee.Name(); {
	case s.declarations[callee] != nil:
		e.Fun = code("%s", s.twinName(s.declarations[callee]))
	case isIn(callee, kernelsPath):
		e.Fun = code("%s.%s", s.Imports.Kernels, name)
	case name == "Lgamma" || name == "Copysign" || name == "Signbit":
		e.Fun = code("%s.%s", s.Imports.FusedTest, name)
	case mathFunctions[name].class == inexact && !s.squares[e]:
		e.Fun = code("%s.Math%d(%s.%s)", s.Imports.FusedTest, callee.Signature().Params().Len(), s.Imports.Kernels, name)
	default:
		e.Fun = code("%s.%s", s.Imports.Math, name)
	}
}
