package accuracy

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/avokern/avokern/internal/isa"
)

// findings is what the goroutines of one test have found so far.
type findings struct {
	sync.Mutex
	best, pureGo worst
	failures     []failure
}

// A worst is the largest finite error among results that are not correctly rounded.
type worst struct {
	ulps float64
	args Args
}

func (w worst) String() string {
	if w.ulps == 0 {
		return "correctly rounded"
	}
	return fmt.Sprintf("%.4f ULP", math.Ceil(w.ulps*1e4)/1e4)
}

// A failure is all the results that are wrong in one way.
type failure struct {
	kind, example string
	count         int64
}

// A tally counts the elements of a batch that are wrong in one way.
type tally struct{ count, first int }

func (t *tally) add(i int) {
	if t.count++; t.count == 1 {
		t.first = i
	}
}

// report adds a tally to the active target's failures. got and want belong to
// its first element.
func (m *meter) report(kind string, t tally, b *batch, got float32, want any) {
	if t.count == 0 {
		return
	}
	kind = fmt.Sprintf("on %v %s", isa.Active, kind)
	m.Lock()
	defer m.Unlock()
	if i := slices.IndexFunc(m.failures, func(f failure) bool { return f.kind == kind }); i >= 0 {
		m.failures[i].count += int64(t.count)
		return
	}
	example := fmt.Sprintf("%s(%s) is %v, want %v", m.Name, m.format(b.args(t.first)), got, want)
	m.failures = append(m.failures, failure{kind, example, int64(t.count)})
}

// raise replaces *record if w is worse.
func (f *findings) raise(record *worst, w worst) {
	f.Lock()
	defer f.Unlock()
	if w.ulps > record.ulps {
		*record = w
	}
}

// format prints the arguments as Go would read them back.
func (f *Function) format(args Args) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(args[:f.arity]), "[]"), " ", ", ")
}
