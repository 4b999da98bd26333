package fuse

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// readAllFiles parses the package's tests and its files for other builds too, since
// generated code is compiled with them.
func (s *source) readAllFiles(hidden []string) {
	s.constrained, s.declared = map[string]bool{}, map[string]token.Pos{}
	entries, _ := os.ReadDir(s.folder) // the go command has just read it
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || name[0] == '_' || name[0] == '.' || slices.Contains(hidden, name) {
			continue
		}
		path := filepath.Join(s.folder, name)
		file, err := parser.ParseFile(s.pkg.Fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		s.files, s.constrained[path] = append(s.files, file), hasPlatformName(name) || hasBuildLine(file)
		if file.Name.Name == s.pkg.Name {
			s.noteDeclarations(file)
		}
	}
}

func (s *source) noteDeclarations(file *ast.File) {
	note := func(names ...*ast.Ident) {
		for _, name := range names {
			s.declared[name.Name] = name.Pos()
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if n.Recv == nil {
				note(n.Name)
			}
		case *ast.TypeSpec:
			note(n.Name)
		case *ast.ValueSpec:
			note(n.Names...)
		}
		return false
	})
}

// hasPlatformName reports whether a file's name ends in a system or an architecture.
func hasPlatformName(name string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	matches, _ := nowhere.MatchFile(".", name)
	return !matches
}

func hasBuildLine(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return group.Pos() < file.Package && slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) })
	})
}

// checkOtherFiles looks for directives where the build did not, and for cgo.
func (s *source) checkOtherFiles() {
	var directives []*ast.Comment
	for _, file := range s.files {
		for _, group := range file.Comments {
			directives = append(directives, slices.DeleteFunc(slices.Clone(group.List), func(c *ast.Comment) bool { return !strings.HasPrefix(c.Text, prefix) })...)
		}
	}
	for _, file := range s.files {
		for _, spec := range file.Imports {
			if spec.Path.Value == `"C"` && directives != nil {
				s.refuse(spec, "a package that uses cgo cannot hold Go assembly; move the kernels to a package of their own")
			}
		}
	}
	for _, c := range directives {
		if !slices.Contains(s.pkg.GoFiles, s.pkg.Fset.File(c.Pos()).Name()) {
			s.refuse(c, "this directive is in a test or a file with build constraints, but generated code is for every build; move it to an ordinary file")
		}
	}
}
