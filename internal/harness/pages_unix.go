//go:build unix

package harness

import (
	"os"

	"golang.org/x/sys/unix"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func mapRegion(size int) region {
	page := os.Getpagesize()
	mapping, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	must(err)
	return region{memory: mapping[page:][:size], mapping: mapping, readOnly: true}
}

func (r *region) release() {
	if r.mapping != nil {
		must(unix.Munmap(r.mapping))
	}
}

func (r *region) setWritable(writable bool) {
	if r.mapping == nil || r.readOnly != writable {
		return
	}
	protection := unix.PROT_READ
	if writable {
		protection |= unix.PROT_WRITE
	}
	must(unix.Mprotect(r.memory, protection))
	r.readOnly = !writable
}
