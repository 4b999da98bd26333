package rows

import (
	"math"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(linearRows) }

// linearRows times a layer with packed weights, a bias and GELU.
func linearRows(threads []int) []measure.Row {
	var rows []measure.Row
	for _, p := range transformerShapes() {
		row := measure.Row{
			Name: "linear/f32/" + p.String(), Group: "linear/f32 (target 1.3x)",
			Rule: levelWithPeers, Beside: []string{peers.OneDNN}, Operations: p.operations(),
		}
		// PyTorch keeps a layer's weights as n×k.
		rows = append(rows, productRows(row, threads, p.withTransB().withPacked().setupLinear)...)
	}
	return rows
}

func (p productShape) setupLinear(s source, threads int) (measure.Case, error) {
	// The sums then have variance 1, which is where GELU bends.
	bound := float32(math.Sqrt(3 / float64(p.k)))
	work := product{p, s.uniform(p.m*p.k, -bound, bound), s.normal(shm.F32, p.k*p.n), s.New(shm.F32, p.m*p.n)}
	bias := s.uniform(p.n, -1, 1)
	ours, err := multiply[float32, float32, float32](work, kernels.MatMulOptions{
		Bias: shm.View[float32](bias), Activation: kernels.Activation{Kind: kernels.ActGELU}, Threads: threads,
	})
	form := work.form("linear", ours)
	form.Request.Args["bias"] = bias
	return fusedMultiplyAdd.against(form, p.operations()), err
}
