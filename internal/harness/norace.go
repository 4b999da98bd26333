//go:build !race

package harness

import "testing"

// RaceDetector needs -race.
func RaceDetector(t *testing.T, _ []Subject) { t.Skip("needs -race") }
