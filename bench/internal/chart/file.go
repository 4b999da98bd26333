package chart

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Load reads a file that Append wrote.
func Load(path string) (Measurements, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Measurements{}, err
	}
	m, err := Parse(string(text))
	if err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Append adds a machine's records to a file, and makes the file if there is none.
// A row that the file has already is replaced.
func Append(path string, machine Machine, records ...Record) error {
	m, err := Load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := m.setMachine(machine); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, r := range records {
		m.Add(r)
	}
	text := fmt.Appendln(nil, m.Machine)
	for _, r := range m.Records {
		text = fmt.Appendln(text, r)
	}
	// A run that is interrupted here must not lose the earlier ones.
	if err := os.WriteFile(path+".new", text, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
