package fuse

import (
	"go/ast"
	"go/types"
)

// A value is what a Go expression comes to.
type value struct {
	kind      kind
	node      *node
	condition condition
	// A loose value's node is not quite the value. For a float64 it is the nearest
	// float32, and for a bf16 it has yet to be rounded.
	loose bool
}

type kind int

const (
	unsupported kind = iota
	single
	double // on its way to or from package math
	bf16
	boolean
)

const kernelsPath = "github.com/avokern/avokern/kernels"

func kindOf(t types.Type) kind {
	if t == nil {
		return unsupported
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && isIn(named.Obj(), kernelsPath) && named.Obj().Name() == "BF16" {
		return bf16
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return map[types.BasicKind]kind{
			types.Float32: single, types.Float64: double, types.Bool: boolean, types.UntypedBool: boolean,
		}[basic.Kind()]
	}
	return unsupported
}

func isIn(object types.Object, path string) bool {
	return object != nil && object.Pkg() != nil && object.Pkg().Path() == path
}

// kindAt returns the kind of a type that the source uses at some place, or refuses it.
func (l *lowering) kindAt(at ast.Node, t types.Type) kind {
	k := kindOf(t)
	if k == unsupported {
		l.refuse(at, "the type %s is not supported; use float32, bool or kernels.BF16", l.typeName(t))
	}
	return k
}

func (l *lowering) typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == l.pkg.Types {
			return ""
		}
		return p.Name()
	})
}

func (l *lowering) zero(k kind) value {
	if k == boolean {
		return value{kind: k}
	}
	return value{kind: k, node: l.constant(0)}
}

func truth(c condition) value { return value{kind: boolean, condition: c} }

// merge returns a where c holds, and b elsewhere.
func (l *lowering) merge(c condition, a, b value) value {
	if a.kind == boolean {
		return truth(l.chooseCondition(c, a.condition, b.condition))
	}
	return value{kind: a.kind, node: l.choose(c, a.node, b.node), loose: a.loose || b.loose}
}
