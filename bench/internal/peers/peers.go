// Package peers installs, builds and runs the programs under workers/: one for
// each library that we compare with, and one for the machine's limit.
package peers

import (
	"fmt"
	"slices"
	"strings"
)

// A Peer says how to install, build and run the worker in workers/<Name>,
// unless it is a Go library.
type Peer struct {
	Name string
	// Module is the path of a Go library. It has no worker: the rows call it.
	Module string
	// OnDemand marks a peer that has an environment of its own, and is left
	// alone unless a row asks for it.
	OnDemand bool

	packages  []string // from conda-forge
	python    bool     // the worker is main.py, and not the folder's C++ files
	flags     []string // for the C++ compiler
	avx2Flags []string // added to flags under the AVX2 cap
	env       []string
	avx2Env   []string // added to env under the AVX2 cap
	hideEnv   string   // the prefix of the variables that the worker must not inherit
	// ownThreads marks a library whose threads are not OpenMP's. They would all
	// inherit the one core that OpenMP binds the first thread to.
	ownThreads bool
}

// The names of the peers that rows refer to.
const (
	OneDNN     = "onednn"
	Libmvec    = "libmvec"
	Vek        = "vek"
	SIMD       = "simd"
	PyTorch    = "pytorch"
	TensorFlow = "tensorflow"
	Gonum      = "gonum"
)

// The compiler's flags for a worker with vector code of its own.
var (
	native   = []string{"-march=native"}
	noAVX512 = []string{"-mno-avx512f"}
)

// keepFreedMemory is for the peers that allocate their results. Unless malloc
// keeps what is freed, every call pays for page faults. Its caches of small
// chunks must go too: they hold the offcuts of an aligned block, and a block
// without them is too short to serve the same request again.
var keepFreedMemory = []string{
	"MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=68719476736",
	"GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
}

// All lists the libraries that we compare with.
var All = []Peer{
	{
		Name:     OneDNN,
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
		Name:       "openblas",
		packages:   []string{"openblas=0.3.34"},
		flags:      []string{"-lopenblas"},
		ownThreads: true,
		// Some machines set these to hold OpenBLAS to an older processor's kernels.
		hideEnv: "OPENBLAS_",
		avx2Env: []string{"OPENBLAS_CORETYPE=Haswell"},
	},
	{
		Name:     PyTorch,
		packages: []string{"pytorch-cpu=2.14", "python=3.13", "numpy"},
		python:   true,
		env:      keepFreedMemory,
		avx2Env:  []string{"ATEN_CPU_CAPABILITY=avx2", "ONEDNN_MAX_CPU_ISA=AVX2", "MKL_ENABLE_INSTRUCTIONS=AVX2"},
	},
	{
		Name:       TensorFlow,
		OnDemand:   true,
		packages:   []string{"tensorflow-cpu=2.19"},
		python:     true,
		ownThreads: true,
		// Only the main arena keeps all that is freed, and its threads allocate too.
		env:     append([]string{"MALLOC_ARENA_MAX=1", "TF_CPP_MIN_LOG_LEVEL=2"}, keepFreedMemory...),
		avx2Env: []string{"ONEDNN_MAX_CPU_ISA=AVX2"},
	},
	{Name: "sleef", packages: []string{"sleef=3.9"}, flags: native, avx2Flags: noAVX512},
	{Name: Libmvec, flags: native, avx2Flags: noAVX512},
	// Both ask x/sys/cpu, so the GODEBUG setting that caps us caps them.
	{Name: Vek, Module: "github.com/viterin/vek"},
	{Name: SIMD, Module: "github.com/tphakala/simd"},
	{Name: Gonum, Module: "gonum.org/v1/gonum"},
}

// Limit runs the bare loops. It needs a compiler and nothing installed.
var Limit = Peer{Name: "limit", flags: native, avx2Flags: noAVX512}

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
