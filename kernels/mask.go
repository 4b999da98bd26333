package kernels

// A Mask holds one bit for each element: element i is bit i%8 of byte i/8, and
// the last byte's spare bits are zero. [BatchNormTensors] says how a batch norm
// orders the elements of its mask.
type Mask []byte

// MaskLen returns the bytes in the mask of n elements.
func MaskLen(n int) int { return (n + 7) / 8 }

// At returns element i.
func (m Mask) At(i int) bool { return m[i>>3]>>(i&7)&1 != 0 }
