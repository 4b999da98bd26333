// The output of sollya/igamma.sollya. Change that, and run ./derive.

package vmath

// igammaExpPoly is P in e^r − 1 = r + r²·P(r), |r| <= ln(2)/2. Relative error 2^-37.4.
var igammaExpPoly = []float64{0x1.000000001715fp-1, 0x1.5555557350942p-3, 0x1.555554f3763cbp-5, 0x1.1110b2213705bp-7, 0x1.6c1766c238dfbp-10, 0x1.a16f64e9b62b5p-13, 0x1.a003a659ca68dp-16}

// igammaLogPoly is P in ln((1 + s)/(1 − s)) = 2s + s³·P(s²), |s| <= 1/5. Relative error 2^-42.2.
var igammaLogPoly = []float64{0x1.5555555910fffp-1, 0x1.99998f50ecff5p-2, 0x1.2496e05015a24p-2, 0x1.c55488a46f8edp-3, 0x1.9c136f1e294e1p-3}

// igammaStirlingPoly is P in z^z·e^−z/Γ(z + 1) = P(1/z)/√z, z >= 1. Relative error 2^-41.5.
var igammaStirlingPoly = []float64{0x1.9884533d42d4bp-2, -0x1.10583776ed416p-5, 0x1.6b200c294356p-10, 0x1.18707c4523806p-10, -0x1.85a1b7277daa5p-14, -0x1.3c3ca0fb5e4a7p-12, -0x1.07168c22412fep-15, 0x1.cdb2913f8b4edp-12, -0x1.e91bb9e79d54dp-12, 0x1.7a64ace93b539p-13, 0x1.21a28f6c9728ep-14, -0x1.d8131de8ec8a1p-14, 0x1.ac6c6ebb2e9dcp-15, -0x1.2310f9fd42b22p-17}

// igammaTinyPoly is P in (1 + a)^a/Γ(1 + a) = e^(a·P(a)), 0 <= a <= 1/16. Relative error 2^-39.9.
var igammaTinyPoly = []float64{0x1.2788cfc6fc992p-1, 0x1.6b96675519545p-3, -0x1.96ca88629e86ap-4, 0x1.00fffae0f6169p-4, -0x1.5aef7a94609b8p-5, 0x1.b3441e062a222p-6}

// igammaTemme0 is P in the term P(η)/a^0 of Temme's sum, |μ| <= 1/2. Relative error 2^-31.2.
var igammaTemme0 = []float64{-0x1.55555554f942ep-2, 0x1.555554cbba2d8p-4, -0x1.e573b15ea9cf4p-7, 0x1.2f6d61a1ad275p-10, 0x1.71ee4a0c6a2c7p-12, -0x1.78690172e9df8p-13, 0x1.43b58b773cd69p-15}

// igammaTemme1 is P in the term P(η)/a^1 of Temme's sum, |μ| <= 1/2. Relative error 2^-20.9.
var igammaTemme1 = []float64{-0x1.e573b1cc6eec9p-6, 0x1.c721af31ed501p-9, 0x1.71f40894a855fp-10, -0x1.d64c8f6fabdep-11, 0x1.e47b7769ce5f3p-13, -0x1.f00575771124ep-21}

// igammaTemme2 is P in the term P(η)/a^2 of Temme's sum, |μ| <= 1/2. Relative error 2^-14.2.
var igammaTemme2 = []float64{0x1.71dbe1a8ad381p-9, -0x1.5f97b601da534p-9, 0x1.ef4dc2edf7ab2p-11, -0x1.fb8a5d709eb5bp-15, -0x1.df6b7bb9d066bp-14}

// igammaTemme3 is P in the term P(η)/a^3 of Temme's sum, |μ| <= 1/2. Relative error 2^-11.2.
var igammaTemme3 = []float64{0x1.ed52e244c91e4p-10, -0x1.e91d84503c913p-13, -0x1.8952223cbad89p-12, 0x1.311860704d058p-12}

// igammaTemme4 is P in the term P(η)/a^4 of Temme's sum, |μ| <= 1/2. Relative error 2^-9.6.
var igammaTemme4 = []float64{-0x1.75b92df3ab7c6p-11, 0x1.9bfd1621a18efp-11, -0x1.4e1a043ba7c96p-12}
