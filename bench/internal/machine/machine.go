// Package machine reads what Linux says about the processor.
package machine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// LastLevelCache returns the size in bytes of the first core's largest cache.
func LastLevelCache() (int, error) {
	files, err := filepath.Glob("/sys/devices/system/cpu/cpu0/cache/index*/size")
	if err != nil {
		return 0, err
	}
	largest := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return 0, err
		}
		var kib int
		if _, err := fmt.Sscanf(string(text), "%dK", &kib); err != nil {
			return 0, fmt.Errorf("%s: %w", file, err)
		}
		largest = max(largest, kib<<10)
	}
	if largest == 0 {
		return 0, errors.New("the kernel lists no processor caches, and the limit depends on their size")
	}
	return largest, nil
}

// Describe returns a line that names the processor.
func Describe() (string, error) {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		return "", err
	}
	field := func(name string) string {
		if match := regexp.MustCompile(`(?m)^` + name + `\s*: (.*)$`).FindSubmatch(info); match != nil {
			return strings.Join(strings.Fields(string(match[1])), " ")
		}
		return "unknown"
	}
	cache, err := LastLevelCache()
	return fmt.Sprintf("%s (family %s, model %s), %d logical processors, %d MiB last-level cache",
		field("model name"), field("cpu family"), field("model"), runtime.NumCPU(), cache>>20), err
}
