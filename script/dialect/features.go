package dialect

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

const (
	midScriptCall  = "experimental-mid-script-function-call"
	scopedFunction = "experimental-scoped-function"
)

var functionFeatures = map[string]string{
	"overdraft": "experimental-overdraft-function", "scoped": scopedFunction,
	"get_asset": "experimental-get-asset-function", "get_amount": "experimental-get-amount-function",
}

// Use is the first place that needs a feature.
type Use struct {
	source.Span
	Feature string
}

// MissingFeatures lists those that a script uses and its header leaves out. With
// computed, they are those of ledger 2's interpreter, where a variable that is
// computed by anything but a call needs one, and a call inside `vars` none.
func MissingFeatures(s *script.Script, computed bool) (missing []Use) {
	need := func(at script.Node, feature string) {
		if feature != "" && !slices.ContainsFunc(s.Features, func(flag *script.String) bool { return flag.Value == feature }) &&
			!slices.ContainsFunc(missing, func(use Use) bool { return use.Feature == feature }) {
			missing = append(missing, Use{at.Where(), feature})
		}
	}
	inspect := func(root script.Node, callsAreFree bool) {
		script.Inspect(root, func(node script.Node) bool {
			if _, isCall := node.(*script.Call); isCall && node != root && !callsAreFree {
				need(node, midScriptCall)
			}
			need(node, featureOf(node))
			return true
		})
	}
	for _, decl := range s.Vars {
		if _, isCall := decl.Origin.(*script.Call); computed && decl.Origin != nil && !isCall {
			need(decl.Origin, midScriptCall)
		}
		inspect(decl.Origin, computed)
	}
	for _, statement := range s.Statements {
		inspect(statement, false)
	}
	return missing
}

func featureOf(node script.Node) string {
	oneOf := false
	switch node := node.(type) {
	case *script.Call:
		return functionFeatures[node.Name]
	case *script.Account:
		if isInterpolated(node) {
			return "experimental-account-interpolation"
		}
	case *script.FromAccount:
		if node.Color != nil {
			return "experimental-asset-colors"
		} else if node.Swap != nil {
			return "experimental-asset-scaling"
		}
	case *script.FromList:
		oneOf = node.OneOf
	case *script.ToList:
		oneOf = node.OneOf
	}
	if oneOf {
		return "experimental-oneof"
	}
	return ""
}

// Declare gives the edit that adds some features to a script's header, or writes one.
func Declare(s *script.Script, features []string) source.Edit {
	file, list := s.File, `"`+strings.Join(features, `", "`)+`"`
	if len(s.Features) > 0 {
		return file.Insert(s.Features[len(s.Features)-1].End, ", "+list)
	} else if s.Header.File != nil {
		return source.Edit{Span: s.Header, NewText: "#![feature(" + list + ")]"}
	}
	start := len(file.Text) - len(strings.TrimPrefix(file.Text, source.ByteOrderMark))
	return file.Insert(start, "#![feature("+list+")]"+file.Newline())
}
