package kernels_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

func TestBlockedMaskFollowsY(t *testing.T) {
	eachRandomModel(t, 200, 8000, blockedMask[float32], blockedMask[kernels.BF16])
}

func blockedMask[T kernels.Float](t *testing.T, r *rand.Rand, m *bnModel) {
	config := m.BatchNormConfig
	for config.Layout < kernels.Blocked8 {
		config = randomConfig(r, 8000)
	}
	config.ReLU = kernels.ReLUFromMask
	bn, ts := build[T](t, randomModel(r, config))
	must(t, bn.Forward(ts))
	if 8*len(ts.Mask) != len(ts.Y) {
		t.Fatalf("%+v: %d bytes of mask for %d elements", config, len(ts.Mask), len(ts.Y))
	}
	for i, y := range ts.Y { // the rim is NaN, and its bits stay clear
		if open := ts.Mask[i/8]>>(i%8)&1 != 0; open != (fromElem(y) > 0) {
			t.Fatalf("%+v: bit %d is %t for the output %v", config, i, open, y)
		}
	}
}

// TestMaskFormat pins the order of the opaque masks, which users may have stored.
// A change that fails it needs a migration, not new digests.
func TestMaskFormat(t *testing.T) {
	pad := kernels.Padding{H: 1, W: 2}
	cases := []struct {
		config kernels.BatchNormConfig
		digest string
	}{
		{kernels.BatchNormConfig{N: 7, C: 5, H: 7, W: 7}, "6f8a19157599"},
		{kernels.BatchNormConfig{N: 8, C: 5, H: 7, W: 7}, "e3c60c28ff57"},
		{kernels.BatchNormConfig{N: 8, C: 7, H: 3, W: 3}, "f667469720cf"},
		{kernels.BatchNormConfig{N: 8, C: 2, H: 15, W: 17}, "515eeadf2a59"},
		{kernels.BatchNormConfig{N: 8, C: 2, H: 1, W: 257}, "b9948d868702"},
		{kernels.BatchNormConfig{N: 8, C: 2, H: 1, W: 1020}, "fe222b2cd751"},
		{kernels.BatchNormConfig{N: 8, C: 2, H: 1, W: 1028}, "4e412b22e65b"},
		{kernels.BatchNormConfig{N: 8, C: 2, H: 28, W: 28}, "70611da20973"},
		{kernels.BatchNormConfig{N: 8, C: 3, H: 5, W: 5, PadOut: pad}, "ca8a50c834cc"},
		{kernels.BatchNormConfig{N: 2, C: 3, H: 9, W: 9, StrideH: 2, StrideW: 2}, "dae033ca992e"},
		{kernels.BatchNormConfig{N: 9, C: 13, H: 1, W: 1}, "1d6bd2066e78"},
		{kernels.BatchNormConfig{N: 3, C: 63, H: 3, W: 3, Layout: kernels.NHWC}, "c4b115789ba7"},
		{kernels.BatchNormConfig{N: 3, C: 65, H: 3, W: 3, Layout: kernels.NHWC}, "b844b7ecea6b"},
		{kernels.BatchNormConfig{N: 3, C: 3, H: 4, W: 5, Layout: kernels.NHWC, PadIn: pad}, "89902f81b58a"},
		{kernels.BatchNormConfig{N: 3, C: 3, H: 4, W: 5, Layout: kernels.NHWC, StrideW: 2}, "52274c0c2b78"},
		{kernels.BatchNormConfig{N: 3, C: 24, H: 4, W: 5, Layout: kernels.NHWC, PadOut: pad}, "525992095e94"},
	}
	harness.EachTarget(t, func(t *testing.T) {
		for _, c := range cases {
			c.config.ReLU = kernels.ReLUFromMask
			if f32, bf16 := maskDigest[float32](t, c.config), maskDigest[kernels.BF16](t, c.config); f32 != c.digest || bf16 != c.digest {
				t.Errorf("%+v: digests %s and %s, want %s", c.config, f32, bf16, c.digest)
			}
		}
	})
}

func maskDigest[T kernels.Float](t *testing.T, config kernels.BatchNormConfig) string {
	m := &bnModel{BatchNormConfig: config}
	for i := range m.inLen() {
		m.x = append(m.x, float64(uint32(i)*0x9E3779B1>>31)-0.5)
	}
	bn, ts := build[T](t, m)
	ts.RunningMean, ts.RunningVar = make([]float32, m.C), make([]float32, m.C)
	must(t, bn.Inference(ts))
	return fmt.Sprintf("%.6x", sha256.Sum256(ts.Mask))
}
