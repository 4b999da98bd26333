package kernels

import (
	"fmt"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/slicejob"
)

// An ActivationKind is the formula of an [Activation].
type ActivationKind int

// The activations, with the slice function that computes each.
const (
	ActIdentity      ActivationKind = iota // x
	ActReLU                                // [ReLU]
	ActBounded                             // min(B, max(0, x)), by [ClampScalar]
	ActDoublyBounded                       // min(B, max(A, x)), by [ClampScalar]
	ActLeakyReLU                           // [LeakyReLU] with A
	ActELU                                 // [ELU] with A
	ActSoftplus                            // [Softplus]
	ActSigmoid                             // [Sigmoid]
	ActTanh                                // A·tanh(B·x), by [ScaledTanh]; set both
	ActHardSwish                           // [HardSwish]
	ActGELU                                // [GELU]
	ActSiLU                                // [SiLU]
	ActAffine                              // A·x + B, by [Affine]
	ActAbs                                 // [Abs]
	ActSquare                              // [Square]
	ActSqrt                                // [Sqrt]
)

// String returns the name of the constant.
func (k ActivationKind) String() string {
	return enumName("ActivationKind", int(k), "ActIdentity", "ActReLU", "ActBounded", "ActDoublyBounded", "ActLeakyReLU", "ActELU",
		"ActSoftplus", "ActSigmoid", "ActTanh", "ActHardSwish", "ActGELU", "ActSiLU", "ActAffine", "ActAbs", "ActSquare", "ActSqrt")
}

// An Activation is an activation function as a value. The zero value is the
// identity.
type Activation struct {
	Kind ActivationKind
	A, B float32 // the parameters of the kinds that have any
}

// Activate sets dst[i] to the activation of x[i], with the error and the special
// values of the kind's slice function. It panics on an unknown kind.
func Activate(dst, x []float32, act Activation) {
	job := slicejob.New("kernels: Activate", mem.Bytes(dst), len(dst))
	job.Read("x", x)
	switch act.Kind {
	case ActIdentity:
		Copy(dst, x)
	case ActReLU:
		ReLU(dst, x)
	case ActBounded:
		ClampScalar(dst, x, 0, act.B)
	case ActDoublyBounded:
		ClampScalar(dst, x, act.A, act.B)
	case ActLeakyReLU:
		LeakyReLU(dst, x, act.A)
	case ActELU:
		ELU(dst, x, act.A)
	case ActSoftplus:
		Softplus(dst, x)
	case ActSigmoid:
		Sigmoid(dst, x)
	case ActTanh:
		ScaledTanh(dst, x, act.A, act.B)
	case ActHardSwish:
		HardSwish(dst, x)
	case ActGELU:
		GELU(dst, x)
	case ActSiLU:
		SiLU(dst, x)
	case ActAffine:
		Affine(dst, x, act.A, act.B)
	case ActAbs:
		Abs(dst, x)
	case ActSquare:
		Square(dst, x)
	case ActSqrt:
		Sqrt(dst, x)
	default:
		job.Refuse(fmt.Sprintf("act.Kind is %d, need one of the Act constants", act.Kind))
	}
}
