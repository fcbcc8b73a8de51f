package dialect

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/script"
)

// Machine holds a script against the grammar and the compiler of the ledger's machine.
func Machine(s *script.Script) *Refusal {
	m := machine{layout: layout{}}
	if s.Header.File != nil {
		m.refuse(s.Header, "a `#![feature]` header")
	}
	m.vars(s)
	for _, statement := range s.Statements {
		m.statement(statement)
	}
	if len(s.Statements) == 0 {
		m.refuse(s.File.Line(0), "a script with no statement")
	}
	// What follows declarations that nobody wrote is the start of the real text.
	if len(s.Statements) > 0 && s.HasHoles && s.Vars[len(s.Vars)-1].Splice != nil {
		m.layout[s.Statements[0].Where().Start] = anyGap
	}
	if m.first != nil {
		return m.first
	}
	return m.layout.check(s.File)
}

type machine struct {
	judge
	layout layout
}

func (m *machine) startsLine(node script.Node) { m.layout[node.Where().Start] = oneBreak }

func (m *machine) vars(s *script.Script) {
	if s.VarsBlock.File != nil && len(s.Vars) == 0 {
		m.refuse(s.VarsBlock, "an empty `vars` block")
	}
	declared := map[string]bool{}
	for i, decl := range s.Vars {
		m.layout[decl.Start], m.layout[s.VarsBlock.End-1] = someBreaks, someBreaks
		if i == 0 || s.Vars[i-1].Splice != nil {
			m.startsLine(decl)
		}
		if declared[decl.Name] {
			m.refuse(decl.NameSpan, "a variable that is declared twice")
		}
		declared[decl.Name] = true
		if call, isCall := decl.Origin.(*script.Call); isCall {
			m.call(call)
		} else if decl.Origin != nil {
			m.refuse(decl.Origin, "a computed variable")
		}
	}
}

// machineFunctions gives the place of the key among each one's arguments, or -1.
var machineFunctions = map[string]int{"balance": -1, "meta": 1, "set_tx_meta": 0, "set_account_meta": 1}

func (m *machine) call(call *script.Call) {
	key, known := machineFunctions[call.Name]
	if !known {
		m.refuse(call, "the function `"+call.Name+"`")
	}
	m.bare(call)
	for i, arg := range call.Args {
		switch _, literal := arg.(*script.String); {
		case i == key && !literal:
			m.refuse(arg, "a metadata key that is not a literal")
		case i == key && call.Name == "meta":
			// This one string is not unquoted.
			m.bare(arg)
		default:
			m.expr(arg)
		}
	}
}

func (m *machine) bare(e script.Expr) {
	if strings.HasPrefix(e.Where().Text(), "(") {
		m.refuse(e, "parentheses")
	}
}

func (m *machine) expr(e script.Expr) {
	if e == nil {
		return
	}
	m.bare(e)
	switch e := e.(type) {
	case *script.Number:
		if strings.Contains(e.Text(), "_") {
			m.refuse(e, "`_` in a number")
		}
	case *script.String:
		if _, err := strconv.Unquote(e.Text()); err != nil {
			m.refuse(e, "a backslash that starts no escape")
		}
	case *script.Account:
		if isInterpolated(e) {
			m.refuse(e, "an interpolated account")
		} else if strings.ContainsAny(e.Text(), " \t\r\n/") {
			m.refuse(e, "a gap inside an account's name")
		}
	case *script.Monetary:
		m.expr(e.Asset)
		m.expr(e.Amount)
		if _, literal := e.Amount.(*script.Number); !literal && !script.Spliced(e.Amount) {
			m.refuse(e.Amount, "a monetary whose amount is not a plain number")
		}
	case *script.Negate:
		m.refuse(e, "a minus sign")
	case *script.Binary:
		m.expr(e.Left)
		m.expr(e.Right)
		if e.Operator == '/' && portion(e) == nil && !script.Spliced(e) {
			m.refuse(e, "a division")
		}
	case *script.Call:
		m.call(e)
		m.refuse(e, "a function call inside an expression")
	}
	if value := portion(e); value != nil && value.Cmp(whole) > 0 {
		m.refuse(e, "a portion above 100%")
	}
}

var whole, fraction = big.NewRat(1, 1), regexp.MustCompile(`^\d+ ?/ ?\d+$`)

// portion gives the value of a portion literal, and nil for anything else. A leading zero means octal.
func portion(e script.Expr) *big.Rat {
	if percent, ok := e.(*script.Percent); ok {
		return percent.Value
	} else if division, ok := e.(*script.Binary); ok && division.Operator == '/' && fraction.MatchString(division.Text()) {
		value, _ := new(big.Rat).SetString(strings.ReplaceAll(division.Text(), " ", ""))
		return value
	}
	return nil
}

func (m *machine) statement(statement script.Statement) {
	m.startsLine(statement)
	switch s := statement.(type) {
	case *script.Call:
		m.call(s)
	case *script.Print:
		m.expr(s.Value)
	case *script.Save:
		m.expr(s.Sent.Value)
		m.expr(s.Account)
	case *script.Send:
		m.layout[s.End-1] = oneBreak
		m.expr(s.Sent.Value)
		m.sendSource(s)
		m.destination(s.Destination)
	}
}

func (m *machine) sendSource(send *script.Send) {
	split, isSplit := send.Source.(*script.FromShares)
	if !isSplit {
		m.source(send.Source, send.Sent.All)
		return
	}
	if send.Sent.All {
		m.refuse(split, "sending all of a source with shares")
	}
	for _, share := range split.Shares {
		m.startsLine(share)
		m.source(share.Source, false)
	}
	m.shares(split, split.Portions())
}

// source gives the accounts that a source empties, as they are written, and whether it is unbounded.
func (m *machine) source(from script.Source, all bool) (emptied []string, unbounded bool) {
	switch from := from.(type) {
	case *script.FromAccount:
		name := from.Account.Where().Text()
		emptied, unbounded = []string{name}, from.Unbounded || name == "@world"
		m.account(from)
		if unbounded && all {
			m.refuse(from, "sending all of an unbounded source")
		}
	case *script.FromCapped:
		m.expr(from.Cap)
		m.source(from.Source, false)
	case *script.FromShares:
		m.refuse(from, "shares inside another source")
	case *script.FromList:
		if from.OneOf {
			m.refuse(from, "`oneof`")
		} else if len(from.Sources) == 0 {
			m.refuse(from, "an empty list of sources")
		}
		seen := map[string]bool{}
		for i, item := range from.Sources {
			m.startsLine(item)
			var own []string
			own, unbounded = m.source(item, all)
			if unbounded && i < len(from.Sources)-1 {
				m.refuse(item, "an unbounded source that is not the last")
			}
			if at := slices.IndexFunc(own, func(name string) bool { return seen[name] }); at >= 0 {
				m.refuse(item, "a source that lists "+own[at]+" twice")
			}
			for _, name := range own {
				seen[name], emptied = true, append(emptied, name)
			}
		}
	}
	return emptied, unbounded
}

func (m *machine) account(from *script.FromAccount) {
	m.expr(from.Account)
	m.expr(from.Overdraft)
	switch {
	case from.Color != nil:
		m.refuse(from.Color, "a colour")
	case from.Swap != nil:
		m.refuse(from, "asset scaling")
	case from.Account.Where().Text() == "@world" && (from.Unbounded || from.Overdraft != nil):
		m.refuse(from, "an overdraft on @world")
	}
}

func (m *machine) destination(to script.Destination) {
	switch to := to.(type) {
	case *script.ToAccount:
		m.expr(to.Account)
	case *script.ToList:
		if to.OneOf {
			m.refuse(to, "`oneof`")
		}
		for _, limit := range m.clauses(to.Clauses) {
			m.expr(limit)
		}
	case *script.ToShares:
		m.shares(to, m.clauses(to.Clauses))
	}
}

func (m *machine) clauses(clauses []script.Clause) []script.Expr {
	for _, clause := range clauses {
		m.startsLine(clause)
		m.destination(clause.To)
	}
	return script.Limits(clauses)
}

// shares holds portions, nil for `remaining`, to what the compiler can see adds up to 1.
func (m *machine) shares(block script.Node, portions []script.Expr) {
	total, variable, spliced, remaining := new(big.Rat), false, false, 0
	for _, each := range portions {
		m.expr(each)
		if literal := portion(each); literal != nil {
			total.Add(total, literal)
		} else if script.Spliced(each) {
			spliced = true
		} else if each == nil {
			remaining++
		} else if _, variable = each.(*script.Variable); !variable {
			return
		}
	}
	switch excess := total.Cmp(whole); {
	case remaining > 1:
		m.refuse(block, "two `remaining` shares")
	case variable && remaining == 0:
		m.refuse(block, "a variable share with no `remaining`")
	case excess > 0 || excess < 0 && remaining == 0 && !spliced:
		m.refuse(block, "shares that do not add up to 100%")
	case excess == 0 && remaining > 0:
		m.refuse(block, "`remaining` after shares that add up to 100%")
	}
}
