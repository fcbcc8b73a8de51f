package report

import (
	"html"

	"github.com/numprove/numprove/analysis/engine"
)

// AuditHTML sets audits as one page, which runs nothing and loads nothing.
func AuditHTML(audits []*engine.Audit) ([]byte, error) {
	var w markupWriter
	w.add(`<!DOCTYPE html><html lang="en"><meta charset="utf-8"/><title>Audit</title>`)
	for _, a := range audits {
		w.out.WriteString("<pre>" + html.EscapeString(Style{}.Audit(a)) + "</pre>")
	}
	return []byte(w.out.String()), nil
}
