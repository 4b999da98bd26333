// Package fused supports the code that the avokern command generates. Programs
// have no need to call it.
package fused

import (
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/slicejob"
)

// The targets that have assembly.
const (
	AVX2   = int(isa.AVX2)
	AVX512 = int(isa.AVX512)
)

// Target returns the target in use, which may be neither.
func Target() int { return int(isa.Active) }

// A Slice is an argument, with the name by which a panic knows it.
type Slice = slicejob.Slice

// Arg returns a slice as an argument.
func Arg[T float32 | ~uint16](name string, s []T) Slice {
	return Slice{Name: name, Len: len(s), Data: mem.Bytes(s)}
}

// A Job is the pieces of one call.
type Job struct{ job slicejob.Job }

// Start checks the slices of a call, of which so many come first as its outputs.
// No piece is longer than piece elements, so that none holds up the collector.
func (j *Job) Start(function string, piece, outputs int, slices ...Slice) {
	j.job.StartMany(function, outputs, slices)
	j.job.Piece = piece
}

// Next moves to the next piece, if there is one.
func (j *Job) Next() bool { return j.job.Next() }

// Piece returns the current piece's bounds, and whether to write it past the caches.
func (j *Job) Piece() (lo, hi int, stream bool) { return j.job.Lo, j.job.Hi, j.job.Stream }
