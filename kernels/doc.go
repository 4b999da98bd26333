// Package kernels has machine-learning kernels in AVX2 and AVX-512 assembly,
// with pure Go for every other processor. It needs no cgo.
//
//   - [BatchNorm] is batch normalisation, forward and backward, fused with a
//     residual sum and ReLU.
//   - [BF16] and [F16] are the 16-bit floating-point types. [ToBF16], [FromBF16],
//     [ToF16] and [FromF16] convert slices.
//   - Elementwise functions on float32 slices: arithmetic such as [Add] and [FMA],
//     comparisons such as [Less] and [LessMask], [Select], math within 1 ULP such
//     as [Exp], [Sin] and [Pow], and activations such as [GELU] and [Activate].
//   - [Transpose], [Reorder] and [GatherRows] move the elements of a [Matrix] or a tensor.
//   - [PackA] and [PackB] write the operand format of oneDNN's systolic kernels.
//   - [Interleave4x64], [ExpandBF16Low] and [BroadcastLane] are among the shuffles of packets.
//
// # Rules for every function
//
// Functions take plain slices, the destination first, of any length and
// alignment. They touch no byte outside those slices and never change an input.
//
// A slice function panics on wrong lengths or overlapping slices. An operation
// described by a struct returns an error. Either way nothing has been written,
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
