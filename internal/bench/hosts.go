package main

import (
	"fmt"
	"strings"
)

// hostForms have a function of five lines, and the declaration of a script.
var hostForms = []struct{ name, function, script string }{
	{"sale.ts", "export function total%d(items: Item[]): string {\n  const sum = items.reduce((a, b) => a + b.cents, 0); // in cents\n  return `${sum / 100} due`;\n}\n\n", "const sale = `%s`;\n"},
	{"sale.py", "def total%d(items):\n    cents = sum(item.cents for item in items)  # in cents\n    return f\"{cents / 100} due\"\n\n\n", "sale = \"\"\"%s\"\"\"\n"},
}

// hosts holds the sale among some lines of code against the same script in a file of its own.
func (b *bench) hosts(lines int) {
	lone := b.openSale(1, "embedded")
	defer lone.stop()
	edition := 0
	for _, form := range hostForms {
		var code strings.Builder
		for i := range lines / 5 {
			fmt.Fprintf(&code, form.function, i)
		}
		text := func(edition int) string { return code.String() + fmt.Sprintf(form.script, sale(edition, 1)) }
		e := b.startEditor("embedded")
		e.open(form.name, files{form.name: text(0), form.name + ".props": saleProperties})
		e.await(form.name, true)
		var proofs, loneProofs, saves, loneSaves timings
		for range b.rounds {
			edition++
			saves, loneSaves = append(saves, e.timeSave(form.name, text(edition), saleVerdicts(edition))), append(loneSaves, lone.resave(edition, 1))
			proofs, loneProofs = append(proofs, b.prove(e.folder, "--solver", "embedded")), append(loneProofs, b.prove(lone.folder, "--solver", "embedded"))
		}
		e.stop()
		printRow(fmt.Sprintf("prove %s of %d lines, to sale.num", form.name, lines), proofs, loneProofs, 0)
		printRow("  save to last verdict", saves, loneSaves, 0)
	}
}
