// Package special holds the float64 functions that package math lacks, or
// computes too loosely to round to float32. They are the pure Go kernels, and
// the references that the assembly is measured against.
//
// Arguments must be float32 values. Results are then within 0.02 float32 ULP,
// whether or not the compiler fuses multiplications and additions. They are not
// accurate to float64's last bit, nor far outside float32's range.
package special

// negligible is the relative size of the term that ends a series.
const negligible = 0x1p-44
