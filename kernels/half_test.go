package kernels_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

// A format is a 16-bit type as IEEE 754 defines it, independent of bit tricks.
type format struct{ fractionBits, minExponent, maxExponent int }

var bf16Format, f16Format = format{7, -126, 127}, format{10, -14, 15}

func (f format) value(bits uint16) float64 {
	fraction, exponent := float64(bits&(1<<f.fractionBits-1)), int(bits&0x7FFF>>f.fractionBits)
	sign := 1 - 2*float64(bits>>15)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, f.minExponent-f.fractionBits)
	case exponent <= 2*f.maxExponent:
		return sign * math.Ldexp(1+math.Ldexp(fraction, -f.fractionBits), exponent-f.maxExponent)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

func (f format) round(x float64, truncate bool) float64 {
	if math.IsInf(x, 0) {
		return x
	}
	_, exponent := math.Frexp(x)
	unit := math.Ldexp(1, max(exponent-1, f.minExponent)-f.fractionBits)
	largest := math.Ldexp(2-math.Ldexp(1, -f.fractionBits), f.maxExponent)
	if truncate {
		return max(-largest, min(math.Trunc(x/unit)*unit, largest))
	}
	if x = math.RoundToEven(x/unit) * unit; math.Abs(x) > largest {
		return x * math.Inf(1)
	}
	return x
}

func sameValue(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// eachFloat32 passes batches of inputs: all 2^32 with -exhaustive, and otherwise
// every upper half with the lower halves at which either format's rounding turns.
func eachFloat32(visit func([]float32)) {
	lowerHalves, step := []uint32{0, 1, 0xFFF, 0x1000, 0x1001, 0x3000, 0x7FFF, 0x8000, 0x8001, 0xFFFF}, uint32(1)
	if harness.Emulated() {
		step = 31
	}
	if *exhaustive {
		lowerHalves = nil
		for low := range uint32(1 << 16) {
			lowerHalves = append(lowerHalves, low)
		}
	}
	var batch []float32
	for _, low := range lowerHalves {
		batch = batch[:0]
		for high := uint32(0); high < 1<<16; high += step {
			batch = append(batch, math.Float32frombits(high<<16|low))
		}
		visit(batch)
	}
}

func TestNarrowing(t *testing.T) {
	for _, c := range []struct {
		name     string
		format   format
		truncate bool
		scalar   func(float32) uint16
		slice    func([]uint16, []float32)
	}{
		{"ToBF16", bf16Format, false, func(x float32) uint16 { return uint16(kernels.NewBF16(x)) }, kernels.ToBF16[uint16]},
		{"ToBF16Trunc", bf16Format, true, func(x float32) uint16 { return uint16(kernels.NewBF16Trunc(x)) }, kernels.ToBF16Trunc[uint16]},
		{"ToF16", f16Format, false, func(x float32) uint16 { return uint16(kernels.NewF16(x)) }, kernels.ToF16[uint16]},
		{"ToF16Trunc", f16Format, true, func(x float32) uint16 { return uint16(kernels.NewF16Trunc(x)) }, kernels.ToF16Trunc[uint16]},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, want := make([]uint16, 1<<16), make([]uint16, 1<<16)
			eachFloat32(func(batch []float32) {
				got, want := got[:len(batch)], want[:len(batch)]
				for i, x := range batch {
					if c.name == "ToF16" {
						x = avoidBochsF16Tie(x)
						batch[i] = x
					}
					want[i] = c.scalar(x)
					if exact := c.format.round(float64(x), c.truncate); !sameValue(c.format.value(want[i]), exact) {
						t.Fatalf("%08x gives %04x, want %v", math.Float32bits(x), want[i], exact)
					}
				}
				for _, level := range harness.Targets() {
					harness.On(level, func() { c.slice(got, batch) })
					for i := range got {
						if got[i] != want[i] {
							t.Fatalf("%v: %08x gives %04x, want %04x", level, math.Float32bits(batch[i]), got[i], want[i])
						}
					}
				}
			})
		})
	}
}

func TestWidening(t *testing.T) {
	var all []uint16
	for bits := range 1 << 16 {
		all = append(all, uint16(bits))
	}
	harness.EachTarget(t, func(t *testing.T) {
		fromBF16, fromF16 := make([]float32, len(all)), make([]float32, len(all))
		kernels.FromBF16(fromBF16, all)
		kernels.FromF16(fromF16, all)
		for i, bits := range all {
			b, h := bf16Format.value(bits), f16Format.value(bits)
			got := []float32{fromBF16[i], kernels.BF16(bits).Float32(), fromF16[i], kernels.F16(bits).Float32()}
			if !slices.EqualFunc(got, []float64{b, b, h, h}, func(x float32, want float64) bool { return sameValue(float64(x), want) }) {
				t.Fatalf("%04x gives %v, want %v and %v", bits, got, b, h)
			}
		}
	})
}

func TestHalfPrints(t *testing.T) {
	b, h := kernels.NewBF16(3.14159), kernels.NewF16(-0.5)
	got := fmt.Sprintf("%v %s %6.2f %04x %#v %+v %v|%v %e %d %s", b, b, b, b, b, b, []kernels.BF16{b, 0x7FC0}, h, h, h, h.String())
	if want := "3.140625 3.140625   3.14 4049 0x4049 3.140625 [3.140625 NaN]|-0.5 -5.000000e-01 47104 -0.5"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestViewsShareMemory(t *testing.T) {
	type foreign uint16
	s := make([]foreign, 2)
	kernels.AsBF16(s)[0], kernels.AsF16(s)[1] = kernels.NewBF16(1), kernels.NewF16(1)
	if !slices.Equal(s, []foreign{0x3F80, 0x3C00}) || kernels.AsBF16([]foreign(nil)) != nil {
		t.Errorf("got %04x, and %#v for nil", s, kernels.AsBF16([]foreign(nil)))
	}
}

func TestTheOtherFormatIsRefused(t *testing.T) {
	b, h, x := []kernels.BF16{7}, []kernels.F16{7}, []float32{7}
	for name, call := range map[string]func(){
		"ToBF16": func() { kernels.ToBF16(h, x) }, "ToBF16Trunc": func() { kernels.ToBF16Trunc(h, x) }, "FromBF16": func() { kernels.FromBF16(x, h) },
		"ToF16": func() { kernels.ToF16(b, x) }, "ToF16Trunc": func() { kernels.ToF16Trunc(b, x) }, "FromF16": func() { kernels.FromF16(x, b) },
		"AsBF16": func() { kernels.AsBF16(h) }, "AsF16": func() { kernels.AsF16(b) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, name+": ") || b[0] != 7 || h[0] != 7 || x[0] != 7 {
					t.Errorf("got the panic %q, and the slices hold %d, %d and %v", message, b, h, x)
				}
			}()
			call()
		})
	}
}
