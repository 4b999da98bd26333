package kernels_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/avokern/avokern/kernels"
)

var (
	exhaustive = flag.Bool("exhaustive", false, "sweep all 2^32 inputs of the one-argument functions")
	huge       = flag.Bool("huge", false, "test tensors of more than 2^31 elements, in 13 GiB of memory")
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
