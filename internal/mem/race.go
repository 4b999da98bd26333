//go:build race

package mem

import (
	"runtime"
	"unsafe"
)

// RaceEnabled reports whether the race detector is built in.
const RaceEnabled = true

// NoteRead tells the race detector, which cannot see assembly, that b is read.
func NoteRead(b []byte) {
	if len(b) > 0 {
		runtime.RaceReadRange(unsafe.Pointer(&b[0]), len(b))
	}
}

// NoteWrite tells the race detector that b is written.
func NoteWrite(b []byte) {
	if len(b) > 0 {
		runtime.RaceWriteRange(unsafe.Pointer(&b[0]), len(b))
	}
}
