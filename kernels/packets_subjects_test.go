package kernels_test

import (
	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

var packetWidths = []int{4, 8, 16}

var packetSubjects = []harness.Subject{
	interleaveSubject[float32]("f32", 1), interleaveSubject[kernels.BF16]("bf16", 2),
	widenSubject("ExpandBF16Low", kernels.ExpandBF16Low, 0, func() { kernels.ExpandBF16Low(make([]float32, 4), make([]kernels.BF16, 8), 4) }),
	widenSubject("ExpandBF16High", kernels.ExpandBF16High, 0, func() { kernels.ExpandBF16High(make([]float32, 4), make([]kernels.BF16, 8), 4) }),
	widenSubject("Load4BF16", kernels.Load4BF16, 4, func() { kernels.Load4BF16(make([]float32, 4), make([]kernels.BF16, 4), 4) }),
	widenSubject("Load2BF16", kernels.Load2BF16, 2, func() { kernels.Load2BF16(make([]float32, 4), make([]kernels.BF16, 2), 4) }),
	broadcastSubject[float32]("f32", packetWidths), broadcastSubject[int32]("i32", packetWidths),
	broadcastSubject[float64]("f64", []int{4, 8, 16, 2}),
}

// trialPackets returns a width, and a number of packets. An exact trial's size counts packets.
func trialPackets(t *harness.Trial, widths []int) (width, packets int) {
	switch width = widths[t.Variant]; t.Mode {
	case harness.Exact:
		return width, t.Size
	case harness.Random:
		width = pick(t.Rand, widths...)
	}
	return width, 1 + trialLength(t)/width
}

func interleaveSubject[T kernels.Float](typeName string, perLane int) harness.Subject {
	return harness.Subject{
		Name: "Interleave4x64-" + typeName, Function: "Interleave4x64", Variants: len(packetWidths), Shaped: true,
		OnStack: func() { kernels.Interleave4x64(make([]T, 16), make([]T, 16), 8) },
		Setup: func(t *harness.Trial) func() error {
			width, packets := trialPackets(t, []int{8, 4, 16})
			n := packets * width * perLane
			src, dst := harness.In[T](t, "src", n), harness.Out[T](t, "dst", n, harness.MayBe("src"))
			scramble(t.Rand, src)
			return func() error {
				kernels.Interleave4x64(dst, src, width)
				return nil
			}
		},
	}
}

// widenSubject describes a function that takes so many values a packet or, for 0, a whole packet.
func widenSubject(name string, call func([]float32, []kernels.BF16, int), takes int, onStack func()) harness.Subject {
	return harness.Subject{Name: name, Variants: len(packetWidths), Shaped: true, OnStack: onStack, Setup: func(t *harness.Trial) func() error {
		width, packets := trialPackets(t, packetWidths)
		n := packets * takes
		if takes == 0 {
			n = packets * 2 * width
		}
		src, dst := harness.In[kernels.BF16](t, "src", n), harness.Out[float32](t, "dst", packets*width)
		scramble(t.Rand, src)
		return func() error {
			call(dst, src, width)
			return nil
		}
	}}
}

func broadcastSubject[T float32 | int32 | float64](typeName string, widths []int) harness.Subject {
	return harness.Subject{
		Name: "BroadcastLane-" + typeName, Function: "BroadcastLane", Variants: len(widths), Shaped: true,
		OnStack: func() { kernels.BroadcastLane(make([]T, 8), make([]T, 8), 4, 1) },
		Setup: func(t *harness.Trial) func() error {
			width, packets := trialPackets(t, widths)
			lane := t.Rand.IntN(min(width, 4))
			src, dst := harness.In[T](t, "src", packets*width), harness.Out[T](t, "dst", packets*width, harness.MayBe("src"))
			scramble(t.Rand, src)
			return func() error {
				kernels.BroadcastLane(dst, src, width, lane)
				return nil
			}
		},
	}
}
