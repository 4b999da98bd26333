package harness

import (
	"fmt"
	"sync"
	"testing"

	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/mem"
)

// A checker runs one subject's trials.
type checker struct {
	*Subject
	reference, candidate arena
}

func (c *checker) release() {
	c.reference.release()
	c.candidate.release()
}

// Test runs every check on every subject. It fails if the comparisons with
// pure Go never reach one of the generated kernels.
func Test(t *testing.T, subjects []Subject, generated []string) {
	var reached, strayed sync.Map
	note := func(kernels *sync.Map) func(string) {
		return func(kernel string) {
			if isa.Active != isa.PureGo {
				strayed.Store(kernel, true)
			} else if kernels != nil {
				kernels.Store(kernel, true)
			}
		}
	}
	defer func() { isa.OnFallback = nil }()

	ran := 0
	for i := range subjects {
		c := &checker{Subject: &subjects[i]}
		t.Run(c.Name, func(t *testing.T) {
			defer c.release()
			isa.OnFallback = note(&reached)
			t.Run("lengths", func(t *testing.T) { ran++; c.lengths(t) })
			isa.OnFallback = note(nil)
			t.Run("random", c.random)
			t.Run("streaming", c.streaming)
			t.Run("large", c.large)
			t.Run("refusals", c.refusals)
			isa.OnFallback = nil
			t.Run("allocations", c.allocations)
		})
	}

	for kernel := range strayed.Range {
		t.Errorf("%s ran in pure Go while an assembly target was active", kernel)
	}
	for _, kernel := range generated {
		if _, ok := reached.Load(kernel); !ok && ran == len(subjects) { // else -run left some out
			t.Errorf("no subject's sweep of lengths reaches the kernel %s", kernel)
		}
	}
}

// longestLoop is the most elements that one iteration of any kernel covers.
const longestLoop = 64

// lengths tries every length to past three iterations, against each guard page
// and at every misalignment. A subject with many variants takes the
// misalignments in turn.
func (c *checker) lengths(t *testing.T) {
	offsets, turn := 1, 0
	for _, b := range c.prepare(Plan{Mode: Typical, Size: 8}, &c.reference).buffers {
		if b.elemBytes > 1 || c.Shaped { // kernels take a mask by the byte, however it lies
			offsets = max(offsets, mem.CacheLine/b.elemBytes)
		}
	}
	for variant := range max(c.Variants, 1) {
		for size := range 3*longestLoop + 10 {
			if Emulated() && c.Shaped && size > 20 && size%23 != 0 {
				continue // a size is a whole matrix here
			}
			places := []placement{{edge: atStart}, {edge: atEnd}}
			for range c.offsetsPerLength(offsets) {
				places = append(places, placement{offset: turn % offsets})
				turn++
			}
			if Emulated() && !c.isSliceFunction() {
				places = places[1+size%2:][:1]
			}
			for i, place := range places {
				c.compare(t, Plan{Size: size, Variant: variant, Threads: 1, Special: (size+i)%3 == 0, seed: uint64(turn + i), place: place})
			}
		}
	}
}

func (c *checker) offsetsPerLength(all int) int {
	if c.isSliceFunction() {
		return Effort(all)
	}
	return 1
}

// cases scales a number of random trials. A function without threads has few ways to cut its work.
func (c *checker) cases(n int) int {
	if !c.hasThreads() {
		n /= 8
	}
	return Effort(n)
}

func (c *checker) random(t *testing.T) {
	for seed := range c.cases(200) {
		size := []int{100, 1000, 5000, 20_000, 300}[seed%5]
		c.compare(t, Plan{Mode: Random, Size: size, Threads: 1, Special: seed%3 == 0, seed: uint64(seed), place: placement{edge(seed / 4 % 3), seed}})
	}
}

// streaming makes small jobs bypass the caches as large ones do, aligned or not.
func (c *checker) streaming(t *testing.T) {
	defer func(old int) { mem.StreamAbove = old }(mem.StreamAbove)
	mem.StreamAbove = 0
	for seed := range 4 + c.cases(100) {
		c.compare(t, Plan{Mode: Random, Size: 5000, Threads: 1, seed: uint64(seed), place: placement{offset: seed % 2 * seed}})
	}
}

// compare holds every target to pure Go, and each in-place form to the target.
func (c *checker) compare(t testing.TB, plan Plan) {
	t.Helper()
	var want *Trial
	for _, level := range Targets() {
		On(level, func() {
			arena := &c.candidate
			if level == isa.PureGo {
				arena = &c.reference
			}
			got := c.prepare(plan, arena)
			err := got.run()
			if level == isa.PureGo {
				want = got
			} else if err == nil {
				err = c.agree(got, want)
			}
			if err == nil && (plan.seed%4 == 0 || c.isSliceFunction() && !Emulated()) {
				err = c.inPlace(got)
			}
			if err != nil {
				t.Fatalf("%s on %v, %v: %v", c.Name, level, plan, err)
			}
		})
	}
}

func (c *checker) agree(got, want *Trial) error {
	if c.Compare == nil {
		return identical(got, want)
	}
	// Bytes are left to Compare, since any value is a valid mask.
	if err := eachDifference(got, want, func(got, want []byte) bool { return len(want) > 1 && isGuard(want) }); err != nil {
		return err
	}
	return c.Compare(got, want)
}

// spare is the arena of a third trial.
var spare arena

func (c *checker) inPlace(want *Trial) error {
	for _, b := range want.buffers {
		if b.mayBe == "" || want.find(b.mayBe) == nil {
			continue
		}
		plan := want.Plan
		plan.inPlace = b.name
		got := c.prepare(plan, &spare)
		err := got.run()
		if err == nil {
			err = identical(got, want)
		}
		if err != nil {
			return fmt.Errorf("with %s in place of %s: %w", b.name, b.mayBe, err)
		}
	}
	return nil
}

// large covers sizes that are cut into many calls, and shared among threads.
func (c *checker) large(t *testing.T) {
	for seed := range Effort(8) {
		plan := Plan{Mode: Random, Size: max(Effort(600_000), 150_000), Threads: 1, seed: uint64(seed), place: placement{offset: seed + 1}}
		if !c.hasThreads() {
			plan.Size = Effort(300_000)
			c.compare(t, plan)
			return
		}
		c.compare(t, plan)
		levels := Targets()
		On(levels[len(levels)-1-seed%len(levels)], func() {
			want := c.prepare(plan, &c.reference)
			failOn(t, plan, want.run())
			for _, plan.Threads = range []int{2, 3, 16} {
				got := c.prepare(plan, &c.candidate)
				failOn(t, plan, got.run())
				failOn(t, plan, identical(got, want))
			}
		})
	}
}

func failOn(t testing.TB, plan Plan, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v, %v: %v", isa.Active, plan, err)
	}
}

func (c *checker) allocations(t *testing.T) {
	if mem.RaceEnabled {
		t.Skip("the race detector makes pools forget")
	}
	if c.Allocates {
		t.Skip("its result is new memory")
	}
	EachTarget(t, func(t *testing.T) {
		for _, size := range []int{100, c.cases(200_000)} {
			trial := c.prepare(Plan{Mode: Typical, Size: size, Threads: 1}, &c.candidate)
			if n := testing.AllocsPerRun(4, func() { failOn(t, trial.Plan, trial.call()) }); n != 0 {
				t.Errorf("%v allocations a call on %d elements, want 0", n, size)
			}
		}
		if !c.hasThreads() && testing.AllocsPerRun(4, c.OnStack) != 0 {
			t.Error("an argument escapes to the heap")
		}
	})
}
