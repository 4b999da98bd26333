package main_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The folders in testdata say what they test.
func TestPackages(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"rules", "names"} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			m := newModule(t)
			m.add("check", folder)
			m.generate(folder)
			m.vet("./" + folder)
			binary := m.test(folder)
			benchmarks := m.expect(0, binary, "-test.run=^$", "-test.bench=Avokern_(Step|Blanks)$", "-test.benchtime=1x")
			for _, target := range targets() {
				wantText(t, benchmarks, "/"+target.name)
			}
			if !testing.Short() {
				m.expect(0, "go", "test", "-vet=off", "-tags=purego", "./"+folder)
			}
		})
	}
}

// A generated test cannot tell if it and the assembly both took Sinh for Cosh.
func TestEachInexactFunction(t *testing.T) {
	t.Parallel()
	source := "package functions\n\nimport \"math\"\n"
	test := "package functions\n\nimport (\n\"testing\"\n\n\"example.com/user/check\"\n)\n\nfunc TestOwn(t *testing.T) {\n"
	add := func(name, params, body string) {
		source += fmt.Sprintf("\n//avokern:kernel %s\nfunc scalar%[1]s(%s float32) float32 { %s }\n", name, params, body)
		test += fmt.Sprintf("check.Within(t, %q, %[1]s, scalar%[1]s, 1)\n", name)
	}
	for _, name := range inexactFunctions {
		params := []string{"x", "y", "z"}[:max(1, arities[name])]
		add(name, strings.Join(params, ", "), fmt.Sprintf("return float32(math.%s(float64(%s)))", name, strings.Join(params, "), float64(")))
	}
	add("Lgamma", "x", "v, _ := math.Lgamma(float64(x)); return float32(v)")

	m := newModule(t)
	m.add("check")
	m.write("functions/functions.go", source)
	m.write("functions/functions_test.go", test+"}\n")
	m.generate("functions")
	m.vet("./functions")
	m.test("functions")
}

// This also shows that each subtest runs the assembly that it is named for.
func TestGeneratedTestFindsWrongAssembly(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	m.write("p/p.go", `package p

import "math"

//avokern:kernel Plain
func plain(x, y float32) (float32, float32) { return x + y, x / y }

//avokern:kernel Rare
func rare(x, y float32) float32 {
	if math.IsInf(float64(y), -1) {
		return 1 / float32(math.Tanh(float64(x)))
	}
	return x
}
`)
	m.generate("p")
	assembly := m.read("p/zavokern_amd64.s")
	for _, broken := range targets()[1:] {
		division := regexp.MustCompile(`VDIVPS(.*` + map[string]string{"avx2": "Y", "avx512": "Z"}[broken.name] + `\d)`)
		m.write("p/zavokern_amd64.s", division.ReplaceAllString(assembly, "VMULPS$1"))
		output := m.expect(1, m.buildTests("p"), "-test.v")
		for _, target := range targets() {
			verdict := "PASS"
			if target == broken {
				verdict = "FAIL"
			}
			wantText(t, output, verdict+": TestAvokern_Plain/"+target.name, verdict+": TestAvokern_Rare/"+target.name)
		}
	}
}

// chain returns a kernel of 2n operations, none of which can be left out.
func chain(n int) string {
	var b strings.Builder
	b.WriteString("package p\n\n//avokern:kernel Chain\nfunc chain(x, y float32) float32 {\n")
	for range n / 2 {
		b.WriteString("\tx = (x - y) / 2\n\ty = (x + y) * 1.125\n")
	}
	return b.String() + "\treturn y\n}\n"
}

// parameters returns a kernel with n parameters and results in all.
func parameters(n int) string {
	var names []string
	for i := range n - 2 {
		names = append(names, fmt.Sprint("x", i))
	}
	return fmt.Sprintf("package p\n\n//avokern:kernel Wide\nfunc wide(%s float32) (float32, float32) { return %s, x0 }\n",
		strings.Join(names, ", "), strings.Join(names, " - "))
}

func TestLargestKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	m := newModule(t)
	m.add("check")
	m.write("p/chain.go", chain(2450))
	m.write("p/wide.go", parameters(64))
	m.write("p/math.go", "package p\n\nimport \"math\"\n\n//avokern:kernel Waves\nfunc waves(x, y float32) float32 {\n"+
		strings.Repeat("\tx = float32(math.Sin(float64(x))) + y\n", 24)+"\treturn x\n}\n")
	m.write("p/p_test.go", `package p

import (
	"testing"

	"example.com/user/check"
)

func TestOwn(t *testing.T) {
	check.Exact(t, "Chain", Chain, chain)
	check.Exact(t, "Wide", Wide, wide)
}
`)
	m.generate("p")
	m.test("p")
}

func TestTooLargeKernels(t *testing.T) {
	t.Parallel()
	doubling := func(leaf string) string {
		source := "package p\n\n//avokern:kernel Huge\nfunc huge(x float32) float32 { return f60(x) }\n\nfunc f0(x float32) float32 { return " + leaf + " }\n"
		for i := range 60 {
			source += fmt.Sprintf("func f%d(x float32) float32 { return f%d(f%[2]d(x)) }\n", i+1, i)
		}
		return source
	}
	for name, c := range map[string]struct{ source, limit string }{
		"operations":             {chain(2550), "5,?000"},
		"parameters":             {parameters(65), "64"},
		"inlining":               {doubling("x*x + 1"), "5,?000"},
		"inlining without costs": {doubling("x"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			m.write("p/p.go", c.source)
			m.tool(0, "-h") // builds it
			start := time.Now()
			output := m.tool(1, "p")
			if took := time.Since(start); took > 20*time.Second {
				t.Errorf("the refusal took %v", took)
			}
			if pattern := `p\.go:\d+:\d+: .*` + c.limit + `.*; \w`; !regexp.MustCompile(pattern).MatchString(output) {
				t.Errorf("got %q, want a match of %s", output, pattern)
			}
			m.wantFiles("p", map[string]string{"p.go": c.source})
		})
	}
}
