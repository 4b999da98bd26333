package kernels_test

import (
	"slices"
	"testing"

	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/kernels"
)

// subjects lists every public function that calls a kernel itself, and Activate.
var subjects = slices.Concat(conv3x3Subjects, convertSubjects, batchNormSubjects, elementwiseSubjects(), transposeSubjects, packetSubjects, packSubjects, matMulSubjects, reduceSubjects)

func TestHarness(t *testing.T)      { harness.Test(t, subjects, kernels.GeneratedKernels) }
func TestRuntimeTools(t *testing.T) { harness.UnderRuntimeTools(t, subjects) }
func TestRaceDetector(t *testing.T) { harness.RaceDetector(t, subjects) }

func BenchmarkCollectorWait(b *testing.B) { harness.CollectorWait(b, subjects) }

func FuzzConvert(f *testing.F)     { harness.Fuzz(f, convertSubjects) }
func FuzzElementwise(f *testing.F) { harness.Fuzz(f, elementwiseSubjects()) }
func FuzzBatchNorm(f *testing.F)   { harness.Fuzz(f, batchNormSubjects) }
func FuzzTranspose(f *testing.F)   { harness.Fuzz(f, transposeSubjects) }
func FuzzPackets(f *testing.F)     { harness.Fuzz(f, packetSubjects) }
func FuzzPack(f *testing.F)        { harness.Fuzz(f, packSubjects) }
func FuzzConv3x3(f *testing.F)     { harness.Fuzz(f, conv3x3Subjects) }
func FuzzMatMul(f *testing.F)      { harness.Fuzz(f, matMulSubjects) }
func FuzzReduce(f *testing.F)      { harness.Fuzz(f, reduceSubjects) }
