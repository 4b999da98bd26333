package rows

import (
	"github.com/avokern/avokern/bench/internal/machine"
	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

const bnEpsilon = 1e-5

// bnTolerance allows for peers that sum in float32 in one pass, and that
// truncate to bf16 or round to it twice.
var bnTolerance = map[shm.Type]float32{shm.F32: 1e-3, shm.BF16: 1.0 / 32}

// bnTensors holds a row's tensors by the names that the workers know them by.
// A tensor that the row does not use is absent.
type bnTensors map[string]shm.Tensor

func (r bnRow) elements() int { return r.n * r.c * r.h * r.w }

func (r bnRow) setup(arena *shm.Arena) (measure.Case, error) {
	newForm := bnForm[float32]
	if r.typ == shm.BF16 {
		newForm = bnForm[kernels.BF16]
	}
	var c measure.Case
	t := r.sharedTensors(newSource(arena))
	for _, a := range r.arrangements() {
		form, err := newForm(r, a, t, arena)
		if err != nil {
			return c, err
		}
		c.Forms = append(c.Forms, form)
	}
	cache, err := machine.LastLevelCache()
	c.Limit = r.limit(t, cache)
	return c, err
}

// sharedTensors returns the tensors that serve every arrangement.
func (r bnRow) sharedTensors(s source) bnTensors {
	n := r.elements()
	t := bnTensors{"gamma": s.uniform(r.c, 0.5, 1.5), "beta": s.uniform(r.c, -0.5, 0.5)}
	if r.layout == nchw {
		t["x"] = s.channels(r.typ, n, r.c, r.h*r.w)
	} else {
		// The narrowest block divides the others, so in each of them a channel
		// still draws from one distribution.
		t["x"] = s.channels(r.typ, n, r.arrangements()[0].block, 1)
	}
	if r.fusion == reluResidual {
		t["residual"] = s.normal(r.typ, n)
	}
	switch r.direction {
	case inference:
		t["running_mean"], t["running_var"] = s.uniform(r.c, -0.5, 0.5), s.uniform(r.c, 0.5, 2)
	case backward:
		t["dy"], t["dx"] = s.normal(r.typ, n), s.New(r.typ, n)
		t["dgamma"], t["dbeta"] = s.New(shm.F32, r.c), s.New(shm.F32, r.c)
		if r.fusion == reluResidual {
			t["dresidual"] = s.New(r.typ, n)
		}
	}
	return t
}

// bnForm poses the row in one arrangement. It puts new tensors in t for the
// forward pass's results, which differ between arrangements.
func bnForm[T kernels.Float](r bnRow, a arrangement, t bnTensors, arena *shm.Arena) (measure.Form, error) {
	bn, err := kernels.NewBatchNorm[T](kernels.BatchNormConfig{
		N: r.n, C: r.c, H: r.h, W: r.w, Layout: a.layout, ReLU: r.reluMode(), Epsilon: bnEpsilon, Threads: r.threads,
	})
	if err != nil {
		return measure.Form{}, err
	}
	t["y"] = arena.New(r.typ, r.elements())
	if r.direction != inference {
		t["mean"], t["invstd"] = arena.New(shm.F32, r.c), arena.New(shm.F32, r.c)
	}
	if r.reluMode() == kernels.ReLUFromMask {
		t["mask"] = arena.New(shm.Byte, bn.MaskLen())
	}
	views := bnViews[T](t)

	call, outputs := bn.Inference, []string{"y"}
	switch r.direction {
	case forward:
		call, outputs = bn.Forward, []string{"y", "mean", "invstd"}
	case backward:
		call, outputs = bn.Backward, []string{"dx", "dresidual", "dgamma", "dbeta"}
		err = bn.Forward(views)
	}
	form := measure.Form{Name: a.name, Ours: func() error { return call(views) }, Request: r.request(a, t)}
	for _, name := range outputs {
		if out, ok := t[name]; ok {
			form.Outputs = append(form.Outputs, measure.Output{Name: name, Tensor: out, Tolerance: bnTolerance[out.Type]})
		}
	}
	return form, err
}

func (r bnRow) reluMode() kernels.ReLUMode {
	switch {
	case r.fusion == plain:
		return kernels.NoReLU
	case r.direction == inference:
		return kernels.ReLUFromOutput
	default:
		return kernels.ReLUFromMask
	}
}

func bnViews[T kernels.Float](t bnTensors) *kernels.BatchNormTensors[T] {
	data := func(name string) []T { return shm.View[T](t[name]) }
	perChannel := func(name string) []float32 { return shm.View[float32](t[name]) }
	return &kernels.BatchNormTensors[T]{
		X: data("x"), Residual: data("residual"), Y: data("y"),
		DX: data("dx"), DResidual: data("dresidual"), DY: data("dy"),
		Mask:  t["mask"].Bytes,
		Gamma: perChannel("gamma"), Beta: perChannel("beta"),
		DGamma: perChannel("dgamma"), DBeta: perChannel("dbeta"),
		Mean: perChannel("mean"), InvStd: perChannel("invstd"),
		RunningMean: perChannel("running_mean"), RunningVar: perChannel("running_var"),
	}
}

func (r bnRow) request(a arrangement, t bnTensors) peers.Request {
	args := map[string]any{
		"direction": r.direction, "type": r.typ, "layout": r.layout, "block": a.block, "fusion": r.fusion,
		"n": r.n, "c": r.c, "h": r.h, "w": r.w, "epsilon": bnEpsilon,
	}
	for name, tensor := range t {
		args[name] = tensor
	}
	return peers.Request{Op: "batchnorm", Args: args}
}

// limit returns the row's bare loop. It reads each input and writes each output
// once, the mask included and the per-channel vectors left out.
//
// Training must see all of a channel before it writes any, so the inputs of the
// statistics (x, and in the backward pass dy and the mask) are needed twice.
// The loop reads them twice if, and only if, one block of channels of them is
// larger than the last-level cache. A block is one channel in NCHW, every
// channel in NHWC, and otherwise the narrowest block that the row allows.
func (r bnRow) limit(t bnTensors, cache int) peers.Request {
	var statistics []pass
	once := []pass{reading(t["x"], t["residual"]).writing(t["y"]), reading().writing(t["mask"])}
	switch r.direction {
	case forward:
		statistics = []pass{reading(t["x"])}
	case backward:
		statistics = []pass{reading(t["x"], t["dy"]), reading(t["mask"])}
		once = []pass{reading(t["x"], t["dy"]).writing(t["dx"], t["dresidual"]), reading(t["mask"])}
	}
	bytes := 0
	for _, p := range statistics {
		for _, input := range p.reads {
			bytes += len(input.Bytes)
		}
	}
	if bytes/r.c*r.arrangements()[0].block > cache {
		return bareLoop(append(statistics, once...)...)
	}
	return bareLoop(once...)
}
