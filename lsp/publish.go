package lsp

import (
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/workspace"
	"github.com/numprove/numprove/source"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// MethodStatus is the notification that carries a Status.
const MethodStatus = "numprove/status"

// Status is the progress of the proofs on one version of a file.
type Status struct {
	URI uri.URI `json:"uri"`
	// Version is null for a file that is not open.
	Version *int32 `json:"version"`
	// Versions has each file that the results rest on, and this one.
	Versions map[uri.URI]*int32 `json:"versions"`
	Done     bool               `json:"done"`
	// Audited says that the audit's findings are in too.
	Audited bool           `json:"audited"`
	Results []StatusResult `json:"results"`
}

// StatusResult is the state of one property.
type StatusResult struct {
	Name    string         `json:"name"`
	Status  string         `json:"status"`
	Vacuous bool           `json:"vacuous"`
	Mark    string         `json:"mark"`
	Message string         `json:"message"`
	Range   protocol.Range `json:"range"`
}

// publish sends the diagnostics of all the files before any status.
func (s *server) publish(files []workspace.FileState) {
	for _, file := range files {
		params := &protocol.PublishDiagnosticsParams{URI: uriOf(file.Path)}
		if file.Version != nil {
			params.Version.Set(*file.Version)
		}
		for _, diagnostic := range file.Diagnostics {
			params.Diagnostics = append(params.Diagnostics, s.diagnostic(diagnostic))
		}
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
	for _, file := range files {
		status := &Status{URI: uriOf(file.Path), Version: file.Version, Done: file.Done, Audited: file.Audited, Results: make([]StatusResult, len(file.Verdicts))}
		status.Versions = map[uri.URI]*int32{}
		for path, version := range file.Versions {
			status.Versions[uriOf(path)] = version
		}
		for i, verdict := range file.Verdicts {
			status.Results[i] = s.result(verdict)
		}
		s.notify(MethodStatus, status)
	}
	s.refreshLenses()
	s.followProofs(files)
}

var marks = map[engine.Grade]string{engine.Passed: "proved", engine.Inconclusive: "undecided", engine.Failed: "failed", engine.Refused: "failed", engine.Accepted: "accepted"}

func (s *server) result(verdict *engine.Verdict) StatusResult {
	status, mark := string(verdict.Status()), marks[verdict.Mark()]
	if verdict.IsPending() || verdict.StoppedAt != "" {
		status, mark = verdict.Label(), verdict.Label()
	}
	return StatusResult{
		Name: verdict.Name, Status: status, Vacuous: verdict.Vacuous && !verdict.IsPartial(), Mark: mark, Message: verdict.Message(),
		Range: s.encoding.rangeOf(verdict.Property.Span),
	}
}

func (s *server) diagnostic(d source.Diagnostic) protocol.Diagnostic {
	converted := protocol.Diagnostic{
		Range:    s.encoding.rangeOf(d.Span),
		Severity: protocol.DiagnosticSeverity(d.Severity),
		Code:     protocol.String(d.Code),
		Source:   protocol.NewOptional(name),
		Message:  protocol.String(d.Message),
	}
	for _, related := range d.Related {
		if related.Span.File != nil {
			converted.RelatedInformation = append(converted.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{URI: uriOf(related.Span.File.Path), Range: s.encoding.rangeOf(related.Span)},
				Message:  related.Message,
			})
		}
	}
	return converted
}
