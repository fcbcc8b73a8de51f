package mutate

import (
	"math/big"
	"slices"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

const unbounded = " allowing unbounded overdraft"

func (m *mutator) visit(node script.Node) bool {
	if m.full() {
		return false
	}
	switch n := node.(type) {
	case *script.Send:
		m.send(n)
	case *script.Save:
		m.amount(Amount, n.Sent.Value)
		m.account(n.Account)
	case *script.Call:
		if n.Name == "set_account_meta" {
			m.account(n.Args[0])
		}
	case *script.FromAccount:
		m.account(n.Account)
		m.overdraft(n)
	case *script.FromList:
		for i := 1; i < len(n.Sources); i++ {
			m.swap(Order, n.Sources[i-1].Where(), n.Sources[i].Where())
		}
	case *script.FromCapped:
		m.amount(Cap, n.Cap)
		m.add(Cap, "remove the cap", replace(n.Span, n.Source.Where().Text()))
	case *script.FromShares:
		var arms []arm
		for _, share := range n.Shares {
			arms = append(arms, arm{share.Span, share.Portion})
		}
		m.neighbours(arms)
		m.shares(arms)
	case *script.ToAccount:
		m.account(n.Account)
	case *script.ToList:
		m.caps(m.clauses(n.Clauses))
	case *script.ToShares:
		m.shares(m.clauses(n.Clauses))
	}
	return true
}

func (m *mutator) send(n *script.Send) {
	m.amount(Amount, n.Sent.Value)
	if from, to := parties(n.Source), parties(n.Destination); len(from) > 0 && len(to) > 0 {
		m.swap(Direction, from[0], to[0])
	}
	if to, ok := n.Destination.(*script.ToAccount); ok {
		// The machine needs the line breaks.
		m.change(Kept, to.Span, "{"+n.File.Newline()+"remaining kept"+n.File.Newline()+"}")
	}
}

// parties gives the accounts that are sources or destinations under a node.
func parties(node script.Node) (accounts []source.Span) {
	script.Inspect(node, func(node script.Node) bool {
		switch n := node.(type) {
		case *script.FromAccount:
			accounts = append(accounts, n.Account.Where())
		case *script.ToAccount:
			accounts = append(accounts, n.Account.Where())
		}
		return true
	})
	return accounts
}

// accountsOf gives the parties, or with only one of them the account variables too.
func accountsOf(s *script.Script) (accounts []string) {
	seen := map[string]bool{}
	add := func(text string) {
		if !seen[text] {
			seen[text], accounts = true, append(accounts, text)
		}
	}
	for _, statement := range s.Statements {
		for _, party := range parties(statement) {
			add(party.Text())
		}
	}
	for _, decl := range s.Vars {
		if decl.Type == script.TypeAccount && len(accounts) < 2 {
			add("$" + decl.Name)
		}
	}
	return accounts
}

// account puts the script's next account and its previous one in an account's
// place. Trying them all would square the number of mutants.
func (m *mutator) account(e script.Expr) {
	count := len(m.accounts)
	if count == 0 {
		return
	}
	at := slices.Index(m.accounts, e.Where().Text())
	m.change(Account, e.Where(), m.accounts[(at+1)%count])
	m.change(Account, e.Where(), m.accounts[(max(at, 0)+count-1)%count])
}

func (m *mutator) overdraft(n *script.FromAccount) {
	if n.Swap != nil || n.Account.Where().Text() == "@world" {
		return
	}
	clause := n.Span
	clause.Start = n.Account.Where().End
	if n.Color != nil {
		clause.Start = n.Color.Where().End
	}
	if n.Overdraft != nil {
		m.amount(Overdraft, n.Overdraft)
	}
	account := quoted(n.Account.Where().Text())
	if n.Overdraft != nil || n.Unbounded {
		m.add(Overdraft, "allow "+account+" no overdraft", replace(clause, ""))
	}
	if !n.Unbounded {
		m.add(Overdraft, "allow "+account+" an unbounded overdraft", replace(n.Span, n.File.Text[n.Start:clause.Start]+unbounded))
	}
}

// amount moves a literal by one unit each way, and doubles what is not a
// literal, since its asset may have no name. It leaves the asset of `[A *]` alone.
func (m *mutator) amount(kind Kind, e script.Expr) {
	switch n := e.(type) {
	case *script.Number:
		m.change(kind, n.Span, new(big.Int).Add(n.Value, big.NewInt(1)).String())
		if n.Value.Sign() != 0 {
			m.change(kind, n.Span, new(big.Int).Sub(n.Value, big.NewInt(1)).String())
		}
	case *script.Monetary:
		m.amount(kind, n.Amount)
	case *script.Binary:
		m.change(kind, n.Span, n.Left.Where().Text())
		m.amount(kind, n.Right)
	default:
		switch text := e.Where().Text(); script.TypeOf(e) {
		case script.TypeNumber:
			m.change(kind, e.Where(), text+" + 1")
			m.change(kind, e.Where(), text+" - 1")
		case script.TypeMonetary:
			m.change(kind, e.Where(), text+" + "+text)
			m.change(kind, e.Where(), text+" - "+text)
		}
	}
}
