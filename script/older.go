package script

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// OlderRuntimeRefusal names the first construct that keeps the ledger's older
// runtime from compiling a script that has no errors. It is "" if there is none.
func OlderRuntimeRefusal(s *Script) (construct string, at source.Span) {
	o := older{startsLine: map[int]bool{}}
	if len(s.Features) > 0 {
		o.refuse(s.Features[0], "a `#![feature]` header")
	}
	o.vars(s)
	for _, statement := range s.Statements {
		o.statement(statement)
	}
	if len(s.Statements) == 0 {
		o.refuse(s.File.Span(0, 0), "a script with no statement")
	}
	if o.construct == "" {
		o.layout(s.File)
	}
	return o.construct, o.at
}

// older holds a script against the older runtime's grammar and compiler.
type older struct {
	construct string
	at        source.Span
	// startsLine holds the offsets where that grammar wants a line break. It allows one nowhere else.
	startsLine map[int]bool
}

func (o *older) refuse(at Node, construct string) {
	if span := at.Where(); o.construct == "" || span.Start < o.at.Start {
		o.construct, o.at = construct, span
	}
}

func (o *older) layout(file *source.File) {
	tokens, _ := lex(&reporter{file: file}, true)
	for i := 1; i < len(tokens)-1; i++ {
		t := tokens[i]
		wanted := o.startsLine[int(t.start)] || t.kind == tokCloseBrace || t.kind == tokSource || t.kind == tokDestination
		at := file.Span(int(t.start), int(t.end))
		switch broken := strings.ContainsAny(file.Text[tokens[i-1].end:t.start], "\r\n"); {
		case wanted && !broken:
			o.refuse(at, "a missing line break")
		case broken && !wanted:
			o.refuse(at, "a line break inside a clause")
		}
	}
}

func (o *older) vars(s *Script) {
	if s.VarsBlock.File != nil && len(s.Vars) == 0 {
		o.refuse(s.VarsBlock, "an empty `vars` block")
	}
	declared := map[string]bool{}
	for _, decl := range s.Vars {
		o.startsLine[decl.Start] = true
		if declared[decl.Name] {
			o.refuse(decl.NameSpan, "a variable declared twice")
		}
		declared[decl.Name] = true
		switch call, isCall := decl.Origin.(*Call); {
		case isCall:
			o.call(call)
		case decl.Origin != nil:
			o.refuse(decl.Origin, "a computed variable")
		}
	}
}

// olderFunctions gives the place of the key among each one's arguments, or -1.
var olderFunctions = map[string]int{"balance": -1, "meta": 1, "set_tx_meta": 0, "set_account_meta": 1}

func (o *older) call(call *Call) {
	key, known := olderFunctions[call.Name]
	if !known {
		o.refuse(call, "the function "+call.Name+"()")
	}
	o.bare(call)
	for i, arg := range call.Args {
		if _, literal := arg.(*String); i == key && !literal {
			o.refuse(arg, "a metadata key that is not a literal")
		}
		o.expr(arg)
	}
}

func (o *older) bare(e Expr) {
	if strings.HasPrefix(e.Where().Text(), "(") {
		o.refuse(e, "parentheses")
	}
}

var olderRatio = regexp.MustCompile(`^\d+ ?/ ?\d+$`)

func (o *older) expr(e Expr) {
	if e == nil {
		return
	}
	o.bare(e)
	switch e := e.(type) {
	case *Number:
		if strings.Contains(e.Text(), "_") {
			o.refuse(e, "`_` in a number")
		}
	case *Account:
		if slices.ContainsFunc(e.Parts, func(part Expr) bool { _, is := part.(*Variable); return is }) {
			o.refuse(e, "an interpolated account")
		}
	case *Monetary:
		o.expr(e.Asset)
		o.expr(e.Amount)
		if _, literal := e.Amount.(*Number); !literal {
			o.refuse(e.Amount, "a monetary whose amount is not a literal")
		}
	case *Negate:
		o.refuse(e, "a minus sign")
	case *Binary:
		o.expr(e.Left)
		o.expr(e.Right)
		if e.Operator == '/' && olderPortion(e) == nil {
			o.refuse(e, "a division")
		}
	case *Call:
		o.call(e)
		o.refuse(e, "a function call inside an expression")
	}
	if portion := olderPortion(e); portion != nil && portion.Cmp(big.NewRat(1, 1)) > 0 {
		o.refuse(e, "a portion above 100%")
	}
}

// olderPortion gives the value of a portion literal, and nil for anything else.
func olderPortion(e Expr) *big.Rat {
	switch e := e.(type) {
	case *Percent:
		return e.Value
	case *Binary:
		above, isAbove := e.Left.(*Number)
		below, isBelow := e.Right.(*Number)
		if isAbove && isBelow && below.Value.Sign() > 0 && olderRatio.MatchString(e.Text()) {
			return new(big.Rat).SetFrac(above.Value, below.Value)
		}
	}
	return nil
}

func (o *older) statement(statement Statement) {
	o.startsLine[statement.Where().Start] = true
	switch s := statement.(type) {
	case *Call:
		o.call(s)
	case *Save:
		o.expr(s.Sent.Value)
		o.expr(s.Account)
	case *Send:
		o.startsLine[s.End-1] = true
		o.expr(s.Sent.Value)
		o.sendSource(s)
		o.destination(s.Destination)
	}
}

func (o *older) sendSource(send *Send) {
	listed := map[string]bool{}
	split, isSplit := send.Source.(*FromShares)
	if !isSplit {
		if o.source(send.Source, false, listed) && send.Sent.All {
			o.refuse(send.Source, "sending all of an unbounded source")
		}
		return
	}
	if send.Sent.All {
		o.refuse(split, "sending all of a source with shares")
	}
	portions := make([]Expr, len(split.Shares))
	for i, share := range split.Shares {
		o.startsLine[share.Start] = true
		portions[i] = share.Portion
		o.source(share.Source, false, listed)
	}
	o.shares(split, portions)
}

// source reports whether a source is unbounded. listed holds the accounts that the send's lists have named.
func (o *older) source(from Source, inList bool, listed map[string]bool) (unbounded bool) {
	switch from := from.(type) {
	case *FromAccount:
		name := from.Account.Where().Text()
		if inList && listed[name] {
			o.refuse(from.Account, "an account listed twice in a source")
		}
		listed[name] = listed[name] || inList
		o.account(from)
		return from.Unbounded || name == "@world"
	case *FromCapped:
		o.expr(from.Cap)
		o.source(from.Source, inList, listed)
	case *FromShares:
		o.refuse(from, "shares inside another source")
	case *FromList:
		if from.OneOf {
			o.refuse(from, "`oneof`")
		}
		if len(from.Sources) == 0 {
			o.refuse(from, "an empty list of sources")
		}
		for i, item := range from.Sources {
			o.startsLine[item.Where().Start] = true
			unbounded = o.source(item, true, listed)
			if unbounded && i < len(from.Sources)-1 {
				o.refuse(item, "an unbounded source that is not last")
			}
		}
	}
	return unbounded
}

func (o *older) account(from *FromAccount) {
	o.expr(from.Account)
	o.expr(from.Overdraft)
	switch {
	case from.Color != nil:
		o.refuse(from.Color, "a coloured asset")
	case from.Swap != nil:
		o.refuse(from, "asset scaling")
	case from.Account.Where().Text() == "@world" && (from.Unbounded || from.Overdraft != nil):
		o.refuse(from, "an overdraft on @world")
	}
}

func (o *older) destination(to Destination) {
	switch to := to.(type) {
	case *ToAccount:
		o.expr(to.Account)
	case *ToList:
		if to.OneOf {
			o.refuse(to, "`oneof`")
		}
		for _, limit := range o.clauses(to.Clauses) {
			o.expr(limit)
		}
	case *ToShares:
		o.shares(to, o.clauses(to.Clauses))
	}
}

func (o *older) clauses(clauses []Clause) (limits []Expr) {
	for _, clause := range clauses {
		o.startsLine[clause.Start] = true
		o.destination(clause.To)
		limits = append(limits, clause.Limit)
	}
	return limits
}

// shares holds portions, nil for `remaining`, to what that compiler can see adds up to 1.
func (o *older) shares(block Node, portions []Expr) {
	total, variable, remaining := new(big.Rat), false, false
	for _, portion := range portions {
		if remaining {
			o.refuse(block, "a `remaining` share that is not last")
		}
		o.expr(portion)
		if literal := olderPortion(portion); literal != nil {
			total.Add(total, literal)
		} else if _, isVariable := portion.(*Variable); isVariable {
			variable = true
		} else if portion == nil {
			remaining = true
		} else {
			o.refuse(portion, "a computed share")
			return
		}
	}
	switch whole := total.Cmp(big.NewRat(1, 1)); {
	case variable && !remaining:
		o.refuse(block, "a variable share with no `remaining`")
	case whole > 0 || whole < 0 && !remaining:
		o.refuse(block, "shares that do not add up to 100%")
	case whole == 0 && remaining:
		o.refuse(block, "`remaining` after shares that add up to 100%")
	}
}
