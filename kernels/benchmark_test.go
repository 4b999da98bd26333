package kernels_test

import (
	"cmp"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

var benchSize = flag.Int("benchsize", 0, "time the kernels on about so many `elements`, instead of the usual sizes")

func BenchmarkKernels(b *testing.B) {
	sizes := harness.BenchmarkSizes
	if *benchSize > 0 {
		sizes = []int{*benchSize}
	}
	harness.Benchmark(b, benchmarked, sizes)
}

// benchmarked adds the functions that have no assembly of their own, and so are only timed.
var benchmarked = slices.Concat(subjects, []harness.Subject{
	intSubject[uint8, int8]("MatMulInt8Packed", "u8i8", 2, intGemm{packed: true}),
	intSubject[int8, int8]("MatMulInt8Scaled", "i8i8", 2, intGemm{scaled: true}),
	partialSubject("LoadPartial", kernels.LoadPartial, 4, 3),
	partialSubject("StorePartial", kernels.StorePartial, 3, 4),
	tableSubject("Conv2D.Index", kernels.Conv2D.Index),
	tableSubject("Conv2D.GradientIndex", kernels.Conv2D.GradientIndex),
	{Name: "NewConv3x3", Setup: func(t *harness.Trial) func() error {
		return func() error {
			_, err := kernels.NewConv3x3[float32](kernels.Conv3x3Config{N: 1, H: 1 + t.Size/64, W: 64, In: 8, Out: 8})
			return err
		}
	}},
	{Name: "NewBatchNorm", Variants: bnVariants, Setup: func(t *harness.Trial) func() error {
		config := trialConfig(t)
		return func() error {
			_, err := kernels.NewBatchNorm[float32](config)
			return err
		}
	}},
})

func partialSubject(name string, call func(dst, src []float32), dstQuarters, srcQuarters int) harness.Subject {
	return harness.Subject{Name: name, Setup: func(t *harness.Trial) func() error {
		src, dst := harness.In[float32](t, "src", t.Size/4*srcQuarters), harness.Out[float32](t, "dst", t.Size/4*dstQuarters)
		return func() error {
			call(dst, src)
			return nil
		}
	}}
}

// tableSubject builds about Size entries: for one image in variant 0, and for a batch in variant 1.
func tableSubject(name string, table func(kernels.Conv2D) (kernels.Indirect, error)) harness.Subject {
	return harness.Subject{Name: name, Variants: 2, Setup: func(t *harness.Trial) func() error {
		c := kernels.Conv2D{N: 1 + 31*t.Variant, KernelH: 3, KernelW: 3, Pad: kernels.Padding{H: 1, W: 1}}
		c.H = max(1, int(math.Sqrt(float64(t.Size/9/c.N))))
		c.W = c.H
		return func() error {
			_, err := table(c)
			return err
		}
	}}
}

// needNoBenchmark lists what takes constant time: sizes, names, views and single values.
var needNoBenchmark = strings.Fields(`
	ActiveISA AsBF16 AsF16 MaskLen Mask.At PackedALen PackedBLen Weights.Dims Conv2D.OutputSize
	BatchNorm.InputLen BatchNorm.OutputLen BatchNorm.MaskLen BatchNorm.StatsLen
	NewBF16 NewBF16Trunc NewF16 NewF16Trunc BF16.Float32 F16.Float32 BF16.Format F16.Format
	ActivationKind.String BF16.String F16.String ISA.String Layout.String ReLUMode.String`)

func TestEveryKernelHasABenchmark(t *testing.T) {
	if harness.Emulated() {
		t.Skip("needs the source")
	}
	known := slices.Clone(needNoBenchmark)
	for _, s := range benchmarked {
		known = append(known, cmp.Or(s.Function, s.Name))
	}
	exported := exportedFunctions(t)
	for _, name := range exported {
		if !slices.Contains(known, name) {
			t.Errorf("%s has no benchmark: add a harness.Subject to subjects or benchmarked, or its name to needNoBenchmark", name)
		}
	}
	for _, name := range known {
		if !slices.Contains(exported, name) {
			t.Errorf("%s is listed, and package kernels does not export it", name)
		}
	}
}

// The harness's tests run the other subjects.
func TestBenchmarksRun(t *testing.T) { harness.TryBenchmarks(t, benchmarked[len(subjects):]) }

// exportedFunctions returns the package's functions, and its methods as Type.Method, under any build tags.
func exportedFunctions(t *testing.T) (names []string) {
	paths, err := filepath.Glob("*.go")
	must(t, err)
	if len(paths) == 0 {
		t.Skip("needs the source")
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		must(t, err)
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok || !f.Name.IsExported() {
				continue
			}
			if f.Recv == nil {
				names = append(names, f.Name.Name)
			} else if receiver := firstName(f.Recv.List[0].Type); ast.IsExported(receiver) {
				names = append(names, receiver+"."+f.Name.Name)
			}
		}
	}
	return names
}

// firstName returns T for a receiver such as *T[E].
func firstName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
