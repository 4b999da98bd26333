// The output of sollya/elementary.sollya. Change that, and run ./derive.

package vmath

// expPoly is P in e^r = 1 + r + r²·P(r), |r| <= ln(2)/2. Relative error 2^-28.1.
var expPoly = []float64{0x1.fffffap-2, 0x1.555492p-3, 0x1.555a26p-5, 0x1.12398p-7, 0x1.694ca6p-10}

// exp2Poly is P in 2^r = 1 + r·P(r), |r| <= 1/2. Relative error 2^-28.0.
var exp2Poly = []float64{0x1.62e43p-1, 0x1.ebfbd8p-3, 0x1.c6af76p-5, 0x1.3b30ap-7, 0x1.5f0b82p-10, 0x1.3fa206p-13}

// expm1Poly is P in e^r − 1 = r + r²·P(r), |r| <= ln(2)/2. Relative error 2^-26.1.
var expm1Poly = []float64{0x1.fffffec2dedc3p-2, 0x1.5554b02f30975p-3, 0x1.55567395c25e8p-5, 0x1.1227761eac59ep-7, 0x1.6bec07310e919p-10}

// sinhPoly is P in sinh r = r + r³·P(r²), |r| <= ln(2)/2. Relative error 2^-26.1.
var sinhPoly = []float64{0x1.5554affd44aa6p-3, 0x1.1227961247ba3p-7}

// coshPoly is P in cosh r = 1 + r²·P(r²), |r| <= ln(2)/2. Relative error 2^-34.3.
var coshPoly = []float64{0x1.00000042e6e5ep-1, 0x1.5554809d2c763p-5, 0x1.6d96368c5c906p-10}

// logPoly is P in ln(1 + f) = f + f²·P(f), |f| <= 1/3. Relative error 2^-27.6.
var logPoly = []float64{-0x1p-1, 0x1.555502p-2, -0x1.ffff14p-3, 0x1.99d1c6p-3, -0x1.559802p-3, 0x1.1ec0cep-3, -0x1.f3a7dep-4, 0x1.1ec6f8p-3, -0x1.06cdfcp-3}

// log2Poly is P in log₂(1 + f) = f·(float32(1/ln 2) + P(f)), |f| <= 1/3. Relative error 2^-27.7.
var log2Poly = []float64{0x1.ace1f8p-26, -0x1.715478p-1, 0x1.ec6ff4p-2, -0x1.7152a4p-2, 0x1.27a5c2p-2, -0x1.ed101ap-3, 0x1.9d14a4p-3, -0x1.65c38ap-3, 0x1.a039bcp-3, -0x1.850348p-3}

// log10Poly is P in log₁₀(1 + f) = f·(7/16 + P(f)), |f| <= 1/3. Relative error 2^-27.8.
var log10Poly = []float64{-0x1.a42748p-9, -0x1.bcb7b2p-3, 0x1.287a1p-3, -0x1.bcb66ap-4, 0x1.63febap-4, -0x1.28c1ap-4, 0x1.f1665ap-5, -0x1.b0def4p-5, 0x1.f52de2p-5, -0x1.ccbc06p-5}

// log2RatioPoly is P in log₂((1 + s)/(1 − s)) = s·P(s²), |s| <= 1/5. Relative error 2^-35.5.
var log2RatioPoly = []float64{0x1.71547652d7f62p1, 0x1.ec709b59d59cdp-1, 0x1.2778a4bc2b57dp-1, 0x1.a5139e4b0f44p-2, 0x1.64bcb89d500a7p-2}

// softplusPoly is P in ln(1 + e) = e + e²·P(e), 0 <= e <= 1. Relative error 2^-27.4.
var softplusPoly = []float64{-0x1.ffffd2p-2, 0x1.554ddap-2, -0x1.ff2556p-3, 0x1.935568p-3, -0x1.3a6736p-3, 0x1.b53c48p-4, -0x1.d7efa8p-5, 0x1.4a9226p-6, -0x1.b22adep-9}

// sinPoly is P in sin r = r·P(r²), |r| <= π/2. Relative error 2^-27.4.
var sinPoly = []float64{0x1.ffffffd1e0959p-1, -0x1.555547d30b55cp-3, 0x1.110e772bef106p-7, -0x1.9f6388ea852b6p-13, 0x1.5d2e29dcb4dp-19}

// nearSinPoly is P in sin t = t + t³·P(t²), |t| <= π/16. Relative error 2^-30.8.
var nearSinPoly = []float64{-0x1.555542p-3, 0x1.10b21p-7}

// nearCosPoly is P in cos t = 1 + t²·P(t²), |t| <= π/16. Relative error 2^-27.9.
var nearCosPoly = []float64{-0x1.ffffbcp-2, 0x1.54aeccp-5}

// tanSinPoly is P in sin r = r·P(r²), |r| <= π/4. Relative error 2^-28.1.
var tanSinPoly = []float64{0x1.ffffffe3bb433p-1, -0x1.55553eff3b3a6p-3, 0x1.1105ee56f467p-7, -0x1.98f452cf2572bp-13}

// tanCosPoly is P in cos r = P(r²), |r| <= π/4. Relative error 2^-34.0.
var tanCosPoly = []float64{0x1.ffffffff8224bp-1, -0x1.ffffffb52d224p-2, 0x1.5555384b1578dp-5, -0x1.6c06ca59ff9c2p-10, 0x1.98e066b5e711cp-16}

// asinPoly is P in arcsin s = s + s³·P(s²), |s| <= 1/2. Relative error 2^-27.6.
var asinPoly = []float64{0x1.5555c8p-3, 0x1.330206p-4, 0x1.747b72p-5, 0x1.8c415ap-6, 0x1.5959aap-5}

// atanPoly is P in arctan q = q·P(q²), |q| <= 1. Relative error 2^-25.9.
var atanPoly = []float64{0x1.ffffff7d2396p-1, -0x1.5554a6dbb233ap-2, 0x1.9972e78448a69p-3, -0x1.22e400e8a0d49p-3, 0x1.b3da47df3f9c7p-4, -0x1.33603b797c1e9p-4, 0x1.5dba9b60ca014p-5, -0x1.0744b7924ab8bp-6, 0x1.758a6ea2d0af5p-9}

// erfcPoly is P in erfc a = e^(−a²)·u·P(u), u = 1/(a + 2.5), 0 <= a <= 10.1. Relative error 2^-26.8.
var erfcPoly = []float64{0x1.20e76a551b7e9p-1, 0x1.67f1cdbc7011ep0, 0x1.ad9df4b8c96a5p1, 0x1.457cfdc7c88cep2, 0x1.a6c641bd52fap4, -0x1.12fdf50ea0622p6, 0x1.4c17e01cd33fdp8, -0x1.7aa8357281de3p9, 0x1.77a7c6088ce68p9, -0x1.185ee0ee63c95p8}

// piParts adds up to π, in parts of 53 bits.
var piParts = []float64{0x1.921fb54442d18p1, 0x1.1a62633145c07p-53}

// piEighthParts adds up to π/8, in parts of 24 bits.
var piEighthParts = []float64{0x1.921fb6p-2, -0x1.777a5cp-27, -0x1.ee59dap-52}

// inversePiParts adds up to 1/π, in parts of 24 bits.
var inversePiParts = []float64{0x1.45f306p-2, 0x1.b9391p-27, 0x1.529fc2p-53, 0x1.d5f47ep-79, -0x1.65912p-104, 0x1.b6c52cp-130, -0x1.9b0ef2p-155, 0x1.041fe6p-181}
