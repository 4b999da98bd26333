// Package bntile defines the argument of the batch-norm kernels: the contract
// between the code that cuts up the work, the generator and the pure Go kernels.
//
// A tile is three nested loops:
//
//	for each of Groups groups     with coefficients of its own
//		for each of Rows rows
//			for each of Run elements
//
// Coefficients and sums are arrays of columns. Which column an element uses
// depends on the kernel's [Shape].
package bntile

// A Shape says how a tile's elements map to columns.
type Shape int

const (
	// Planar: all of group g uses column Column + g.
	Planar Shape = iota
	// Periodic: element i of a run in group g uses Column + g·Strip + i%Strip.
	Periodic
	// Wide: there is one group, and element i of a run uses Column + i.
	Wide
	// Sampled is Planar, with a run's elements InStride apart on the input side.
	Sampled
)

// StripRegisters is the number of vector registers in a strip.
const StripRegisters = 4

// MaxStrip is the widest strip of any target.
const MaxStrip = 64

// Options turn parts of a kernel on. They are tested inside the loop, where a
// predictable branch costs far less than the memory traffic, so that one kernel
// serves every combination.
type Options int

const (
	ReLU        Options = 1 << iota // forward: clamp at zero
	GateByY                         // backward: the gradient is zero where Y <= 0
	UseMask                         // forward: write Mask; backward: gate by it
	UseResidual                     // forward: add Residual; backward: write the gated gradient there
	WriteDX                         // backward
	Frozen                          // backward: DX does not depend on X
	NoGradient                      // backward: DY is zero and the output side is not read
	Stream                          // write past the caches
	Shifted                         // without it d is x; the forward statistics always have it
)

// A Walk locates a tile's runs in a tensor: the run of group g and row r begins
// at index Start + g·Group + r·Row.
type Walk struct {
	Start, Group, Row int
	Ahead             int // from an element to the one to prefetch
}

// A Tile is one call's work. With d = x·Scale − Shift and g the gated gradient:
//
//	forward statistics    Sum += d     Sum2 += d·d
//	forward apply         y = relu(A·d + C + residual)
//	backward statistics   Sum += g     Sum2 += g·d
//	backward apply        dx = A·g + B·d + C
//
// The tensors hold float32 or bfloat16, as the kernel's name says. Kernels
// read and add to whole strips of columns, even when Run is shorter. A
// coefficient that is NaN must have zero in its low 16 bits.
type Tile struct {
	X, Residual, DX []byte // the input side
	Y, DY           []byte // the output side
	Mask            []byte

	In, Out Walk // in elements
	Bits    Walk // in bytes of Mask

	Shape             Shape
	Groups, Rows, Run int
	Column            int
	InStride          int
	Strip             int // lanes in StripRegisters registers of the active target
	Options           Options

	Scale, Shift, A, B, C []float32
	Sum, Sum2             []float64

	// For Wide statistics. Column i adds to element i/Repeat of the sums, and
	// Column is 0 unless Repeat is 1. The lanes are scratch columns, zero between calls.
	Repeat        int
	Lanes, Lanes2 []float32
}

// MaxChain is the most values that assembly adds in a float32 lane before it
// moves the sum to float64. It bounds the rounding error of the statistics.
const MaxChain = 32
