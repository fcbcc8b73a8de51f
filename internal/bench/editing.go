package main

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/numprove/numprove/lsp"
	"go.lsp.dev/protocol"
)

const (
	saleScript = "sale.num"
	saleSpec   = saleScript + ".props"
)

// timeSave times a text from its save to its last verdict.
func (e *editor) timeSave(name, text string, want []string) time.Duration {
	writeInto(e.folder, files{name: text})
	start := time.Now()
	e.save(name, text)
	status := e.await(name, true)
	took := time.Since(start)
	expect(slices.Equal(statusesOf(status), want), "%s has the verdicts %v, not %v", name, statusesOf(status), want)
	return took
}

func statusesOf(status lsp.Status) (statuses []string) {
	for _, result := range status.Results {
		statuses = append(statuses, result.Status)
	}
	return statuses
}

func (e *editor) resave(edition, sends int) time.Duration {
	return e.timeSave(saleScript, sale(edition, sends), saleVerdicts(edition))
}

func (e *editor) hover() { e.ask(protocol.MethodTextDocumentHover, saleSpec, "never_fails", "price") }

func (b *bench) openSale(sends int, solver string) *editor {
	e := b.startEditor(solver)
	e.open(saleScript, saleOf(sends))
	e.await(saleScript, true)
	return e
}

// saves holds each save against the baseline on the same edition.
func (b *bench) saves(sends, rounds int, target float64) {
	native, embedded := b.openSale(sends, "z3"), b.openSale(sends, "embedded")
	defer native.stop()
	defer embedded.stop()
	var ours, others, baseline timings
	for edition := 1; edition <= rounds; edition++ {
		ours, others = append(ours, native.resave(edition, sends)), append(others, embedded.resave(edition, sends))
		baseline = append(baseline, b.baseline(b.queries(native.folder)))
	}
	printRow(fmt.Sprintf("save to last verdict, %d-send script", sends), ours, baseline, target)
	printRow("  with the embedded solver", others, baseline, 0)
}

// requests times what follows a save, so that no answer has been given before.
func (b *bench) requests(sends int) {
	e := b.openSale(sends, "z3")
	defer e.stop()
	asks := map[string]func(){
		"hover":           e.hover,
		"completion":      func() { e.ask(protocol.MethodTextDocumentCompletion, saleSpec, "success", "received") },
		"first quick fix": func() { e.ask(protocol.MethodTextDocumentCodeAction, saleSpec, "never_fails", "quickfix") },
	}
	edition := 0
	for _, name := range slices.Sorted(maps.Keys(asks)) {
		printRow(fmt.Sprintf("%s, %d-send script", name, sends), b.repeat(func() time.Duration {
			edition++
			e.resave(edition, sends)
			return timed(asks[name])
		}), nil, 0)
	}
}

// underLoad times the editor while another file's proofs take every solver.
func (b *bench) underLoad() {
	const hovers, keystroke = 50, 10 * time.Millisecond
	e := b.openSale(1, "z3")
	defer e.stop()
	e.open("hard.num", hardProofs(4*runtime.NumCPU()))
	e.await("hard.num", false)
	var took timings
	for range hovers {
		time.Sleep(keystroke)
		took = append(took, timed(e.hover))
	}
	for len(e.statuses) > 0 {
		status := <-e.statuses
		expect(!status.Done || status.URI != e.document("hard.num.props").URI, "the hard proofs ended before the hovers did")
	}
	printRow("hover while hard proofs fill the pool", took, nil, 0)
	printRow(fmt.Sprintf("  the slowest of %d", hovers), timings{slices.Max(took)}, nil, 0)
}
