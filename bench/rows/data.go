package rows

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/avokern/avokern/bench/internal/shm"
)

// normalPool holds standard normal values. Copying stretches of it is many
// times faster than drawing each element, and it is far too long for a branch
// predictor to learn.
var normalPool = sync.OnceValue(func() []float32 {
	random := rand.New(rand.NewPCG(1, 1))
	pool := make([]float32, 1<<19)
	for i := range pool {
		pool[i] = float32(random.NormFloat64())
	}
	return pool
})

// bytePool holds random bytes whose low seven bits are neither all clear nor all
// set. Any float made of them is normal, so a peer that multiplies by one keeps
// its bits, and no element looks like the poison in an unwritten output.
var bytePool = sync.OnceValue(func() []byte {
	random := rand.New(rand.NewPCG(3, 3))
	pool := make([]byte, 1<<20)
	for i := range pool {
		pool[i] = byte(1 + random.IntN(0x7E) + random.IntN(2)<<7)
	}
	return pool
})

// A source makes a row's tensors, with the same values on every run.
type source struct {
	*shm.Arena
	random *rand.Rand
}

func newSource(arena *shm.Arena) source { return source{arena, rand.New(rand.NewPCG(2, 2))} }

// arbitrary returns n elements of any type, for kernels that only move them.
func (s source) arbitrary(typ shm.Type, n int) shm.Tensor {
	t, pool := s.New(typ, n), bytePool()
	for stretch := range slices.Chunk(t.Bytes, 4096) {
		copy(stretch, pool[s.random.IntN(len(pool)-len(stretch)):])
	}
	return t
}

// uniform returns n float32 values between lo and hi.
func (s source) uniform(n int, lo, hi float32) shm.Tensor {
	t := s.New(shm.F32, n)
	s.draw(shm.View[float32](t), interval{lo, hi})
	return t
}

// normal returns n standard normal values.
func (s source) normal(typ shm.Type, n int) shm.Tensor {
	return s.shapedNormal(typ, n, func([]float32) {})
}

// shapedNormal is normal, with each consecutive stretch passed through shape.
func (s source) shapedNormal(typ shm.Type, n int, shape func([]float32)) shm.Tensor {
	t, pool, buffer := s.New(typ, n), normalPool(), make([]float32, 4096)
	for start := 0; start < n; start += len(buffer) {
		stretch := buffer[:min(len(buffer), n-start)]
		copy(stretch, pool[s.random.IntN(len(pool)-len(buffer)):])
		shape(stretch)
		t.Store(start, stretch)
	}
	return t
}

// channels returns n normal values that cycle through count channels, run
// values at a time. Each channel has its own standard deviation, and a mean
// within one standard deviation of zero.
func (s source) channels(typ shm.Type, n, count, run int) shm.Tensor {
	deviation := shm.View[float32](s.uniform(count, 0.5, 2))
	offset := shm.View[float32](s.uniform(count, -1, 1))
	channel, done := 0, 0
	return s.shapedNormal(typ, n, func(values []float32) {
		for i, v := range values {
			values[i] = (v + offset[channel]) * deviation[channel]
			if done++; done == run {
				done = 0
				if channel++; channel == count {
					channel = 0
				}
			}
		}
	})
}

// An interval is the range that an input is drawn from.
type interval struct{ lo, hi float32 }

// period is the length after which periodic values repeat. It is prime, so that
// each value visits every lane, and too long for a branch predictor to learn.
const period = 131071

// periodic returns n uniform values that repeat, so that the float64 reference
// of one period serves a row of any length.
func (s source) periodic(n int, within interval) shm.Tensor {
	return s.periodicOf(shm.F32, n, within)
}

// periodicOf is periodic, with the values truncated to a type.
func (s source) periodicOf(typ shm.Type, n int, within interval) shm.Tensor {
	t, values := s.New(typ, n), make([]float32, min(n, period))
	s.draw(values, within)
	for start := 0; start < n; start += period {
		t.Store(start, values[:min(period, n-start)])
	}
	return t
}

func (s source) draw(values []float32, within interval) {
	for i := range values {
		values[i] = within.lo + (within.hi-within.lo)*s.random.Float32()
	}
}
