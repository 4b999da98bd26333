package kernels

import (
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/slicejob"
)

// The most elements in a call into assembly, and the most bytes if they are only moved.
const (
	maxCall      = slicejob.MaxCall
	slowPiece    = slicejob.SlowPiece
	maxCallBytes = 4 * maxCall
)

// isOnePiece, suits and suitsMask are quick tests, small enough to be inlined, that a
// slicejob.Job would do nothing but make one plain call.
func isOnePiece(dst []float32, piece int) bool {
	return !mem.RaceEnabled && (len(dst) <= slicejob.Short || len(dst) <= piece && mem.Address(dst)%mem.CacheLine == 0 && 16*len(dst) <= mem.StreamAbove)
}

func suits(dst, x []float32) bool {
	distance, bytes := mem.Address(dst)-mem.Address(x), uintptr(4*len(dst))
	return len(x) == len(dst) && (distance == 0 || distance >= bytes && -distance >= bytes)
}

func suitsMask(mask Mask, x []float32) bool {
	distance := mem.Address(mask) - mem.Address(x)
	return len(mask) == MaskLen(len(x)) && distance >= uintptr(4*len(x)) && -distance >= uintptr(len(mask))
}
