package main

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/avokern/avokern/examples/fashion/network"
	"github.com/avokern/avokern/kernels"
)

const howToGet = `Fashion-MNIST (by Zalando Research) is the Debian and Ubuntu package dataset-fashion-mnist:
	sudo apt-get install --reinstall dataset-fashion-mnist
Or download its four files from https://github.com/zalandoresearch/fashion-mnist, and name their folder with -data.`

type dataset[T kernels.Float] struct {
	images kernels.Matrix[T] // one in each row
	labels []uint8
}

// load reads the set "train" or "t10k".
func load[T kernels.Float](folder, set string) (d dataset[T], err error) {
	const pixels = network.Side * network.Side
	path := filepath.Join(folder, set)
	gray, err := readIDX(path+"-images-idx3-ubyte", network.Side, network.Side)
	if err == nil {
		d.labels, err = readIDX(path + "-labels-idx1-ubyte")
	}
	if err == nil && (len(gray) != pixels*len(d.labels) || slices.Max(d.labels) >= network.Classes) {
		err = fmt.Errorf("%s-labels-idx1-ubyte does not hold a class from 0 to 9 for each of the %d images", path, len(gray)/pixels)
	}
	if err != nil {
		return d, fmt.Errorf("%w\n%s", err, howToGet)
	}

	var shades [256]T
	for i := range shades {
		shade := (float32(i)/255 - 0.286) / 0.353 // the training set's mean and deviation
		switch to := any(&shades[i]).(type) {
		case *float32:
			*to = shade
		case *kernels.BF16:
			*to = kernels.NewBF16(shade)
		}
	}
	d.images = kernels.Matrix[T]{Rows: len(d.labels), Cols: pixels, Data: make([]T, len(gray))}
	for i, g := range gray {
		d.images.Data[i] = shades[g]
	}
	return d, nil
}

// readIDX returns the bytes of an IDX file, gzipped or not, of one item or more of a shape.
func readIDX(path string, shape ...uint32) ([]byte, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		path += ".gz"
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var r io.Reader = file
	if filepath.Ext(path) == ".gz" {
		r, err = gzip.NewReader(file)
	}
	header := make([]uint32, 2+len(shape))
	if err == nil {
		err = binary.Read(r, binary.BigEndian, header)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if header[0] != 0x801+uint32(len(shape)) || header[1] == 0 || !slices.Equal(header[2:], shape) {
		return nil, fmt.Errorf("%s is damaged: its header is %v", path, header)
	}
	size := int64(header[1])
	for _, side := range shape {
		size *= int64(side)
	}
	data, err := io.ReadAll(io.LimitReader(r, size+1))
	if err == nil && int64(len(data)) != size {
		err = fmt.Errorf("its header promises %d bytes", size)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return data, nil
}
