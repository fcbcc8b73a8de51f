package repair

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Overpayments gives edits that keep each destination from going above 0, for a property that has such a bound. They are not proved.
func Overpayments(tree *script.Script, property *props.Property) (fixes []source.Fix) {
	if !slices.ContainsFunc(claims(property.Formula), func(c claim) bool {
		literal, value := constant(c.limit)
		return literal != nil && value.Sign() == 0 && c.operator == props.AtMost
	}) {
		return nil
	}
	inspect(tree, func(send *script.Send, node script.Node) {
		if to, ok := node.(*script.ToAccount); ok && len(fixes) < maxEditProofs {
			fixes = append(fixes, NoOverpayment(tree, send, to))
		}
	})
	return fixes
}

// NoOverpayment pays a destination no more than takes it to 0. If it is to get a whole amount, a
// run with more fails, or it would book less than its caller asked. Otherwise the rest is kept.
func NoOverpayment(tree *script.Script, send *script.Send, to *script.ToAccount) source.Fix {
	account, amount, owed := to.Account.Where().Text(), send.Sent.Value.Where().Text(), newVariable(tree, "owed")
	var declarations []string
	asset := amount
	if literal, ok := send.Sent.Value.(*script.Monetary); ok {
		asset = literal.Asset.Where().Text()
	} else if !send.Sent.All {
		asset = newVariable(tree, "owed_asset")
		declarations = append(declarations, "asset "+asset+" = get_asset("+amount+")")
	}
	edits := declaring(tree, append(declarations, "monetary "+owed+" = overdraft("+account+", "+asset+")")...)
	fix := source.Fix{Title: "Pay " + account + " only up to 0, with the rest kept", Edits: []source.Edit{capped(to, "kept", owed)}}
	if _, isSum := send.Sent.Value.(*script.Binary); to == send.Destination && !send.Sent.All && !isSum {
		fix = Guard(tree, account+" stays at or below 0", owed+" - "+amount)
	}
	if len(edits) > 1 {
		fix.Title += " (adds to its experimental features)"
	}
	fix.Edits = append(edits, fix.Edits...)
	return fix
}
