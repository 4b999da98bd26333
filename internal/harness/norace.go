//go:build !race

package harness

import "testing"

const raceEnabled = false

// RaceDetector needs -race.
func RaceDetector(t *testing.T, _ []Subject) { t.Skip("needs -race") }
