package program

import (
	"fmt"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/source"
)

// The model grows with products of a script's parts, which its size alone does not bound.
const (
	// MaxClauses bounds the sources and destinations of a script, or of all the steps of a scenario.
	MaxClauses = 10_000
	// MaxPairings bounds the pairs of a source and a destination within a send, over all sends.
	MaxPairings = 100_000
	// MaxOverlaps bounds the sources times the accounts that variables choose.
	MaxOverlaps = 100_000
	// MaxScalings bounds the sources with scaling.
	MaxScalings = 64
)

func tooMany(at source.Span, limit int, what string) *source.Diagnostic {
	return &source.Diagnostic{
		Span: at, Severity: source.Error, Code: "limit",
		Message: fmt.Sprintf("by here there are more than %d %s, which is past what numprove models", limit, what),
	}
}

// ScenarioPastLimits holds the steps together to the limits of one script. Steps that are given the same values choose the same accounts.
func ScenarioPastLimits(at source.Span, steps []*props.Step, programs []*Program) *source.Diagnostic {
	var statements []script.Statement
	chosen, given := 0, map[string]bool{}
	for i, step := range steps {
		statements = append(statements, programs[i].Script.Statements...)
		for _, party := range programs[i].Env.Parties {
			name := party.String()
			props.Walk(party, func(e *props.Expr) bool {
				if argument, ok := step.With[e.Name]; ok && e.Kind == props.Variable {
					name += " " + argument.Value.String()
				}
				return true
			})
			if party.HasVariable() && !given[name] {
				given[name], chosen = true, chosen+1
			}
		}
	}
	problem := pastLimits(statements, chosen)
	if problem != nil {
		problem.Span = at
	}
	return problem
}

func chosenIn(env *props.Env) (chosen int) {
	for _, party := range env.Parties {
		if party.HasVariable() {
			chosen++
		}
	}
	return chosen
}

func pastLimits(statements []script.Statement, chosen int) *source.Diagnostic {
	clauses, pairings, overlaps, scalings := 0, 0, 0, 0
	for _, statement := range statements {
		sources, destinations := 0, 0
		script.Inspect(statement, func(node script.Node) bool {
			switch node := node.(type) {
			case *script.FromAccount:
				sources++
				if node.Swap != nil {
					scalings++
				}
			case *script.ToAccount, *script.Kept:
				destinations++
			}
			return true
		})
		clauses, pairings, overlaps = clauses+sources+destinations, pairings+sources*destinations, overlaps+sources*chosen
		switch {
		case clauses > MaxClauses:
			return tooMany(statement.Where(), MaxClauses, "sources and destinations")
		case pairings > MaxPairings:
			return tooMany(statement.Where(), MaxPairings, "pairs of a source and a destination")
		case overlaps > MaxOverlaps:
			return tooMany(statement.Where(), MaxOverlaps, "pairs of a source and an account that a variable chooses")
		case scalings > MaxScalings:
			return tooMany(statement.Where(), MaxScalings, "sources with scaling")
		}
	}
	return nil
}

// irPastLimits counts each send against all pulls since the last one that was sure to empty the queue.
func irPastLimits(code *ir.Program) *source.Diagnostic {
	pairings, queued, certainFrom := 0, 0, 0
	for i, in := range code.Instructions {
		switch {
		case in.Jumps():
			certainFrom = max(certainFrom, in.Index)
		case in.Name == "pull_account":
			queued++
		case in.Name == "send_to_account" || in.Name == "mark_rewind":
			pairings += queued
			if pairings > MaxPairings {
				return tooMany(in.Span, MaxPairings, "pairs of a pull and a send")
			}
			if in.Name == "send_to_account" && in.Registers[1] == ir.Absent && i >= certainFrom {
				queued = 0
			}
		}
	}
	return nil
}

// MaxSourceHoles bounds the holes that can spell @world as a source, since each doubles the model of the machine.
const MaxSourceHoles = 4
