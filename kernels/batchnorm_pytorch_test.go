package kernels_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

// A recorded is a case of testdata/record_pytorch.py.
type recorded struct {
	Shape        [4]int
	Stride       int
	ReLU, Frozen bool
	Tensors      map[string][]float64
}

func TestBatchNormAgainstPyTorch(t *testing.T) {
	text, err := os.ReadFile("testdata/pytorch.json")
	must(t, err)
	var file struct{ Cases []recorded }
	must(t, json.Unmarshal(text, &file))
	if len(file.Cases) == 0 {
		t.Fatal("the recording has no cases")
	}
	harness.EachTarget(t, func(t *testing.T) {
		for _, c := range file.Cases {
			for _, layout := range []kernels.Layout{kernels.NCHW, kernels.NHWC, kernels.Blocked8} {
				if layout != kernels.Blocked8 || c.Shape[1]%8 == 0 {
					c.check(t, layout, kernels.ReLUFromOutput)
					c.check(t, layout, kernels.ReLUFromMask)
				}
			}
		}
	})
}

func (c recorded) check(t *testing.T, layout kernels.Layout, relu kernels.ReLUMode) {
	if !c.ReLU {
		relu = kernels.NoReLU
	}
	v := c.Tensors
	m := &bnModel{x: v["X"], residual: v["Residual"], dy: v["DY"], gamma: v["Gamma"], beta: v["Beta"]}
	m.BatchNormConfig = kernels.BatchNormConfig{
		N: c.Shape[0], C: c.Shape[1], H: c.Shape[2], W: c.Shape[3], StrideH: c.Stride, StrideW: c.Stride, Layout: layout, ReLU: relu,
	}
	bn, ts := build[float32](t, m)
	ts.RunningMean, ts.RunningVar = place[float32](channelSide(m.C), v["OldMean"]), place[float32](channelSide(m.C), v["OldVar"])
	forward, backward := bn.Forward, bn.Backward
	if c.Frozen {
		forward, backward = bn.Inference, bn.BackwardFrozen
	}
	must(t, forward(ts))
	must(t, backward(ts))

	in, out := sidesOf(m.BatchNormConfig)
	for name, got := range map[string][]float64{
		"Y": collect(t, "Y", out, ts.Y), "DX": collect(t, "DX", in, ts.DX), "DResidual": collect(t, "DResidual", in, ts.DResidual),
		"DGamma": widen(ts.DGamma), "DBeta": widen(ts.DBeta), "RunningMean": widen(ts.RunningMean), "RunningVar": widen(ts.RunningVar),
	} {
		if name != "DResidual" || m.residual != nil {
			near(t, name, got, v[name], 0, 0)
		}
	}
}
