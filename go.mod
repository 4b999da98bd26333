module github.com/avokern/avokern

go 1.26.8

require (
	github.com/mmcloughlin/avo v0.6.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)
