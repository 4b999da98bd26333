// Command gen writes the generated files of package kernels into the folder
// given as its argument. Run it through "go generate ./...".
package main

import (
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/avokern/avokern/gen/batchnorm"
	"github.com/avokern/avokern/gen/convert"
	"github.com/avokern/avokern/gen/elementwise"
	"github.com/avokern/avokern/gen/emit"
	"github.com/avokern/avokern/gen/matmul"
	"github.com/avokern/avokern/gen/pack"
	"github.com/avokern/avokern/gen/packet"
	"github.com/avokern/avokern/gen/softmax"
	"github.com/avokern/avokern/gen/transpose"
	"github.com/avokern/avokern/gen/winograd"
)

func generate() (map[string][]byte, error) {
	const internal = "github.com/avokern/avokern/internal/"
	families := []emit.File{
		{Name: "zkernels_amd64.s", Kernels: slices.Concat(batchnorm.Kernels(), convert.Kernels(), packet.Kernels(), transpose.Kernels(1, 2, 4, 8))},
		{Name: "zkernels_move_amd64.s", Kernels: slices.Concat(transpose.Kernels(16, 32), transpose.StreamKernels(1, 2, 4, 8, 16, 32), transpose.RowKernels())},
		{Name: "zkernels_matmul_amd64.s", Kernels: append(matmul.FloatKernels(), softmax.Kernel), Imports: []string{internal + "matmul"}},
		{Name: "zkernels_winograd_amd64.s", Kernels: winograd.Kernels(), Imports: []string{internal + "winograd"}},
		{Name: "zkernels_int8_amd64.s", Kernels: matmul.IntegerKernels()},
		{Name: "zkernels_pack_amd64.s", Kernels: pack.Kernels(), Imports: []string{internal + "packing"}},
	}
	files, err := emit.Package("kernels", append(families, elementwise.Files()...))
	if err != nil {
		return nil, err
	}
	functions, err := elementwise.GoFiles()
	maps.Copy(files, functions)
	return files, err
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("gen: ")
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FOLDER")
	}
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), text, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
