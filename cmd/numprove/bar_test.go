package main

import (
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/analysis/service"
)

// screen answers the first drawing with a result.
type screen struct {
	strings.Builder
	result chan service.Part
}

func (s *screen) Write(text []byte) (int, error) {
	if s.Len() == 0 {
		s.result <- service.Part{}
	}
	return s.Builder.Write(text)
}

func TestBarIsErasedBeforeAResult(t *testing.T) {
	out := &screen{result: make(chan service.Part, 1)}
	b := &bar{out: out, due: time.After(0), targets: make([]service.Progress, 3)}
	b.targets[0].Finished.Store(true)
	b.targets[1].Properties.Store(4)
	b.targets[1].Decided.Store(2)
	b.await(out.result)
	want := eraseLine + "[============            ] files: 1/3, properties decided: 2" + eraseLine
	if got := out.String(); !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
