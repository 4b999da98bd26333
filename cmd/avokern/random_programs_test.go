package main_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A program writes one random kernel and its helpers.
type program struct {
	*rand.Rand
	text    strings.Builder
	helpers []function
	names   int

	// The rest describes the function being written.
	function
	scopes      [][]variable
	scalarsOnly bool // expressions read scalar arguments alone
	// How many more costly calls it may make, which keeps it within the size limit.
	inexact, mods, calls int
}

type function struct {
	name            string
	params, results []kind
	namedResults    bool
}

type variable struct {
	name                     string
	kind                     kind
	scalar, constant, result bool
}

// randomProgram returns the source of the function k<seed>, whose kernel is
// K<seed>, and whether that must give the function's very bits.
func randomProgram(seed int) (source string, exact bool) {
	p := &program{Rand: rand.New(rand.NewPCG(uint64(seed), 7))}
	exact = seed%3 != 0
	for i := range p.IntN(3) {
		if p.mods, p.calls, p.inexact = 0, 1, 0; !exact {
			p.inexact = p.IntN(2)
		}
		f := function{name: fmt.Sprintf("k%dhelper%d", seed, i)}
		f.params = p.kinds(p.IntN(3), float, boolean, bf16, named)
		f.results = p.kinds(pick(p, 1, 1, 2, 3), float, float, float, boolean, bf16, named)
		p.begin(f, false)
		p.statements(p.IntN(3), 1)
		p.end(p.expr(float, 1))
		p.helpers = append(p.helpers, p.function)
	}

	if p.mods, p.calls, p.inexact = p.IntN(4)/3, 3, 0; !exact {
		p.inexact = 2
	}
	f := function{name: fmt.Sprint("k", seed)}
	f.params = p.kinds(p.IntN(6), float, float, float, bf16)
	f.results = p.kinds(pick(p, 1, 1, 2, 3), float, float, float, float, bf16)
	p.line("//avokern:kernel K%d", seed)
	p.begin(f, true)
	if seed%10 == 1 {
		p.end(p.crowd())
	} else {
		p.statements(2+p.IntN(4), 3)
		p.end(p.total())
	}
	return p.text.String(), exact
}

func (p *program) line(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

func (p *program) kinds(n int, choices ...kind) (list []kind) {
	for range n {
		list = append(list, pick(p, choices...))
	}
	return list
}

func (p *program) open()  { p.scopes = append(p.scopes, nil) }
func (p *program) close() { p.scopes = p.scopes[:len(p.scopes)-1] }

func (p *program) bind(v variable) {
	p.scopes[len(p.scopes)-1] = append(p.scopes[len(p.scopes)-1], v)
}

func (p *program) visible() (list []variable) {
	for _, v := range slices.Concat(p.scopes...) {
		list = append(slices.DeleteFunc(list, func(old variable) bool { return old.name == v.name }), v)
	}
	return list
}

// newName often shadows a variable of an outer scope. It spares the results,
// for bare returns, and x, so that there is always a float32.
func (p *program) newName() string {
	v := pick(p, p.visible()...)
	if p.oneIn(2) && v.name != "x" && !v.result && !slices.Contains(p.scopes[len(p.scopes)-1], v) {
		return v.name
	}
	p.names++
	return fmt.Sprint("v", p.names)
}

// begin writes the head of a function, adding the parameter x.
func (p *program) begin(f function, isKernel bool) {
	at := p.IntN(len(f.params) + 1)
	f.params, f.namedResults = slices.Insert(f.params, at, float), p.oneIn(2)
	p.function, p.scopes = f, [][]variable{nil}
	var params, results, scalars []string
	for i, k := range f.params {
		v := variable{name: fmt.Sprint("a", i), kind: k}
		if i == at {
			v.name = "x"
		} else if v.scalar = isKernel && p.oneIn(3); v.scalar {
			scalars = append(scalars, v.name)
		}
		p.bind(v)
		params = append(params, v.name+" "+string(k))
	}
	for i, k := range f.results {
		name := ""
		if f.namedResults {
			name = fmt.Sprint("r", i)
		}
		results = append(results, name+" "+string(k))
	}
	if scalars != nil {
		p.line("//avokern:scalar %s", strings.Join(scalars, pick(p, " ", ", ", "\n//avokern:scalar ")))
	}
	p.line("func %s(%s) (%s) {", f.name, strings.Join(params, ", "), strings.Join(results, ", "))
	for i, k := range f.results {
		if f.namedResults {
			// A result that stays zero would make much of the program trivial.
			if !p.oneIn(6) {
				p.line("r%d = %s", i, p.expr(k, 1))
			}
			p.bind(variable{name: fmt.Sprint("r", i), kind: k, result: true})
		}
	}
}

// end closes the function, with a first result that depends on a float32 value.
func (p *program) end(value string) {
	convert := map[kind]string{float: "%s", boolean: "%s > 0", bf16: "kernels.NewBF16(%s)", named: "weight(%s)"}
	values := []string{fmt.Sprintf(convert[p.results[0]], value)}
	for _, k := range p.results[1:] {
		values = append(values, p.operand(k, 2))
	}
	p.line("return %s\n}\n", strings.Join(values, ", "))
}

// total returns a sum of the float32 variables, so that little of a program is dead.
func (p *program) total() string {
	sum := p.expr(float, 2)
	for _, v := range p.visible() {
		if v.kind == float && !v.constant && !p.oneIn(4) {
			sum += pick(p, " + ", " - ") + v.name
		}
	}
	return sum
}

// crowd keeps more values and masks alive than any target has registers for:
// each is needed both for a sum and after it.
func (p *program) crowd() string {
	values, masks := 34+p.IntN(8), 9+p.IntN(10)
	for i := range values {
		p.line("c%d := x*%g + %s", i, float64(i-20)/8, p.expr(float, 0))
	}
	for i := range masks {
		p.line("m%d := c%d %s %s", i, p.IntN(values), pick(p, comparisons...), p.operand(float, 0))
	}
	p.statements(2, 2)
	p.line("sum := %s", p.total())
	for range 2 {
		for _, i := range p.Perm(values) {
			if i < masks {
				p.line("if m%d {\nsum = c%[1]d - sum\n} else {\nsum += c%[1]d\n}", i)
			} else {
				p.line("sum %s= c%d", pick(p, "+", "-"), i)
			}
		}
	}
	return "sum"
}

func (p *program) statements(n, depth int) {
	for range n {
		choice := p.IntN(14)
		if depth == 0 {
			choice = p.IntN(9)
		}
		switch choice {
		case 0, 1, 2:
			p.declare()
		case 3, 4, 5, 6:
			p.assign()
		case 7, 8:
			p.tuple()
		case 9, 10, 11:
			p.ifStatement(depth - 1)
		case 12:
			p.switchStatement(depth - 1)
		case 13:
			p.line("{")
			p.block(depth-1, false)
			p.line("}")
		}
	}
}

// block writes statements in a scope of their own, and lets something of them out.
func (p *program) block(depth int, mayReturn bool) {
	p.open()
	defer p.close()
	p.statements(p.IntN(3), depth)
	switch {
	case !mayReturn || !p.oneIn(4):
		p.assign()
	case p.namedResults && p.oneIn(2):
		p.line("r0 = %s\nreturn", p.expr(p.results[0], 1))
	default:
		if call, _ := p.call(1, func(results []kind) bool { return slices.Equal(results, p.results) }); call != "" {
			p.line("return %s", call)
			return
		}
		var values []string
		for _, k := range p.results {
			values = append(values, p.operand(k, 1))
		}
		p.line("return %s", strings.Join(values, ", "))
	}
}

func (p *program) declare() {
	v := variable{name: p.newName(), kind: pick(p, float, float, float, float, boolean, bf16, named, wide)}
	switch p.IntN(10) {
	case 0:
		v.kind, v.constant = float, true
		p.line("const %s %s = %s", v.name, pick(p, "", "float32"), pick(p, "0.3", "-7.0", "third * 2"))
	case 1:
		p.line("var %s %s", v.name, v.kind)
	case 2:
		p.line("var %s %s = %s", v.name, v.kind, p.operand(v.kind, 2))
	case 3:
		p.line("var %s = %s", v.name, p.expr(v.kind, 2))
	case 4:
		if p.inexact > 0 {
			p.inexact--
			p.names++
			v.kind = float
			p.line("g%d, _ := math.Lgamma(%s)\n%s := float32(g%[1]d)", p.names, p.expr(wide, 1), v.name)
			break
		}
		fallthrough
	default:
		p.scalarsOnly = true
		p.scalarsOnly = p.variable(float) != "" && p.oneIn(2)
		v.scalar = p.scalarsOnly
		p.line("%s := %s", v.name, p.expr(v.kind, 2+p.IntN(2)))
		p.scalarsOnly = false
	}
	p.bind(v)
	p.line("_ = %s", v.name)
}

func (p *program) assign() {
	switch k := pick(p, boolean, bf16, named, wide); p.IntN(8) {
	case 0:
		p.line("%s%s", p.variable(float), pick(p, "++", "--"))
	case 1, 2, 3:
		if name := p.variable(k); name != "" {
			p.line("%s = %s", name, p.operand(k, 2))
			break
		}
		fallthrough
	default:
		p.line("%s %s= %s", p.variable(float), pick(p, "", "", "+", "-", "*", "/"), p.operand(float, 2))
	}
}

func (p *program) tuple() {
	call, results := p.call(1, func(results []kind) bool { return len(results) > 1 })
	if call == "" {
		a, b := p.variable(float), p.variable(float)
		p.line("%s, %s = %[2]s, %s", a, b, pick(p, a, a+" + "+p.expr(float, 1)))
		return
	}
	var names []string
	if p.oneIn(2) {
		for _, k := range results {
			names = append(names, max(p.variable(k), "_"))
		}
		p.line("%s = %s", strings.Join(names, ", "), call)
		return
	}
	for _, k := range results {
		v := variable{name: p.newName(), kind: k}
		p.bind(v)
		names = append(names, v.name)
	}
	p.line("%s := %s\n%s_ = %[1]s", strings.Join(names, ", "), call, strings.Repeat("_, ", len(names)-1))
}

// initial sometimes returns the first clause of an if or a switch, and a statement that uses it.
func (p *program) initial() (clause, use string) {
	if !p.oneIn(4) {
		return "", ""
	}
	name, value := p.newName(), p.expr(float, 1)
	p.bind(variable{name: name, kind: float})
	return name + " := " + value + "; ", "\n_ = " + name
}

func (p *program) ifStatement(depth int) {
	p.open()
	defer p.close()
	clause, use := p.initial()
	p.line("if %s%s {%s", clause, p.operand(boolean, 2), use)
	p.block(depth, true)
	switch p.IntN(5) {
	case 0:
		p.text.WriteString("} else ")
		p.ifStatement(0)
		return
	case 1, 2:
		p.line("} else {")
		p.block(depth, true)
	}
	p.line("}")
}

func (p *program) switchStatement(depth int) {
	p.open()
	defer p.close()
	clause, use := p.initial()
	k, tag := boolean, ""
	if p.oneIn(2) {
		k = pick(p, float, float, boolean)
		tag = p.expr(k, 1)
	}
	p.line("switch %s%s {", clause, tag)
	cases := 1 + p.IntN(3)
	defaultAt := p.IntN(cases + 1)
	for i := range cases {
		switch {
		case i == defaultAt:
			p.line("default:%s", use)
		case k == float && p.oneIn(2):
			p.line("case %d, -%d.5:%s", i, i, use)
		case p.oneIn(3):
			p.line("case %s, %s:%s", p.expr(k, 1), p.expr(k, 1), use)
		default:
			p.line("case %s:%s", p.expr(k, 1), use)
		}
		p.block(min(depth, 1), true)
	}
	p.line("}")
}
