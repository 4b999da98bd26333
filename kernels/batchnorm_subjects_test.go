package kernels_test

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

var batchNormSubjects = slices.Concat(batchNormSubjectsOf[float32]("f32"), batchNormSubjectsOf[kernels.BF16]("bf16"))

// A bnMethod is a method of BatchNorm, with what decides its arguments.
type bnMethod struct {
	name                               string
	backward, running, stats, gathered bool
}

func batchNormSubjectsOf[T kernels.Float](typeName string) (list []harness.Subject) {
	for i, m := range []bnMethod{
		{name: "Forward"}, {name: "Backward", backward: true},
		{name: "Inference", running: true}, {name: "BackwardFrozen", backward: true, running: true},
		{name: "ForwardStats", stats: true}, {name: "BackwardStats", backward: true, stats: true},
		{name: "ForwardApply", gathered: true}, {name: "BackwardApply", backward: true, gathered: true},
	} {
		s := harness.Subject{
			Name: "BatchNorm." + m.name + "-" + typeName, Function: "BatchNorm." + m.name,
			Setup:   func(t *harness.Trial) func() error { return setUpBatchNorm[T](t, m) },
			Compare: compareBatchNorm[T],
		}
		if i < 2 { // the other methods use the same kernels
			s.Variants = bnVariants
		}
		list = append(list, s)
	}
	return list
}

// The variants reach each shape of kernel.
const (
	bnPlanes = iota
	bnPixels
	bnBlocks
	bnStridedPlanes
	bnSmallPlanes
	bnVariants
)

func trialConfig(t *harness.Trial) (c kernels.BatchNormConfig) {
	r, n := t.Rand, t.Size
	switch t.Mode {
	case harness.Random:
		c = randomConfig(r, n)
	case harness.Exact:
		c = [bnVariants]kernels.BatchNormConfig{
			bnPlanes:        {N: 2, C: 2, H: 1, W: n},
			bnPixels:        {N: 2, C: n, H: 1, W: 2, Layout: kernels.NHWC},
			bnBlocks:        {N: 2, C: 8, H: 1, W: n, Layout: kernels.Blocked8},
			bnStridedPlanes: {N: 2, C: 1, H: 1, W: 2 * n, StrideW: 2},
			bnSmallPlanes:   {N: 8, C: 1 + 64/max(n, 1), H: 1, W: n},
		}[t.Variant]
		c.ReLU = kernels.ReLUMode(r.IntN(3))
		if t.Variant != bnSmallPlanes && r.IntN(4) == 0 {
			c.PadIn, c.PadOut = kernels.Padding{W: 1}, kernels.Padding{W: 1}
		}
	case harness.Typical:
		c = kernels.BatchNormConfig{N: 8, C: 16, H: 2, W: 2, ReLU: kernels.ReLUFromMask}
		if n > 8*256*4 {
			c.C = 256
		}
		if side := int(math.Sqrt(float64(n / c.N / c.C))); t.Variant == bnSmallPlanes {
			c.H, c.W, c.C = 7, 7, max(16, n/c.N/49)
		} else if side > 2 {
			c.H, c.W = side+1, side
		}
		c.Layout = map[int]kernels.Layout{bnPixels: kernels.NHWC, bnBlocks: kernels.Blocked16}[t.Variant]
		if t.Variant == bnStridedPlanes {
			c.StrideH, c.StrideW = 2, 2
		}
	}
	c.Threads = t.Threads
	return c
}

// bnArguments hands out a trial's slices.
type bnArguments[T kernels.Float] struct {
	*harness.Trial
	channels int
}

// present decides whether to pass an optional argument.
func (a bnArguments[T]) present() bool { return a.Mode == harness.Typical || a.Rand.IntN(3) != 0 }

// tensor returns an input whose rim keeps the guard values, which are NaN.
func (a bnArguments[T]) tensor(name string, s side, traits ...harness.Trait) []T {
	tensor := harness.In[T](a.Trial, name, s.len(), traits...)
	mean := pick[float32](a.Rand, 0, 0, 20)
	if name == "DY" {
		mean = 1 // so that the sums do not cancel to nothing
	} else if name != "X" || a.Mode == harness.Typical {
		mean = 0
	}
	value := func() T { return toElem[T](float64(a.Value(mean + 4*a.Rand.Float32() - 2))) }
	if s.pad == (kernels.Padding{}) || len(tensor) != s.len() {
		fill(tensor, value)
	} else {
		s.each(func(_, i int) { tensor[i] = value() })
	}
	return tensor
}

func (a bnArguments[T]) perChannel(get func(*harness.Trial, string, int, ...harness.Trait) []float32, name string, traits ...harness.Trait) []float32 {
	s := get(a.Trial, name, a.channels, traits...)
	spread := pick[float32](a.Rand, 1, 1, 8)
	if a.Mode == harness.Typical {
		spread = 1
	}
	fill(s, func() float32 { return 0.25 + spread*a.Rand.Float32() })
	if a.Special && len(s) > 0 && a.Rand.IntN(4) == 0 {
		s[0] = math.Float32frombits(0x7FFFFFFF) // a NaN that careless rounding to bf16 makes −0
	}
	return s
}

func setUpBatchNorm[T kernels.Float](t *harness.Trial, m bnMethod) func() error {
	c := trialConfig(t)
	bn, err := kernels.NewBatchNorm[T](c)
	if err != nil {
		panic(err)
	}
	a := bnArguments[T]{t, c.C}
	in, out := sidesOf(c)
	input, output, optional := harness.In[float32], harness.Out[float32], harness.Trait(harness.Optional)
	mayBe := func(name string) harness.Trait {
		if in != out {
			name = ""
		}
		return harness.MayBe(name)
	}

	ts := &kernels.BatchNormTensors[T]{X: a.tensor("X", in)}
	switch {
	case m.running:
		ts.RunningMean, ts.RunningVar = a.perChannel(input, "RunningMean"), a.perChannel(input, "RunningVar")
	case m.backward:
		ts.Mean, ts.InvStd = a.perChannel(input, "Mean"), a.perChannel(input, "InvStd")
	case !m.stats:
		ts.Mean, ts.InvStd = output(t, "Mean", c.C), output(t, "InvStd", c.C)
		if c.N*c.H*c.W > 1 && a.present() {
			ts.RunningMean, ts.RunningVar = a.perChannel(output, "RunningMean"), a.perChannel(output, "RunningVar")
		}
	}
	if !m.stats && a.present() {
		ts.Gamma = a.perChannel(input, "Gamma", optional)
	}
	if m.backward {
		ts.DY = a.tensor("DY", out)
		switch c.ReLU {
		case kernels.ReLUFromOutput:
			ts.Y = a.tensor("Y", out)
		case kernels.ReLUFromMask:
			ts.Mask = harness.In[byte](t, "Mask", bn.MaskLen())
			fill(ts.Mask, func() byte { return byte(t.Rand.Uint32()) })
		}
	}
	switch {
	case m.stats:
	case m.backward:
		if a.present() {
			ts.DX = harness.Out[T](t, "DX", in.len(), optional, mayBe("DY"))
		}
		if a.present() {
			ts.DResidual = harness.Out[T](t, "DResidual", in.len(), optional, mayBe("DY"))
		}
		if a.present() {
			ts.DGamma, ts.DBeta = output(t, "DGamma", c.C, optional), output(t, "DBeta", c.C, optional)
		}
	default:
		if a.present() {
			ts.Beta = a.perChannel(input, "Beta", optional)
		}
		if a.present() {
			ts.Residual = a.tensor("Residual", in, optional)
		}
		ts.Y = harness.Out[T](t, "Y", out.len(), mayBe(pick(t.Rand, "X", "X", "Residual")))
		if c.ReLU == kernels.ReLUFromMask && m.running {
			ts.Mask = harness.Out[byte](t, "Mask", bn.MaskLen(), optional)
		} else if c.ReLU == kernels.ReLUFromMask {
			ts.Mask = harness.Out[byte](t, "Mask", bn.MaskLen())
		}
	}

	var parts []float64
	if m.stats {
		parts = harness.Out[float64](t, "part", bn.StatsLen())
	} else if m.gathered {
		parts = harness.In[float64](t, "parts", 2*bn.StatsLen())
		fill(parts, func() float64 { return 1 + 4*t.Rand.Float64() })
		for i := 0; i < len(parts); i += bn.StatsLen() {
			parts[i] = float64(c.N*c.H*c.W + 1)
		}
	}
	return map[string]func() error{
		"Forward":        func() error { return bn.Forward(ts) },
		"Backward":       func() error { return bn.Backward(ts) },
		"Inference":      func() error { return bn.Inference(ts) },
		"BackwardFrozen": func() error { return bn.BackwardFrozen(ts) },
		"ForwardStats":   func() error { return bn.ForwardStats(parts, ts) },
		"BackwardStats":  func() error { return bn.BackwardStats(parts, ts) },
		"ForwardApply":   func() error { return bn.ForwardApply(parts, ts) },
		"BackwardApply":  func() error { return bn.BackwardApply(parts, ts) },
	}[m.name]
}

// compareBatchNorm allows both sides their documented error. The floor is for
// tensors that cancel to nearly zero, such as DX for two values a channel.
func compareBatchNorm[T kernels.Float](got, want *harness.Trial) error {
	for _, name := range []string{"Y", "DX", "DResidual"} {
		if err := closeTo(name, harness.Get[T](got, name), harness.Get[T](want, name), fromElem[T], 2*rounding[T](), 16); err != nil {
			return err
		}
	}
	for _, name := range []string{"Mean", "InvStd", "RunningMean", "RunningVar", "DGamma", "DBeta"} {
		if err := closeTo(name, harness.Get[float32](got, name), harness.Get[float32](want, name), fromElem[float32], 0, 4); err != nil {
			return err
		}
	}
	if err := closeTo("part", harness.Get[float64](got, "part"), harness.Get[float64](want, "part"), func(x float64) float64 { return x }, 0, 4); err != nil {
		return err
	}

	// The masks may differ only as often as the outputs fall on opposite sides of zero.
	differences, wantMask, wantY := 0, harness.Get[byte](want, "Mask"), harness.Get[T](want, "Y")
	for i, b := range harness.Get[byte](got, "Mask") {
		differences += bits.OnesCount8(b ^ wantMask[i])
	}
	if differences == 0 {
		return nil
	}
	for i, y := range harness.Get[T](got, "Y") {
		if (fromElem(y) <= 0) != (fromElem(wantY[i]) <= 0) {
			differences--
		}
	}
	if differences != 0 {
		return fmt.Errorf("the masks differ in %d bits that Y does not explain", differences)
	}
	return nil
}

func closeTo[T comparable](name string, got, want []T, value func(T) float64, rounding, floor float64) error {
	for _, w := range want {
		if x := math.Abs(value(w)); x > floor && !math.IsInf(x, 0) {
			floor = x
		}
	}
	for i := range want {
		if got[i] == want[i] {
			continue
		}
		g, w := value(got[i]), value(want[i])
		if math.IsNaN(g) && math.IsNaN(w) {
			continue
		}
		if math.IsInf(w, 0) || !(math.Abs(g-w) <= 2*bnTolerance*floor+rounding*math.Abs(w)) {
			return fmt.Errorf("%s[%d] of %d is %v, want %v", name, i, len(want), g, w)
		}
	}
	return nil
}
