// Package harness puts a public function of package kernels through every
// check that assembly needs. Describe the function once, as a [Subject], and it
// gets [Test], [Fuzz] and [Benchmark].
package harness

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"testing"

	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/mem"
)

// A Subject is one public function.
type Subject struct {
	Name     string
	Function string // as its messages name it, if that is not Name

	// Setup takes the arguments from the trial, with [In] and [Out], and returns
	// the call. The same trial must always give the same arguments.
	Setup func(*Trial) func() error

	// Variants is how many values of Trial.Variant get every length, if not one.
	Variants int

	// Compare, if not nil, replaces comparing each output with the pure Go
	// kernel's bit for bit.
	Compare func(got, want *Trial) error

	// OnStack is required of a function that has no threads, and marks it as one.
	// It calls the function on local arrays, which must not escape.
	OnStack func()

	// Such a function is taken to panic, and to have only a length to vary, unless
	// these say that it returns an error, or that it has a shape or options.
	ReturnsError, Shaped bool

	// Allocates marks a function that returns new memory.
	Allocates bool
}

func (s *Subject) hasThreads() bool      { return s.OnStack == nil }
func (s *Subject) panics() bool          { return !s.hasThreads() && !s.ReturnsError }
func (s *Subject) isSliceFunction() bool { return !s.hasThreads() && !s.Shaped }

// A Mode says how a trial's Size is meant.
type Mode int

// The modes.
const (
	Exact   Mode = iota // the innermost loop runs over exactly Size elements
	Random              // any shape and options, of up to about Size elements
	Typical             // a common shape of about Size elements
)

// A Plan determines a trial.
type Plan struct {
	Mode    Mode
	Size    int
	Variant int
	Threads int
	Special bool // scatter NaN, infinities, signed zeros and subnormals

	seed    uint64
	choices string // what Rand returns before it follows the seed
	place   placement
	inPlace string // the output that replaces its input
	fault   fault
}

// A Trial is the arguments of one call.
type Trial struct {
	Plan
	Rand *rand.Rand

	arena   *arena
	buffers []*buffer
	call    func() error
}

var emulator = os.Getenv("AVOKERN_EMULATOR")

// Emulator returns "bochs" or "qemu", or "" on a real processor.
func Emulator() string { return emulator }

// Emulated reports whether the tests run on an emulated processor.
func Emulated() bool { return emulator != "" }

// Effort scales a number of random cases down for -short, and further
// for emulators and the race detector.
func Effort(n int) int {
	switch {
	case Emulated() || mem.RaceEnabled:
		return max(1, n/16)
	case testing.Short():
		return max(1, n/4)
	}
	return n
}

// Targets returns pure Go and every target that the processor has. An emulator
// is slow, and is there for its best target alone.
func Targets() []isa.Level {
	levels := []isa.Level{isa.PureGo}
	for level := isa.AVX2; level <= isa.Best; level++ {
		if level == isa.Best || !Emulated() {
			levels = append(levels, level)
		}
	}
	return levels
}

// On runs f with a target active.
func On(level isa.Level, f func()) {
	defer func(old isa.Level) { isa.Active = old }(isa.Active)
	isa.Active = level
	f()
}

// EachTarget runs a subtest on each of [Targets].
func EachTarget(t *testing.T, test func(*testing.T)) {
	for _, level := range Targets() {
		On(level, func() { t.Run(level.String(), test) })
	}
}

// prepare makes a trial in an arena, whose last trial it replaces.
func (s *Subject) prepare(plan Plan, a *arena) *Trial {
	a.reset()
	t := &Trial{Plan: plan, Rand: rand.New(&source{plan.choices, rand.NewPCG(plan.seed, uint64(plan.Size))}), arena: a}
	t.call = s.Setup(t)
	t.seal()
	return t
}

// A panicked is a panic, as an error.
type panicked struct{ value any }

func (p panicked) Error() string { return fmt.Sprint("panic: ", p.value) }

// run makes the call, and checks that it wrote nothing around its arguments.
func (t *Trial) run() (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = panicked{p}
		}
	}()
	if err := t.call(); err != nil {
		return err
	}
	return t.checkMargins()
}

// A source lets the fuzzer make the first random choices.
type source struct {
	choices string
	rest    rand.Source
}

func (s *source) Uint64() uint64 {
	if len(s.choices) < 4 {
		return s.rest.Uint64()
	}
	c := s.choices
	s.choices = c[4:]
	word := uint64(c[0])<<24 | uint64(c[1])<<16 | uint64(c[2])<<8 | uint64(c[3])
	return word<<32 | word
}

func (p Plan) String() string {
	return fmt.Sprintf("mode %d, size %d, variant %d, seed %d, special %t, threads %d, %v", p.Mode, p.Size, p.Variant, p.seed, p.Special, p.Threads, p.place)
}
