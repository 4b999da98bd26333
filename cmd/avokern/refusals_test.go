package main_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const mark = "¦"

// refusedPackage returns the files of a section of testdata/refusals.txtar, and the marked positions.
func refusedPackage(section string) (files map[string]string, positions []string) {
	if strings.HasPrefix(section, "\t") {
		section = "//avokern:kernel F\nfunc f(x, y float32, b kernels.BF16) float32 {\n" + section + "}\n"
	}
	if !strings.HasPrefix(section, "== ") {
		section = "== refused.go\n" + section
	}
	files = map[string]string{}
	for _, part := range strings.Split("\n"+section, "\n== ")[1:] {
		name, text, _ := strings.Cut(part, "\n")
		if strings.HasSuffix(name, ".go") && !strings.Contains(text, "package p\n") {
			for prefix, path := range map[string]string{"math.": "math", "rand.": "math/rand/v2", "kernels.": modulePath + "/kernels"} {
				if strings.Contains(text, prefix) {
					text = fmt.Sprintf("import %q\n\n%s", path, text)
				}
			}
			text = "package p\n\n" + text
		}
		for i, line := range strings.Split(text, "\n") {
			pieces, column := strings.Split(line, mark), 1
			for _, piece := range pieces[:len(pieces)-1] {
				column += len(piece)
				positions = append(positions, fmt.Sprintf("%s:%d:%d", name, i+1, column))
			}
		}
		files[name] = strings.ReplaceAll(text, mark, "")
	}
	return files, positions
}

var refusal = regexp.MustCompile(`(\w+\.go:\d+:\d+): (.+; \w.+)`)

// Each package also has a good kernel, whose generated files are stale and must stay so.
func TestRefusals(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/refusals.txtar")
	if err != nil {
		t.Fatal(err)
	}
	existing := generated(t).files("p")
	existing["p.go"] = strings.Replace(twice, "x + x", "x * x", 1)
	for i, section := range archive.Files {
		if testing.Short() && i%8 != 0 {
			continue
		}
		name, pattern, _ := strings.Cut(section.Name, ": ")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newModule(t).with("CGO_ENABLED=1")
			files, positions := refusedPackage(string(section.Data))
			maps.Copy(files, existing)
			for name, text := range files {
				m.write("p/"+name, text)
			}
			output := m.tool(1, "p")
			switch got := refusal.FindStringSubmatch(output); {
			case got == nil:
				t.Errorf("got %q, want a position, what is wrong and what to write", output)
			case !slices.Contains(positions, got[1]):
				t.Errorf("got %q, want it at %v", output, positions)
			case !regexp.MustCompile(pattern).MatchString(got[2]):
				t.Errorf("got %q, want a match of %s", output, pattern)
			default:
				t.Log(got[2])
			}
			m.wantFiles("p", files)
		})
	}
}

// These come from the parser and the type checker, which give no advice.
func TestInvalidGo(t *testing.T) {
	t.Parallel()
	m := generated(t)
	for body, position := range map[string]string{
		"return x +":          "p.go:6:1: ",
		"return x + z":        "p.go:5:13: ",
		"return float64(x)":   "p.go:5:9: ",
		"return x, x":         "p.go:5:",
		"x++":                 "p.go:6:1: ",
		"return helper(x, x)": "p.go:5:",
		"return broken(x)":    "p.go:8:",
	} {
		source := strings.Replace(twice, "return x + x", body, 1) + "func helper(x float32) float32 { return x }\n"
		if strings.Contains(body, "broken") {
			source += "func broken(x float32) float32 { return }\n"
		}
		m.write("p/p.go", source)
		before := m.files("p")
		wantText(t, m.tool(1, "p"), position)
		m.wantFiles("p", before)
	}
}
