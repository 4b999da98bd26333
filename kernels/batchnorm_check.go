package kernels

import (
	"fmt"
	"math"

	"github.com/avokern/avokern/internal/mem"
)

// A bnOp is one of BatchNorm's operations. Each takes statistics from somewhere
// and then applies them or hands them out.
type bnOp struct {
	name     string
	backward bool
	source   bnSource
	toPart   bool // stop at the statistics, and write them to the part
}

type bnSource int

const (
	fromBatch bnSource = iota
	fromParts
	fromRunning
)

var (
	bnForward        = bnOp{name: "Forward"}
	bnForwardStats   = bnOp{name: "ForwardStats", toPart: true}
	bnForwardApply   = bnOp{name: "ForwardApply", source: fromParts}
	bnInference      = bnOp{name: "Inference", source: fromRunning}
	bnBackward       = bnOp{name: "Backward", backward: true}
	bnBackwardStats  = bnOp{name: "BackwardStats", backward: true, toPart: true}
	bnBackwardApply  = bnOp{name: "BackwardApply", backward: true, source: fromParts}
	bnBackwardFrozen = bnOp{name: "BackwardFrozen", backward: true, source: fromRunning}
)

// bnArgs is BatchNormTensors without its element type.
type bnArgs struct {
	x, residual, y, dx, dresidual, dy, mask  []byte
	gamma, beta, dgamma, dbeta, mean, invStd []float32
	runningMean, runningVar                  []float32

	parts []float64
	total float64 // values a channel, over all ranks
}

func (op *bnOp) fail(format string, args ...any) error {
	return fmt.Errorf("kernels: BatchNorm.%s: %s", op.name, fmt.Sprintf(format, args...))
}

// check returns an error unless the operation can run on a. It sets a.total.
func (op *bnOp) check(p *bnPlan, a *bnArgs) error {
	a.total = float64(p.count)
	if op.source == fromParts {
		if err := op.countParts(p, a); err != nil {
			return err
		}
	}
	var list [12]argument
	if err := checkArguments(op.arguments(list[:0], p, a)); err != nil {
		return op.fail("%v", err)
	}
	switch {
	case op.backward && mem.Same(a.x, a.y):
		return op.fail("Y is X, so the input is gone; need a forward pass that keeps X")
	case op.updatesRunning(a) && a.total == 1:
		return op.fail("N·H·W is 1, need 2 or more for the unbiased variance in RunningVar")
	}
	return nil
}

func (op *bnOp) updatesRunning(a *bnArgs) bool {
	return !op.backward && !op.toPart && op.source != fromRunning && (a.runningMean != nil || a.runningVar != nil)
}

func (op *bnOp) countParts(p *bnPlan, a *bnArgs) error {
	size := p.statsLen()
	if len(a.parts) == 0 || len(a.parts)%size != 0 {
		return op.fail("len(parts) is %d, need StatsLen (%d) for each of one or more ranks", len(a.parts), size)
	}
	a.total = 0
	for i := 0; i < len(a.parts); i += size {
		count := a.parts[i]
		if !(count >= 0 && count <= 1<<53 && count == math.Trunc(count)) {
			return op.fail("parts[%d] is %v, need the count that begins the part of rank %d", i, count, i/size)
		}
		a.total += count
	}
	if a.total < float64(p.count) {
		return op.fail("parts count %v values a channel, need at least this rank's %d", a.total, p.count)
	}
	return nil
}

// arguments appends the slices that the operation uses to list.
func (op *bnOp) arguments(list []argument, p *bnPlan, a *bnArgs) []argument {
	add := func(name string, data []byte, elemBytes, want int, use usage, mayBe ...string) {
		if data != nil || use&optional == 0 {
			list = append(list, argument{name: name, data: data, elemBytes: elemBytes, want: want, use: use, reshaped: !p.sameShape})
			copy(list[len(list)-1].mayBe[:], mayBe)
		}
	}
	channels := func(name string, data []float32, use usage) { add(name, mem.Bytes(data), 4, p.C, use) }
	statistics := func(use usage) {
		if op.source == fromRunning {
			channels("RunningMean", a.runningMean, read)
			channels("RunningVar", a.runningVar, read)
		} else {
			channels("Mean", a.mean, use)
			channels("InvStd", a.invStd, use)
		}
	}

	add("X", a.x, p.elemBytes, p.inputLen, read)
	if op.backward {
		add("DY", a.dy, p.elemBytes, p.outputLen, read)
		statistics(read)
		switch p.ReLU {
		case ReLUFromOutput:
			add("Y", a.y, p.elemBytes, p.outputLen, read)
		case ReLUFromMask:
			add("Mask", a.mask, 1, p.maskLen, read)
		}
	}
	if op.toPart {
		add("part", mem.Bytes(a.parts), 8, p.statsLen(), written)
		return list
	}
	add("parts", mem.Bytes(a.parts), 8, len(a.parts), read|optional)
	channels("Gamma", a.gamma, read|optional)
	if op.backward {
		add("DX", a.dx, p.elemBytes, p.inputLen, written|optional, "DY")
		add("DResidual", a.dresidual, p.elemBytes, p.inputLen, written|optional, "DY")
		channels("DGamma", a.dgamma, written|optional)
		channels("DBeta", a.dbeta, written|optional)
		return list
	}
	channels("Beta", a.beta, read|optional)
	add("Residual", a.residual, p.elemBytes, p.inputLen, read|optional)
	add("Y", a.y, p.elemBytes, p.outputLen, written, "X", "Residual")
	if p.ReLU == ReLUFromMask && (op.source != fromRunning || a.mask != nil) {
		add("Mask", a.mask, 1, p.maskLen, written)
	}
	statistics(written)
	if op.updatesRunning(a) {
		channels("RunningMean", a.runningMean, written)
		channels("RunningVar", a.runningVar, written)
	}
	return list
}
