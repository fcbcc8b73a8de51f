// Package dialect says which runtimes accept a script that has no errors, and which features it needs of them.
package dialect

import (
	"regexp"
	"slices"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Refusal is the first thing in a script that a runtime does not take.
type Refusal struct {
	source.Span
	// Construct completes "the runtime refuses ...".
	Construct string
	// Layout is set if nothing but line breaks and spaces is wrong, and mends them.
	Layout *source.Edit
}

// judge keeps the earliest refusal.
type judge struct{ first *Refusal }

func (j *judge) refuse(at script.Node, construct string) {
	if span := at.Where(); j.first == nil || span.Start < j.first.Start {
		j.first = &Refusal{Span: span, Construct: construct}
	}
}

// Numscript gives nil if the official module accepts a script, as do the functions for the other runtimes.
func Numscript(s *script.Script) *Refusal {
	var j judge
	for _, statement := range s.Statements {
		switch statement := statement.(type) {
		case *script.Print:
			j.refuse(statement, "`print`")
		case *script.Fail:
			j.refuse(statement, "`fail`")
		case *script.Send:
			if statement.Destination.Where().Start < statement.Source.Where().Start {
				j.refuse(statement.Destination, "`destination` before `source`")
			}
		}
	}
	return j.first
}

// onLedger refuses what no ledger can store, and a header with a feature that is not known.
func onLedger(s *script.Script, unknown ...string) judge {
	j := judge{Numscript(s)}
	for _, flag := range s.Features {
		if !slices.Contains(script.Features, flag.Value) || slices.Contains(unknown, flag.Value) {
			j.refuse(flag, "the feature "+flag.Text())
		}
	}
	s.Inspect(func(node script.Node) bool {
		if call, ok := node.(*script.Call); ok && call.Name == "scoped" {
			j.refuse(call, "`scoped`")
		} else if from, ok := node.(*script.FromAccount); ok && from.Swap != nil {
			j.refuse(from, "asset scaling")
		}
		return true
	})
	return j
}

// Interpreter is that of ledger 2.4.
func Interpreter(s *script.Script) *Refusal { return onLedger(s, scopedFunction).first }

// The names that ledger 3 stores.
var (
	ledger3Asset = regexp.MustCompile(`^[A-Z][A-Z0-9]{0,16}(/([1-9][0-9]?|1[0-9][0-9]|2[0-4][0-9]|25[0-5]))?$`)
	ledger3Key   = regexp.MustCompile(`^[a-zA-Z0-9:._/-]+$`)
)

const ledger3AccountLength = 256

// Ledger3 leaves features to MissingFeatures.
func Ledger3(s *script.Script) *Refusal {
	j := onLedger(s)
	s.Inspect(func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Asset:
			if !ledger3Asset.MatchString(node.Name) {
				j.refuse(node, "the asset "+node.Name)
			}
		case *script.Account:
			if len(node.Text()) > len("@")+ledger3AccountLength && !isInterpolated(node) {
				j.refuse(node, "an account of more than 256 characters")
			}
		case *script.Call:
			if script.Builtins[node.Name].Statement {
				if key, ok := node.Args[len(node.Args)-2].(*script.String); ok && !ledger3Key.MatchString(key.Value) {
					j.refuse(key, "a metadata key with other characters than letters, digits and `:._/-`")
				}
			}
		}
		return true
	})
	return j.first
}

func isInterpolated(account *script.Account) bool {
	return !script.Spliced(account) && slices.ContainsFunc(account.Parts, func(part script.Expr) bool { _, is := part.(*script.Variable); return is })
}
