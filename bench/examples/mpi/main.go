//go:build mpi

// Mpi runs one batch norm, forward and backward, over ranks with unequal
// batches. Each rank compares its results with those of a single process on
// the whole batch, and exits with status 1 on a mismatch or a NaN.
//
//	go -C bench build -tags mpi -o /tmp/batchnorm-mpi ./examples/mpi
//	mpirun --oversubscribe -n 3 /tmp/batchnorm-mpi
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/avokern/avokern/kernels"
)

const (
	channels, side = 24, 7
	imageLen       = side * side * channels
	// tolerance is a fraction of a tensor's largest magnitude.
	tolerance = 1e-5
)

type tensors = kernels.BatchNormTensors[float32]

func main() {
	w := joinWorld()
	log.SetFlags(0)
	log.SetPrefix(fmt.Sprintf("rank %d of %d: ", w.rank, w.size))
	// An exit without leaving makes mpirun end the ranks that wait for this one.
	if err := run(w); err != nil {
		log.Fatal(err)
	}
	w.leave()
}

// firstImage is where a rank's share of the batch starts. They get 1, 3, 5, ... images.
func firstImage(rank int) int { return rank * rank }

func run(w world) error {
	from, to, total := firstImage(w.rank), firstImage(w.rank+1), firstImage(w.size)
	norm, mine, err := newBatch(from, to)
	if err != nil {
		return err
	}
	if err := acrossRanks(w, norm, mine); err != nil {
		return err
	}

	single, whole, err := newBatch(0, total)
	if err != nil {
		return err
	}
	if err := errors.Join(single.Forward(whole), single.Backward(whole)); err != nil {
		return err
	}
	if err := compare(mine, whole, from*imageLen); err != nil {
		return err
	}
	fmt.Printf("%s%d of %d images match a single process\n", log.Prefix(), to-from, total)
	return nil
}

// acrossRanks is Forward and then Backward, with one all-gather in each.
// DGamma and DBeta come out as totals over all ranks.
func acrossRanks(w world, norm *kernels.BatchNorm[float32], t *tensors) error {
	part := make([]float64, norm.StatsLen())
	if err := norm.ForwardStats(part, t); err != nil {
		return err
	}
	if err := norm.ForwardApply(w.allGather(part), t); err != nil {
		return err
	}
	if err := norm.BackwardStats(part, t); err != nil {
		return err
	}
	return norm.BackwardApply(w.allGather(part), t)
}

// newBatch returns a batch norm and its tensors for a range of the images.
func newBatch(from, to int) (*kernels.BatchNorm[float32], *tensors, error) {
	norm, err := kernels.NewBatchNorm[float32](kernels.BatchNormConfig{
		N: to - from, C: channels, H: side, W: side, Layout: kernels.NHWC, ReLU: kernels.ReLUFromMask, Threads: 1,
	})
	if err != nil {
		return nil, nil, err
	}
	perElement := func() []float32 { return make([]float32, norm.InputLen()) }
	perChannel := func() []float32 { return make([]float32, channels) }
	t := &tensors{
		Y: perElement(), DX: perElement(), Mask: make(kernels.Mask, norm.MaskLen()),
		Gamma: perChannel(), Beta: perChannel(), DGamma: perChannel(), DBeta: perChannel(),
		Mean: perChannel(), InvStd: perChannel(), RunningMean: perChannel(), RunningVar: perChannel(),
	}
	kernels.Fill(t.Gamma, 1.5)
	kernels.Fill(t.Beta, 0.25)
	kernels.Fill(t.RunningVar, 1)
	for image := from; image < to; image++ {
		// An image is the same in every process, and has a mean of its own, so
		// that no rank's statistics are those of the whole batch.
		random := rand.New(rand.NewPCG(1, uint64(image)))
		mean := random.NormFloat64()
		for range imageLen {
			t.X = append(t.X, float32(mean+random.NormFloat64()))
			t.DY = append(t.DY, float32(random.NormFloat64()))
		}
	}
	return norm, t, nil
}

// compare checks a rank's results, whose elements start at offset in the whole batch's.
func compare(mine, whole *tensors, offset int) error {
	return errors.Join(
		match("Y", mine.Y, whole.Y[offset:][:len(mine.Y)]),
		match("DX", mine.DX, whole.DX[offset:][:len(mine.DX)]),
		match("Mean", mine.Mean, whole.Mean),
		match("InvStd", mine.InvStd, whole.InvStd),
		match("RunningMean", mine.RunningMean, whole.RunningMean),
		match("RunningVar", mine.RunningVar, whole.RunningVar),
		match("DGamma", mine.DGamma, whole.DGamma),
		match("DBeta", mine.DBeta, whole.DBeta),
	)
}

func match(name string, got, want []float32) error {
	var largest float64
	for _, v := range want {
		largest = max(largest, math.Abs(float64(v)))
	}
	for i := range want {
		// Any comparison with a NaN is false, so ask whether it is close.
		if near := math.Abs(float64(got[i]-want[i]))/largest <= tolerance; !near {
			return fmt.Errorf("%s[%d] is %g, and %g in a single process", name, i, got[i], want[i])
		}
	}
	return nil
}
