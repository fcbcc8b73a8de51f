package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/numprove/numprove/analysis/service"
	"golang.org/x/term"
)

const (
	// barDelay keeps the bar out of a quick run.
	barDelay    = 500 * time.Millisecond
	barInterval = 100 * time.Millisecond
	barCells    = 24
	eraseLine   = "\r\x1b[K"
)

// bar shows how far a run is. Any goroutine may count; one draws and erases.
type bar struct {
	out io.Writer
	// due is nil when there is no terminal to draw on.
	due     <-chan time.Time
	targets []service.Progress
	drawn   bool
}

func newBar(targets []service.Progress) *bar {
	b := &bar{out: os.Stderr, targets: targets}
	if len(targets) > 0 && takesEscapes(os.Stderr) {
		b.due = time.After(barDelay)
	}
	return b
}

// await draws until a result comes, and leaves the line empty for it.
func (b *bar) await(parts <-chan service.Part) (service.Part, bool) {
	for {
		select {
		case part, ok := <-parts:
			if b.drawn {
				fmt.Fprint(b.out, eraseLine)
				b.drawn = false
			}
			return part, ok
		case <-b.due:
			line := b.line()
			// A line that wraps could not be erased.
			if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
				line = line[:min(len(line), width-1)]
			}
			fmt.Fprint(b.out, eraseLine+line)
			b.drawn, b.due = true, time.After(barInterval)
		}
	}
}

func (b *bar) line() string {
	var share float64
	var finished, decided int64
	for i := range b.targets {
		target := &b.targets[i]
		decided += target.Decided.Load()
		if target.Finished.Load() {
			finished++
			share++
		} else if properties := target.Properties.Load(); properties > 0 {
			share += min(1, float64(target.Decided.Load())/float64(properties))
		}
	}
	full := int(barCells * share / float64(len(b.targets)))
	return fmt.Sprintf("[%-*s] files: %d/%d, properties decided: %d", barCells, strings.Repeat("=", full), finished, len(b.targets), decided)
}
