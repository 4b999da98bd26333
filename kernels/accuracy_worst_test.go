package kernels_test

import "github.com/avokern/avokern/internal/accuracy"

// worstInputs holds where each function's error is largest, so that every run
// tries them. Its lines are those that the full sweep logs:
//
//	go test ./kernels -run Accuracy -exhaustive -timeout 2h -v | grep -o '".*ULP on.*'
var worstInputs = map[string][]accuracy.Args{}
