package emit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/internal/isa"
)

// crowded keeps more vectors, masks, constants and integers alive across a loop
// than any target has registers for. spillProgram has the same in Go.
func crowded(k *vec.Kernel) {
	const n = 40
	dst, src, one := k.SliceArg("dst", vec.Float32), k.SliceArg("src", vec.Float32), k.Whole(1)
	var sums []vec.F32
	var masks []vec.Mask
	var indices []vec.Int
	for i := range n {
		x := src.Skip(i).Load(one)
		sums, masks, indices = append(sums, one.Var(x)), append(masks, x.NotLessEqual(k.Const(2))), append(indices, k.Int(i))
	}
	k.Repeat(k.Int(3), func() {
		for i, sum := range sums {
			x := src.At(indices[i]).Load(one).Where(masks[(i+1)%n])
			sum.Set(x.MulAdd(k.Const(float32(i)), sum))
			k.Rarely(indices[i].HasAny(1), func() { sum.Set(sum.Add(sums[(i+7)%n])) })
			indices[i].Advance(vec.Imm(3))
		}
	})
	for i, sum := range sums {
		dst.Skip(16*i).Store(one, sum)
	}
}

const spillProgram = `package main

import "fmt"

func crowdedAVX2(dst, src []float32)
func crowdedAVX512(dst, src []float32)

func main() {
	const n = 40
	dst, src := make([]float32, 16*n), make([]float32, 100)
	for i := range src {
		src[i] = float32(i * i %% 7)
	}
	crowded%s(dst, src)
	for lane := range %d {
		var sums [n]float32
		copy(sums[:], src[lane:])
		for round := range 3 {
			for i := range sums {
				index := i + 3*round
				if src[(i+1)%%n+lane] > 2 {
					sums[i] += src[index+lane] * float32(i)
				}
				if index&1 != 0 {
					sums[i] += sums[(i+7)%%n]
				}
			}
		}
		for i, want := range sums {
			if got := dst[16*i+lane]; got != want {
				panic(fmt.Sprint("sum ", i, " lane ", lane, " is ", got, ", want ", want))
			}
		}
	}
}
`

func TestSpilledKernelRuns(t *testing.T) {
	text, err := Assembly(Library, []Kernel{{Name: "crowded", Params: "dst, src []float32", Describe: crowded}})
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range vec.Targets {
		t.Run(target.Name, func(t *testing.T) {
			if isa.Best == isa.PureGo || target.Lanes > isa.Best.Lanes() {
				t.Skip("this processor lacks the target")
			}
			folder := t.TempDir()
			for name, contents := range map[string]string{
				"go.mod":    "module spill\ngo 1.22\n",
				"main.go":   fmt.Sprintf(spillProgram, target.Name, target.Lanes),
				"crowded.s": string(text),
			} {
				if err := os.WriteFile(filepath.Join(folder, name), []byte(contents), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if output, err := exec.Command("go", "-C", folder, "run", ".").CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, strings.TrimSpace(string(output)))
			}
		})
	}
}
