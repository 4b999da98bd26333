module github.com/avokern/avokern/bench

go 1.26.8

require (
	github.com/avokern/avokern v0.0.0
	golang.org/x/sys v0.50.0
)

replace github.com/avokern/avokern => ../
