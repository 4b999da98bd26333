package fuse

import "math"

// A node is one operation on float32 values or on masks. Equal operations share one.
type node struct {
	operation
	uniform bool // it is the same for every element
}

type operation struct {
	op    op
	args  [3]*node
	name  string // of a comparison or a function of package kernels
	index int    // of a parameter
	bits  uint32 // of a constant
}

type op int

const (
	opParam op = iota
	opConstant
	opFunction // an elementwise function, arithmetic included
	opRoundToBF16
	opSelect

	// These give masks.
	opCompare
	opSignBit
	opAnd
	opAndNot
	opOr
)

// A graph is the operations of one kernel.
type graph struct {
	nodes map[operation]*node
	cost  int
}

// What a function costs, in operations.
const (
	mathCost = 50
	slowCost = 200
	// MaxCost is the most operations in a kernel, after inlining.
	MaxCost = 5000
)

func (g *graph) add(o operation) *node {
	if g.nodes[o] == nil {
		n := &node{o, o.op != opParam}
		for _, arg := range o.args {
			n.uniform = n.uniform && (arg == nil || arg.uniform)
		}
		g.nodes[o], g.cost = n, g.cost+o.cost()
	}
	return g.nodes[o]
}

func (o operation) cost() int {
	switch {
	case o.op == opParam || o.op == opConstant:
		return 0
	case o.op != opFunction:
		return 1
	case library[o.name].Slow:
		return slowCost
	case mathFunctions[o.name].class == inexact && o.name != "FMA":
		return mathCost
	}
	return 1
}

func (g *graph) constant(x float32) *node {
	return g.add(operation{op: opConstant, bits: math.Float32bits(x)})
}

func (g *graph) call(name string, args ...*node) *node {
	o := operation{op: opFunction, name: name}
	copy(o.args[:], args)
	return g.add(o)
}

// A condition is a mask or its opposite, which saves ever inverting one. With no
// mask it is a constant: false, or its opposite.
type condition struct {
	mask    *node
	negated bool
}

var never, always = condition{}, condition{negated: true}

func (c condition) not() condition { return condition{c.mask, !c.negated} }

func (g *graph) compare(name string, a, b *node) condition {
	return condition{mask: g.add(operation{op: opCompare, name: name, args: [3]*node{a, b}})}
}

func (g *graph) and(a, b condition) condition {
	join := func(op op, a, b condition) condition {
		return condition{mask: g.add(operation{op: op, args: [3]*node{a.mask, b.mask}})}
	}
	switch {
	case a == never || b == never || a == b.not():
		return never
	case a == always || a == b:
		return b
	case b == always:
		return a
	case a.negated && b.negated:
		return join(opOr, a, b).not()
	case a.negated:
		return join(opAndNot, b, a)
	case b.negated:
		return join(opAndNot, a, b)
	}
	return join(opAnd, a, b)
}

func (g *graph) or(a, b condition) condition { return g.and(a.not(), b.not()).not() }

// chooseCondition returns a where c holds, and b elsewhere.
func (g *graph) chooseCondition(c, a, b condition) condition {
	switch {
	case a == b:
		return a
	case a == always:
		return g.or(c, b)
	case b == always:
		return g.or(c.not(), a)
	}
	return g.or(g.and(c, a), g.and(c.not(), b))
}

// choose returns a where c holds, and b elsewhere.
func (g *graph) choose(c condition, a, b *node) *node {
	if c.negated {
		a, b = b, a
	}
	if c.mask == nil || a == b {
		return b
	}
	return g.add(operation{op: opSelect, args: [3]*node{c.mask, a, b}})
}
