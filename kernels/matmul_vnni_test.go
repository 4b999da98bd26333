package kernels_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime/pprof"
	"testing"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/kernels"
)

const byteKernel, int16Kernel = "multiplyBytes", "multiplyInt16"

func TestByteDotChoosesKernel(t *testing.T) {
	p := newIntCall[uint8, int8](supply{Rand: seeded(0)}, intGemm{m: 7, k: 9, n: 19})
	call := func() { must(t, p.into(p.sums, p.floats)()) }
	harness.On(isa.PureGo, func() {
		for _, on := range []bool{false, true} {
			withByteDot(on, func() {
				if narrow, wide := runsKernel(byteKernel, call), runsKernel(int16Kernel, call); narrow != on || wide == on {
					t.Errorf("with ByteDot %t, %s ran: %t, and %s: %t", on, byteKernel, narrow, int16Kernel, wide)
				}
			})
		}
	})
}

// Both kernels give the same result, so only a profile tells which one ran.
func TestVNNIKernelRuns(t *testing.T) {
	if kernels.ActiveISA().String() != "avx512" || !cpu.X86.HasAVX512VNNI {
		t.Skip("needs AVX-512 VNNI")
	}
	if !isa.HasVNNI || !isa.ByteDot {
		t.Fatalf("the processor has VNNI, and HasVNNI is %t and ByteDot %t", isa.HasVNNI, isa.ByteDot)
	}
	p := newIntCall[uint8, int8](supply{Rand: seeded(0)}, intGemm{m: 48, k: 512, n: 128, packed: true})
	call := p.into(p.sums, p.floats)
	for period := 50 * time.Millisecond; period < 5*time.Second; period *= 3 {
		symbols := profileOf(t, period, call)
		if bytes.Contains(symbols, []byte(int16Kernel)) {
			t.Fatalf("%s ran on a processor with VNNI", int16Kernel)
		}
		if bytes.Contains(symbols, []byte(byteKernel+"AVX512VNNI")) {
			return
		}
	}
	t.Fatal("no profile shows the VNNI kernel")
}

// profileOf returns a profile of repeated calls. It holds the name of each function that it saw.
func profileOf(t *testing.T, period time.Duration, call func() error) []byte {
	var compressed bytes.Buffer
	if pprof.StartCPUProfile(&compressed) != nil {
		t.Skip("the profiler is in use")
	}
	defer pprof.StopCPUProfile()
	for start := time.Now(); time.Since(start) < period; {
		must(t, call())
	}
	pprof.StopCPUProfile()
	reader, err := gzip.NewReader(&compressed)
	must(t, err)
	profile, err := io.ReadAll(reader)
	must(t, err)
	return profile
}
