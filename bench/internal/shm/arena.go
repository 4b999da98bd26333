// Package shm keeps tensors in memory that the driver shares with its workers.
// Every contestant then works on the same data in the same physical pages, so
// neither page size nor the luck of cache colouring favours one of them.
package shm

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// An Arena hands out tensors from one shared mapping.
type Arena struct {
	file *os.File
	mem  []byte
	used int
}

// NewArena reserves size bytes. Only the pages that get touched cost memory.
func NewArena(size int) (*Arena, error) {
	fd, err := unix.MemfdCreate("avokern-bench", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("creating shared memory: %w", err)
	}
	a := &Arena{file: os.NewFile(uintptr(fd), "arena")}
	if err = a.file.Truncate(int64(size)); err == nil {
		a.mem, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		a.file.Close()
		return nil, fmt.Errorf("mapping %d bytes of shared memory: %w", size, err)
	}
	return a, nil
}

// File returns the file that a worker maps to see the arena.
func (a *Arena) File() *os.File { return a.file }

// New returns a tensor of n elements with arbitrary contents. It starts on a
// page, as a large Go slice does, and has its last page to itself.
func (a *Arena) New(typ Type, n int) Tensor {
	start, size, page := a.used, n*typ.Size(), os.Getpagesize()
	a.used += (size + page - 1) / page * page
	if a.used > len(a.mem) {
		panic(fmt.Sprintf("shm: the row needs %d bytes and the arena holds %d", a.used, len(a.mem)))
	}
	return Tensor{Type: typ, Bytes: a.mem[start : start+size], offset: start}
}

// Reset frees every tensor.
func (a *Arena) Reset() { a.used = 0 }

// Close releases the mapping.
func (a *Arena) Close() error { return errors.Join(unix.Munmap(a.mem), a.file.Close()) }
