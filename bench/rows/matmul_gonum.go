package rows

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
)

// maxGonumOperations keeps a call of gonum's under a second.
const maxGonumOperations = 2_500_000_000

// gonumCalls returns gonum's ways to compute a float32 product.
func (p product) gonumCalls(threads int) []measure.Call {
	if p.operations() > maxGonumOperations {
		return nil
	}
	ourC, ourA, ourB := matrices[float32, float32, float32](p)
	c, a, b := blas32.General(ourC), blas32.General(ourA), blas32.General(ourB)
	transA, transB := transposed(p.transA), transposed(p.transB)
	multiply := func() { blas32.Gemm(transA, transB, 1, a, b, 0, c) }
	switch {
	case p.m == 1:
		multiply = func() { blas32.Gemv(transposed(!p.transB), 1, b, vector(a), 0, vector(c)) }
	case p.n == 1:
		multiply = func() { blas32.Gemv(transA, 1, a, vector(b), 0, vector(c)) }
	}
	return []measure.Call{{Peer: peers.Gonum, Procs: threads, Run: func() error { multiply(); return nil }}}
}

func transposed(yes bool) blas.Transpose {
	if yes {
		return blas.Trans
	}
	return blas.NoTrans
}

func vector(m blas32.General) blas32.Vector {
	return blas32.Vector{N: len(m.Data), Inc: 1, Data: m.Data}
}
