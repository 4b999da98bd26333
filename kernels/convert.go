package kernels

import (
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/slicejob"
)

// ToBF16 rounds to nearest, ties to even:
//
//	for i, x := range src { dst[i] = B(NewBF16(x)) }
//
// B is [BF16] or another library's bfloat16 type. It panics if B is [F16], if
// the lengths differ, or if the slices overlap.
func ToBF16[B ~uint16](dst []B, src []float32) {
	refuseType[F16, B]("ToBF16", "dst")
	d := mem.Cast[uint16](dst)
	job := slicejob.New("kernels: ToBF16", mem.Bytes(dst), len(dst))
	job.ReadBytes("src", len(src), mem.Bytes(src), false)
	for job.Next() {
		toBF16(d[job.Lo:job.Hi], src[job.Lo:job.Hi], job.Stream)
	}
}

// ToBF16Trunc is [ToBF16] rounding toward zero, as [NewBF16Trunc] does.
func ToBF16Trunc[B ~uint16](dst []B, src []float32) {
	refuseType[F16, B]("ToBF16Trunc", "dst")
	d := mem.Cast[uint16](dst)
	job := slicejob.New("kernels: ToBF16Trunc", mem.Bytes(dst), len(dst))
	job.ReadBytes("src", len(src), mem.Bytes(src), false)
	for job.Next() {
		toBF16Trunc(d[job.Lo:job.Hi], src[job.Lo:job.Hi], job.Stream)
	}
}

// FromBF16 widens exactly:
//
//	for i, b := range src { dst[i] = BF16(b).Float32() }
//
// It panics as [ToBF16] does.
func FromBF16[B ~uint16](dst []float32, src []B) {
	refuseType[F16, B]("FromBF16", "src")
	s := mem.Cast[uint16](src)
	job := slicejob.New("kernels: FromBF16", mem.Bytes(dst), len(dst))
	job.ReadBytes("src", len(src), mem.Bytes(src), false)
	for job.Next() {
		fromBF16(dst[job.Lo:job.Hi], s[job.Lo:job.Hi], job.Stream)
	}
}

// ToF16 rounds to nearest, ties to even:
//
//	for i, x := range src { dst[i] = H(NewF16(x)) }
//
// H is [F16] or another library's half-precision type. It panics if H is
// [BF16], if the lengths differ, or if the slices overlap.
func ToF16[H ~uint16](dst []H, src []float32) {
	refuseType[BF16, H]("ToF16", "dst")
	d := mem.Cast[uint16](dst)
	job := slicejob.New("kernels: ToF16", mem.Bytes(dst), len(dst))
	job.ReadBytes("src", len(src), mem.Bytes(src), false)
	for job.Next() {
		toF16(d[job.Lo:job.Hi], src[job.Lo:job.Hi], job.Stream)
	}
}

// ToF16Trunc is [ToF16] rounding toward zero, as [NewF16Trunc] does.
func ToF16Trunc[H ~uint16](dst []H, src []float32) {
	refuseType[BF16, H]("ToF16Trunc", "dst")
	d := mem.Cast[uint16](dst)
	job := slicejob.New("kernels: ToF16Trunc", mem.Bytes(dst), len(dst))
	job.ReadBytes("src", len(src), mem.Bytes(src), false)
	for job.Next() {
		toF16Trunc(d[job.Lo:job.Hi], src[job.Lo:job.Hi], job.Stream)
	}
}

// FromF16 widens exactly:
//
//	for i, h := range src { dst[i] = F16(h).Float32() }
//
// It panics as [ToF16] does.
func FromF16[H ~uint16](dst []float32, src []H) {
	refuseType[BF16, H]("FromF16", "src")
	s := mem.Cast[uint16](src)
	job := slicejob.New("kernels: FromF16", mem.Bytes(dst), len(dst))
	job.ReadBytes("src", len(src), mem.Bytes(src), false)
	for job.Next() {
		fromF16(dst[job.Lo:job.Hi], s[job.Lo:job.Hi], job.Stream)
	}
}
