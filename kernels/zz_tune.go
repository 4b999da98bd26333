package kernels

var Knobs = map[string]*int{"stream": &streamAbove, "group": &bnGroupBytes, "cols": &bnMaxColumns, "minpiece": &bnMinPiece, "plane": &kPlane, "flat": &kFlat, "cell": &kCell, "over": &kOver, "cached": &kCached}
var kPlane, kFlat, kCell, kOver, kCached = 1024, 1024, 32, 16, 512
