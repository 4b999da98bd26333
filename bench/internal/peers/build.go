package peers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Program is a peer's worker, ready to start.
type Program struct {
	peer Peer
	argv []string
	env  []string
}

// Build installs and compiles whatever p's worker lacks. With capAVX2 the
// worker keeps to AVX2.
func (p Peer) Build(capAVX2 bool) (Program, error) {
	dir := filepath.Join(sourceDir, p.Name)
	if _, err := os.Stat(dir); err != nil {
		return Program{}, fmt.Errorf("run this in the bench folder, as `go -C bench run .` does: %w", err)
	}
	binary, flags, env := filepath.Join(cacheDir, p.Name), p.flags, p.environment(os.Environ(), capAVX2)
	if capAVX2 && p.avx2Flags != nil {
		binary, flags = binary+"-avx2", slices.Concat(flags, p.avx2Flags)
	}
	if p.packages != nil {
		prefix, err := p.install()
		if err != nil {
			return Program{}, err
		}
		if p.python {
			return Program{p, []string{filepath.Join(prefix, "bin", "python"), "-E", "-s", filepath.Join(dir, "main.py")}, env}, nil
		}
		flags = slices.Concat(flags, condaFlags(prefix))
	}
	return Program{p, []string{binary}, env}, compile(binary, dir, flags)
}

// environment returns the variables of p's worker: those it may inherit, then its own.
func (p Peer) environment(inherited []string, capAVX2 bool) []string {
	env := slices.DeleteFunc(slices.Clone(inherited), func(v string) bool {
		return p.hideEnv != "" && strings.HasPrefix(v, p.hideEnv)
	})
	if capAVX2 {
		return slices.Concat(env, p.env, p.avx2Env)
	}
	return slices.Concat(env, p.env)
}

// condaFlags compiles against a conda environment. Its libraries need its own
// C++ and OpenMP runtimes, which may be newer than the compiler's; the run path
// finds those, so the linker need not resolve them.
func condaFlags(prefix string) []string {
	lib := filepath.Join(prefix, "lib")
	return []string{"-isystem", filepath.Join(prefix, "include"), "-L" + lib, "-Wl,-rpath," + lib, "-Wl,--allow-shlib-undefined"}
}

// compile builds the shared C++ files and those in dir, if any has changed.
func compile(binary, dir string, flags []string) error {
	args := []string{"-std=c++17", "-O2", "-Wall", "-Wextra", "-fopenmp", "-I" + sourceDir, "-o", binary}
	contents := sha256.New()
	for _, folder := range []string{sourceDir, dir} {
		files, err := filepath.Glob(filepath.Join(folder, "*.[ch]pp"))
		if err != nil {
			return err
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			contents.Write(text)
			if filepath.Ext(file) == ".cpp" {
				args = append(args, file)
			}
		}
	}
	args = append(args, flags...)
	compiler := cmp.Or(os.Getenv("CXX"), "c++")
	return remake(binary, fmt.Sprintf("%s %q %x", compiler, args, contents.Sum(nil)), func() error {
		if _, err := exec.LookPath(compiler); err != nil {
			return fmt.Errorf("the workers need a C++ compiler with OpenMP: install g++, or name one in CXX: %w", err)
		}
		log.Printf("compiling %s", dir)
		return runTool(compiler, args)
	})
}
