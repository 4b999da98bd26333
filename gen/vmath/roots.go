package vmath

// Rsqrt corrects y = 1/√x, which is rounded twice, by one Newton step on the
// exact residual 1 − x·y². For special values the residual is NaN, and y stands.
func Rsqrt(x f32) f32 {
	y := x.Sqrt().Reciprocal()
	root := x.Mul(y)
	residual := x.MulSub(y, root).MulFrom(y, root.MulFrom(y, 1))
	return residual.IsNaN().Select(y, y.Mul(0.5).MulAdd(residual, y))
}

// Hypot scales both arguments by the larger one's power of two. It then corrects
// the root by what the squares, their sum and the root itself lost to rounding.
func Hypot(x, y f32) f32 {
	const exponentBits, twiceOne = 0xFF << 23, 2 * 127 << 23
	x, y = x.Abs(), y.Abs()
	large, small := x.AtLeast(y), y.AtMost(x) // one of them keeps a NaN
	scale := large.Bits().And(exponentBits).Floats().AtLeast(0x1p-126).AtMost(0x1p126)
	inverse := scale.Bits().From(twiceOne).Floats()
	a, b := large.Mul(inverse), small.Mul(inverse)

	square := a.Mul(a)
	sum := b.MulAdd(b, square)
	lost := b.MulAdd(b, square.Sub(sum)).Add(a.MulSub(a, square))
	root := sum.Sqrt()
	root = root.MulFrom(root, sum).Add(lost).MulAdd(roughReciprocal(root.Add(root)), root)
	return x.Equal(inf).Or(y.Equal(inf)).Select(inf, root.Mul(scale))
}
