package main_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const twice = `package p

//avokern:kernel Twice
func twice(x float32) float32 {
	return x + x
}
`

// generated returns a module in whose folder p the tool has run.
func generated(t *testing.T) module {
	t.Helper()
	m := newModule(t)
	m.write("p/p.go", twice)
	m.generate("p")
	return m
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestUsage(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	wantText(t, m.tool(0, "-h"), "-check", "//avokern:kernel", "//avokern:scalar")
	wantText(t, m.tool(2, "-unknown"), "-unknown", "-check")
	wantText(t, m.tool(2, "a", "b"), "-check")
	wantText(t, m.tool(1, "missing"), "missing")
	m.write("empty/notes.txt", "")
	wantText(t, m.tool(1, "empty"), "empty")
}

func TestFirstRunAndNewSignature(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	m.write("main.go", `package main

import "fmt"

`+"//go:generate go tool avokern"+`

//avokern:kernel F
func f(x float32) float32 { return x + x }

var kernel = F

func main() {
	s := []float32{1, 2, 3}
	kernel(s, s)
	fmt.Println(s)
}
`)
	m.expect(0, "go", "generate")
	wantText(t, m.expect(0, "go", "run", "."), "[2 4 6]")

	m.write("main.go", strings.NewReplacer(
		"func f(x float32) float32 { return x + x }", "//avokern:scalar a\nfunc f(x, a float32) (y, z float32) { return a * x, x }",
		"kernel(s, s)", "F(s, make([]float32, 3), s, 5)",
	).Replace(m.read("main.go")))
	m.tool(0)
	wantText(t, m.expect(0, "go", "run", "."), "[5 10 15]")
}

// Whatever the generated files held before, the result is that of a first run.
func TestOldFilesDoNotMatter(t *testing.T) {
	t.Parallel()
	want := generated(t).files("p")
	for name, change := range map[string]func(text string) string{
		"renamed package":  func(text string) string { return strings.ReplaceAll(text, "package p", "package old") },
		"renamed kernel":   func(text string) string { return strings.ReplaceAll(text, "wice", "hrice") },
		"cut short":        func(text string) string { return text[:len(text)/2] },
		"only the header":  func(string) string { return header + "\n" },
		"merge conflict":   func(text string) string { return strings.Replace(text, "\n", "\n<<<<<<< HEAD\n\x00", 1) },
		"a missing import": func(string) string { return header + "\n\npackage p\n\nimport _ \"example.com/user/gone\"\n" },
		"stale with CRLF":  func(text string) string { return crlf(text + "// stale\n") },
	} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			m.write("p/p.go", twice)
			for _, name := range generatedNames {
				m.write("p/"+name, change(want[name]))
			}
			m.tool(0, m.path("p"))
			m.wantFiles("p", want)
		})
	}
}

func TestRemovedLastKernel(t *testing.T) {
	t.Parallel()
	m := generated(t)
	own := map[string]string{"p.go": "package p\n", "zavokern_extra.go": "package p\n", "zavokern_test.go": "package p\n"}
	for name, text := range own {
		m.write("p/"+name, text)
	}
	before := m.files("p")
	wantText(t, m.tool(1, "-check", "p"), "zavokern.go", "zavokern_amd64.s")
	m.wantFiles("p", before)
	m.tool(0, "p")
	m.wantFiles("p", own)
	m.tool(0, "-check", "p")
}

func TestForeignFiles(t *testing.T) {
	t.Parallel()
	m := generated(t)
	m.write("p/p.go", strings.Replace(twice, "x + x", "x * x", 1))
	for i, name := range generatedNames {
		ours := m.read("p/" + name)
		first := []string{"", strings.Replace(header, "avokern", "another tool", 1) + "\n\n", "// Copied from:\n" + header + "\n\n"}[i%3]
		m.write("p/"+name, first+"package p\n")
		before := m.files("p")
		wantText(t, m.tool(1, "p"), name, "; ")
		m.wantFiles("p", before)
		m.write("p/"+name, ours)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	m.write("p/p.go", twice)
	wantText(t, m.tool(1, "-check", "p"), generatedNames...)
	m.wantFiles("p", map[string]string{"p.go": twice})

	m.generate("p")
	if output := m.tool(0, "-check", "p"); output != "" {
		t.Errorf("-check on current files says %q", output)
	}

	m.write("p/p.go", strings.Replace(twice, "x + x", "x * x", 1))
	before := m.files("p")
	output := m.tool(1, "-check", "p")
	if wantText(t, output, "zavokern_amd64.s"); strings.Contains(output, "zavokern_purego.go") {
		t.Errorf("-check names a current file: %s", output)
	}
	m.wantFiles("p", before)
}

func TestCurrentFilesAreNotWrittenAgain(t *testing.T) {
	t.Parallel()
	m := generated(t)
	path, old := m.path("p/zavokern.go"), time.Unix(1e9, 0)
	m.must(os.Chtimes(path, old, old))
	m.tool(0, "p")
	if info, err := os.Stat(path); err != nil || !info.ModTime().Equal(old) {
		t.Errorf("zavokern.go was written again (error: %v)", err)
	}
}

func TestOutputDoesNotDependOnTheHost(t *testing.T) {
	t.Parallel()
	m := generated(t)
	m.with("GOOS=darwin", "GOARCH=arm64", "GODEBUG=cpu.avx2=off", "GOFLAGS=-buildvcs=false -tags=purego").tool(0, "-check", "p")
}

func TestWindowsText(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	source := "package p\n\nimport \"math\"\n\n// f has\n// a comment.\n//\n//avokern:kernel F\n//avokern:scalar a\n" +
		"func f(x, a float32) float32 {\n\tx *= a\n\treturn float32(math.Exp(float64(x)))\n}\n"
	m.write("p/p.go", source)
	m.generate("p")
	want := m.files("p")

	want["p.go"] = "\uFEFF" + crlf(source)
	m.write("q/p.go", want["p.go"])
	m.tool(0, "q")
	m.wantFiles("q", want)

	// Git converts the generated files too, and they stay current and ours.
	for name := range want {
		m.write("p/"+name, crlf(m.read("p/"+name)))
	}
	m.tool(0, "-check", "p")
	m.write("p/p.go", "package p\r\n")
	m.tool(0, "p")
	m.wantFiles("p", map[string]string{"p.go": "package p\r\n"})
}

// The examples are generated in the checkout, so nothing else would notice a stale one.
func TestExamplesAreCurrent(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	m.dir = root
	folders := map[string]bool{}
	for _, top := range []string{"examples", "bench"} {
		m.must(filepath.WalkDir(m.path(top), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case filepath.Ext(path) == ".go":
				text, err := os.ReadFile(path)
				if directive.Match(text) || strings.HasPrefix(string(text), header) {
					folders[filepath.Dir(path)] = true
				}
				return err
			}
			return nil
		}))
	}
	if !folders[m.path("examples/fused")] {
		t.Error("found no kernel in examples/fused")
	}
	for folder := range folders {
		m.tool(0, "-check", folder)
	}
}
