package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/fuse"
)

// files holds the contents of some files of one folder, by name.
type files map[string][]byte

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// readOwnFiles returns the source files that begin with our header, undoing what
// an editor or a checkout may have done to their line ends.
func readOwnFiles(folder string) (files, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	own := files{}
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if !entry.Type().IsRegular() || extension != ".go" && extension != ".s" || !strings.HasPrefix(entry.Name(), "zavokern") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
		if bytes.HasPrefix(text, []byte(emit.Header(fuse.Generator)+"\n")) {
			own[entry.Name()] = text
		}
	}
	return own, nil
}

// staleNames returns the files to write or remove. It refuses to touch another's.
func staleNames(folder string, have, want files) (stale []string, err error) {
	for _, name := range want.names() {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); have[name] == nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s:1:1: avokern did not generate this file, and needs its name; rename or remove it", path)
		}
		if !bytes.Equal(have[name], want[name]) {
			stale = append(stale, name)
		}
	}
	for _, name := range have.names() {
		if want[name] == nil {
			stale = append(stale, name)
		}
	}
	return stale, nil
}

func reportStale(folder string, stale []string) error {
	var problems []error
	for _, name := range stale {
		problems = append(problems, fmt.Errorf("%s is stale; run go generate", filepath.Join(folder, name)))
	}
	return errors.Join(problems...)
}

// replace writes every new file aside before it moves any into place, so that a
// full disk leaves the old ones as they were.
func replace(folder string, stale []string, want files) error {
	if len(stale) == 0 {
		return nil
	}
	aside, err := os.MkdirTemp(folder, ".avokern")
	if err != nil {
		return err
	}
	defer os.RemoveAll(aside)
	for _, name := range stale {
		if err := os.WriteFile(filepath.Join(aside, name), want[name], 0o666); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if path := filepath.Join(folder, name); want[name] == nil {
			err = os.Remove(path)
		} else {
			err = os.Rename(filepath.Join(aside, name), path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
