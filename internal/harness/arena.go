package harness

import (
	"fmt"
	"os"

	"github.com/avokern/avokern/internal/mem"
)

// A placement is where in its region an argument lies.
type placement struct {
	edge   edge
	offset int // in elements past a cache line, for the first argument
}

type edge int

const (
	inside  edge = iota
	atStart      // right after a page that faults
	atEnd        // right before one
	onHeap       // where the race detector looks
)

func (p placement) String() string {
	return []string{fmt.Sprint("offset ", p.offset), "after a guard page", "before a guard page", "on the heap"}[p.edge]
}

// An arena keeps the regions of one trial, for the next to reuse.
type arena struct {
	regions []*region
	used    int
}

// A region is the memory of one argument, between two pages that fault.
type region struct {
	memory   []byte
	mapping  []byte // nil on the heap
	readOnly bool
}

func (a *arena) reset() { a.used = 0 }

func (a *arena) release() {
	for _, r := range a.regions {
		r.release()
	}
	*a = arena{}
}

// region returns writable memory with room for an argument of size bytes.
func (a *arena) region(size int, place placement) *region {
	size += 4 * margin
	if place.edge == onHeap {
		return &region{memory: make([]byte, size)}
	}
	if a.used == len(a.regions) {
		a.regions = append(a.regions, new(region))
	}
	r := a.regions[a.used]
	a.used++
	if len(r.memory) < size {
		r.release()
		page := os.Getpagesize()
		*r = mapRegion((size + page - 1) / page * page)
	}
	r.setWritable(true)
	return r
}

// cut places the n-th argument of a trial, and returns it with its margins.
func (r *region) cut(size, elemBytes, n int, place placement) (before, data, after []byte) {
	// Each further argument gets another alignment.
	start := margin + mem.ToNextLine(r.memory) + place.offset*(2*n+1)*elemBytes%mem.CacheLine
	// qemu faults on lanes that are masked off, which processors do not.
	if emulator != "qemu" {
		switch place.edge {
		case atStart:
			start = 0
		case atEnd:
			start = len(r.memory) - size
		}
	}
	end := start + size
	return r.memory[max(0, start-margin):start], r.memory[start:end:end], r.memory[end:min(end+margin, len(r.memory))]
}

// overlapping returns size bytes that begin one element into other.
func (r *region) overlapping(other []byte, size, elemBytes int) []byte {
	start := int(mem.Address(other)-mem.Address(r.memory)) + elemBytes
	return r.memory[start:][:size:size]
}
