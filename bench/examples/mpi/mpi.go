//go:build mpi

package main

/*
#cgo pkg-config: ompi-c
#include <mpi.h>

// MPI's handles are macros, which cgo cannot always read.
static int world_rank(void) { int n; MPI_Comm_rank(MPI_COMM_WORLD, &n); return n; }
static int world_size(void) { int n; MPI_Comm_size(MPI_COMM_WORLD, &n); return n; }
static void all_gather(double *parts, const double *part, int n) {
	MPI_Allgather(part, n, MPI_DOUBLE, parts, n, MPI_DOUBLE, MPI_COMM_WORLD);
}
*/
import "C"

import "runtime"

// MPI_Init promises to serve one thread only, so main stays on the first.
func init() { runtime.LockOSThread() }

// A world is this process's place among the ranks. By default MPI ends them
// all on an error, so its calls return none.
type world struct{ rank, size int }

func joinWorld() world {
	C.MPI_Init(nil, nil)
	return world{int(C.world_rank()), int(C.world_size())}
}

func (world) leave() { C.MPI_Finalize() }

// allGather returns every rank's part, in the order of the ranks.
func (w world) allGather(part []float64) []float64 {
	parts := make([]float64, w.size*len(part))
	C.all_gather((*C.double)(&parts[0]), (*C.double)(&part[0]), C.int(len(part)))
	return parts
}
