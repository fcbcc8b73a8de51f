package main

import "runtime"

// heapFloor counts as live memory, but is never touched and so takes none. A
// proof keeps so little alive that the collector would otherwise run many times in each.
const heapFloor = 8 << 20

// withHeapFloor does work with the floor in place.
func withHeapFloor(work func() int) int {
	floor := make([]byte, heapFloor)
	defer runtime.KeepAlive(floor)
	return work()
}
