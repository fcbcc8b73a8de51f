package repair

import (
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// AnyAsset has the caller name the asset that a send sweeps.
// A call that passes the old asset runs as before. It is false for any other statement.
func AnyAsset(tree *script.Script, statement script.Statement) (fix source.Fix, variable string, ok bool) {
	send, ok := statement.(*script.Send)
	if !ok {
		return fix, "", false
	}
	swept, ok := send.Sent.Value.(*script.Asset)
	if !ok || !send.Sent.All {
		return fix, "", false
	}
	variable = newVariable(tree, "asset")
	edits := append(declaring(tree, "asset "+variable), source.Edit{Span: swept.Span, NewText: variable})
	return source.Fix{Title: "Sweep the asset that the caller passes as the new " + variable, Edits: edits}, variable, true
}
