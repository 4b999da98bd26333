package names

import (
	gotesting "testing"

	"example.com/user/check"
)

func TestOwn(t *gotesting.T) {
	check.Exact(t, "Registers", Registers, registers)
	check.Exact(t, "Macros", Macros, macros)
	check.Exact(t, "Destinations", Destinations, destinations)
	check.Exact(t, "Numbered", Numbered, numbered)
	check.Exact(t, "Builtins", Builtins, builtins)
	check.Exact(t, "Locals", Locals, locals)
	check.Exact(t, "Itself", Itself, itself)
	check.Exact(t, "Blanks", Blanks, blanks)
	check.Exact(t, "Unnamed", Unnamed, unnamed)
	check.Exact(t, "Größe", Größe, größe)
	check.Exact(t, "private", private, privateScalar)
	check.Exact(t, "Private", Private, publicScalar)
}
