package lsp

import (
	"slices"
	"strings"
	"sync"

	"github.com/numprove/numprove/analysis/assist"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/workspace"
	"go.lsp.dev/protocol"
)

// assistant holds what the features about names share.
type assistant struct {
	// These are set by Initialize and only read afterwards.
	snippets, markdownCompletions, markdownSignatures, labelOffsets, nestedSymbols, preparesRenames bool

	// The latest index is kept, since one keystroke brings several requests.
	mu       sync.Mutex
	subjects []project.Subject
	latest   *assist.Index
}

// offer notes what the client can do, and adds the features to the server's capabilities.
func (a *assistant) offer(client protocol.ClientCapabilities, server protocol.ServerCapabilities) protocol.ServerCapabilities {
	if documents := client.TextDocument; documents != nil {
		if c := documents.Completion; c != nil && c.CompletionItem != nil {
			a.snippets = isSet(c.CompletionItem.SnippetSupport)
			a.markdownCompletions = slices.Contains(c.CompletionItem.DocumentationFormat, protocol.MarkupKindMarkdown)
		}
		if s := documents.SignatureHelp; s != nil && s.SignatureInformation != nil {
			a.markdownSignatures = slices.Contains(s.SignatureInformation.DocumentationFormat, protocol.MarkupKindMarkdown)
			a.labelOffsets = s.SignatureInformation.ParameterInformation != nil && isSet(s.SignatureInformation.ParameterInformation.LabelOffsetSupport)
		}
		a.nestedSymbols = documents.DocumentSymbol != nil && isSet(documents.DocumentSymbol.HierarchicalDocumentSymbolSupport)
		a.preparesRenames = documents.Rename != nil && isSet(documents.Rename.PrepareSupport)
	}
	server.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{"$", "@", "."}}
	server.SignatureHelpProvider = &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}}
	server.DefinitionProvider = protocol.Boolean(true)
	server.ReferencesProvider = protocol.Boolean(true)
	server.DocumentSymbolProvider = protocol.Boolean(true)
	server.SemanticTokensProvider = &protocol.SemanticTokensOptions{Legend: legend, Full: protocol.Boolean(true)}
	server.RenameProvider = protocol.Boolean(true)
	if a.preparesRenames {
		server.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return server
}

func (a *assistant) index(subjects []project.Subject) *assist.Index {
	a.mu.Lock()
	defer a.mu.Unlock()
	same := func(a, b project.Subject) bool {
		return a.Script == b.Script && a.Props == b.Props && slices.EqualFunc(a.Imports, b.Imports, func(a, b project.Import) bool {
			return a.Path == b.Path && a.File == b.File
		})
	}
	if a.latest == nil || !slices.EqualFunc(subjects, a.subjects, same) {
		a.subjects, a.latest = subjects, assist.New(subjects)
	}
	return a.latest
}

// question is a place in an open document. For any other, and for the code around a script, it has no snapshot and an empty index.
type question struct {
	*assist.Index
	snapshot *workspace.Snapshot
	path     string
	offset   int
}

func (s *server) ask(document protocol.TextDocumentIdentifier, position protocol.Position) question {
	return s.askAmong((*workspace.Snapshot).Subjects, document, position)
}

func (s *server) askAmong(subjects func(*workspace.Snapshot) []project.Subject, document protocol.TextDocumentIdentifier, position protocol.Position) question {
	q := s.read(subjects, document)
	if q.snapshot != nil {
		if q.offset = s.encoding.offset(q.snapshot.File, position); !q.IsHostCode(q.snapshot.File.Span(q.offset, q.offset)) {
			return q
		}
	}
	return question{Index: assist.New(nil)}
}

// read is for a question about a whole document.
func (s *server) read(subjects func(*workspace.Snapshot) []project.Subject, document protocol.TextDocumentIdentifier) question {
	snapshot := s.workspace.Snapshot(pathOf(document.URI))
	if snapshot.File == nil || snapshot.Subjects() == nil {
		return question{Index: assist.New(nil)}
	}
	return question{Index: s.assistant.index(subjects(snapshot)), snapshot: snapshot, path: snapshot.Path}
}

func renderDoc(doc assist.Doc, markdown bool) *protocol.MarkupContent {
	kind := protocol.MarkupKindPlainText
	if markdown {
		fence := "```"
		for strings.Contains(doc.Code, fence) {
			fence += "`"
		}
		kind = protocol.MarkupKindMarkdown
		if doc.Code != "" {
			doc.Code = fence + "\n" + doc.Code + "\n" + fence
		}
	}
	return &protocol.MarkupContent{Kind: kind, Value: strings.TrimSpace(doc.Code + "\n\n" + doc.Text)}
}

// appearances says how each kind shows in a list, in an outline and in the text.
var appearances = [...]struct {
	completion protocol.CompletionItemKind
	symbol     protocol.SymbolKind
	token      string
}{
	assist.Keyword:  {completion: protocol.CompletionItemKindKeyword, token: "keyword"},
	assist.Type:     {completion: protocol.CompletionItemKindTypeParameter, token: "type"},
	assist.Builtin:  {protocol.CompletionItemKindFunction, protocol.SymbolKindEvent, "function"},
	assist.Failure:  {completion: protocol.CompletionItemKindEnumMember, token: "enumMember"},
	assist.Variable: {protocol.CompletionItemKindVariable, protocol.SymbolKindVariable, "variable"},
	assist.Let:      {protocol.CompletionItemKindConstant, protocol.SymbolKindConstant, "variable"},
	assist.Fn:       {protocol.CompletionItemKindFunction, protocol.SymbolKindFunction, "function"},
	assist.Bound:    {completion: protocol.CompletionItemKindVariable, token: "parameter"},
	assist.Step:     {protocol.CompletionItemKindField, protocol.SymbolKindField, "namespace"},
	assist.Script:   {protocol.CompletionItemKindModule, protocol.SymbolKindModule, "class"},
	assist.Scenario: {symbol: protocol.SymbolKindNamespace, token: "class"},
	assist.Property: {symbol: protocol.SymbolKindProperty, token: "method"},
	assist.Account:  {completion: protocol.CompletionItemKindValue, token: "property"},
	assist.Asset:    {completion: protocol.CompletionItemKindUnit, token: "enumMember"},
	assist.Number:   {token: "number"},
	assist.String:   {token: "string"},
	assist.Comment:  {token: "comment"},
}
