package repair

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// maxAmounts bounds the amounts that are tried in each place.
const maxAmounts = 6

// Limits gives edits that add or tighten a `max`, an overdraft's bound or a
// `save`, with amounts that the property speaks of. They are not proved.
func Limits(ctx context.Context, session *search.Session, property *props.Property, counterexample *explain.Example) []source.Fix {
	l := limiter{tree: session.Program.Script}
	amounts := amountsIn(property)
	inspect(l.tree, func(send *script.Send, node script.Node) {
		if from, ok := node.(*script.FromAccount); ok && from.Swap == nil && (from.Unbounded || from.Overdraft != nil) {
			l.add(from.Span, "Remove the overdraft of "+from.Account.Where().Text(), overdraftClause(from), "")
		}
		for _, amount := range amounts {
			if monetary := monetaryOf(session.Spec.Env, send, amount); monetary != "" {
				l.limit(send, node, monetary)
			}
		}
	})
	return leastChangeFirst(ctx, session, counterexample, l.fixes)
}

// amountsIn gives the sizes of the constants, and the variables, that a conclusion compares with.
func amountsIn(property *props.Property) (amounts []string) {
	add := func(amount string) {
		if amount != "0" && !strings.HasPrefix(amount, "-") && !slices.Contains(amounts, amount) {
			amounts = append(amounts, amount)
		}
	}
	for _, c := range claims(property.Formula) {
		if literal, value := constant(c.limit); literal != nil {
			step := map[props.Op]int64{props.Less: -1, props.Greater: 1}[c.operator]
			add(strings.TrimPrefix(value.Add(num.Int(step)).String(), "-"))
		}
	}
	props.Walk(conclusion(property), func(e *props.Expr) bool {
		if e.Kind == props.Number && e.Type == props.Int {
			add(e.Value.Num().String())
		} else if e.Kind == props.Variable && e.Type == props.Int {
			add("$" + e.Name)
		}
		return true
	})
	return amounts[:min(maxAmounts, len(amounts))]
}

// monetaryOf spells an amount in a send's asset, if the script has a name for that.
func monetaryOf(env *props.Env, send *script.Send, amount string) string {
	if env.Vars[strings.TrimPrefix(amount, "$")] == props.Monetary {
		return amount
	}
	var asset string
	if literal, ok := send.Sent.Value.(*script.Monetary); ok {
		asset = literal.Asset.Where().Text()
	} else if send.Sent.All {
		asset = send.Sent.Value.Where().Text()
	} else if env.DefaultAsset != nil {
		asset = env.DefaultAsset.String()
	} else {
		return ""
	}
	return "[" + asset + " " + amount + "]"
}

type limiter struct {
	tree  *script.Script
	fixes []source.Fix
}

func (l *limiter) add(about source.Span, title string, replaced source.Span, text string) {
	l.fixes = append(l.fixes, source.Fix{
		Title: title + " on line " + strconv.Itoa(about.Line()),
		Edits: []source.Edit{{Span: replaced, NewText: text}},
	})
}

func (l *limiter) tighten(what string, old script.Expr, monetary string) {
	l.add(old.Where(), "Change the "+what+" from "+summary(l.tree, old.Where())+" to "+monetary, old.Where(), monetary)
}

func (l *limiter) limit(send *script.Send, node script.Node, monetary string) {
	file := l.tree.File
	switch node := node.(type) {
	case *script.FromCapped:
		l.tighten("max", node.Cap, monetary)
	case *script.FromAccount:
		account := node.Account.Where().Text()
		if node.Overdraft != nil {
			l.tighten("overdraft", node.Overdraft, monetary)
		} else if node.Unbounded {
			l.add(node.Span, "Bound the overdraft of "+account+" at "+monetary, overdraftClause(node), " allowing overdraft up to "+monetary)
		}
		start := send.WithComments(l.tree.Comments).Start
		save := "save " + monetary + " from " + account
		l.add(send.Span, "Add `"+save+"` before the send", file.Span(start, start), save+file.Newline()+file.Newline()+file.Indent(start))
		l.add(node.Span, "Take at most "+monetary+" from "+account, file.Span(node.Start, node.Start), "max "+monetary+" from ")
	case *script.ToList:
		for _, clause := range node.Clauses {
			if clause.Limit != nil {
				l.tighten("max", clause.Limit, monetary)
			}
		}
		l.capClauses(node.Clauses[len(node.Clauses)-1:], nil, monetary)
	case *script.ToShares:
		l.capClauses(node.Clauses, node.Clauses, monetary)
	}
}

// capClauses caps each account, and sends the rest to the last of the others.
func (l *limiter) capClauses(clauses, others []script.Clause, monetary string) {
	for _, clause := range clauses {
		to, ok := clause.To.(*script.ToAccount)
		if !ok {
			continue
		}
		for _, other := range slices.Backward(others) {
			if next, ok := other.To.(*script.ToAccount); ok && next.Text() != to.Text() {
				l.cap(to, "to "+next.Text(), monetary)
				break
			}
		}
		l.cap(to, "kept", monetary)
	}
}

func (l *limiter) cap(to *script.ToAccount, rest, monetary string) {
	l.add(to.Span, "Cap "+to.Text()+" at "+monetary+", with the rest "+rest+",", to.Span, capped(to, rest, monetary).NewText)
}

func capped(to *script.ToAccount, rest, monetary string) source.Edit {
	inner, outer := " ", " "
	if indent := to.File.Indent(to.Start); indent != "" {
		outer = to.File.Newline() + indent
		inner = outer + to.File.IndentStep()
	}
	return source.Edit{Span: to.Span, NewText: "{" + inner + "max " + monetary + " to " + to.Text() + inner + "remaining " + rest + outer + "}"}
}

// overdraftClause is what follows a source's account and colour.
func overdraftClause(from *script.FromAccount) source.Span {
	if from.Color != nil {
		return from.File.Span(from.Color.Where().End, from.End)
	}
	return from.File.Span(from.Account.Where().End, from.End)
}
