package kernels

var Knobs = map[string]*int{"stream": &streamAbove, "group": &bnGroupBytes, "cols": &bnMaxColumns, "minpiece": &bnMinPiece, "rows": &kRows, "pf1": &kPf1, "pf2": &kPf2, "ahead": &kAhead, "rev": &kRev, "across": &kAcross}
var kRows, kPf1, kPf2, kAhead, kRev, kAcross = 16, 0, 0, 1024, 1, 0

func (t *bnTiler) rowsAcross(width int) int {
	rows := kRows
	if width <= t.Strip {
		rows = maxCall
	}
	t.In.Ahead, t.Out.Ahead = kRows*t.In.Row, kRows*t.Out.Row
	if kAcross > 0 {
		t.In.Ahead, t.Out.Ahead = kAcross/t.plan.elemBytes, kAcross/t.plan.elemBytes
	}
	return rows
}

func (t *bnTiler) aheadAlong() {
	n := kAhead / t.plan.elemBytes
	if kAhead == 0 {
		t.In.Ahead, t.Out.Ahead = t.In.Group*t.Groups, t.Out.Group*t.Groups
	} else if kAhead < 0 {
		t.In.Ahead, t.Out.Ahead = -kAhead*t.In.Row, -kAhead*t.Out.Row
	} else {
		t.In.Ahead, t.Out.Ahead = n, n
	}
}
