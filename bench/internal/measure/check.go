package measure

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/avokern/avokern/bench/internal/shm"
)

// ErrWrongResult marks a row whose contestants disagree or give a NaN.
var ErrWrongResult = errors.New("wrong result")

// chunkLen elements are widened at a time, so that they stay in the L1 cache.
const chunkLen = 2048

// A reference is our own result for an Output.
type reference struct {
	Output
	want shm.Tensor
	rms  float32
}

// computeAfresh poisons the outputs first, so that an element left unwritten
// cannot pass on the previous contestant's value.
func computeAfresh(outputs []Output, compute func() error) error {
	for _, out := range outputs {
		out.Tensor.Poison()
		copy(out.Tensor.Bytes, out.Initial.Bytes)
	}
	return compute()
}

// record runs our kernel and keeps a copy of its outputs, which must be finite
// unless they are exact.
func record(arena *shm.Arena, form Form) ([]reference, error) {
	compute := form.Ours
	if form.Checked != nil {
		compute = form.Checked
	}
	if err := computeAfresh(form.Outputs, compute); err != nil {
		return nil, err
	}
	var references []reference
	for _, out := range form.Outputs {
		var rms float64
		if !out.Exact {
			rms = rootMeanSquare(out.Tensor)
		}
		if math.IsNaN(rms) || math.IsInf(rms, 0) {
			return nil, fmt.Errorf("%w: our %s is not finite", ErrWrongResult, out.Name)
		}
		want := arena.New(out.Tensor.Type, out.Tensor.Len())
		copy(want.Bytes, out.Tensor.Bytes)
		references = append(references, reference{out, want, float32(rms)})
	}
	return references, nil
}

func rootMeanSquare(t shm.Tensor) float64 {
	var buffer [chunkLen]float32
	sum, n := 0.0, t.Len()
	for start := 0; start < n; start += chunkLen {
		chunk := buffer[:min(chunkLen, n-start)]
		t.Load(chunk, start)
		for _, v := range chunk {
			sum += float64(v) * float64(v)
		}
	}
	return math.Sqrt(sum / float64(max(n, 1)))
}

// compare reports the first element of the output that is not close to ours.
func (r reference) compare() error {
	if r.Exact {
		return r.compareBits()
	}
	var got, want [chunkLen]float32
	for start, n := 0, r.want.Len(); start < n; start += chunkLen {
		count := min(chunkLen, n-start)
		r.Tensor.Load(got[:count], start)
		r.want.Load(want[:count], start)
		for i := range count {
			// Any comparison with a NaN is false, so ask whether it is close.
			if near := abs(got[i]-want[i]) <= r.Tolerance*(abs(want[i])+r.rms); !near {
				return fmt.Errorf("%w: %s[%d] is %g and ours is %g", ErrWrongResult, r.Name, start+i, got[i], want[i])
			}
		}
	}
	return nil
}

// compareBits reports the first element of the output whose bits are not ours.
func (r reference) compareBits() error {
	got, want := r.Tensor.Bytes, r.want.Bytes
	if bytes.Equal(got, want) {
		return nil
	}
	size, at := r.want.Type.Size(), 0
	for bytes.Equal(got[at:at+size], want[at:at+size]) {
		at += size
	}
	return fmt.Errorf("%w: %s[%d] has the bytes % x and ours has % x",
		ErrWrongResult, r.Name, at/size, got[at:at+size], want[at:at+size])
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
