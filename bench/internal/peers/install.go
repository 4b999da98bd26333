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

// install returns the prefix of a conda environment that holds every peer's
// packages, and creates it if the list has changed since the last run.
func install() (string, error) {
	prefix, err := filepath.Abs(filepath.Join(cacheDir, "env"))
	if err != nil {
		return "", err
	}
	var packages []string
	for _, p := range All {
		packages = append(packages, p.packages...)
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
