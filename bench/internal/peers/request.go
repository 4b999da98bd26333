package peers

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Request describes an operation to a worker.
type Request struct {
	// Op names the adapter that handles the request. Without one, no worker does.
	Op string
	// Args holds numbers, words and tensors. None may print with a space.
	Args map[string]any
}

// String returns the request as a worker reads it: "op key=value ...".
func (r Request) String() string {
	words := []string{r.Op}
	for _, key := range slices.Sorted(maps.Keys(r.Args)) {
		words = append(words, fmt.Sprintf("%s=%v", key, r.Args[key]))
	}
	return strings.Join(words, " ")
}
