package kernels

import (
	"fmt"
	"slices"

	"github.com/avokern/avokern/internal/mem"
)

// An argument is a slice that an operation uses, with what it needs of it.
type argument struct {
	name      string
	data      []byte
	elemBytes int
	want      int // its length, in elements
	use       usage
	mayBe     [2]string // the inputs that this output may replace exactly
	reshaped  bool      // its shape differs from theirs, so it may not after all
}

type usage int

const (
	read usage = 1 << iota
	written
	optional // nil turns it off
)

// checkArguments checks lengths and overlaps. If all is well, it tells the race
// detector what is about to happen.
func checkArguments(list []argument) error {
	for i := range list {
		a := &list[i]
		if len(a.data) != a.want*a.elemBytes {
			return fmt.Errorf("len(%s) is %d, need %d", a.name, len(a.data)/a.elemBytes, a.want)
		}
	}
	for i := range list {
		out := &list[i]
		if out.use&written == 0 {
			continue
		}
		for j := range list {
			other := &list[j]
			if i == j || !mem.Overlap(out.data, other.data) {
				continue
			}
			need := "separate memory"
			if slices.Contains(out.mayBe[:], other.name) {
				if out.reshaped {
					need = "separate memory, since their shapes or padding differ"
				} else if mem.Same(out.data, other.data) {
					continue
				} else {
					need = "the very same slice or separate memory"
				}
			}
			return fmt.Errorf("%s overlaps %s, need %s", out.name, other.name, need)
		}
	}
	for i := range list {
		if a := &list[i]; a.use&written != 0 {
			mem.NoteWrite(a.data)
		} else {
			mem.NoteRead(a.data)
		}
	}
	return nil
}

func badField(name string, got any, need string) error {
	return fmt.Errorf("%s is %v, need %s", name, got, need)
}
