package lsp

import (
	"encoding/json"

	"go.lsp.dev/protocol"
)

// readArgument decodes a command's one argument. With any other number it
// leaves into empty, for the command to say what it takes.
func readArgument(arguments []protocol.LSPAny, into any) error {
	if len(arguments) != 1 {
		return nil
	}
	return json.Unmarshal(arguments[0], into)
}
