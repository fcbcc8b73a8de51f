//go:build linux && !race

package main

const memoryCap = "ulimit -v 4000000"
