//go:build !unix

package harness

// Without mmap, the guard values are all that protects an argument.

func mapRegion(size int) region { return region{memory: make([]byte, size)} }

func (r *region) release()         {}
func (r *region) setWritable(bool) {}
