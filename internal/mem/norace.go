//go:build !race

package mem

// NoteRead does nothing without the race detector.
func NoteRead([]byte) {}

// NoteWrite does nothing without the race detector.
func NoteWrite([]byte) {}
