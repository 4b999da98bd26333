package kernels

import (
	"cmp"
	"fmt"

	"github.com/avokern/avokern/internal/mem"
)

// BatchNormTensors holds the arguments of a batch norm. A call ignores the
// fields that it does not use, so one value serves both directions.
//
// Each slice must have exactly the length given here. Nothing that a call
// writes may overlap anything else that it uses, except that, where the input
// and the output have the same shape and padding, Y may be X or Residual, and
// DX or DResidual may be DY.
type BatchNormTensors[T Float] struct {
	// X and Residual have InputLen elements, and Y has OutputLen. Residual may be nil.
	X, Residual, Y []T

	// The gradients of the loss by X, Residual and Y. A nil DX or DResidual is
	// not computed.
	DX, DResidual, DY []T

	// Mask has MaskLen bytes, and is used with ReLUFromMask alone. In a blocked
	// layout bit i is set where Y[i] passed the ReLU. In NCHW and NHWC the order
	// is opaque, and depends on the configuration's shapes alone.
	Mask Mask

	// The scale and the shift of each of the C channels, and their gradients. A
	// nil Gamma means 1 and a nil Beta 0. A nil gradient is not computed.
	Gamma, Beta, DGamma, DBeta []float32

	// Each channel's mean and 1/sqrt(variance + Epsilon) over the batch. Forward
	// writes them and Backward reads them.
	Mean, InvStd []float32

	// Each channel's running statistics, which start at 0 and 1. Forward updates
	// them unless both are nil. Inference and BackwardFrozen read them.
	RunningMean, RunningVar []float32
}

// A BatchNorm is batch normalisation of one shape, fused with a residual sum, a
// ReLU and subsampling. It holds no tensors or statistics, is cheap to make,
// and is safe for concurrent use.
//
// Statistics are within 1e-5 of the standard deviation whatever the data,
// beyond the rounding of Mean itself. Outputs and gradients are within 1e-5 of
// their tensor's largest magnitude, beyond the rounding of Mean and of BF16,
// unless the whole tensor is a difference of far larger terms. In training, a NaN
// or an infinity in X makes its channel NaN, and no other.
type BatchNorm[T Float] struct{ onePass, twoPass bnPlan }

// NewBatchNorm checks config and plans the work for it.
func NewBatchNorm[T Float](config BatchNormConfig) (*BatchNorm[T], error) {
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("kernels: NewBatchNorm: %w", err)
	}
	config.Epsilon, config.Momentum = cmp.Or(config.Epsilon, 1e-5), cmp.Or(config.Momentum, 0.1)
	return &BatchNorm[T]{onePass: newBNPlan(config, mem.SizeOf[T](), false), twoPass: newBNPlan(config, mem.SizeOf[T](), true)}, nil
}

// InputLen returns the length of X, Residual, DX and DResidual, with PadIn.
func (b *BatchNorm[T]) InputLen() int { return b.onePass.inputLen }

// OutputLen returns the length of Y and DY, with PadOut.
func (b *BatchNorm[T]) OutputLen() int { return b.onePass.outputLen }

// MaskLen returns the length of the Mask that ReLUFromMask needs.
func (b *BatchNorm[T]) MaskLen() int { return b.onePass.maskLen }

// StatsLen returns the length of one rank's part in the split phases: 1 + 2·C.
func (b *BatchNorm[T]) StatsLen() int { return b.onePass.statsLen() }

// Forward normalises X by its own statistics, as in training. In NumPy's terms,
// with the mean and the biased variance of each channel over N·H·W values:
//
//	y = relu(gamma·(x − mean)·invstd + beta + residual)[:, :, ::StrideH, ::StrideW]
//
// It writes Y, Mean, InvStd and, with ReLUFromMask, Mask. It moves RunningMean
// and RunningVar toward the mean and the unbiased variance by Momentum, which
// is an error for one value a channel. An empty batch has mean and variance 0,
// and leaves the running statistics as they are.
func (b *BatchNorm[T]) Forward(t *BatchNormTensors[T]) error { return b.call(&bnForward, t, nil) }

// Backward computes the exact gradients of Forward. With M = N·H·W, and g the
// DY that the ReLU lets through, zero at pixels that the stride skips:
//
//	dbeta = Σ g    dgamma = Σ g·(x − mean)·invstd    dresidual = g
//	dx = gamma·invstd·(g − (dbeta + (x − mean)·invstd·dgamma)/M)
//
// The ReLU blocks where y <= 0, so a NaN passes. Backward reads X, DY, Gamma,
// Mean, InvStd, and Y or Mask. It refuses a Y that is X, since the input is gone.
func (b *BatchNorm[T]) Backward(t *BatchNormTensors[T]) error { return b.call(&bnBackward, t, nil) }

// Inference is Forward with RunningMean and RunningVar as the statistics. It
// writes Y and, with ReLUFromMask, a Mask that is not nil.
func (b *BatchNorm[T]) Inference(t *BatchNormTensors[T]) error { return b.call(&bnInference, t, nil) }

// BackwardFrozen computes the gradients of Inference, where the statistics are
// constants. It is Backward with RunningMean and RunningVar, and
//
//	dx = gamma·invstd·g
func (b *BatchNorm[T]) BackwardFrozen(t *BatchNormTensors[T]) error {
	return b.call(&bnBackwardFrozen, t, nil)
}

// ForwardStats is the first half of Forward for a batch that is split among
// ranks. It reads X and fills part, of StatsLen values: the count N·H·W, then C
// means, then C sums of squared deviations from them. Ranks may differ in N,
// and N may be 0.
func (b *BatchNorm[T]) ForwardStats(part []float64, t *BatchNormTensors[T]) error {
	return b.call(&bnForwardStats, t, part)
}

// ForwardApply is the second half of Forward. parts is every rank's part, this
// one's included, joined in the same order on all ranks, as an all-gather does.
func (b *BatchNorm[T]) ForwardApply(parts []float64, t *BatchNormTensors[T]) error {
	return b.call(&bnForwardApply, t, parts)
}

// BackwardStats is the first half of Backward for a batch that is split among
// ranks. It fills part, of StatsLen values: the count N·H·W, then this rank's C
// values of dbeta, then of dgamma.
func (b *BatchNorm[T]) BackwardStats(part []float64, t *BatchNormTensors[T]) error {
	return b.call(&bnBackwardStats, t, part)
}

// BackwardApply is the second half of Backward, given parts as in ForwardApply.
// DGamma and DBeta become the totals over all ranks.
func (b *BatchNorm[T]) BackwardApply(parts []float64, t *BatchNormTensors[T]) error {
	return b.call(&bnBackwardApply, t, parts)
}

func (b *BatchNorm[T]) call(op *bnOp, t *BatchNormTensors[T], parts []float64) error {
	if b == nil || b.onePass.elemBytes == 0 {
		return op.fail("the BatchNorm is nil or zero, need one from NewBatchNorm")
	}
	if t == nil {
		return op.fail("the tensors are nil, need a *BatchNormTensors")
	}
	args := bnArgs{
		x: mem.Bytes(t.X), residual: mem.Bytes(t.Residual), y: mem.Bytes(t.Y),
		dx: mem.Bytes(t.DX), dresidual: mem.Bytes(t.DResidual), dy: mem.Bytes(t.DY), mask: t.Mask,
		gamma: t.Gamma, beta: t.Beta, dgamma: t.DGamma, dbeta: t.DBeta, mean: t.Mean, invStd: t.InvStd,
		runningMean: t.RunningMean, runningVar: t.RunningVar, parts: parts,
	}
	plan := &b.onePass
	if op.source == fromBatch {
		plan = &b.twoPass
	}
	if err := op.check(plan, &args); err != nil {
		return err
	}
	op.run(plan, &args)
	return nil
}
