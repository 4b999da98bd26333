// Package kernels has machine-learning kernels in AVX2 and AVX-512 assembly,
// with pure Go for every other processor. It needs no cgo.
//
// # Matrix products
//
// [MatMul] multiplies any mix of float32 and [BF16] matrices, each a [Matrix].
// [MatMulOptions] adds a bias and an activation, transposes, and sparse hints.
// [PackWeights] prepares a layer's weights once, for [MatMulPacked]. [Conv2D] turns a
// convolution and its gradients into products, and [Conv3x3] is a quicker way for
// the commonest one. [MatMulInt8] is exact on bytes, and [MatMulInt8Scaled] stores
// float32. [Softmax] and [SumColumns] finish a classifier.
//
// # Batch norm
//
// [BatchNorm] is batch normalisation, forward and backward, fused with a residual
// sum and ReLU, in any [Layout].
//
// # Elementwise functions
//
// These take float32 slices: arithmetic such as [Add] and [FMA], comparisons such as
// [Less] and [LessMask], [Select], math within 1 ULP such as [Exp], [Sin] and [Pow],
// and activations such as [GELU] and [Activate]. To fuse a chain of them into one pass,
// write it for one element and run the command github.com/avokern/avokern/cmd/avokern.
//
// # Moving and converting
//
// [Transpose], [Reorder] and [GatherRows] move elements of any size. [ToBF16],
// [FromBF16], [ToF16] and [FromF16] convert to and from the 16-bit types, [BF16] and
// [F16]. [PackA] and [PackB] write the operand format of oneDNN's systolic kernels.
// [Interleave4x64], [ExpandBF16Low] and [BroadcastLane] are among the shuffles of packets.
//
// # Rules for every function
//
// Functions take plain slices, the destination first, of any length and
// alignment. They touch no byte outside those slices and never change an input.
//
// Wrong lengths and overlapping slices are refused: with an error where the function
// returns one, and otherwise with a panic. Either way nothing has been written,
// and the message names the argument, what it was and what is needed.
//
// NaN propagates and subnormal numbers are kept.
//
// Slice functions run on the calling goroutine and allocate nothing. An
// elementwise function's dst may be the very same slice as any float32 input. Its
// result for an element depends on no other, and has the same bits on AVX2 and
// AVX-512, a NaN's payload aside.
//
// Operations with a Threads setting give the same bits for every thread count.
//
// # Processors
//
// The best target is picked at start-up; see [ActiveISA].
package kernels
