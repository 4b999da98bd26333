package harness

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// A fault is something wrong with one argument.
type fault struct {
	kind        faultKind
	name, other string
}

type faultKind string

const (
	short   faultKind = "is too short"
	long    faultKind = "is too long"
	missing faultKind = "is nil"
	overlap faultKind = "overlaps"
)

// length returns the length to give an argument, or −1 for nil.
func (f fault) length(name string, n int) int {
	if name == f.name {
		return n + map[faultKind]int{short: -1, long: 1, missing: -n - 1}[f.kind]
	}
	return n
}

// faults lists what can be wrong with a trial's arguments.
func (t *Trial) faults() []fault {
	var list []fault
	for i, b := range t.buffers {
		if b.witness {
			continue
		}
		if !b.setsLength {
			list = append(list, fault{kind: short, name: b.name})
		}
		if !b.setsLength && !b.mayBeLonger {
			list = append(list, fault{kind: long, name: b.name})
		}
		if !b.optional && !b.setsLength {
			list = append(list, fault{kind: missing, name: b.name})
		}
		for _, other := range t.buffers[:i] {
			if b.isOutput || other.isOutput {
				list = append(list, fault{overlap, b.name, other.name})
			}
		}
	}
	return list
}

// refusals spoils each argument in each way. The call must fail, name itself and
// the argument, and write nothing.
func (c *checker) refusals(t *testing.T) {
	for variant := range max(c.Variants, 1) {
		plan := Plan{Mode: Typical, Size: 1000, Variant: variant, Threads: 1}
		sound := c.prepare(plan, &c.reference)
		for _, b := range sound.buffers {
			for range sound.buffers { // any argument may have to hold any other
				c.candidate.region(len(b.data)+8*margin, plan.place)
			}
			c.candidate.reset()
		}
		for _, plan.fault = range sound.faults() {
			if err := c.refuses(c.prepare(plan, &c.candidate)); err != nil {
				t.Errorf("when %s %s %s: %v", plan.fault.name, plan.fault.kind, plan.fault.other, err)
			}
		}
		if Emulated() {
			break // no assembly runs here
		}
	}
}

func (c *checker) refuses(t *Trial) error {
	var before [][]byte
	for _, b := range t.buffers {
		before = append(before, bytes.Clone(b.data))
	}
	err := t.run()
	if err == nil {
		return errors.New("the call went ahead")
	}
	if _, didPanic := err.(panicked); didPanic != c.panics() {
		return fmt.Errorf("the call failed in the wrong way: %w", err)
	}
	for _, word := range []string{cmp.Or(c.Function, c.Name), t.fault.name, t.fault.other, "need"} {
		if !strings.Contains(err.Error(), word) {
			return fmt.Errorf("the message %q lacks %q", err, word)
		}
	}
	for i, b := range t.buffers {
		if !bytes.Equal(b.data, before[i]) {
			return fmt.Errorf("%s was written", b.name)
		}
	}
	return t.checkMargins()
}
