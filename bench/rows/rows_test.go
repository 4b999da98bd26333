package rows

import (
	"math"
	"testing"

	"github.com/avokern/avokern/bench/internal/shm"
)

func newTestSource(t *testing.T) source {
	arena, err := shm.NewArena(16 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { arena.Close() })
	return newSource(arena)
}

func TestNamesAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range All([]int{1, 2}) {
		if seen[row.Name] {
			t.Errorf("%s appears twice", row.Name)
		}
		seen[row.Name] = true
	}
}

func TestChannelMeansAreWithinOneDeviation(t *testing.T) {
	const count, run, each = 5, 7, 70000
	var sum, squares [count]float64
	for i, v := range shm.View[float32](newTestSource(t).channels(shm.F32, count*each, count, run)) {
		sum[i/run%count] += float64(v)
		squares[i/run%count] += float64(v * v)
	}
	for c := range count {
		mean := sum[c] / each
		deviation := math.Sqrt(squares[c]/each - mean*mean)
		if deviation < 0.45 || deviation > 2.05 || math.Abs(mean) > 1.05*deviation {
			t.Errorf("channel %d has mean %g and standard deviation %g", c, mean, deviation)
		}
	}
}

func TestLimitReadsTwiceOnlyBeyondTheCache(t *testing.T) {
	const channelBytes = 4 * 5 * 5 * 4
	for _, test := range []struct {
		direction, layout string
		cache, passes     int
	}{
		{forward, nchw, channelBytes, 1},
		{forward, nchw, channelBytes - 1, 2},
		{forward, blocked, 8 * channelBytes, 1},
		{backward, blocked, 8 * channelBytes, 2},
		{forward, nhwc, 32 * channelBytes, 1},
		{forward, nhwc, 31 * channelBytes, 2},
		{inference, nhwc, 1, 1},
	} {
		r := bnRow{bnShape: bnShape{4, 32, 5, 5}, direction: test.direction, layout: test.layout, fusion: plain, typ: shm.F32}
		if got := r.limit(r.sharedTensors(newTestSource(t)), test.cache).Args["passes"]; got != test.passes {
			t.Errorf("%+v: got %d passes", test, got)
		}
	}
}
