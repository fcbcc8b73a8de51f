package lsptest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/numprove/numprove/lsp"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// buffer is an open document. Its positions are in UTF-16, counted without the
// server's code so that the two check each other.
type buffer struct {
	text    string
	version int32
}

// URI gives the address of a file.
func (c *Client) URI(name string) uri.URI { return uri.File(filepath.Join(c.folder, name)) }

// Name is the reverse of URI.
func (c *Client) Name(u uri.URI) string {
	name, err := filepath.Rel(c.folder, u.FsPath())
	c.check(err)
	return filepath.ToSlash(name)
}

func (c *Client) document(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: c.URI(name)}
}

// Text gives a file's text in the editor, or else on disk.
func (c *Client) Text(name string) string {
	if open := c.buffers[name]; open != nil {
		return open.text
	}
	text, err := os.ReadFile(c.URI(name).FsPath())
	c.check(err)
	return string(text)
}

// Open opens a file with its text on disk.
func (c *Client) Open(name string) { c.OpenWith(name, c.Text(name)) }

// OpenWith opens a file with a text that need not be on disk.
func (c *Client) OpenWith(name, text string) {
	c.buffers[name] = &buffer{text: text, version: 1}
	c.Notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: c.URI(name), Version: 1, Text: c.Text(name)},
	})
}

// Close drops a file's unsaved text.
func (c *Client) Close(name string) {
	delete(c.buffers, name)
	c.Notify(protocol.MethodTextDocumentDidClose, &protocol.DidCloseTextDocumentParams{TextDocument: c.document(name)})
}

// Save writes an open file to disk.
func (c *Client) Save(name string) {
	c.check(os.WriteFile(c.URI(name).FsPath(), []byte(c.Text(name)), 0o644))
	c.Notify(protocol.MethodTextDocumentDidSave, &protocol.DidSaveTextDocumentParams{TextDocument: c.document(name)})
}

// ChangedOnDisk sends what a file watcher would.
func (c *Client) ChangedOnDisk(name string) {
	c.Notify(protocol.MethodWorkspaceDidChangeWatchedFiles, &protocol.DidChangeWatchedFilesParams{
		Changes: []protocol.FileEvent{{URI: c.URI(name), Type: protocol.FileChangeTypeChanged}},
	})
}

// SetText replaces the whole of an open file.
func (c *Client) SetText(name, text string) {
	c.buffers[name].text = text
	c.change(name, &protocol.TextDocumentContentChangeWholeDocument{Text: text})
}

// Edit makes edits, given in the order of the text, to an open file.
func (c *Client) Edit(name string, edits ...protocol.TextEdit) {
	open := c.buffers[name]
	var changes []protocol.TextDocumentContentChangeEvent
	for _, edit := range slices.Backward(edits) {
		open.text = open.text[:offset(open.text, edit.Range.Start)] + edit.NewText + open.text[offset(open.text, edit.Range.End):]
		changes = append(changes, &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText})
	}
	c.change(name, changes...)
}

func (c *Client) change(name string, changes ...protocol.TextDocumentContentChangeEvent) {
	c.buffers[name].version++
	c.Notify(protocol.MethodTextDocumentDidChange, &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: c.document(name), Version: c.buffers[name].version},
		ContentChanges: changes,
	})
}

// Find gives the first place of some text in a file.
func (c *Client) Find(name, text string) protocol.Range {
	before, _, found := strings.Cut(c.Text(name), text)
	if !found {
		c.t.Fatalf("no %q in %s", text, name)
	}
	return protocol.Range{Start: endOf(before), End: endOf(before + text)}
}

// Excerpt gives the text in a range of a file.
func (c *Client) Excerpt(name string, r protocol.Range) string {
	text := c.Text(name)
	return text[offset(text, r.Start):offset(text, r.End)]
}

func endOf(text string) protocol.Position {
	last := text[strings.LastIndex(text, "\n")+1:]
	return protocol.Position{Line: uint32(strings.Count(text, "\n")), Character: uint32(len(utf16.Encode([]rune(last))))}
}

func offset(text string, position protocol.Position) int {
	lines := strings.SplitAfter(text, "\n")
	units := utf16.Encode([]rune(lines[position.Line]))[:position.Character]
	return len(strings.Join(lines[:position.Line], "")) + len(string(utf16.Decode(units)))
}

// Settle does something, then waits for the next finished status of the named
// file at its current version.
func (c *Client) Settle(name string, action func()) lsp.Status {
	earlier := len(c.Heard().Statuses)
	action()
	finished := func(status lsp.Status) bool {
		open := c.buffers[name]
		return status.Done && status.Audited && status.URI == c.URI(name) && (open == nil) == (status.Version == nil) &&
			(open == nil || open.version == *status.Version)
	}
	later := c.Await("the proofs of "+name, func(heard Heard) bool {
		return slices.ContainsFunc(heard.Statuses[earlier:], finished)
	}).Statuses[earlier:]
	return later[slices.IndexFunc(later, finished)]
}

// Diagnostics gives the latest ones of each file that has any, by its name.
func (c *Client) Diagnostics() map[string][]protocol.Diagnostic {
	c.mu.Lock()
	defer c.mu.Unlock()
	byName := map[string][]protocol.Diagnostic{}
	for u, diagnostics := range c.diagnostics {
		if len(diagnostics) > 0 {
			byName[c.Name(u)] = diagnostics
		}
	}
	return byName
}

// Hover gives the hover at the start of some text, or "".
func (c *Client) Hover(name, text string) string {
	var hover struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	c.call(protocol.MethodTextDocumentHover, &protocol.HoverParams{
		TextDocumentPositionParams: protocol.TextDocumentPositionParams{TextDocument: c.document(name), Position: c.Find(name, text).Start},
	}, &hover)
	return hover.Contents.Value
}

// Actions gives the code actions for some text.
func (c *Client) Actions(name, text string) (actions []protocol.CodeAction) {
	c.call(protocol.MethodTextDocumentCodeAction, &protocol.CodeActionParams{TextDocument: c.document(name), Range: c.Find(name, text)}, &actions)
	return actions
}

// Speculate gives the reply to a hypothesis, both in JSON.
func (c *Client) Speculate(name, property, hypothesis string) string {
	argument, err := json.Marshal(map[string]any{"uri": c.URI(name), "property": property, "hypothesis": json.RawMessage(hypothesis)})
	c.check(err)
	var reply protocol.LSPAny
	c.call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: lsp.CommandSpeculate, Arguments: []protocol.LSPAny{argument}}, &reply)
	return string(reply)
}

// AwaitDone waits until so many files have had a finished status.
func (c *Client) AwaitDone(files int) {
	done, read := map[uri.URI]bool{}, 0
	c.Await("the proofs of every file", func(heard Heard) bool {
		for _, status := range heard.Statuses[read:] {
			if status.Done {
				done[status.URI] = true
			}
		}
		read = len(heard.Statuses)
		return len(done) >= files
	})
}
