// Command avokern turns scalar Go functions into functions on slices, with AVX2
// and AVX-512 assembly. Run it with -h, or see docs/fused.md.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"

	"github.com/avokern/avokern/gen/fuse"
	_ "github.com/avokern/avokern/kernels/fused" // so that "go get -tool" also fetches what generated code needs
)

const usage = `Usage: avokern [-check] [folder]

avokern generates a function on slices for each marked function of the package in
the folder, which is the current one by default:

	//go:generate go tool avokern

	//avokern:kernel Step
	//avokern:scalar rate
	func step(x, gradient, rate float32) float32 { return x - rate*gradient }

gives func Step(dst, x, gradient []float32, rate float32), with assembly, a test and
a benchmark, in files named zavokern*. It replaces and removes only its own files.

	-check	write nothing; name the stale files, and exit with 1 if there are any
	-h	print this text
`

func main() {
	flags := flag.NewFlagSet("avokern", flag.ContinueOnError)
	flags.Usage = func() {}
	check := flags.Bool("check", false, "")
	switch err := flags.Parse(os.Args[1:]); {
	case err == flag.ErrHelp:
		fmt.Print(usage)
		return
	case err != nil || flags.NArg() > 1:
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	if err := run(cmp.Or(flags.Arg(0), "."), *check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(folder string, check bool) error {
	have, err := readOwnFiles(folder)
	if err != nil {
		return err
	}
	want, err := fuse.Generate(folder, have.names())
	if err != nil {
		return err
	}
	if len(want) == 0 && len(have) == 0 {
		fmt.Fprintf(os.Stderr, "avokern: no function in %s is marked //avokern:kernel\n", folder)
	}
	stale, err := staleNames(folder, have, want)
	switch {
	case err != nil:
		return err
	case check:
		return reportStale(folder, stale)
	}
	return replace(folder, stale, want)
}
