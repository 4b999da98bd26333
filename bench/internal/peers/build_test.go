package peers

import (
	"slices"
	"testing"
)

func TestOpenBLASInheritsNoSettings(t *testing.T) {
	inherited := []string{"OPENBLAS_CORETYPE=Nehalem", "LANG=C", "OPENBLAS_L2_SIZE=512"}
	selected, err := Select("openblas")
	if err != nil {
		t.Fatal(err)
	}
	for capAVX2, want := range map[bool][]string{false: {"LANG=C"}, true: {"LANG=C", "OPENBLAS_CORETYPE=Haswell"}} {
		if got := selected[0].environment(inherited, capAVX2); !slices.Equal(got, want) {
			t.Errorf("with the AVX2 cap %t: got %q, want %q", capAVX2, got, want)
		}
	}
}
