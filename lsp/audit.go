package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/analysis/workspace"
	"go.lsp.dev/protocol"
)

// auditLenses go at the top of a script or a schema, and above the first script in code.
func (s *server) auditLenses(ctx context.Context, snapshot *workspace.Snapshot) ([]protocol.CodeLens, error) {
	audits, err := snapshot.Audits(ctx, s.staleLenses == nil)
	if err != nil || audits == nil && project.HostOf(snapshot.Path, snapshot.File).Foreign {
		return nil, err
	}
	given, err := json.Marshal(map[string]any{"uri": uriOf(snapshot.Path)})
	var place protocol.Range
	if project.KindOf(snapshot.Path) == project.CodeFile {
		if scripts := project.HostOf(snapshot.Path, snapshot.File).Scripts; scripts != nil {
			place = s.encoding.rangeOf(scripts[0].NameSpan)
		}
	}
	lens := func(title, command string) protocol.CodeLens {
		return protocol.CodeLens{Range: place, Command: protocol.Command{Title: title, Command: command, Arguments: []protocol.LSPAny{given}}}
	}
	title := "Auditing…"
	if audits != nil {
		title = report.AuditSummary(audits...)
	}
	lenses := []protocol.CodeLens{lens(title, CommandOpenAudit)}
	if s.starterFile(snapshot) != nil {
		lenses = append(lenses, lens("Create properties", CommandInfer))
	}
	return lenses, err
}

func auditPage(ctx context.Context, snapshot *workspace.Snapshot) (summary string, page []byte, err error) {
	audits, err := snapshot.Audits(ctx, true)
	if err != nil {
		return "", nil, err
	}
	if audits == nil {
		return "", nil, fmt.Errorf("%s is not an open script or schema", snapshot.Path)
	}
	page, err = report.AuditHTML(audits)
	return report.AuditSummary(audits...), page, err
}

func (*server) drawAudit(ctx context.Context, snapshot *workspace.Snapshot, _ argument) (any, error) {
	summary, page, err := auditPage(ctx, snapshot)
	return map[string]string{"summary": summary, "html": string(page)}, err
}

// openAudit is for an editor with no view of its own: the page goes to the user's browser.
func (s *server) openAudit(ctx context.Context, snapshot *workspace.Snapshot, _ argument) (any, error) {
	_, page, err := auditPage(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "numprove-audit-*.html")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(page)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	s.show(ctx, file.Name(), true)
	return map[string]any{"uri": uriOf(file.Name())}, nil
}

// infer does what the code action does, for a lens, which can only run a command.
func (s *server) infer(ctx context.Context, snapshot *workspace.Snapshot, _ argument) (any, error) {
	if snapshot.File == nil || !project.IsHost(snapshot.Path) {
		return nil, fmt.Errorf("%s is not an open script or schema", snapshot.Path)
	}
	edit, path, err := s.starterEdit(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	result, err := s.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Label: new("Create properties"), Edit: *edit})
	if result != nil && result.Applied {
		s.show(ctx, path, false)
	}
	return nil, err
}

// show has the editor open a file, or failing that tells the user where it is.
func (s *server) show(ctx context.Context, path string, external bool) {
	if s.showsDocuments {
		result, _ := s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: uriOf(path), External: &external, TakeFocus: new(true)})
		if result != nil && result.Success {
			return
		}
	}
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: name + ": see " + path})
}
