package kernels

import (
	"math"

	"github.com/avokern/avokern/internal/bntile"
	"github.com/avokern/avokern/internal/half"
	"github.com/avokern/avokern/internal/mem"
)

// moments leaves each channel's mean in stat1 and its sum of squared deviations
// in stat2.
//
// One pass sums d and d², with d = x·scale − shift. That is accurate when the
// shift is near the mean and d² stays within float32. The sums show whether it
// was so, and what to try instead, so only unusual data takes further passes.
func (w *bnWorker) moments() {
	j := w.job
	n := w.count
	scale, shift := w.scale.channels[:n], w.shift.channels[:n]
	for i := range scale {
		scale[i] = 1
	}
	w.guessMeans(shift)

	// One attempt finds the scale, and each of the others gains 17 bits of the mean.
	const maxAttempts = 6
	perValue, epsilon := 1/float64(max(j.count, 1)), float64(j.Epsilon)
	for attempt, again := 1, true; again && attempt <= maxAttempts; attempt++ {
		w.spread(&w.scale, &w.shift)
		w.shifted = bntile.Shifted
		w.measure(&bnForwardStatsPass, &j.all)

		again = false
		sums, squares := w.stat1[:n], w.stat2[:n]
		for i, sum := range sums {
			offset, square := sum*perValue, squares[i]
			mean, deviations := float64(shift[i])+offset, square-sum*offset
			meanSquare := square * perValue
			if scale[i] == 1 && square <= bnMaxCancellation*deviations && meanSquare >= bnTinySquare && meanSquare <= math.MaxFloat32 {
				sums[i], squares[i] = mean, deviations
				continue
			}
			unscale := 1 / float64(scale[i])
			sums[i], squares[i] = mean*unscale, max(deviations, 0)*unscale*unscale
			switch {
			case !(meanSquare <= math.MaxFloat32):
				if scale[i] == 1 {
					scale[i], shift[i], again = 0x1p-72, shift[i]*0x1p-72, true
				} else { // the data holds NaN or an infinity
					squares[i] = math.NaN()
				}
			case scale[i] == 1 && meanSquare < bnTinySquare && math.Abs(mean) < 0x1p-20 && (square != 0 || sum != 0 || epsilon < bnTinySquare):
				scale[i], shift[i], again = 0x1p90, shift[i]*0x1p90, true
			case square > bnMaxCancellation*deviations && float32(mean) != shift[i]:
				shift[i], again = float32(mean), true
			}
		}
	}
}

const (
	// bnMaxCancellation is the most that subtracting the mean may magnify the
	// sums' rounding error. It allows a shift two standard deviations off.
	bnMaxCancellation = 5
	// bnTinySquare is a mean square below which terms may have underflowed.
	bnTinySquare = 0x1p-100
)

// guessMeans estimates each channel's mean from a few pixels. A small batch
// starts from zero, since a second pass in cache costs less than always guessing.
func (w *bnWorker) guessMeans(guess []float32) {
	const samples, minCount = 8, 2048
	j := w.job
	clear(guess)
	if j.count < minCount {
		return
	}
	g := &j.all
	f32, bf16 := mem.Cast[float32](j.x), mem.Cast[uint16](j.x)
	for s := range samples {
		// An odd stride does not land on the same spot of every image.
		at := (j.count/(samples+1) - 1 | 1) * (s + 1)
		n := at / j.repeat
		pixel := bnExtent{n / g.size.pixels / g.size.rows, n / g.size.pixels % g.size.rows, n % g.size.pixels}
		for block := range w.blocks {
			start := g.in.at(w.firstBlock+block, pixel) + w.offset + at%j.repeat
			for i := range w.perBlock {
				if j.elemBytes == 4 {
					guess[block*w.perBlock+i] += f32[start+i*j.repeat] / samples
				} else {
					guess[block*w.perBlock+i] += half.FromBF16(bf16[start+i*j.repeat]) / samples
				}
			}
		}
	}
	for i, x := range guess {
		if x-x != 0 {
			guess[i] = 0 // an infinite shift would turn an infinite mean into NaN
		}
	}
}
