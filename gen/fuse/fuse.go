// Package fuse generates users' kernels from their scalar Go functions.
//
// It finds the marked functions (directive.go), lowers each to a graph of vector
// operations (statement.go, expression.go, math.go), and describes that with the
// functions which package kernels is made from (describe.go).
package fuse

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"
	"math/bits"
	"slices"
	"strings"
	"text/template"

	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/slicejob"
)

// Generator is the name by which generated files are known.
const Generator = "avokern"

//go:embed gofiles.tmpl
var goFilesText string

// Generate returns, by name, the files for the kernels of the package in a folder.
// It disregards the files that were generated earlier.
func Generate(folder string, earlier []string) (map[string][]byte, error) {
	s, err := load(folder, earlier)
	if err != nil {
		return nil, err
	}
	kernels, err := s.findKernels()
	if err != nil || kernels == nil {
		return nil, err
	}
	var described []emit.Kernel
	for _, k := range kernels {
		k.Twin = s.twinName(k.decl)
		described = append(described, emit.Kernel{Name: "avokernAsm_" + k.Name, Params: k.AssemblyParams("uint16"), Describe: k.describe})
	}
	assembly, err := emit.Assembly(Generator, described)
	if err != nil {
		return nil, err
	}
	twins, err := s.twins()
	if err != nil {
		return nil, err
	}
	templates := template.Must(template.New("").Funcs(template.FuncMap{"contains": strings.Contains}).Parse(goFilesText))
	files, err := emit.GoFiles(Generator, templates, map[string]any{
		"Package": s.pkg.Name, "Kernels": kernels, "Targets": vec.Targets, "Imports": s.Imports, "Twins": twins,
		"BF16": s.Imports.Kernels + ".BF16", "HasBF16": anyArgument(kernels, func(a *argument) bool { return a.IsBF16 }),
	})
	if err != nil {
		return nil, err
	}
	files["zavokern_amd64.s"] = assembly
	return files, nil
}

func anyArgument(kernels []*kernel, test func(*argument) bool) bool {
	return slices.ContainsFunc(kernels, func(k *kernel) bool { return slices.ContainsFunc(k.Arguments(), test) })
}

// A kernel is a function to generate.
type kernel struct {
	Name, Scalar, Twin string
	Results, Params    []*argument

	decl    *ast.FuncDecl
	results []*node
	cost    int
	hasMod  bool
}

// An argument is a result or a parameter.
type argument struct {
	Name             string // in the public function and its messages
	Local            string // elsewhere, where the user's name might mean something else
	IsBF16, IsScalar bool
}

func (a *argument) elem() vec.Elem {
	if a.IsBF16 {
		return vec.BFloat16
	}
	return vec.Float32
}

// Type returns the argument's type in Go.
func (a *argument) Type(bf16 string) string {
	name := "float32"
	if a.IsBF16 {
		name = bf16
	}
	if a.IsScalar {
		return name
	}
	return "[]" + name
}

// Arguments returns those of the generated function, in order.
func (k *kernel) Arguments() []*argument { return slices.Concat(k.Results, k.Params) }

// PublicParams returns the parameters of the function that users call.
func (k *kernel) PublicParams(bf16 string) string {
	return k.params(func(a *argument) (string, string) { return a.Name, a.Type(bf16) })
}

// LocalParams is PublicParams with the local names.
func (k *kernel) LocalParams(bf16 string) string {
	return k.params(func(a *argument) (string, string) { return a.Local, a.Type(bf16) })
}

// AssemblyParams returns the assembly's parameters, whose scalars are all float32.
func (k *kernel) AssemblyParams(bf16 string) string {
	return k.params(func(a *argument) (string, string) {
		if a.IsScalar {
			return a.Local, "float32"
		}
		return a.Local, a.Type(bf16)
	}) + ", stream bool"
}

func (k *kernel) params(declare func(*argument) (name, typ string)) string {
	var list []string
	later := ""
	for _, a := range slices.Backward(k.Arguments()) {
		name, typ := declare(a)
		if typ != later {
			name += " " + typ
		}
		list, later = slices.Insert(list, 0, name), typ
	}
	return strings.Join(list, ", ")
}

// Doc returns the scalar function's comment, without its directives, as paragraphs of another.
func (k *kernel) Doc() (doc string) {
	if text := k.decl.Doc.Text(); text != "" {
		doc = "// " + strings.ReplaceAll(text, "\n", "\n// ") + "\n"
	}
	return doc
}

// Piece returns the most elements for one call into assembly, which the collector waits for.
func (k *kernel) Piece() int {
	elements := slicejob.MaxCall * mathCost / max(k.cost, mathCost)
	if k.hasMod { // its time grows with the ratio of its arguments
		elements /= 8
	}
	return max(64, 1<<(bits.Len(uint(elements))-1))
}

func (s *source) nameArguments(k *kernel, signature *types.Signature, scalars []string) {
	// The user's own names come first. A made-up one gives way to them, and to what the function's body needs.
	taken := map[string]bool{"": true, "_": true, "avokernRun_" + k.Name: true}
	variables := slices.Concat(slices.Collect(signature.Results().Variables()), slices.Collect(signature.Params().Variables()))
	names := make([]string, len(variables))
	for i, v := range variables {
		if !taken[v.Name()] {
			names[i], taken[v.Name()] = v.Name(), true
		}
	}
	results := signature.Results().Len()
	for i, v := range variables {
		a := &argument{Name: names[i], IsBF16: kindOf(v.Type()) == bf16}
		madeUp := fmt.Sprint("x", i-results)
		if i < results {
			k.Results, a.Local, madeUp = append(k.Results, a), fmt.Sprint("out", i), fmt.Sprint("dst", i)
		} else {
			k.Params, a.Local, a.IsScalar = append(k.Params, a), fmt.Sprint("in", i-results), slices.Contains(scalars, v.Name())
		}
		if i == 0 && results == 1 && taken["dst"] {
			madeUp = "result"
		} else if i == 0 && results == 1 {
			madeUp = "dst"
		}
		for ; a.Name == ""; madeUp += "_" {
			if !taken[madeUp] {
				a.Name, taken[madeUp] = madeUp, true
			}
		}
		if a.Local == k.Scalar {
			a.Local += "_"
		}
	}
}

func (s *source) lower(k *kernel, function *types.Func) {
	l := &lowering{source: s, graph: graph{nodes: map[operation]*node{}}, root: k.decl}
	var args []value
	for i, a := range k.Params {
		x := value{kind: single, node: l.add(operation{op: opParam, index: i})}
		if x.node.uniform = a.IsScalar; a.IsBF16 {
			x.kind = bf16
		}
		args = append(args, x)
	}
	// The store rounds a bf16 result.
	for _, result := range l.inline(k.decl.Name, function, args) {
		k.results = append(k.results, result.node)
	}
	l.step(0)
	k.cost = l.cost
	for o := range l.nodes {
		k.hasMod = k.hasMod || o.name == "Mod"
	}
}
