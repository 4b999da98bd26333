package purego

// AppendBit sets element i of a mask whose elements are written in order, so
// that the spare bits end up zero.
func AppendBit(mask []byte, i int, set bool) {
	mask[i>>3] = mask[i>>3]&(1<<(i&7)-1) | byte(bit(set))<<(i&7)
}

// Select returns x if first is set, and otherwise y.
func Select(first bool, x, y float32) float32 { return Or(keep(x, first), keep(y, !first)) }

// IsNaN returns x != x.
func IsNaN(x float32) bool { return x != x }

// IsZero returns x == 0.
func IsZero(x float32) bool { return x == 0 }

// Equal returns x == y.
func Equal(x, y float32) bool { return x == y }

// OneIfEqual returns [Equal] as 1 or 0.
func OneIfEqual(x, y float32) float32 { return keep(1, Equal(x, y)) }

// NotEqual returns x != y.
func NotEqual(x, y float32) bool { return x != y }

// OneIfNotEqual returns [NotEqual] as 1 or 0.
func OneIfNotEqual(x, y float32) float32 { return keep(1, NotEqual(x, y)) }

// Less returns x < y.
func Less(x, y float32) bool { return x < y }

// OneIfLess returns [Less] as 1 or 0.
func OneIfLess(x, y float32) float32 { return keep(1, Less(x, y)) }

// LessEqual returns x <= y.
func LessEqual(x, y float32) bool { return x <= y }

// OneIfLessEqual returns [LessEqual] as 1 or 0.
func OneIfLessEqual(x, y float32) float32 { return keep(1, LessEqual(x, y)) }

// Greater returns x > y.
func Greater(x, y float32) bool { return x > y }

// OneIfGreater returns [Greater] as 1 or 0.
func OneIfGreater(x, y float32) float32 { return keep(1, Greater(x, y)) }

// GreaterEqual returns x >= y.
func GreaterEqual(x, y float32) bool { return x >= y }

// OneIfGreaterEqual returns [GreaterEqual] as 1 or 0.
func OneIfGreaterEqual(x, y float32) float32 { return keep(1, GreaterEqual(x, y)) }
