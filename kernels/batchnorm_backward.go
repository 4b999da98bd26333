package kernels

import "github.com/avokern/avokern/internal/bntile"

// backward takes the worker's group through a backward operation.
func (w *bnWorker) backward() {
	j := w.job
	w.normalizers()
	copy(w.c, w.scale[:w.count]) // inputGradient needs it by channel
	w.spread(w.scale, w.shift)

	dbeta, dgamma := w.stat1[:w.count], w.stat2[:w.count]
	switch {
	case j.source == fromParts:
		clear(dbeta)
		clear(dgamma)
		w.eachPart(func(_ float64, partDBeta, partDGamma []float64) {
			addTo(dbeta, partDBeta)
			addTo(dgamma, partDGamma)
		})
	case j.toPart || j.dgamma != nil || j.dbeta != nil || j.dx != nil && j.source != fromRunning:
		w.measure(&bnBackwardStatsPass, &j.sampled)
		for i, factor := range w.b[:w.count] {
			dgamma[i] *= float64(factor)
		}
	}
	if j.toPart {
		w.writePart()
		return
	}
	narrow(own(w, j.dbeta), dbeta)
	narrow(own(w, j.dgamma), dgamma)
	if j.dx != nil || j.dresidual != nil {
		w.inputGradient(dbeta, dgamma)
	}
}

func narrow(dst []float32, src []float64) {
	for i := range dst {
		dst[i] = float32(src[i])
	}
}

// inputGradient writes DX and DResidual. It starts from what normalizers left,
// with the scales in c.
func (w *bnWorker) inputGradient(dbeta, dgamma []float64) {
	j := w.job
	a, b, c := w.a[:len(dbeta)], w.b[:len(dbeta)], w.c[:len(dbeta)]
	perValue := 1 / max(j.total, 1)
	for i := range a {
		a[i] *= c[i] // gamma·invstd
		minusShare := -float64(a[i]) * perValue
		b[i], c[i] = float32(minusShare*float64(b[i])*dgamma[i]), float32(minusShare*dbeta[i])
	}
	if j.source == fromRunning {
		clear(c)
	}
	w.spread(w.a, w.b, w.c)
	if j.strided {
		// Skipped pixels have a gradient too, through the statistics.
		w.apply(&bnBackwardApplyPass, &j.all, j.options|bntile.NoGradient)
	}
	w.apply(&bnBackwardApplyPass, &j.sampled, j.options)
}
