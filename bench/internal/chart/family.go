package chart

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

// A family is one line of the chart.
type family struct {
	title string
	rows  *regexp.Regexp
}

var families = []family{
	{"Batch norm", regexp.MustCompile(`^bn/`)},
	{"Math functions", regexp.MustCompile(`^math/`)},
	{"Transposes", regexp.MustCompile(`^transpose/`)},
	{"Reorders", regexp.MustCompile(`^reorder/`)},
	{"Float32 product", regexp.MustCompile(`^matmul/f32/`)},
	{"Linear layer", regexp.MustCompile(`^linear/`)},
	// The rows with a wrong hint, a0 and b0, have no sparse operand.
	{"Sparse product", regexp.MustCompile(`^sparse/\w+/[ab][1-9]`)},
	{"Indirect convolution", regexp.MustCompile(`^conv/`)},
	{"Winograd convolution", regexp.MustCompile(`^conv3x3/`)},
	{"Your own kernels", regexp.MustCompile(`^fused/`)},
	{"Training step", regexp.MustCompile(`^train/`)},
}

// peerTitles spells the peers' names as their makers do.
var peerTitles = map[string]string{
	"onednn": "oneDNN", "libxsmm": "LIBXSMM", "openblas": "OpenBLAS",
	"pytorch": "PyTorch", "tensorflow": "TensorFlow", "sleef": "SLEEF",
}

// A summary describes a family's ratios: the fastest peer's time over ours.
type summary struct {
	title           string
	rows            int
	low, mean, high float64
	peers           []string
}

// summarize returns a summary of each family that has records.
func summarize(records []Record) []summary {
	var summaries []summary
	for _, f := range families {
		if s := f.summarize(records); s.rows > 0 {
			summaries = append(summaries, s)
		}
	}
	return summaries
}

func (f family) summarize(records []Record) summary {
	s := summary{title: f.title, low: math.Inf(1)}
	var logs float64
	for _, r := range records {
		if !f.rows.MatchString(r.Row) {
			continue
		}
		ratio := r.Peer / r.Ours
		s.rows, s.low, s.high = s.rows+1, min(s.low, ratio), max(s.high, ratio)
		logs += math.Log(ratio)
		for _, name := range r.Peers {
			s.peers = append(s.peers, cmp.Or(peerTitles[name], name))
		}
	}
	slices.Sort(s.peers)
	s.mean, s.peers = math.Exp(logs/float64(s.rows)), slices.Compact(s.peers)
	return s
}
