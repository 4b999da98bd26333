package chart

import (
	"encoding/xml"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

var testMachine = Machine{Processor: "A <fast> & new one", Target: "avx2"}

func TestRunsAddUp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.txt")
	records := []Record{
		{"bn/a", 1, 2, []string{"onednn"}},
		{"bn/b", 1e-9, 2.5e-9, []string{"pytorch", "onednn"}},
		{"bn/a", 1, 3, []string{"libxsmm"}},
	}
	for _, r := range records {
		if err := Append(path, testMachine, r); err != nil {
			t.Fatal(err)
		}
	}
	if err := Append(path, Machine{testMachine.Processor, "avx512"}, records[0]); err == nil {
		t.Error("a second target was accepted")
	}
	got, err := Load(path)
	if want := (Measurements{testMachine, records[1:]}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	for _, text := range []string{
		"bn/a 1 2 onednn",
		"machine avx2 p\nbn/a 1 2",
		"machine avx2 p\nbn/a NaN 2 onednn",
		"machine avx2 p\nbn/a 1 Inf onednn",
		"machine avx2 p\nbn/a 0 2 onednn",
	} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestSummary(t *testing.T) {
	got := summarize([]Record{
		{"bn/a", 2, 1, []string{"onednn"}},
		{"bn/b", 1, 8, []string{"pytorch", "onednn"}},
		{"sparse/f32/a0/64x64x64/t1", 1, 100, []string{"tensorflow"}},
	})
	if len(got) != 1 {
		t.Fatalf("got %+v, want batch norm alone", got)
	}
	if s := got[0]; s.low != 0.5 || s.high != 8 || !(math.Abs(s.mean-2) < 1e-12) || !slices.Equal(s.peers, []string{"PyTorch", "oneDNN"}) {
		t.Errorf("got %+v", s)
	}
}

func TestSVGIsWellFormed(t *testing.T) {
	m := Measurements{Machine: testMachine}
	if _, err := m.SVG(); err == nil {
		t.Error("an empty chart was drawn")
	}
	m.Add(Record{"bn/a", 1, 2, []string{"onednn"}})
	picture, err := m.SVG()
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(picture, new(struct{})); err != nil {
		t.Error(err)
	}
}
