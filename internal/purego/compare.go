package purego

// Bits is the last elements of a mask that is written in order, the latest highest.
type Bits byte

// Append adds element i, and writes its byte once that is full.
func (b Bits) Append(mask []byte, i int, set bool) Bits {
	b = b>>1 | Bits(bit(set))<<7
	if i&7 == 7 {
		mask[i>>3] = byte(b)
	}
	return b
}

// Flush writes what is left of n elements, with zero in the spare bits.
func (b Bits) Flush(mask []byte, n int) {
	if n&7 != 0 {
		mask[n>>3] = byte(b >> (-n & 7))
	}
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
