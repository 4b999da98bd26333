package fuse

import (
	"bytes"
	"errors"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	prefix          = "//avokern:"
	kernelDirective = prefix + "kernel"
	scalarDirective = prefix + "scalar"
	maxArguments    = 64
)

// spacedDirective is a directive that an editor or a habit has made a plain comment.
var spacedDirective = regexp.MustCompile(`^//\s+avokern:(kernel\s+\w+|scalar(\s+[\w,]+)+)\s*$`)

func isDirective(c *ast.Comment) bool {
	return strings.HasPrefix(c.Text, prefix) || spacedDirective.MatchString(c.Text)
}

// findKernels returns the kernels that the source asks for, or every problem with them.
func (s *source) findKernels() (kernels []*kernel, err error) {
	var problems []error
	try := func(f func()) { problems = append(problems, refusalIn(f)) }
	for _, file := range s.pkg.Syntax {
		onFunction := map[*ast.CommentGroup]*ast.FuncDecl{}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				onFunction[decl.Doc] = decl
			}
		}
		for _, group := range file.Comments {
			switch first := slices.IndexFunc(group.List, isDirective); {
			case first < 0:
			case onFunction[group] != nil:
				try(func() { kernels = append(kernels, s.newKernel(onFunction[group], kernels)) })
			case strings.HasPrefix(group.List[first].Text, prefix):
				try(func() {
					s.refuse(group.List[first], "this directive belongs to no function; put it on the line above a func, with no blank line between")
				})
			}
		}
	}
	try(func() { s.checkOtherFiles(len(kernels) > 0) })
	return kernels, errors.Join(problems...)
}

// checkOtherFiles looks for directives where the build did not, and for cgo.
func (s *source) checkOtherFiles(hasKernels bool) {
	entries, _ := os.ReadDir(s.folder) // the go command has just read it
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || name[0] == '_' || name[0] == '.' {
			continue
		}
		path := filepath.Join(s.folder, name)
		file, err := parser.ParseFile(s.pkg.Fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, spec := range file.Imports {
			if spec.Path.Value == `"C"` && hasKernels {
				s.refuse(spec, "a package that uses cgo cannot hold Go assembly; move the kernels to a package of their own")
			}
		}
		for _, group := range file.Comments {
			for _, c := range group.List {
				if strings.HasPrefix(c.Text, prefix) && !slices.Contains(s.pkg.GoFiles, path) {
					s.refuse(c, "this directive is in a test or a file with build constraints, but generated code is for every build; move it to an ordinary file")
				}
			}
		}
	}
}

// isConstrained reports whether only some builds have a file, by its name or by a line in it.
func isConstrained(path string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewBufferString("package p")), nil
	}}
	if matches, _ := nowhere.MatchFile(filepath.Split(path)); !matches {
		return true
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) })
	})
}

func (s *source) newKernel(decl *ast.FuncDecl, earlier []*kernel) *kernel {
	k := &kernel{Scalar: decl.Name.Name, decl: decl}
	var named *ast.Comment
	scalars := map[string]*ast.Comment{}
	var scalarNames []string
	for _, c := range decl.Doc.List {
		words := strings.Fields(strings.ReplaceAll(c.Text, ",", " "))
		switch {
		case !isDirective(c):
		case spacedDirective.MatchString(c.Text):
			s.refuse(c, "a directive has no space after the slashes; write //%s", strings.TrimSpace(c.Text[2:]))
		case words[0] == kernelDirective && named != nil:
			s.refuse(c, "%s is already the kernel %s; give each kernel a function of its own", k.Scalar, k.Name)
		case words[0] == kernelDirective && len(words) == 2:
			named, k.Name = c, words[1]
		case words[0] == scalarDirective && len(words) > 1:
			for _, name := range words[1:] {
				scalars[name], scalarNames = c, append(scalarNames, name)
			}
		default:
			s.refuse(c, "this directive is not understood; write %s Name, or %s and the names of parameters", kernelDirective, scalarDirective)
		}
	}
	if named == nil {
		s.refuse(scalars[scalarNames[0]], "%s is not a kernel; add the line %s Name", k.Scalar, kernelDirective)
	}
	s.checkName(named, k, earlier)
	function := s.checkSignature(decl)
	for _, name := range scalarNames {
		if !slices.ContainsFunc(slices.Collect(function.Signature().Params().Variables()), func(p *types.Var) bool { return p.Name() == name }) {
			s.refuse(scalars[name], "%s has no parameter %s; name its parameters that are the same for every element", k.Scalar, name)
		}
	}
	s.nameArguments(k, function.Signature(), scalarNames)
	s.lower(k, function)
	return k
}

func (s *source) checkName(at *ast.Comment, k *kernel, earlier []*kernel) {
	switch {
	case !token.IsIdentifier(k.Name) || k.Name == "_" || k.Name == "init" || k.Name == "main" || types.Universe.Lookup(k.Name) != nil:
		s.refuse(at, "%q cannot name a function; choose a name such as MyKernel", k.Name)
	case slices.ContainsFunc(earlier, func(e *kernel) bool { return e.Name == k.Name }):
		s.refuse(at, "another kernel is named %s; choose another name", k.Name)
	case strings.HasPrefix(k.Name, "avokern") || s.Imports.has(k.Name):
		s.refuse(at, "generated code needs the name %s; choose another name", k.Name)
	}
	scope := s.pkg.Types.Scope()
	if other := scope.Lookup(k.Name); other != nil {
		s.refuse(at, "%s is already declared at %v; choose another name", k.Name, s.position(other.Pos()))
	}
	for file := range scope.Children() {
		if other := file.Lookup(k.Name); other != nil {
			s.refuse(at, "%s is already imported at %v; choose another name", k.Name, s.position(other.Pos()))
		}
	}
	for _, name := range scope.Names() {
		if generatedName.MatchString(name) {
			s.refuseAt(scope.Lookup(name).Pos(), "generated code needs names like %s; rename it", name)
		}
	}
}

var generatedName = regexp.MustCompile(`^(avokern(Twin\d+$|(Run|Piece|Go|Asm|Kernel)_)|float32$|bool$|len$)`)

func (i imports) has(name string) bool {
	return slices.Contains([]string{i.Fused, i.FusedTest, i.Kernels, i.Math, i.Testing}, name)
}

func (s *source) checkSignature(decl *ast.FuncDecl) *types.Func {
	s.use(decl)
	function := s.info.Defs[decl.Name].(*types.Func)
	switch signature := function.Signature(); {
	case decl.Recv != nil:
		s.refuse(decl.Name, "a method cannot be a kernel; write a plain function, and mark the receiver's fields as parameters with %s", scalarDirective)
	case decl.Type.TypeParams != nil:
		s.refuse(decl.Type.TypeParams, "a generic function cannot be a kernel; write it for float32")
	case decl.Name.Name == "_":
		s.refuse(decl.Name, "a function named _ cannot be called; give it a name")
	case signature.Results().Len() == 0:
		s.refuse(decl.Name, "%s has no result; return what the kernel is to store", decl.Name.Name)
	case signature.Params().Len()+signature.Results().Len() > maxArguments:
		s.refuse(decl.Name, "%s has too many parameters and results: the limit is %d in all; split it into several kernels", decl.Name.Name, maxArguments)
	}
	for _, field := range slices.Concat(decl.Type.Params.List, decl.Type.Results.List) {
		if t := s.info.TypeOf(field.Type); kindOf(t) != bf16 && !types.Identical(t, types.Typ[types.Float32]) {
			s.refuse(field.Type, "a kernel cannot take or return %s; use float32 or kernels.BF16, for one element", types.ExprString(field.Type))
		}
	}
	return function
}
