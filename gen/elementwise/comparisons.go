package elementwise

import (
	"fmt"

	"github.com/avokern/avokern/gen/vec"
)

func comparisons() []Function {
	list := []Function{
		{Name: "IsNaNMask", Args: oneInput, Body: vec.F32.IsNaN, Scalar: "IsNaN", Doc: `
sets element i of dst to whether x[i] is NaN. dst has MaskLen(len(x)) bytes.`},
		{Name: "IsZeroMask", Args: oneInput, Body: func(x vec.F32) vec.Mask { return x.Equal(0) }, Scalar: "IsZero", Doc: `
sets element i of dst to whether x[i] is ±0. dst has MaskLen(len(x)) bytes.`},
		{Name: "Select", Args: append([]Arg{{"mask", maskType}}, twoInputs...), Body: func(m vec.Mask, x, y vec.F32) vec.F32 { return m.Select(x, y) }, Doc: `
sets dst[i] to x[i] where element i of mask is set, and to y[i] elsewhere, bit
for bit. mask has MaskLen(len(dst)) bytes.`},
	}
	for _, c := range []struct {
		name, operator, forNaN string
		test                   func(vec.F32, vec.Operand) vec.Mask
	}{
		{"Equal", "==", "false", vec.F32.Equal}, {"NotEqual", "!=", "true", vec.F32.NotEqual},
		{"Less", "<", "false", vec.F32.Less}, {"LessEqual", "<=", "false", vec.F32.LessEqual},
		{"Greater", ">", "false", vec.F32.Greater}, {"GreaterEqual", ">=", "false", vec.F32.GreaterEqual},
	} {
		number := Function{
			Name: c.name, Args: twoInputs, Scalar: "OneIf" + c.name,
			Body: func(x, y vec.F32) vec.F32 { return c.test(x, y).Keep(1) },
			Doc:  fmt.Sprintf("sets dst[i] to 1 where x[i] %s y[i], and to 0 elsewhere.\nThe test is %s for NaN.", c.operator, c.forNaN),
		}
		mask := Function{
			Name: c.name + "Mask", Args: twoInputs, Scalar: c.name,
			Body: func(x, y vec.F32) vec.Mask { return c.test(x, y) },
			Doc:  fmt.Sprintf("sets element i of dst to x[i] %s y[i], which is %s for NaN.\ndst has MaskLen(len(x)) bytes.", c.operator, c.forNaN),
		}
		list = append(list, number, number.withScalars(c.name+"Scalar", "y"), mask, mask.withScalars(c.name+"ScalarMask", "y"))
	}
	return list
}
