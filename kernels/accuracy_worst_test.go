package kernels_test

import "github.com/avokern/avokern/internal/accuracy"

// worstInputs holds where each function's error is largest, and then where simpler
// methods fail, so that every run tries them. The full sweep logs the first:
//
//	go test ./kernels -run Accuracy -exhaustive -timeout 2h -v | grep -o '".*ULP on.*'
var worstInputs = map[string][]accuracy.Args{
	"Exp":                             {{-5.848642}},
	"Exp2":                            {{-126.4965}},
	"Expm1":                           {{0.34657398}},
	"Log":                             {{0.63565737}},
	"Log2":                            {{1.3627801}},
	"Log10":                           {{1.3334174}, {1.3333902}, {1.3334229}, {1.3333733}},
	"Log1p":                           {{0.35989326}, {0.33366543}},
	"Sin":                             {{0.25851643}},
	"Cos":                             {{642.71594}},
	"Tan":                             {{1.2940946e+34}},
	"Asin":                            {{0.5292998}},
	"Acos":                            {{0.5435763}},
	"Atan":                            {{0.001950425}},
	"Sinh":                            {{0.12465032}},
	"Cosh":                            {{31.538212}},
	"Tanh":                            {{0.2509959}},
	"Erf":                             {{0.0004194722}},
	"Erfc":                            {{3.0589688}},
	"Rsqrt":                           {{1.583455e-39}},
	"Atan2":                           {{-1.1400748e-12, 4.7826716e-06}},
	"Hypot":                           {{4.023038e-39, 1.0916118e-38}},
	"Pow":                             {{1.3568333, 289.76508}},
	"Sigmoid":                         {{-4.846455}},
	"Softplus":                        {{0.017351478}},
	"GELU":                            {{-1.3237351}, {-10.837906}},
	"SiLU":                            {{-3.2112513}},
	"HardSwish":                       {{0.0019451381}},
	"ELU,a=1":                         {{-0.38277385}},
	"ELU,a=1.6732632":                 {{-0.35495543}},
	"ScaledTanh,a=1.7159,b=0.6666667": {{0.3881224}},
	"ScaledTanh,a=30,b=0.033333335":   {{7.730113}},
	"Igamma":                          {{6.261009e+06, 6.2610085e+06}},
	"Igammac":                         {{17.106993, 25.59458}},
	"Erfinv":                          {{0.9992538}},
	"Lgamma":                          {{1.4999845}},
	"I0":                              {{91.842476}},
	"I0e":                             {{0.15369062}},
}
