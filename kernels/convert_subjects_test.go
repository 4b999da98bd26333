package kernels_test

import (
	"math"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

var convertSubjects = []harness.Subject{
	conversion("ToBF16", kernels.ToBF16[uint16], nearTies, func() { kernels.ToBF16(make([]kernels.BF16, 9), make([]float32, 9)) }),
	conversion("ToBF16Trunc", kernels.ToBF16Trunc[uint16], nearTies, func() { kernels.ToBF16Trunc(make([]kernels.BF16, 9), make([]float32, 9)) }),
	conversion("FromBF16", kernels.FromBF16[uint16], anyBits, func() { kernels.FromBF16(make([]float32, 9), make([]kernels.BF16, 9)) }),
	conversion("ToF16", kernels.ToF16[uint16], func(t *harness.Trial) float32 { return avoidBochsF16Tie(nearTies(t)) }, func() { kernels.ToF16(make([]kernels.F16, 9), make([]float32, 9)) }),
	conversion("ToF16Trunc", kernels.ToF16Trunc[uint16], nearTies, func() { kernels.ToF16Trunc(make([]kernels.F16, 9), make([]float32, 9)) }),
	conversion("FromF16", kernels.FromF16[uint16], anyBits, func() { kernels.FromF16(make([]float32, 9), make([]kernels.F16, 9)) }),
}

func conversion[D, S any](name string, convert func([]D, []S), value func(*harness.Trial) S, onStack func()) harness.Subject {
	return harness.Subject{Name: name, OnStack: onStack, Setup: func(t *harness.Trial) func() error {
		n := t.Size
		if t.Mode == harness.Random {
			n -= t.Rand.IntN(n / 2)
		}
		src, dst := harness.In[S](t, "src", n), harness.Out[D](t, "dst", n)
		fill(src, func() S { return value(t) })
		return func() error {
			convert(dst, src)
			return nil
		}
	}}
}

// fill repeats itself after a prime number of elements, to be quick on long slices.
func fill[T any](s []T, value func() T) {
	n := min(len(s), 5003)
	for i := range n {
		s[i] = value()
	}
	for n < len(s) {
		n += copy(s[n:], s[:n])
	}
}

func anyBits(t *harness.Trial) uint16 { return uint16(t.Rand.Uint32() >> 16) }

// nearTies returns any float32, and often one halfway between two 16-bit values.
func nearTies(t *harness.Trial) float32 {
	bits := t.Rand.Uint32()
	return t.Value(math.Float32frombits(bits &^ [4]uint32{0, 0, 0x7FFF, 0xFFF}[bits%4]))
}

// avoidBochsF16Tie moves x off a tie under Bochs 2.7, whose VCVTPS2PH rounds
// ties away from zero. Processors and qemu get every tie.
func avoidBochsF16Tie(x float32) float32 {
	if bits := math.Float32bits(x); bits&0xFFF == 0 && x-x == 0 && harness.Emulator() == "bochs" {
		return math.Float32frombits(bits | 1)
	}
	return x
}
