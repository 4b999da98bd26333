// Package avokern holds the line that runs the generator. The library is
// [github.com/avokern/avokern/kernels].
package avokern

//go:generate go run ./gen kernels
