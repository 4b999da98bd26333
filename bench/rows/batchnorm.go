package rows

import (
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/shm"
)

func init() { register(batchNormRows) }

// The words of a batch-norm row's name, which the workers read too.
const (
	backward  = "backward"
	forward   = "forward"
	inference = "inference"

	nchw    = "nchw"
	nhwc    = "nhwc"
	blocked = "blocked"

	plain        = "plain"
	relu         = "relu"
	reluResidual = "relu+residual"
)

type bnShape struct{ n, c, h, w int }

var bnShapes = []bnShape{
	// ResNet-50 at batch 32.
	{32, 64, 112, 112}, {32, 64, 56, 56}, {32, 256, 56, 56}, {32, 128, 28, 28}, {32, 512, 28, 28},
	{32, 256, 14, 14}, {32, 1024, 14, 14}, {32, 512, 7, 7}, {32, 2048, 7, 7},
	// Small and odd.
	{1, 64, 56, 56}, {8, 24, 13, 17}, {4, 3, 33, 35}, {2, 100, 9, 9}, {32, 1000, 1, 1}, {256, 512, 1, 1},
}

// bnShapesOfEveryFusion are also measured without ReLU and with a residual.
var bnShapesOfEveryFusion = []bnShape{{32, 512, 28, 28}, {32, 2048, 7, 7}, {8, 24, 13, 17}}

// A bnRow is the parameters of one batch-norm row.
type bnRow struct {
	bnShape
	direction, layout, fusion string
	typ                       shm.Type
	threads                   int
}

func batchNormRows(threads []int) []measure.Row {
	var rows []measure.Row
	for _, direction := range []string{backward, forward, inference} {
		for _, typ := range []shm.Type{shm.F32, shm.BF16} {
			for _, layout := range []string{nchw, nhwc, blocked} {
				for _, shape := range bnShapes {
					r := bnRow{bnShape: shape, direction: direction, typ: typ, layout: layout}
					rows = append(rows, r.variants(threads)...)
				}
			}
		}
	}
	return rows
}

// variants returns r with each fusion that its shape has and each thread count.
func (r bnRow) variants(threads []int) []measure.Row {
	if len(r.arrangements()) == 0 {
		return nil
	}
	fusions := []string{relu}
	if slices.Contains(bnShapesOfEveryFusion, r.bnShape) {
		fusions = append(fusions, plain, reluResidual)
	}
	group := fmt.Sprintf("bn/%s/%s", r.direction, r.typ)
	var rows []measure.Row
	for _, r.fusion = range fusions {
		for _, r.threads = range threads {
			rows = append(rows, measure.Row{
				Name:    fmt.Sprintf("%s/%s/%dx%dx%dx%d/%s/t%d", group, r.layout, r.n, r.c, r.h, r.w, r.fusion, r.threads),
				Group:   group,
				Threads: r.threads,
				Rule:    measure.Rule{Speedup: 2, Share: 0.75},
				Setup:   r.setup,
			})
		}
	}
	return rows
}

// arrangements returns those that r's layout allows, narrowest block first.
func (r bnRow) arrangements() []arrangement {
	if r.layout != blocked {
		return []arrangement{arrangementNamed(r.layout, r.c)}
	}
	return slices.DeleteFunc(slices.Clone(blockedArrangements), func(a arrangement) bool { return r.c%a.block != 0 })
}
