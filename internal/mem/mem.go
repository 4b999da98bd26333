// Package mem looks at slices as plain memory.
package mem

import "unsafe"

// Cast returns the memory of s as a slice of another type without pointers.
func Cast[To, From any](s []From) []To {
	bytes := len(s) * SizeOf[From]()
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), bytes/SizeOf[To]())
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte { return Cast[byte](s) }

// SizeOf returns the bytes in a T.
func SizeOf[T any]() int {
	var x T
	return int(unsafe.Sizeof(x))
}

// Address returns where s begins. A slice on the stack moves when the stack
// grows, so compare addresses only through this package.
func Address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

// Overlap reports whether a and b share a byte.
func Overlap(a, b []byte) bool {
	return len(a) > 0 && len(b) > 0 && Address(a) < Address(b)+uintptr(len(b)) && Address(b) < Address(a)+uintptr(len(a))
}

// Same reports whether a and b are the same bytes, and not none.
func Same(a, b []byte) bool { return len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] }

// CacheLine is the size that streaming stores must be aligned to.
const CacheLine = 64

// StreamAbove is the bytes that a job must touch for its stores to bypass the
// caches. Less may fit in the last level, where the next operation finds it.
// Only tests change it.
var StreamAbove = 16 << 20

// ToNextLine returns how many elements of s come before a cache line begins.
func ToNextLine[T any](s []T) int { return min(len(s), int(-Address(s)%CacheLine)/SizeOf[T]()) }

// Distance returns the bytes from the start of a to the start of b.
func Distance(a, b []byte) int { return int(Address(b) - Address(a)) }
