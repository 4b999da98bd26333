//go:build !race

package mem

// RaceEnabled reports whether the race detector is built in.
const RaceEnabled = false

// NoteRead does nothing without the race detector.
func NoteRead([]byte) {}

// NoteWrite does nothing without the race detector.
func NoteWrite([]byte) {}
