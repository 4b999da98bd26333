package emit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"

	"github.com/avokern/avokern/gen/vec"
)

// check refuses a finished function that would fault or be slow on its target,
// though the assembler would accept it.
func check(fn *ir.Function, target *vec.Target) error {
	for _, step := range []func(*ir.Function) error{pass.VerifyAllocation, pass.LabelTarget, pass.CFG} {
		if err := step(fn); err != nil {
			return err
		}
	}
	for _, inst := range fn.Instructions() {
		if isLegacySSE(inst) {
			return fmt.Errorf("%s is legacy SSE, which stalls among AVX instructions", inst.Opcode)
		}
		if err := target.Check(inst); err != nil {
			return err
		}
		if inst.IsTerminal && !followsOnly(inst, "VZEROUPPER") {
			return errors.New("it returns without VZEROUPPER")
		}
		if strings.Contains(inst.Opcode, "MOVNT") && returnsUnfenced(inst, map[*ir.Instruction]bool{}) {
			return fmt.Errorf("it can return after %s without SFENCE", inst.Opcode)
		}
	}
	return nil
}

func isLegacySSE(inst *ir.Instruction) bool {
	isVector := func(r reg.Register) bool { return r.Kind() == reg.KindVector }
	return !strings.HasPrefix(inst.Opcode, "V") && slices.ContainsFunc(inst.Registers(), isVector)
}

func followsOnly(inst *ir.Instruction, opcode string) bool {
	return len(inst.Pred) == 1 && inst.Pred[0].Opcode == opcode
}

// returnsUnfenced reports whether some path from inst returns before a fence.
func returnsUnfenced(inst *ir.Instruction, seen map[*ir.Instruction]bool) bool {
	if seen[inst] || inst.Opcode == "SFENCE" {
		return false
	}
	seen[inst] = true
	return inst.IsTerminal || slices.ContainsFunc(inst.Succ, func(next *ir.Instruction) bool { return returnsUnfenced(next, seen) })
}
