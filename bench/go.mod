module github.com/avokern/avokern/bench

go 1.26.8

require (
	github.com/avokern/avokern v0.0.0
	github.com/gomlx/gopjrt v0.10.0
	github.com/tphakala/simd v1.16.0
	github.com/viterin/vek v0.4.3
	golang.org/x/sys v0.50.0
	gonum.org/v1/gonum v0.18.0
)

require (
	github.com/chewxy/math32 v1.10.1 // indirect
	github.com/viterin/partial v1.1.0 // indirect
	golang.org/x/exp v0.0.0-20250819193227-8b4c13bb791b // indirect
)

replace github.com/avokern/avokern => ../
