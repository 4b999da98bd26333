package main

import "C"

import "log"

//export checkFromC
func checkFromC() {
	if err := Check(); err != nil {
		log.Fatal(err)
	}
}
