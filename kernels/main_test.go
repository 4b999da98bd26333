package kernels_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/kernels"
)

// TestMain fails a run that was meant for a target that it did not get.
func TestMain(m *testing.M) {
	active := kernels.ActiveISA().String()
	fmt.Println("active target:", active)
	if want := os.Getenv("AVOKERN_WANT_ISA"); want != "" && want != active {
		fmt.Printf("FAIL: the active target is %s, and AVOKERN_WANT_ISA is %s\n", active, want)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// eachTarget runs test on pure Go and on every target that the processor has.
func eachTarget(t *testing.T, test func(t *testing.T)) {
	defer func() { isa.Active = isa.Best }()
	for isa.Active = isa.PureGo; isa.Active <= isa.Best; isa.Active++ {
		t.Run(isa.Active.String(), test)
	}
}

// effort scales a number of random cases down for -short and for emulators.
func effort(n int) int {
	switch {
	case os.Getenv("AVOKERN_EMULATOR") != "":
		return max(1, n/16)
	case testing.Short():
		return max(1, n/4)
	}
	return n
}
