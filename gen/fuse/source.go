package fuse

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// A source is the user's package, without the files that were generated for it.
type source struct {
	pkg          *packages.Package
	info         *types.Info
	folder       string
	declarations map[*types.Func]*ast.FuncDecl
	used         []*ast.FuncDecl // by a kernel, in the order first met

	// These cover every file of the package, whatever the build.
	files       []*ast.File
	constrained map[string]bool
	declared    map[string]token.Pos

	folded  map[ast.Expr]folding
	squares map[*ast.CallExpr]bool
	Imports imports
}

// imports holds the names by which generated files know packages.
type imports struct{ Fused, FusedTest, Kernels, Math, Testing string }

// load reads the package in a folder as if the hidden files were not there. They
// may be stale or damaged.
func load(folder string, hidden []string) (*source, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	config := &packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
		Dir:  absolute, Overlay: map[string][]byte{},
	}
	for _, name := range hidden {
		config.Overlay[filepath.Join(absolute, name)] = []byte("//go:build ignore\n\npackage ignore\n")
	}
	loaded, err := packages.Load(config, ".")
	if err != nil {
		return nil, err
	}
	if len(loaded) != 1 {
		return nil, fmt.Errorf("%s holds no Go package; run avokern in the folder of one", folder)
	}
	s := &source{
		pkg: loaded[0], info: loaded[0].TypesInfo, folder: absolute,
		declarations: map[*types.Func]*ast.FuncDecl{}, folded: map[ast.Expr]folding{}, squares: map[*ast.CallExpr]bool{},
	}
	// Type errors wait until a kernel meets them: the package may already call what is about to be generated.
	for _, problem := range s.pkg.Errors {
		if problem.Kind == packages.ParseError || problem.Kind == packages.ListError && len(s.pkg.Syntax) == 0 {
			return nil, errors.New(shorten(problem))
		}
	}
	for _, file := range s.pkg.Syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if function, ok := s.info.Defs[decl.Name].(*types.Func); ok {
					s.declarations[function] = decl
				}
			}
		}
	}
	s.readAllFiles(hidden)
	s.Imports = imports{s.freeName("fused"), s.freeName("fusedtest"), s.freeName("kernels"), s.freeName("math"), s.freeName("testing")}
	return s, nil
}

func shorten(problem packages.Error) string {
	if problem.Pos == "" {
		return problem.Msg
	}
	return relative(problem.Pos) + ": " + problem.Msg
}

// relative returns a path from the working directory, as the go command prints it.
func relative(path string) string {
	if here, err := filepath.Abs("."); err == nil {
		if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}

// freeName returns name, or one like it that the package does not declare.
func (s *source) freeName(name string) string {
	for s.declared[name] != token.NoPos {
		name += "0"
	}
	return name
}

// use notes that a kernel needs a function, which must then be sound and the same
// in every build.
func (s *source) use(decl *ast.FuncDecl) {
	if slices.Contains(s.used, decl) {
		return
	}
	for _, problem := range s.pkg.TypeErrors {
		if decl.Pos() <= problem.Pos && problem.Pos < decl.End() {
			s.refuseAt(problem.Pos, "%s", problem.Msg)
		}
	}
	// An error elsewhere, such as in an import or a constant, leaves no error here but a hole.
	ast.Inspect(decl, func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		if selector, ok := n.(*ast.SelectorExpr); ok && s.info.Uses[selector.Sel] == nil {
			s.refuseHole(selector)
		} else if object := s.info.Uses[name]; object != nil {
			s.checkUse(name, object)
		}
		return true
	})
	if s.isConstrained(decl.Pos()) {
		s.refuse(decl.Name, "%s is in a file with build constraints, but generated code is for every build; move it to a file without them", decl.Name.Name)
	}
	s.used = append(s.used, decl)
}

func (s *source) checkUse(name *ast.Ident, object types.Object) {
	c, isConstant := object.(*types.Const)
	_, isType := object.(*types.TypeName)
	switch {
	case isConstant && c.Val().Kind() == constant.Unknown, object.Pkg() == s.pkg.Types && object.Type().Underlying() == types.Typ[types.Invalid] && isType:
		s.refuseHole(name)
	case isConstant && c.Parent() == s.pkg.Types.Scope() && s.isConstrained(c.Pos()):
		s.refuse(name, "%s is in a file with build constraints, but generated code is for every build; make it a parameter marked %s", name.Name, scalarDirective)
	}
}

func (s *source) isConstrained(at token.Pos) bool { return s.constrained[s.pkg.Fset.File(at).Name()] }

func (s *source) refuseHole(e ast.Expr) {
	cause := "fix the package's other errors"
	if len(s.pkg.TypeErrors) > 0 {
		first := s.pkg.TypeErrors[0]
		cause = fmt.Sprintf("fix the package's other errors, such as %v", refusal{s.position(first.Pos), first.Msg})
	}
	s.refuse(e, "%s cannot be read; %s", types.ExprString(e), cause)
}

func (s *source) position(at token.Pos) token.Position {
	position := s.pkg.Fset.Position(at)
	position.Filename = relative(position.Filename)
	return position
}

func (s *source) refuse(at ast.Node, format string, args ...any) {
	s.refuseAt(at.Pos(), format, args...)
}

func (s *source) refuseAt(at token.Pos, format string, args ...any) {
	panic(refusal{s.position(at), fmt.Sprintf(format, args...)})
}

// refusalIn returns the refusal that f ends with, if it does.
func refusalIn(f func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case refusal:
			err = p
		default:
			panic(p)
		}
	}()
	f()
	return nil
}
