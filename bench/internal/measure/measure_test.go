package measure

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/avokern/avokern/bench/internal/shm"
)

func TestCheck(t *testing.T) {
	arena, err := shm.NewArena(1 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer arena.Close()
	const n = chunkLen + 3
	for _, typ := range []shm.Type{shm.F32, shm.BF16} {
		out := arena.New(typ, n)
		// writes returns a kernel that writes ones, and then the given tail.
		writes := func(tail ...float32) func() error {
			return func() error {
				for i := range n - 1 {
					out.Store(i, []float32{1})
				}
				out.Store(n-1, tail)
				return nil
			}
		}
		outputs := []Output{{Name: "y", Tensor: out, Tolerance: 0.01}}
		nan, inf := float32(math.NaN()), float32(math.Inf(1))
		for _, test := range []struct {
			name       string
			ours, peer func() error
			want       error
		}{
			{"close", writes(1), writes(1.01), nil},
			{"far", writes(1), writes(1.1), ErrWrongResult},
			{"the peer's NaN", writes(1), writes(nan), ErrWrongResult},
			{"unwritten by the peer", writes(1), writes(), ErrWrongResult},
			{"both NaN", writes(nan), writes(nan), ErrWrongResult},
			{"our infinity", writes(inf), writes(1), ErrWrongResult},
		} {
			references, err := record(arena, Form{Ours: test.ours, Outputs: outputs})
			if err == nil {
				err = errors.Join(computeAfresh(outputs, test.peer), references[0].compare())
			}
			if !errors.Is(err, test.want) {
				t.Errorf("%s, %s: got %v, want %v", typ, test.name, err, test.want)
			}
		}
	}
}

func TestExactCheckInPlace(t *testing.T) {
	arena, err := shm.NewArena(1 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer arena.Close()
	for _, typ := range []shm.Type{shm.F64, shm.F32, shm.BF16, shm.Byte} {
		out := arena.New(typ, 5)
		outputs := []Output{{Name: "y", Tensor: out, Exact: true, Initial: arena.New(typ, 5)}}
		// adds returns a kernel that adds to the last byte. 0x80 makes a zero negative.
		adds := func(n byte) func() error {
			return func() error { out.Bytes[len(out.Bytes)-1] += n; return nil }
		}
		references, err := record(arena, Form{Ours: adds(0x80), Outputs: outputs})
		if err != nil {
			t.Fatal(err)
		}
		for n, want := range map[byte]error{0x80: nil, 0: ErrWrongResult, 0x81: ErrWrongResult} {
			if err := errors.Join(computeAfresh(outputs, adds(n)), references[0].compare()); !errors.Is(err, want) {
				t.Errorf("%s, adding %#x: got %v, want %v", typ, n, err, want)
			}
		}
	}
}

// steady returns an entry whose calls all take the same time.
func steady(side Side, perCall time.Duration) *entry {
	return &entry{Timing: Timing{Side: side}, time: func(_, calls int) (time.Duration, error) {
		return time.Duration(calls) * perCall, nil
	}}
}

func TestRaceSpendsRoundsOnContenders(t *testing.T) {
	entries := []*entry{
		steady(Ours, time.Microsecond),
		steady(Peer, 20*time.Millisecond),
		steady(Peer, 21*time.Millisecond),
		steady(Peer, 40*time.Millisecond),
		steady(Peer, time.Second),
	}
	timings, err := race(entries, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []int{minRounds, minRounds, minRounds, 3, 1} {
		if got := len(entries[i].samples); got != want {
			t.Errorf("entry %d had %d turns, want %d", i, got, want)
		}
	}
	if got := (Result{Timings: timings}).Speedup(); math.Abs(got-20000) > 1 {
		t.Errorf("speedup is %g, want 20000", got)
	}
}

func TestRaceDividesByRepeats(t *testing.T) {
	limit := steady(Limit, time.Millisecond)
	limit.repeats = 4
	timings, err := race([]*entry{limit}, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	if got := timings[0].Seconds; math.Abs(got-250e-6) > 1e-9 {
		t.Errorf("got %g s, want 250 µs", got)
	}
}

func TestMedianIgnoresAnOutlier(t *testing.T) {
	if got := median([]float64{3, 1000, 1, 2}); got != 2.5 {
		t.Errorf("got %g, want 2.5", got)
	}
}

func TestRaceKeepsShownPeersAndTimesEndlessCallsOnce(t *testing.T) {
	fast, slow := steady(Beside, time.Microsecond), steady(Beside, 20*time.Millisecond)
	fast.Who, slow.Who = "fast", "slow"
	sole := steady(Peer, 2*endless)
	if _, err := race([]*entry{fast, slow, sole}, 0, 0); err != nil {
		t.Fatal(err)
	}
	if len(slow.samples) != minRounds || len(sole.samples) != 1 {
		t.Errorf("got %d and %d turns, want %d and 1", len(slow.samples), len(sole.samples), minRounds)
	}
}

func TestVerdict(t *testing.T) {
	either := Rule{Speedup: 2, Share: 0.75}
	for _, test := range []struct {
		rule        Rule
		peer, limit float64 // ours takes 1, and a peer of 0 is absent
		want        Verdict
	}{
		{either, 2, 0.1, Met},
		{either, 1.1, 0.75, Met},
		{either, 1.9, 0.74, Short},
		{either, 0.99, 0.9, Behind},
		{either, 0, 0.5, Short},
		{Rule{Share: 0.8}, 0, 0.8, Met},
		{Rule{Share: 0.8}, 5, 0.5, Short},
		{Rule{Share: 0.8, Level: 0.03}, 0.98, 0.9, Met},
		{Rule{Share: 0.8, Level: 0.03}, 0.96, 0.9, Behind},
		{Rule{Seconds: 1.1}, 0, 0.1, Met},
		{Rule{Seconds: 0.9}, 0, 0.1, Short},
		{Rule{}, 0, 0.1, Unjudged},
	} {
		r := Result{Row{Rule: test.rule}, []Timing{{Side: Ours, Seconds: 1}, {Side: Limit, Seconds: test.limit}}}
		if test.peer > 0 {
			r.Timings = append(r.Timings, Timing{Side: Peer, Seconds: test.peer})
		}
		if got := r.Verdict(); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestVerdictNeedsEveryMargin(t *testing.T) {
	row := Row{Rule: Rule{Speedup: 1}, Margins: []Margin{{"loop", 8}, {"chain", 1}}}
	for _, test := range []struct {
		peer, loop, chain float64 // ours takes 1
		want              Verdict
	}{
		{1, 8, 1, Met},
		{1, 7.9, 1, Short},
		{1, 7.9, 0.99, Behind},
		{0.99, 7.9, 1, Behind},
		{1, math.NaN(), 1, Short},
	} {
		r := Result{row, []Timing{
			{Side: Ours, Seconds: 1}, {Side: Peer, Seconds: test.peer},
			{Side: Beside, Who: "loop", Seconds: test.loop}, {Side: Beside, Who: "chain", Seconds: test.chain},
		}}
		if got := r.Verdict(); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestAlternativesAreCheckedAndDoNotCount(t *testing.T) {
	arena, err := shm.NewArena(1 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer arena.Close()
	out := arena.New(shm.F32, 1)
	writes := func(v float32) func() error { return func() error { out.Store(0, []float32{v}); return nil } }
	form := Form{Ours: writes(1), Outputs: []Output{{Name: "y", Tensor: out, Tolerance: 0.01}}}

	form.Alternatives = []Call{{Peer: "loop", Run: writes(1)}}
	if entries, err := (Field{}).enter(Row{}, form, arena); err != nil || len(entries) != 2 || entries[1].Side != Beside {
		t.Errorf("got %v and %v, want our entry and one beside it", entries, err)
	}
	form.Alternatives[0].Run = writes(float32(math.NaN()))
	if _, err := (Field{}).enter(Row{}, form, arena); !errors.Is(err, ErrWrongResult) {
		t.Errorf("an alternative's NaN: got %v, want %v", err, ErrWrongResult)
	}
}
