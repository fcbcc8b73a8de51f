//go:build linux && race

package main

// The race detector reserves terabytes of addresses.
const memoryCap = "true"
