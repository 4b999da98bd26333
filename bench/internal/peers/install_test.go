package peers

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnDemandPeersAreInstalledApart(t *testing.T) {
	shared, sharedPackages := All[0].condaEnvironment()
	for _, p := range All {
		if !p.OnDemand {
			continue
		}
		if folder, _ := p.condaEnvironment(); folder == shared || slices.Contains(sharedPackages, p.packages[0]) {
			t.Errorf("%s is in the shared environment", p.Name)
		}
	}
}

func TestRemake(t *testing.T) {
	target := filepath.Join(t.TempDir(), "cache", "target")
	for i, step := range []struct {
		recipe  string
		failure error
		remade  bool
	}{
		{"a", nil, true},
		{"a", nil, false},
		{"b", errors.New("interrupted"), true},
		{"a", nil, true},
	} {
		remade := false
		err := remake(target, step.recipe, func() error {
			remade = true
			return errors.Join(os.WriteFile(target, nil, 0o666), step.failure)
		})
		if remade != step.remade || !errors.Is(err, step.failure) {
			t.Errorf("step %d: remade is %t and the error %v, want %+v", i, remade, err, step)
		}
	}
}
