package script

// Inspect visits the origins of the variables and then the statements, with
// all that they hold, in source order.
func (s *Script) Inspect(visit func(Node) bool) {
	for _, decl := range s.Vars {
		Inspect(decl.Origin, visit)
	}
	for _, statement := range s.Statements {
		Inspect(statement, visit)
	}
}

// Inspect visits a node and, if visit says true, its children in source order.
// It passes through a Sent, SourceShare or Clause without visiting it, and
// does nothing for nil.
func Inspect(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	each := func(children ...Node) {
		for _, child := range children {
			Inspect(child, visit)
		}
	}
	switch n := node.(type) {
	case *VarDecl:
		each(n.Origin)
	case *Account:
		inspectAll(n.Parts, visit)
	case *Monetary:
		each(n.Asset, n.Amount)
	case *Negate:
		each(n.Operand)
	case *Binary:
		each(n.Left, n.Right)
	case *Call:
		inspectAll(n.Args, visit)
	case *Send:
		each(n.Sent.Value, n.Source, n.Destination)
	case *Save:
		each(n.Sent.Value, n.Account)
	case *Print:
		each(n.Value)
	case *FromAccount:
		each(n.Account, n.Color, n.Overdraft, n.Swap)
	case *FromList:
		inspectAll(n.Sources, visit)
	case *FromCapped:
		each(n.Cap, n.Source)
	case *FromShares:
		for _, share := range n.Shares {
			each(share.Portion, share.Source)
		}
	case *ToAccount:
		each(n.Account)
	case *ToList:
		inspectClauses(n.Clauses, visit)
	case *ToShares:
		inspectClauses(n.Clauses, visit)
	}
}

func inspectAll[N Node](nodes []N, visit func(Node) bool) {
	for _, node := range nodes {
		Inspect(node, visit)
	}
}

func inspectClauses(clauses []Clause, visit func(Node) bool) {
	for _, clause := range clauses {
		Inspect(clause.Limit, visit)
		Inspect(clause.To, visit)
	}
}

// IsGuard reports whether a send keeps all that it takes. It is there to fail, and not to move money.
func (s *Send) IsGuard() bool {
	pays := false
	Inspect(s.Destination, func(node Node) bool {
		_, isAccount := node.(*ToAccount)
		pays = pays || isAccount
		return !pays
	})
	return !pays
}
