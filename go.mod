module github.com/avokern/avokern

go 1.26.0

require (
	github.com/mmcloughlin/avo v0.6.0
	golang.org/x/sys v0.50.0
)

require golang.org/x/tools v0.53.0 // indirect
