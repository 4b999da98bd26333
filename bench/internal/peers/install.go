package peers

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Both folders are relative to the bench module, where the driver runs.
const (
	sourceDir = "workers"
	cacheDir  = ".cache"
)

// condaEnvironment returns the folder and the packages of the environment that
// p runs in. All peers share one, but for those installed on demand.
func (p Peer) condaEnvironment() (folder string, packages []string) {
	if p.OnDemand {
		return "env-" + p.Name, p.packages
	}
	for _, other := range All {
		if !other.OnDemand {
			packages = append(packages, other.packages...)
		}
	}
	return "env", packages
}

// install returns the prefix of p's conda environment, and creates it if its
// packages have changed since the last run.
func (p Peer) install() (string, error) {
	folder, packages := p.condaEnvironment()
	prefix, err := filepath.Abs(filepath.Join(cacheDir, folder))
	if err != nil {
		return "", err
	}
	recipe := strings.Join(packages, " ")
	return prefix, remake(prefix, recipe, func() error {
		if _, err := exec.LookPath("micromamba"); err != nil {
			return errors.New("micromamba installs the peers and is not on PATH: install it, or pass -peers none")
		}
		log.Printf("installing %s into %s", recipe, prefix)
		args := []string{"create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
		return runTool("micromamba", append(args, packages...))
	})
}

// remake calls create unless target exists and was last made from the same
// recipe. The recipe is recorded last, so an interrupted attempt is repeated.
func remake(target, recipe string, create func() error) error {
	stamp := target + ".recipe"
	if last, err := os.ReadFile(stamp); err == nil && string(last) == recipe {
		if _, err := os.Stat(target); err == nil {
			return nil
		}
	}
	if err := errors.Join(os.RemoveAll(stamp), os.RemoveAll(target), os.MkdirAll(filepath.Dir(target), 0o777)); err != nil {
		return err
	}
	if err := create(); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(recipe), 0o666)
}

// runTool sends all of a tool's output to stderr, since stdout is the table's.
func runTool(name string, args []string) error {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}
