// Package elementwise turns a function of vector values into a function of
// slices: its assembly loop, its public Go function and its pure Go loop. The
// other files list the functions, with the doc comments that users read.
package elementwise

import (
	"cmp"
	_ "embed"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/vec"
)

// A Function is a public function of package kernels.
type Function struct {
	Name string
	Args []Arg // after dst

	// Body has a vec.F32 parameter for each of Args, or a vec.Mask for a mask. It
	// returns a vec.F32, or a vec.Mask if dst is one.
	Body any

	// Scalar names the function of package purego that is Body for one element,
	// if that is not Name.
	Scalar string

	// Slow marks a function that can take over 2 ns an element, on some input.
	Slow bool

	Doc string // follows the name
}

// An Arg is an input.
type Arg struct{ Name, Type string }

// The types of arguments.
const (
	floatsType = "[]float32"
	scalarType = "float32"
	maskType   = "Mask"
)

func args(typ string, names []string) (list []Arg) {
	for _, name := range names {
		list = append(list, Arg{name, typ})
	}
	return list
}

func floats(names ...string) []Arg  { return args(floatsType, names) }
func scalars(names ...string) []Arg { return args(scalarType, names) }

// Files lists the assembly files of the elementwise functions.
func Files() (files []emit.File) {
	for _, g := range groups() {
		file := emit.File{Name: "zkernels_" + g.name + "_amd64.s", Kernels: g.others}
		for _, f := range g.functions {
			file.Kernels = append(file.Kernels, f.kernel())
		}
		files = append(files, file)
	}
	return files
}

type group struct {
	name      string
	functions []Function
	others    []emit.Kernel // whose public functions are written by hand
}

func groups() []group {
	return []group{
		{"arithmetic", slices.Concat(arithmetic(), comparisons()), []emit.Kernel{arange}},
		{"math", elementary, nil},
		{"activation", activations, nil},
		{"special", slices.Concat(special, igamma), nil},
	}
}

//go:embed gofiles.tmpl
var goFilesText string

// GoFiles returns the Go files of the elementwise functions, by name.
func GoFiles() (map[string][]byte, error) {
	return emit.GoFiles(emit.Library, template.Must(template.New("").Parse(goFilesText)), All())
}

// All lists the functions.
func All() (all []Function) {
	for _, g := range groups() {
		all = append(all, g.functions...)
	}
	return all
}

// Apply calls Body.
func (f Function) Apply(args ...any) any {
	var values []reflect.Value
	for _, arg := range args {
		values = append(values, reflect.ValueOf(arg))
	}
	return reflect.ValueOf(f.Body).Call(values)[0].Interface()
}

// Kernel returns the name of the function's kernel.
func (f Function) Kernel() string { return "each" + f.Name }

// ScalarName returns the name of the function for one element.
func (f Function) ScalarName() string { return cmp.Or(f.Scalar, f.Name) }

// Comment returns the doc comment.
func (f Function) Comment() string {
	return "// " + strings.ReplaceAll(f.Name+" "+strings.TrimSpace(f.Doc), "\n", "\n// ")
}

// WritesMask reports whether dst is a Mask.
func (f Function) WritesMask() bool {
	return reflect.TypeOf(f.Body).Out(0) == reflect.TypeFor[vec.Mask]()
}

// QuickTest returns the Go expression that lets a call go straight to the kernel.
func (f Function) QuickTest() string {
	tests := []string{fmt.Sprintf("isOnePiece(%s, %s)", f.Measure(), f.Piece())}
	for _, a := range f.Args {
		switch {
		case a.Type == maskType:
			tests = append(tests, fmt.Sprintf("suitsMask(%s, dst)", a.Name))
		case a.Type == floatsType && f.WritesMask():
			if a.Name != f.Measure() {
				tests = append(tests, fmt.Sprintf("len(%s) == len(%s)", a.Name, f.Measure()))
			}
			tests = append(tests, fmt.Sprintf("suitsMask(dst, %s)", a.Name))
		case a.Type == floatsType:
			tests = append(tests, fmt.Sprintf("suits(dst, %s)", a.Name))
		}
	}
	return strings.Join(tests, " && ")
}

// Piece names the constant that limits the elements in a call of the kernel.
func (f Function) Piece() string {
	if f.Slow {
		return "slowPiece"
	}
	return "maxCall"
}

// All returns dst and the inputs.
func (f Function) All() []Arg {
	dst := Arg{"dst", floatsType}
	if f.WritesMask() {
		dst.Type = maskType
	}
	return append([]Arg{dst}, f.Args...)
}

// Measure returns the slice whose length is the number of elements.
func (f Function) Measure() string {
	all := f.All()
	return all[slices.IndexFunc(all, func(a Arg) bool { return a.Type == floatsType })].Name
}

// Params returns the public function's parameters, as in Go.
func (f Function) Params() string {
	var list []string
	all := f.All()
	for i, a := range all {
		if i+1 < len(all) && all[i+1].Type == a.Type {
			list = append(list, a.Name)
		} else {
			list = append(list, a.Name+" "+a.Type)
		}
	}
	return strings.Join(list, ", ")
}

// KernelParams returns the kernel's parameters, as in Go.
func (f Function) KernelParams() string {
	return strings.ReplaceAll(f.Params(), maskType, "[]byte") + ", stream bool"
}

func (f Function) kernel() emit.Kernel {
	return emit.Kernel{
		Name:     f.Kernel(),
		Doc:      fmt.Sprintf("is %s on len(%s) elements, which every slice must hold.", f.Name, f.Measure()),
		Params:   f.KernelParams(),
		Fallback: f.Kernel() + "PureGo",
		Describe: f.describe,
	}
}

func (f Function) describe(k *vec.Kernel) {
	var readers []func(vec.Span, vec.Int) any
	var inputs []vec.Array
	for _, a := range f.Args {
		if a.Type == floatsType {
			array := k.SliceArg(a.Name, vec.Float32)
			inputs = append(inputs, array)
			readers = append(readers, func(s vec.Span, i vec.Int) any { return array.At(i).Load(s) })
		} else {
			readers = append(readers, otherReader(k, a))
		}
	}
	stream := k.BoolArg("stream")
	write := writer(k, f.WritesMask(), stream)
	k.Sweep(k.LenArg(f.Measure()), func(s vec.Span, i vec.Int) {
		if !f.WritesMask() {
			Prefetch(k, stream, inputs, s, i)
		}
		var values []any
		for _, read := range readers {
			values = append(values, read(s, i))
		}
		write(s, i, f.Apply(values...))
	})
	if !f.WritesMask() {
		k.Fence()
	}
}

// Prefetch asks for later elements of the inputs, in a job so large that it streams.
// A long body keeps the processor from running ahead to those loads itself.
func Prefetch(k *vec.Kernel, stream vec.Cond, inputs []vec.Array, s vec.Span, i vec.Int) {
	const elementsAhead = 1024
	if s.IsWhole() && len(inputs) > 0 {
		k.Rarely(stream, func() {
			for _, x := range inputs {
				x.At(i).Skip(elementsAhead).Prefetch(s)
			}
		})
	}
}

// otherReader reads a scalar or a mask.
func otherReader(k *vec.Kernel, a Arg) func(vec.Span, vec.Int) any {
	if a.Type == scalarType {
		value := vec.FloatArg[float32](k, a.Name)
		return func(vec.Span, vec.Int) any { return value }
	}
	bits := k.SliceArg(a.Name, vec.Bits)
	return func(s vec.Span, i vec.Int) any { return bits.At(i.Shr(3)).LoadBits(s) }
}

func writer(k *vec.Kernel, isMask bool, stream vec.Cond) func(vec.Span, vec.Int, any) {
	if isMask {
		bits := k.SliceArg("dst", vec.Bits)
		return func(s vec.Span, i vec.Int, result any) { bits.At(i.Shr(3)).StoreBits(s, result.(vec.Mask)) }
	}
	dst := k.SliceArg("dst", vec.Float32).Streaming(stream)
	return func(s vec.Span, i vec.Int, result any) { dst.At(i).Store(s, result.(vec.F32)) }
}

// arange counts a call's own elements in float32, which is exact for so few.
var arange = emit.Kernel{
	Name:     "arange",
	Doc:      "sets dst[i] to start + (first + i)·step, for at most 2^24 elements.",
	Params:   "dst []float32, first, start, step float64, stream bool",
	Fallback: "purego.Arange",
	Describe: func(k *vec.Kernel) {
		first, start, step := vec.FloatArg[float64](k, "first"), vec.FloatArg[float64](k, "start"), vec.FloatArg[float64](k, "step")
		write, done := writer(k, false, k.BoolArg("stream")), k.Whole(1).Var(k.Const(0))
		k.Sweep(k.LenArg("dst"), func(s vec.Span, i vec.Int) {
			write(s, i, vec.Narrow(vec.Widen(s.Iota().Add(done)).Add(first).MulAdd(step, start)))
			done.Set(done.Add(s.Width()))
		})
		k.Fence()
	},
}
