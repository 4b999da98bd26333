package purego

import (
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/winograd"
)

// Winograd is one of the transforms, on pixels of float32 or bf16.
type Winograd struct {
	Transform *winograd.Transform
	IsBF16    bool
}

// A square holds some channels of up to 6×6 places.
type square [winograd.PatchSide][winograd.PatchSide][32]float32

// ToPlanes sets the planes to T·square·Tᵀ.
func (t Winograd) ToPlanes(w *winograd.Tiles) {
	side := len(t.Transform[0])
	for tile := range w.Count {
		for first := 0; first < w.Channels; first += 32 {
			var s square
			n := min(32, w.Channels-first)
			for i := range side * side {
				to := s[i/side][i%side][:n]
				copy(to, t.load(pixel(w, tile*side*side+i), first, to))
			}
			s.sandwich(winograd.PatchSide, side, func(i, j int) float32 { return float32(t.Transform[i][j]) })
			for i := range winograd.Planes {
				copy(planeRow(w, i, tile)[first:], s[i/winograd.PatchSide][i%winograd.PatchSide][:n])
			}
		}
	}
}

// FromPlanes sets the pixels to Tᵀ·square·T, or adds that to them.
func (t Winograd) FromPlanes(w *winograd.Tiles) {
	side := len(t.Transform[0])
	for tile := range w.Count {
		for first := 0; first < w.Channels; first += 32 {
			var s square
			n := min(32, w.Channels-first)
			for i := range winograd.Planes {
				copy(s[i/winograd.PatchSide][i%winograd.PatchSide][:n], planeRow(w, i, tile)[first:])
			}
			s.sandwich(side, winograd.PatchSide, func(i, j int) float32 { return float32(t.Transform[j][i]) })
			for i := range side * side {
				var buffer [32]float32
				to, values := pixel(w, tile*side*side+i), s[i/side][i%side][:n]
				for c, old := range t.load(to, first, buffer[:n*w.Add]) {
					values[c] += old
				}
				if t.IsBF16 {
					store[uint16](to, first, 1, values)
				} else {
					store[float32](to, first, 1, values)
				}
			}
		}
	}
}

func (t Winograd) load(pixel []byte, first int, buffer []float32) []float32 {
	if t.IsBF16 {
		return load[uint16](pixel, first, 1, buffer)
	}
	return load[float32](pixel, first, 1, buffer)
}

func pixel(w *winograd.Tiles, entry int) []byte {
	if w.Index[entry] < 0 {
		return w.Outside
	}
	return w.Pixels[int(w.Index[entry])*w.PixelStride:]
}

func planeRow(w *winograd.Tiles, plane, tile int) []float32 {
	return mem.Cast[float32](w.Planes[plane*w.PlaneStride+tile*w.RowStride:])[:w.Channels]
}

// sandwich sets s to M·s·Mᵀ, for a rows×cols matrix M. Each pass multiplies and transposes.
func (s *square) sandwich(rows, cols int, m func(i, j int) float32) {
	for _, width := range [2]int{cols, rows} {
		var product square
		for i := range rows {
			for k := range cols {
				factor := m(i, k)
				for j := 0; j < width && factor != 0; j++ {
					to := &product[j][i]
					for c, x := range &s[k][j] {
						to[c] += factor * x
					}
				}
			}
		}
		*s = product
	}
}
