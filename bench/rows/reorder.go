package rows

import (
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(reorderRows)) }

// A reorderSet is each pair of layouts, in both directions, at each shape.
type reorderSet struct {
	pairs  [][2]string
	shapes []bnShape
}

var (
	// ResNet-50's activations: beyond the cache, with small planes, and of one image.
	commonReorders = reorderSet{
		[][2]string{{nchw, nhwc}, {nchw, "block8"}, {nchw, "block16"}, {nhwc, "block16"}},
		[]bnShape{{32, 64, 56, 56}, {32, 256, 14, 14}, {32, 512, 7, 7}, {1, 128, 28, 28}},
	}
	rareReorders = reorderSet{
		[][2]string{{nhwc, "block8"}, {"block8", "block16"}, {nchw, "block32"}, {nhwc, "block64"}},
		[]bnShape{{32, 256, 14, 14}},
	}
	imageReorders = reorderSet{[][2]string{{nchw, nhwc}}, []bnShape{{32, 3, 224, 224}}}
	byteReorders  = reorderSet{[][2]string{{nchw, nhwc}, {nchw, "block16"}}, []bnShape{{32, 256, 14, 14}}}
)

func reorderRows() []measure.Row {
	return slices.Concat(
		reorders[float32](shm.F32, commonReorders, rareReorders, imageReorders),
		reorders[kernels.BF16](shm.BF16, commonReorders, rareReorders, imageReorders),
		reorders[uint8](shm.Byte, byteReorders, imageReorders),
	)
}

func reorders[T kernels.Element](typ shm.Type, sets ...reorderSet) []measure.Row {
	var rows []measure.Row
	for _, set := range sets {
		for _, pair := range set.pairs {
			for _, shape := range set.shapes {
				a, b := arrangementNamed(pair[0], shape.c), arrangementNamed(pair[1], shape.c)
				rows = append(rows, reorderRow[T](typ, a, b, shape), reorderRow[T](typ, b, a, shape))
			}
		}
	}
	return rows
}

func reorderRow[T kernels.Element](typ shm.Type, from, to arrangement, shape bnShape) measure.Row {
	name := fmt.Sprintf("%s-%s/%dx%dx%dx%d", from.name, to.name, shape.n, shape.c, shape.h, shape.w)
	return movementRow("reorder/"+string(typ), name, besidePeers, func(s source) (movement, error) {
		n := shape.n * shape.c * shape.h * shape.w
		src, dst := s.arbitrary(typ, n), s.New(typ, n)
		srcSlice, dstSlice := shm.View[T](src), shm.View[T](dst)
		sizes := kernels.Shape{N: shape.n, C: shape.c, H: shape.h, W: shape.w}
		return movement{
			ours: func() error { return kernels.Reorder(dstSlice, to.layout, srcSlice, from.layout, sizes) },
			request: peers.Request{Op: "reorder", Args: map[string]any{
				"type": typ, "n": shape.n, "c": shape.c, "h": shape.h, "w": shape.w,
				"src": src, "from": from.name, "from_block": from.block,
				"dst": dst, "to": to.name, "to_block": to.block,
			}},
			dst: dst, bytes: 2 * len(dst.Bytes),
		}, nil
	})
}
