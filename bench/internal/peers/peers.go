// Package peers installs, builds and runs the programs under workers/: one for
// each library that we compare with, and one for the machine's limit.
package peers

import (
	"fmt"
	"slices"
	"strings"
)

// A Peer says how to install, build and run the worker in workers/<Name>.
type Peer struct {
	Name string

	packages  []string // from conda-forge
	python    bool     // the worker is main.py, and not the folder's C++ files
	flags     []string // for the C++ compiler
	avx2Flags []string // added to flags under the AVX2 cap
	env       []string
	avx2Env   []string // added to env under the AVX2 cap
}

// All lists the libraries that we compare with.
var All = []Peer{
	{
		Name:     "onednn",
		packages: []string{"onednn=3.13"},
		flags:    []string{"-ldnnl"},
		avx2Env:  []string{"ONEDNN_MAX_CPU_ISA=AVX2"},
	},
	{
		Name:     "libxsmm",
		packages: []string{"libxsmm=1.17"},
		flags:    []string{"-lxsmm"},
		avx2Env:  []string{"LIBXSMM_TARGET=hsw"},
	},
	{
		Name:     "pytorch",
		packages: []string{"pytorch-cpu=2.14", "python=3.13", "numpy"},
		python:   true,
		// PyTorch allocates its results. Unless malloc keeps what is freed,
		// every call pays for page faults. Its caches of small chunks must go
		// too: they hold the offcuts of an aligned block, and a block without
		// them is too short to serve the same request again.
		env: []string{
			"MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=68719476736",
			"GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
		},
		avx2Env: []string{"ATEN_CPU_CAPABILITY=avx2", "ONEDNN_MAX_CPU_ISA=AVX2", "MKL_ENABLE_INSTRUCTIONS=AVX2"},
	},
}

// Limit runs the bare loops. It needs a compiler and nothing installed.
var Limit = Peer{
	Name:      "limit",
	flags:     []string{"-march=native"},
	avx2Flags: []string{"-mno-avx512f"},
}

// Names returns the names of All, separated by commas.
func Names() string {
	var names []string
	for _, p := range All {
		names = append(names, p.Name)
	}
	return strings.Join(names, ",")
}

// Select returns the peers in a list of names separated by commas, or "none".
func Select(list string) ([]Peer, error) {
	if list == "none" {
		return nil, nil
	}
	var selected []Peer
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(All, func(p Peer) bool { return p.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown peer %q: choose from %s, or none", name, Names())
		}
		selected = append(selected, All[i])
	}
	return selected, nil
}
