// Package interop holds examples that pass other libraries' data to package
// kernels without a copy.
package interop
