package kernels

import "github.com/avokern/avokern/internal/isa"

// An ISA is the instruction set that kernels run on.
type ISA int

// The instruction sets.
const (
	PureGo = ISA(isa.PureGo) // plain Go, on any processor
	AVX2   = ISA(isa.AVX2)   // with FMA, F16C and BMI2
	AVX512 = ISA(isa.AVX512) // F, DQ, BW and VL
)

// String returns "purego", "avx2" or "avx512".
func (i ISA) String() string { return isa.Level(i).String() }

// ActiveISA returns the instruction set in use: the best that the processor
// has. GODEBUG=cpu.avx512f=off and GODEBUG=cpu.avx2=off step down, and the
// purego build tag leaves the assembly out.
func ActiveISA() ISA { return ISA(isa.Active) }
