// The output of sollya/special.sollya. Change that, and run ./derive.

package vmath

// erfinvPieces is erfinv(y)/y = base + P(t), a = −ln(1 − y²), for 0 <= a <= 16. Error 2^-26.1.
var erfinvPieces = piecewise{offset: 1.5, shift: 22, last: 16, rows: [][8]float32{
	{0x1p0, 0x1p1, 0x1.cp1, 0x1.6p2, 0x1.1p3, 0x1.9p3, 0x1.e8p3, 0},
	{0x1.209b9cp0, 0x1.60912ep0, 0x1.be2a1ap0, 0x1.17a9bap1, 0x1.5fcb08p1, 0x1.af8648p1, 0x1.df3c0cp1, 0x1.c5bf8ap-1},
	{-0x1.232ccep-26, -0x1.d608bep-25, 0x1.01b994p-28, 0x1.9fe73p-29, 0x1.60a106p-26, 0x1.3c7c84p-24, 0x1.6f7384p-24, -0x1.ca6742p-26},
	{0x1.fb8fccp-3, 0x1.ff8666p-3, 0x1.e2039cp-3, 0x1.a7086ep-3, 0x1.5f319ap-3, 0x1.23d496p-3, 0x1.08a3c4p-3, 0x1.db29fcp-3},
	{0x1.169314p-8, -0x1.01f7eap-9, -0x1.b835e8p-8, -0x1.cadf3cp-8, -0x1.3413bcp-8, -0x1.6d821ep-9, -0x1.12606ep-9, 0x1.7a71eap-7},
	{-0x1.3776a6p-9, -0x1.bb922ap-10, -0x1.f8f702p-12, 0x1.bd5b8p-13, 0x1.dc4dfap-13, 0x1.bd1f0ap-14, 0x1.1704dcp-14, -0x1.31f284p-9},
	{0x1.a3e526p-14, 0x1.c4d502p-13, 0x1.4ca638p-13, 0x1.fa1842p-16, -0x1.434c76p-17, -0x1.463a16p-18, -0x1.5dc9b2p-19, -0x1.138e4cp-13},
	{0x1.3ceb58p-15, 0x1.f74dfcp-18, -0x1.ff14b8p-17, -0x1.028654p-17, -0x1.c17994p-23, 0x1.e9dedep-23, 0x1.019034p-23, 0x1.ba1874p-15},
	{-0x1.1a9eaap-18, -0x1.43d824p-18, -0x1.f0b7d6p-22, 0x1.d383c6p-21, 0x1.dbbe4ep-24, -0x1.258b4p-27, -0x1.3675dap-28, -0x1.7d3ed6p-19},
}}

// besselScale is a c below 1/2π for which 2π·c is a float32, within 2^-33.9.
const besselScale = 0x1.1fcp-3

// besselPieces is besselScale/I0e(a)² = base + slope·t + P(t), for 0 <= a <= 12. Error 2^-26.4.
var besselPieces = piecewise{offset: 1, shift: 22, last: 12, rows: [][8]float32{
	{0x1.8p0, 0x1.4p1, 0x1p2, 0x1.8p2, 0x1.2p3, 0, 0, 0x1.8p-1},
	{0x1.0a6ba4p0, 0x1.ed3a92p0, 0x1.a3b516p1, 0x1.43c13p2, 0x1.edb1cap2, 0, 0x1.1fcp-3, 0x1.eb46aap-2},
	{0x1.a836cap-1, 0x1.ce70c6p-1, 0x1.ca9864p-1, 0x1.c61914p-1, 0x1.c4c0fap-1, 0x1.c3ff24p-1, 0x1.93d7b6p-2, 0x1.3d6f12p-1},
	{-0x1.d89d88p-27, 0x1.50096ep-25, 0x1.912f24p-27, -0x1.f6c9aap-23, -0x1.3d46fp-24, -0x1.c3ff24p-3, 0x1.900806p-33, 0x1.1160dcp-27},
	{0x1.8b7cacp-7, 0x1.337276p-9, -0x1.67267ep-11, -0x1.cd830ep-13, -0x1.c38b2cp-14, -0x1.52ff72p-4, -0x1.d05ee4p-4, 0x1.75b7fp-9},
	{0x1.50d0f6p-4, 0x1.a62746p-9, -0x1.00eeaep-8, -0x1.da4bp-11, -0x1.7c1b96p-13, -0x1.6f26fap-4, 0x1.afa0f8p-3, 0x1.aa1992p-3},
	{-0x1.908a12p-5, -0x1.24fb98p-7, 0x1.a0e6p-11, 0x1.b90f3ep-13, 0x1.9c3cb4p-16, -0x1.313aep-3, 0x1.7f6d5cp-5, -0x1.7c745cp-5},
	{0x1.7de192p-7, 0x1.6202d2p-8, 0x1.2a33bep-16, -0x1.7ad95ep-15, -0x1.c857p-19, -0x1.dc088ap-3, -0x1.93ee24p-6, -0x1.4dd606p-6},
	{0x1.2a8438p-9, -0x1.e0fddep-10, -0x1.936ac6p-14, 0x1.10a252p-17, 0x1.04c824p-21, -0x1.4a494ep1, -0x1.b1ec9p-7, 0x1.8cc804p-7},
	{-0x1.485cbp-9, 0x1.23c886p-12, 0x1.c137e2p-15, -0x1.e7e7f8p-21, -0x1.63cf7cp-24, 0x1.00342p4, 0x1.900962p-8, 0x1.618d54p-10},
	{0x1.25f17ep-11, 0x1.e6f042p-15, -0x1.0730dap-16, -0x1.336dccp-25, 0x1.9713aap-27, -0x1.7801aep6, 0x1.0b58fep-11, -0x1.43e94p-9},
}}

// lgammaLowPoly is P in ln Γ(1 + a) = a·(a − 1)·P(a), 0 <= a <= 3/2. Relative error 2^-28.5.
var lgammaLowPoly = []float64{0x1.2788cfba2bd3dp-1, -0x1.f6463126f3f5ep-3, 0x1.3e4f04404d3cap-3, -0x1.d716097c2a087p-4, 0x1.75e7bb0e2702dp-4, -0x1.2bf8eea32241bp-4, 0x1.c3c888e017c7dp-5, -0x1.238fd5a2166ap-5, 0x1.25388f4ac2b12p-6, -0x1.9f9637bf180eap-8, 0x1.69e0e0fa49965p-10, -0x1.20050798dfcf1p-13}

// lgammaStirlingPoly is P in ln Γ(a) = (a − 1/2)·ln(a/2) + (a − 2)·P(1/a), a from 1.5. Relative error 2^-34.8.
var lgammaStirlingPoly = []float64{-0x1.3a37a0208ba91p-2, -0x1.52a9ba97a8185p-5, 0x1.55ddd9a6b25f8p-11, 0x1.554a3484d28bep-10, -0x1.41d3e2ec116e2p-13, -0x1.b6e6ee5321374p-12, 0x1.5a85ec9020c7p-12, -0x1.97c84b7568a81p-14, 0x1.23360f799c899p-18}

// lgammaLogPoly is P in ln((1 + s)/(1 − s)) = s·P(s²), |s| <= 0.172. Relative error 2^-37.7.
var lgammaLogPoly = []float64{0x1.0000000004bfep1, 0x1.555554d851843p-1, 0x1.999aa0873698ap-2, 0x1.2431c57b8d1e2p-2, 0x1.e3d5909a2d998p-3}

// lgammaSinePoly is P in sin(πr)/π = r·P(r²), |r| <= 1/2. Relative error 2^-35.4.
var lgammaSinePoly = []float64{0x1.ffffffffd17d1p-1, -0x1.a51a660cabc76p0, 0x1.9f9cab7887378p-1, -0x1.86a6b0899017ap-3, 0x1.abe34df121684p-6, -0x1.24f9ac675b6e2p-9}

// lgammaZeroStirlingPoly is P in ln Γ(a) = (a − 1/2)·ln(a/2) + (a − 2)·P(1/a), a from 2. Relative error 2^-53.5.
var lgammaZeroStirlingPoly = []float64{-0x1.3a37a020b8c22p-2, -0x1.52a9b923ea374p-5, 0x1.55ce18b39aafbp-11, 0x1.55ce18a1f81f5p-10, -0x1.648a4388d6cf4p-13, -0x1.648ed65a8436dp-12, 0x1.dd997717ff567p-14, 0x1.d6a0c228c0e49p-13, -0x1.fd1451dbea9aep-14, -0x1.86044eeb55af4p-12, 0x1.1aae5bca70a17p-11, 0x1.eeb8094428dfbp-13, -0x1.84a44c766e409p-10, 0x1.fe0118d720146p-10, -0x1.435ae5fa31f6ep-10, 0x1.568cb80877378p-12}

// lgammaZeroLogPoly is P in ln((1 + s)/(1 − s)) = s·P(s²), |s| <= 0.172. Relative error 2^-59.3.
var lgammaZeroLogPoly = []float64{0x1p1, 0x1.5555555555596p-1, 0x1.999999997eb56p-2, 0x1.24924942f2d22p-2, 0x1.c71c5135fac9ep-3, 0x1.74666b166c199p-3, 0x1.399d2c51c2a56p-3, 0x1.2f34751603f17p-3}

// lgammaZeroSinePoly is P in sin(πr)/π = r·P(r²), |r| <= 1/2. Relative error 2^-61.2.
var lgammaZeroSinePoly = []float64{0x1p0, -0x1.a51a6625307d3p0, 0x1.9f9cb402bc428p-1, -0x1.86a8e4720a11fp-3, 0x1.ac6805cc82f08p-6, -0x1.33816995d46bcp-9, 0x1.3746a0f040ac1p-13, -0x1.d3e67551502c7p-18, 0x1.07408898ab0fbp-22}
