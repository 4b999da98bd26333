package harness

import "testing"

// Fuzz compares the subjects with pure Go, while the fuzzer makes their random
// choices: first the shapes and options, and then the values.
func Fuzz(f *testing.F, subjects []Subject) {
	checkers := make([]checker, len(subjects))
	for i := range subjects {
		checkers[i].Subject = &subjects[i]
		f.Cleanup(checkers[i].release)
		f.Add(uint8(i), uint16(300), uint8(i), "\x7f\x80\x00\x01\x3f\x80\x80\x00\x00\x40\x00\x00")
	}
	f.Fuzz(func(t *testing.T, subject uint8, size uint16, how uint8, choices string) {
		checkers[int(subject)%len(subjects)].compare(t, Plan{
			Mode: Random, Size: 64 + int(size)%8192, Threads: 1, Special: how&1 != 0,
			seed: uint64(how), choices: choices, place: placement{edge(how >> 1 % 3), int(how >> 3)},
		})
	})
}
