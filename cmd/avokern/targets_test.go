package main_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

// A target is an instruction set, with the GODEBUG setting that makes it the active one.
type target struct{ name, godebug string }

// targets lists what this processor runs, the best last. It does not ask the code under test.
func targets() []target {
	list, x := []target{{"purego", "cpu.avx2=off"}}, &cpu.X86
	if x.HasAVX2 && x.HasFMA && x.HasF16C && x.HasBMI2 {
		list = append(list, target{"avx2", "cpu.avx512f=off"})
		if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL {
			list = append(list, target{"avx512", ""})
		}
	}
	return list
}

func TestBestTargetIsTheWantedOne(t *testing.T) {
	list := targets()
	if got, want := list[len(list)-1].name, os.Getenv("AVOKERN_WANT_ISA"); want != "" && got != want {
		t.Errorf("the best target is %s, and AVOKERN_WANT_ISA is %s", got, want)
	}
}

// buildTests returns the path of a folder's test binary.
func (m module) buildTests(folder string) string {
	m.Helper()
	binary := m.path(folder + ".test.exe")
	m.expect(0, "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary, "./"+folder)
	return binary
}

var directive = regexp.MustCompile(`(?m)^//avokern:kernel (\S+)`)

// test runs a folder's tests on every target: the generated ones, which choose
// their targets themselves, and those named TestOwn..., through GODEBUG.
func (m module) test(folder string) (binary string) {
	m.Helper()
	var sources string
	for name, text := range m.files(folder) {
		if !strings.HasPrefix(name, "zavokern") {
			sources += text
		}
	}
	binary = m.buildTests(folder)
	generated := m.expect(0, binary, "-test.v", "-test.run=^TestAvokern_")
	for _, target := range targets() {
		for _, kernel := range directive.FindAllStringSubmatch(sources, -1) {
			if name := "TestAvokern_" + kernel[1] + "/" + target.name; !strings.Contains(generated, "--- PASS: "+name+" ") {
				m.Errorf("%s did not run", name)
			}
		}
		if strings.Contains(sources, "func TestOwn") {
			own := m.with("GODEBUG="+target.godebug).expect(0, binary, "-test.v", "-test.run=^TestOwn")
			wantText(m.T, own, "checked on "+target.name)
		}
	}
	return binary
}
