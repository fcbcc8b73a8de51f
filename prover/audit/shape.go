package audit

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/script"
)

// shape is how money can flow in a ledger, as its scripts are written. It only proposes what to prove and to look for.
type shape struct {
	templates []*template
	families  []*family
	// all has the legs of all the templates.
	all     []*leg
	endings map[string]int
	// closed says that the scripts are the only ways in which money moves.
	closed bool
}

// template is one script.
type template struct {
	name  string
	index int
	*program.Program
	sends []*send
	legs  []*leg
	// depth is how many calls must come first to fund it.
	depth int
}

// fileParts matches the folders and the extension in a name such as "src/pay.ts#execute".
var fileParts = regexp.MustCompile(`^.*/|\.\w+(#|$)`)

// title has the words of its name that say what it does.
func (t *template) title() string { return fileParts.ReplaceAllString(t.name, " ") }

// maxLegs is the most that a script can have for its faults to be looked for.
const maxLegs = 100

func (t *template) isLong() bool { return len(t.legs) > maxLegs }

// unfundable is the depth of what nothing can fund.
const unfundable = math.MaxInt32

// far is the depth of a payment into an account that the caller names, which is the last resort.
const far = 1000

type send struct {
	*script.Send
	in *template
	// amount is nil for a sweep. It and asset are nil too where properties have no name for them.
	asset, amount         *props.Expr
	sources, destinations []*leg
	// keeps says that some of the amount may stay where it was.
	keeps bool
}

// leg is an account in a send.
type leg struct {
	node script.Node
	// from is nil for a destination.
	from *script.FromAccount
	send *send
	// account is nil if properties cannot name it, and family also if a variable chooses it.
	account *props.Expr
	family  *family
	// limit is the cap on it, and after are those of the clauses that are served before it.
	limit script.Expr
	after []script.Expr
	// shared marks one that gets only a share or a part.
	shared bool
}

// family is the accounts of one shape.
type family struct {
	// segments has "*" for each id.
	segments []string
	legs     []*leg
	depth    int
	endings  []string
	// overlapping are the families that have accounts in common with it, itself among them.
	overlapping []*family
	// overdrawn says that some script asks how far below zero it is.
	overdrawn bool
}

// shapeOf lists the families and their legs in the order of the scripts, as a reader expects them.
func shapeOf(scripts []invariant.Script, closed bool) *shape {
	return readShape(scripts, closed, func(a, b *template) int { return a.index - b.index })
}

// shapeByName lists them in the order of the scripts' names, so that moving a script changes no finding.
func shapeByName(scripts []invariant.Script, closed bool) *shape {
	return readShape(scripts, closed, func(a, b *template) int { return cmp.Compare(a.name, b.name) })
}

func readShape(scripts []invariant.Script, closed bool, order func(a, b *template) int) *shape {
	s := &shape{closed: closed}
	for i, each := range scripts {
		t := &template{name: each.Name, index: i, Program: each.Program, depth: unfundable}
		s.templates = append(s.templates, t)
	}
	for _, t := range slices.SortedFunc(slices.Values(s.templates), order) {
		for _, statement := range t.Script.Statements {
			if written, ok := statement.(*script.Send); ok && !written.IsGuard() {
				each := s.read(t, written)
				t.sends, t.legs = append(t.sends, each), append(append(t.legs, each.sources...), each.destinations...)
			}
		}
		s.all = append(s.all, t.legs...)
	}
	for _, t := range s.templates {
		t.Script.Inspect(func(node script.Node) bool {
			if call, ok := node.(*script.Call); ok && call.Name == "overdraft" {
				if f := s.familyOf(t.Name(call.Args[0])); f != nil {
					f.overdrawn = true
				}
			}
			return true
		})
	}
	s.families = slices.DeleteFunc(s.families, func(f *family) bool { return f.legs == nil })
	s.measureDepths()
	return s
}

func (s *shape) read(t *template, written *script.Send) *send {
	out := &send{Send: written, in: t, asset: t.Name(written.Sent.Value)}
	if !written.Sent.All {
		out.amount = t.Amount(written.Sent.Value)
	}
	add := func(l leg, node script.Node, account script.Expr) *leg {
		l.node, l.send, l.account = node, out, t.Name(account)
		if l.family = s.familyOf(l.account); l.family != nil {
			l.family.legs = append(l.family.legs, &l)
		}
		return &l
	}
	var walk func(node script.Node, l leg)
	walk = func(node script.Node, l leg) {
		switch node := node.(type) {
		case *script.FromAccount:
			l.from = node
			out.sources = append(out.sources, add(l, node, node.Account))
		case *script.ToAccount:
			out.destinations = append(out.destinations, add(l, node, node.Account))
		case *script.Kept:
			out.keeps = true
		case *script.FromCapped:
			l.limit = node.Cap
			walk(node.Source, l)
		case *script.FromList:
			for _, each := range node.Sources {
				walk(each, leg{after: l.after, shared: l.shared || len(node.Sources) > 1})
				if capped, ok := each.(*script.FromCapped); ok && !node.OneOf {
					l.after = append(slices.Clip(l.after), capped.Cap)
				}
			}
		case *script.FromShares:
			for _, each := range node.Shares {
				walk(each.Source, leg{shared: true})
			}
		case *script.ToList:
			for _, each := range node.Clauses {
				walk(each.To, leg{limit: each.Limit, after: l.after, shared: l.shared || l.limit != nil || node.OneOf})
				l.after = append(slices.Clip(l.after), each.Limit)
			}
		case *script.ToShares:
			for _, each := range node.Clauses {
				walk(each.To, leg{shared: true})
			}
		}
	}
	// A cap or a limit in a literal asset leaves the send no other.
	script.Inspect(written, func(node script.Node) bool {
		if monetary, ok := node.(*script.Monetary); ok && out.asset != nil && out.asset.Kind != props.AssetName {
			if asset := t.Name(monetary); asset != nil && asset.Kind == props.AssetName {
				out.asset = asset
			}
		}
		return true
	})
	walk(written.Source, leg{})
	walk(written.Destination, leg{})
	return out
}

func (s *shape) familyOf(account *props.Expr) *family {
	if account != nil && account.Op == props.Scoped {
		account = account.Args[0]
	}
	if account == nil || account.Kind != props.AccountName {
		return nil
	}
	var segments []string
	for _, part := range account.Args {
		if segments = append(segments, part.Name); part.Kind == props.Variable {
			segments[len(segments)-1] = "*"
		}
	}
	if at := slices.IndexFunc(s.families, func(f *family) bool { return slices.Equal(f.segments, segments) }); at >= 0 {
		return s.families[at]
	}
	s.families = append(s.families, &family{segments: segments, depth: unfundable})
	return s.families[len(s.families)-1]
}

// measureDepths follows the money from where it needs no funds.
func (s *shape) measureDepths() {
	anywhere := unfundable
	for _, f := range s.families {
		for _, other := range s.families {
			if f.meet(other) != nil {
				f.overlapping = append(f.overlapping, other)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		lower := func(depth *int, to int) { changed, *depth = changed || to < *depth, min(*depth, to) }
		for _, t := range s.templates {
			all := 0
			for _, each := range t.sends {
				depth := unfundable
				for _, l := range each.sources {
					switch {
					case !l.isBounded() || l.family == nil:
						depth = 0
					case l.inflow() != nil && min(l.family.depth, anywhere) < unfundable:
						depth = min(depth, all)
					default:
						depth = min(depth, l.family.depth, anywhere)
					}
				}
				all = max(all, depth)
				for _, l := range each.destinations {
					switch {
					case depth == unfundable:
					case l.isChosen():
						lower(&anywhere, depth+far)
					default:
						for _, f := range l.family.overlapping {
							lower(&f.depth, depth+1)
						}
					}
				}
			}
			lower(&t.depth, all)
		}
	}
	for _, f := range s.families {
		f.depth = min(f.depth, anywhere)
	}
}

func (l *leg) isSource() bool      { return l.from != nil }
func (l *leg) isDestination() bool { return l.from == nil }
func (l *leg) isChosen() bool      { return l.family == nil }

// overdraws is true of a source that may go below zero.
func (l *leg) overdraws() bool {
	isWorld := l.account != nil && l.account.Is(props.World)
	return l.from != nil && (l.from.Unbounded || l.from.Overdraft != nil || isWorld)
}

func (l *leg) isBounded() bool { return l.isSource() && !l.overdraws() }

// isNamed says that formulas can speak of its balance.
func (l *leg) isNamed() bool { return l.account != nil && l.send.asset != nil }

// lacksAsset is true of a source in a literal asset whose family is paid only in others.
func (s *shape) lacksAsset(l *leg) bool {
	return l.isBounded() && !l.isChosen() && l.isNamed() && l.send.asset.Kind == props.AssetName &&
		l.from.Swap == nil && l.family.has((*leg).isDestination) &&
		!slices.ContainsFunc(s.all, func(in *leg) bool {
			return in.isDestination() && (in.isChosen() || in.family.meet(l.family) != nil) &&
				(!in.isNamed() || in.send.asset.Kind != props.AssetName || in.send.asset.Is(l.send.asset))
		})
}

// inflow gives the last leg by which the script pays a source before it draws on it, or nil.
func (l *leg) inflow() (found *leg) {
	for _, earlier := range l.send.in.sends[:slices.Index(l.send.in.sends, l.send)] {
		for _, other := range earlier.destinations {
			if l.account != nil && other.account != nil && other.account.Is(l.account) {
				found = other
			}
		}
	}
	return found
}

// ids lists the variables in its account, in order.
func (l *leg) ids() (ids []string) {
	props.Walk(l.account, func(e *props.Expr) bool {
		if e.Kind == props.Variable {
			ids = append(ids, e.Name)
		}
		return true
	})
	return ids
}

func (f *family) String() string { return "@" + strings.Join(f.segments, ":") }

func (f *family) has(test func(*leg) bool) bool { return slices.ContainsFunc(f.legs, test) }

// meet gives the accounts that two families share, or nil.
func (f *family) meet(other *family) *family {
	if len(f.segments) != len(other.segments) {
		return nil
	}
	var segments []string
	for i, own := range f.segments {
		if theirs := other.segments[i]; own != "*" && theirs != "*" && own != theirs {
			return nil
		} else if own == "*" {
			own = theirs
		}
		segments = append(segments, own)
	}
	return &family{segments: segments}
}

// isCalled reports whether a name has one of some words, or its plural.
func isCalled(name, words string) bool {
	return slices.ContainsFunc(script.WordsOf(name), func(own string) bool {
		isOwn := func(word string) bool { return own == word || own == word+"s" }
		return slices.ContainsFunc(strings.Fields(words), isOwn)
	})
}

func (s *shape) flows() (flows []Flow) {
	name := func(l *leg) string {
		if l.family == nil {
			return Chosen
		}
		return l.family.String()
	}
	seen := map[Flow]bool{}
	for _, from := range s.all {
		for _, to := range from.send.destinations {
			if flow := (Flow{from.send.in.name, name(from), name(to)}); from.isSource() && !seen[flow] {
				seen[flow], flows = true, append(flows, flow)
			}
		}
	}
	return flows
}

func byDepth(a, b *leg) int {
	return cmp.Or(cmp.Compare(a.send.in.depth, b.send.in.depth), len(a.send.in.legs)-len(b.send.in.legs))
}
