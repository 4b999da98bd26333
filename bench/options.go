package main

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/avokern/avokern/bench/internal/peers"
)

type options struct {
	filter   *regexp.Regexp
	threads  []int
	peers    []peers.Peer
	perRow   time.Duration
	capAVX2  bool
	markdown bool
	verbose  bool
	list     bool
	save     string
	chart    string
	from     string
}

func parseOptions() (o options, err error) {
	filter := flag.String("run", "", "measure only the rows whose names match this `regexp`")
	threads := flag.String("threads", "1,2", "thread `counts`, separated by commas")
	peerNames := flag.String("peers", peers.Names(), "peers' `names`, separated by commas, or none")
	flag.DurationVar(&o.perRow, "time", 200*time.Millisecond, "time to spend on a row; large rows take longer")
	flag.BoolVar(&o.capAVX2, "avx2", false, "keep every contestant and the limit to AVX2")
	flag.BoolVar(&o.markdown, "markdown", false, "print Markdown")
	flag.BoolVar(&o.verbose, "v", false, "print the time and error of every contestant, block and method")
	flag.BoolVar(&o.list, "list", false, "print the rows' names and measure nothing")
	flag.StringVar(&o.save, "save", "", "add the rows that have a peer to this `file`")
	flag.StringVar(&o.chart, "chart", "", "draw the rows in this SVG `file`")
	flag.StringVar(&o.from, "from", "", "measure nothing, and draw -chart from this `file` that -save wrote")
	flag.Parse()

	if flag.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q: choose rows with -run", flag.Arg(0))
	}
	if o.from != "" && (o.chart == "" || flag.NFlag() > 2) {
		return o, errors.New("-from needs -chart, and takes no other flag")
	}
	if o.from != "" {
		return o, nil
	}
	if o.filter, err = regexp.Compile(*filter); err != nil {
		return o, fmt.Errorf("-run: %w", err)
	}
	if o.threads, err = parseThreads(*threads, runtime.NumCPU()); err != nil {
		return o, err
	}
	o.peers, err = peers.Select(*peerNames)
	return o, err
}

// parseThreads refuses more threads than processors: the peers' spinning
// threads would then wait for each other's time slices.
func parseThreads(list string, processors int) ([]int, error) {
	var counts []int
	for word := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > processors {
			return nil, fmt.Errorf("-threads: got %q, need a number from 1 to %d, the processors here", word, processors)
		}
		counts = append(counts, n)
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}
