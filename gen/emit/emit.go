// Package emit turns kernel descriptions into the files of a Go package:
// assembly for every target, its declarations, and the dispatch between them.
package emit

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/mmcloughlin/avo/buildtags"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"

	"github.com/avokern/avokern/gen/vec"
)

// A Kernel is one function, described once for every target.
type Kernel struct {
	Name     string // of the Go function that dispatches; the assembly adds the target's name
	Doc      string // what it does and needs, as a sentence that follows its name
	Params   string // as in Go, of predeclared types, slices of them, and pointers
	Fallback string // the Go function that has the same parameters
	Describe func(*vec.Kernel)
	Targets  []*vec.Target // if not vec.Targets; the others get the fallback
}

// A File is an assembly file and the kernels in it.
type File struct {
	Name    string
	Kernels []Kernel
	Imports []string // the packages whose types the kernels' parameters point to
}

// Library is the generator of package kernels, as its files name it.
const Library = "go generate"

const assemblyTags = "amd64,!purego"

// AllTargets returns the targets that k is built for.
func (k Kernel) AllTargets() []*vec.Target {
	if k.Targets == nil {
		return vec.Targets
	}
	return k.Targets
}

// Package returns the contents of every generated file of a package, by name.
func Package(name string, files []File) (map[string][]byte, error) {
	out := map[string][]byte{}
	var all []Kernel
	var imports []string
	for _, file := range files {
		text, err := Assembly(Library, file.Kernels)
		if err != nil {
			return nil, err
		}
		out[file.Name] = text
		all, imports = append(all, file.Kernels...), append(imports, file.Imports...)
	}
	slices.Sort(imports)
	sources, err := GoFiles(Library, goFiles, map[string]any{"Package": name, "Kernels": all, "Imports": slices.Compact(imports)})
	maps.Copy(out, sources)
	return out, err
}

// Assembly returns a file of kernels that names the generator which wrote it.
func Assembly(generator string, kernels []Kernel) ([]byte, error) {
	file := ir.NewFile()
	file.Includes = []string{"textflag.h"}
	constraint, err := buildtags.ParseConstraint(assemblyTags)
	if err != nil {
		return nil, err
	}
	file.Constraints = buildtags.Constraints{constraint}

	var pool vec.Pool
	for _, k := range kernels {
		for _, target := range k.AllTargets() {
			fn, err := k.build(target, &pool)
			if err != nil {
				return nil, fmt.Errorf("kernel %s for %s: %w", k.Name, target.Name, err)
			}
			file.AddSection(fn)
		}
	}
	for _, global := range pool.Globals(file.Functions()) {
		file.AddSection(global)
	}
	return printer.NewGoAsm(printer.Config{Name: generator}).Print(file)
}

func (k Kernel) build(target *vec.Target, pool *vec.Pool) (*ir.Function, error) {
	params, err := k.params()
	if err != nil {
		return nil, err
	}
	signature := gotypes.NewSignature(nil, types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), nil, false))
	fn, err := vec.Build(k.Name+target.Name, signature, target, pool, k.Describe)
	if err != nil {
		return nil, err
	}
	if err := check(fn, target); err != nil {
		return nil, err
	}
	return fn, pass.RequiredISAExtensions(fn)
}

// params parses k.Params. A pointer's layout does not depend on what it points
// to, so that type is never looked up.
func (k Kernel) params() ([]*types.Var, error) {
	expr, err := parser.ParseExpr("func(" + k.Params + ")")
	if err != nil {
		return nil, err
	}
	var params []*types.Var
	for _, field := range expr.(*ast.FuncType).Params.List {
		var typ types.Type
		if pointer, ok := field.Type.(*ast.StarExpr); ok {
			name := types.NewTypeName(token.NoPos, nil, types.ExprString(pointer.X), nil)
			typ = types.NewPointer(types.NewNamed(name, types.NewStruct(nil, nil), nil))
		} else {
			value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(field.Type))
			if err != nil {
				return nil, err
			}
			typ = value.Type
		}
		for _, name := range field.Names {
			params = append(params, types.NewParam(token.NoPos, nil, name.Name, typ))
		}
	}
	return params, nil
}
