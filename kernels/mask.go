package kernels

// A Mask holds one bit for each element: element i is bit i%8 of byte i/8.
// [BatchNormTensors] says how a batch norm orders the elements of its mask.
type Mask []byte
