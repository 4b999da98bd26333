package main_test

import (
	"flag"
	"fmt"
	"go/format"
	"regexp"
	"strings"
	"testing"
)

var (
	programs  = flag.Int("programs", 300, "how many random programs to try; a tenth as many with -short")
	firstSeed = flag.Int("seed", 0, "the first random program")
)

// randomPackage returns the source of some programs, and of a test that checks the exact ones.
func randomPackage(t *testing.T, first, count int) (source, test string) {
	source = "package random\n" + prelude + "\n"
	test = "package random\n\nimport (\n\"testing\"\n\n\"example.com/user/check\"\n)\n\nfunc TestOwn(t *testing.T) {\n"
	for seed := first; seed < first+count; seed++ {
		text, exact := randomProgram(seed)
		source += text
		if exact {
			test += fmt.Sprintf("check.Exact(t, \"K%d\", K%[1]d, k%[1]d)\n", seed)
		}
	}
	formatted, err := format.Source([]byte(source))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, source)
	}
	return string(formatted), test + "check.Exact(t, \"Number\", Number, number)\n}\n"
}

// To see program 17 and try it alone: go test -v -run RandomPrograms -seed 17 -programs 1
func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	const perPackage = 150
	count := *programs
	if testing.Short() {
		count = (count + 9) / 10
	}
	for first, end := *firstSeed, *firstSeed+count; first < end; first += perPackage {
		t.Run(fmt.Sprint("from", first), func(t *testing.T) {
			t.Parallel()
			source, test := randomPackage(t, first, min(perPackage, end-first))
			if count == 1 {
				t.Log(source)
			}
			m := newModule(t)
			m.add("check")
			m.write("random/random.go", source)
			m.write("random/random_test.go", test)
			m.generate("random")
			m.test("random")

			// Random programs do say x = x and a || a, and return on every branch.
			m.vet("-assign=false", "-bools=false", "-unreachable=false", "./random")
			before := m.files("random")
			m.tool(0, "random")
			m.wantFiles("random", before)
		})
	}
}

// A change to the generator of programs must not lose a construct unnoticed.
func TestRandomProgramsHaveEveryConstruct(t *testing.T) {
	source, _ := randomPackage(t, 0, 300)
	for _, name := range append(strings.Fields("Abs Ceil Floor Trunc Round RoundToEven Copysign Max Min Mod Sqrt Lgamma IsNaN IsInf Signbit Inf NaN Nextafter32"), inexactFunctions...) {
		if !strings.Contains(source, "math."+name+"(") {
			t.Errorf("no program calls math.%s", name)
		}
	}
	for _, pattern := range []string{
		`\} else if `, `if \w+ := `, `switch \{`, `switch \w+ := `, `case \d, `, `default:`, `(?m)return$`, `return k\d+helper`,
		`\t\t\t\treturn `, `\t\ta\d := `, `, \w+ := k\d+helper`, `\+\+`, `--`, `/=`, `const v`, `min\(`, `max\(`, `\.Float32\(\)`, `avokern:scalar \w+, `,
	} {
		if !regexp.MustCompile(pattern).MatchString(source) {
			t.Errorf("no program matches %s", pattern)
		}
	}
}
