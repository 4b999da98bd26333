// Command pluginhost loads the plugin given as its argument and calls its Check.
package main

import (
	"log"
	"os"
	"plugin"
)

func main() {
	library, err := plugin.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	check, err := library.Lookup("Check")
	if err != nil {
		log.Fatal(err)
	}
	if err := check.(func() error)(); err != nil {
		log.Fatal(err)
	}
}
