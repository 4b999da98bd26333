package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/avokern/avokern/examples/fashion/network"
	"github.com/avokern/avokern/internal/harness"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

const side = network.Side

func idx(data []byte, sizes ...uint32) []byte {
	file := binary.BigEndian.AppendUint32(nil, 0x800+uint32(len(sizes)))
	for _, size := range sizes {
		file = binary.BigEndian.AppendUint32(file, size)
	}
	return append(file, data...)
}

func gzipped(data []byte) []byte {
	var b bytes.Buffer // which cannot fail
	w := gzip.NewWriter(&b)
	w.Write(data)
	w.Close()
	return b.Bytes()
}

// stripes returns the four files by name. Class 0 has noisy stripes across, and class 9 down.
func stripes(training, test int) map[string][]byte {
	r, files := rand.New(rand.NewPCG(1, 2)), map[string][]byte{}
	add := func(set string, n int) {
		gray, labels := make([]byte, n*side*side), make([]byte, n)
		for i := range labels {
			down := r.IntN(2)
			labels[i] = byte(9 * down)
			for p := range side * side {
				gray[i*side*side+p] = byte([2]int{p / side, p % side}[down]/2%2*180 + r.IntN(70))
			}
		}
		files[set+"-images-idx3-ubyte"] = idx(gray, uint32(n), side, side)
		files[set+"-labels-idx1-ubyte"] = idx(labels, uint32(n))
	}
	add("train", training)
	add("t10k", test)
	return files
}

func folderOf(t *testing.T, files map[string][]byte) string {
	folder := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// accuracies trains, and returns the percentage that ends each epoch.
func accuracies(t *testing.T, run func(io.Writer, string, int) error, files map[string][]byte, epochs int) (list []float64) {
	var out strings.Builder
	if err := run(&out, folderOf(t, files), epochs); err != nil {
		t.Fatal(err)
	}
	t.Log(out.String())
	for _, match := range regexp.MustCompile(`(?m)^test accuracy (\d+\.\d\d)%$`).FindAllStringSubmatch(out.String(), -1) {
		percent, _ := strconv.ParseFloat(match[1], 64)
		list = append(list, percent)
	}
	if len(list) != epochs || !strings.HasSuffix(out.String(), "%\n") || strings.Contains(out.String(), "NaN") {
		t.Fatalf("want a finite loss, and a line of accuracy at the end of each of %d epochs", epochs)
	}
	return list
}

func TestLearns(t *testing.T) {
	if harness.Emulated() || mem.RaceEnabled || kernels.ActiveISA() == kernels.PureGo {
		t.Skip("slow")
	}
	for name, run := range map[string]func(io.Writer, string, int) error{"float32": train[float32], "bf16": train[kernels.BF16]} {
		t.Run(name, func(t *testing.T) {
			// The test set ends with part of a batch, which must count once.
			if got := accuracies(t, run, stripes(10*batch, batch+7), 2)[1]; got < 95 || got > 100 {
				t.Errorf("the accuracy is %v%%, want 95 to 100", got)
			}
		})
	}
}

func TestGzippedSetsSmallerThanABatch(t *testing.T) {
	if harness.Emulated() {
		t.Skip("slow")
	}
	files := map[string][]byte{}
	for name, data := range stripes(3, 1) {
		files[name+".gz"] = gzipped(data)
	}
	accuracies(t, train[float32], files, 1)
}

func TestBadFilesSayHowToGetTheData(t *testing.T) {
	refuses := func(what, name, suffix string, data []byte) {
		t.Helper()
		files := stripes(3, 3)
		if delete(files, name); data != nil {
			files[name+suffix] = data
		}
		var out strings.Builder
		err := train[float32](&out, folderOf(t, files), 1)
		if err == nil || out.Len() > 0 {
			t.Fatalf("%s %s, and training began", name, what)
		}
		for _, words := range []string{name, "apt-get install", "dataset-fashion-mnist", "-data"} {
			if !strings.Contains(err.Error(), words) {
				t.Errorf("%s %s: the message %q lacks %q", name, what, err, words)
			}
		}
	}
	with := func(data []byte, at int, b byte) []byte {
		data = bytes.Clone(data)
		data[at] = b
		return data
	}
	for name, sound := range stripes(3, 3) {
		zipped := gzipped(sound)
		checksum := len(zipped) - 8
		refuses("is missing", name, "", nil)
		refuses("is empty", name, "", []byte{})
		refuses("ends in its header", name, "", sound[:6])
		refuses("is truncated", name, "", sound[:len(sound)-1])
		refuses("is too long", name, "", append(bytes.Clone(sound), 0))
		refuses("has another type", name, "", with(sound, 2, 0x0D))
		refuses("has no items", name, "", with(sound, 7, 0))
		refuses("promises billions of items", name, "", with(sound, 4, 0xFF))
		refuses("is not gzip", name, ".gz", sound)
		refuses("is truncated gzip", name, ".gz", zipped[:len(zipped)/2])
		refuses("has a wrong checksum", name, ".gz", with(zipped, checksum, ^zipped[checksum]))
	}
	refuses("has images of another size", "train-images-idx3-ubyte", "", idx(make([]byte, 3*32*32), 3, 32, 32))
	refuses("has an eleventh class", "train-labels-idx1-ubyte", "", idx([]byte{0, 10, 0}, 3))
	refuses("has too few labels", "t10k-labels-idx1-ubyte", "", idx([]byte{0, 0}, 2))
}
