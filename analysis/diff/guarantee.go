package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/source"
)

// Lost is a guarantee of the old ledger, with a history of the new one's scripts that breaks it.
type Lost struct {
	audit.Guarantee
	// Script is the last of the history.
	Script  string
	History *explain.Example
}

// ledgersOf gives those of some files, but for examples, which have no guarantees.
func ledgersOf(projects *project.Projects, paths ...string) (ledgers []*project.Ledger) {
	for _, path := range paths {
		for _, l := range projects.LedgersOf(projects.Subject(path, "")) {
			if !l.IsExample && !slices.ContainsFunc(ledgers, l.Is) {
				ledgers = append(ledgers, l)
			}
		}
	}
	return ledgers
}

// guaranteeCheck is the work on the guarantees of one listing.
type guaranteeCheck struct {
	*Listing
	engine *engine.Engine
	// runtimes is the line that chooses them, if the user's properties have one.
	runtimes []string
}

// compareGuarantees proves each guarantee of the old ledgers of a new one that follows them, or breaks it.
func (l *Listing) compareGuarantees(
	ctx context.Context,
	e *engine.Engine,
	earlier []*project.Ledger,
	now *project.Ledger,
	options Options,
) {
	listings := append([]*Listing{l}, l.Files...)
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(old *project.Ledger) bool { return !now.Follows(old) })
	if len(earlier) == 0 {
		return
	} else if slices.ContainsFunc(listings, func(l *Listing) bool { return source.HasErrors(l.Problems) }) {
		l.leaveOpen("The guarantees were not compared, as some scripts were not.")
		return
	}
	// Like the audit's, they rest on none of the user's assumptions.
	c := guaranteeCheck{Listing: l, engine: e}
	if file, _ := options.parse(); file.Runtimes != nil {
		c.runtimes = []string{"runtime " + strings.Join(props.RuntimeNames(file.Runtimes), ", ")}
	}
	for _, old := range earlier {
		if err := c.compare(ctx, old, now); err != nil {
			l.leaveOpen("The guarantees were not compared, as " + err.Error() + ".")
		}
	}
}

func (l *Listing) leaveOpen(sentence string) {
	if !slices.Contains(l.Undecided, sentence) {
		l.Undecided = append(l.Undecided, sentence)
	}
}

func (c guaranteeCheck) load(ledger *project.Ledger, lines ...string) *engine.Check {
	return c.engine.Load(ledger.With(source.NewFile("<guarantees>", strings.Join(slices.Concat(c.runtimes, lines), "\n"))))
}

func (c guaranteeCheck) compare(ctx context.Context, old, now *project.Ledger) error {
	before, err := c.load(old).Guarantees(ctx)
	if err != nil {
		return err
	}
	for _, question := range engine.All[*engine.Undecided](before) {
		c.leaveOpen("In the old ledger: " + question.Sentence)
	}
	had := engine.All[*engine.Guarantee](before)
	if len(had) == 0 {
		return nil
	}
	after, err := c.load(now).Guarantees(ctx)
	if err != nil {
		return err
	}
	for _, listed := range engine.All[*engine.Listed](after) {
		if listed.IsGap() {
			const unknown = "Whether `%s` keeps the guarantees is not known, as it was not read (%s)."
			c.leaveOpen(fmt.Sprintf(unknown, listed.Name, listed.Span.Location()))
		}
	}
	has := engine.All[*engine.Guarantee](after)
	open := slices.DeleteFunc(had, func(g *engine.Guarantee) bool {
		return slices.ContainsFunc(has, func(other *engine.Guarantee) bool { return other.Formula == g.Formula })
	})
	if len(open) == 0 {
		return nil
	}
	// It is vacuous for a script with no ids, and one that brings ids in is held to the same terms as in its audit.
	lines := []string{"assume " + string(props.PlainIDs)}
	for _, g := range open {
		lines = append(lines, "invariant "+g.Name+": "+g.Formula)
	}
	check := c.load(now, lines...)
	check.Prove(ctx, 0, func() {})
	for _, g := range open {
		c.judge(g.Guarantee, check.Peek().Verdicts)
	}
	return nil
}

// judge calls a guarantee lost only with a history from the empty ledger. Any other counterexample may start where no
// ledger can get.
func (l *Listing) judge(g audit.Guarantee, verdicts []engine.Verdict) {
	proved, why := false, ""
	for _, v := range verdicts {
		switch {
		case v.Property.Name != g.Name || v.IsUnread:
		case v.Example != nil && v.Example.FromEmpty:
			l.Lost = append(l.Lost, Lost{g, v.Script, v.Example})
			return
		case v.Status() == prover.Valid || v.IsPartial():
			proved = true
		default:
			why = cmp.Or(why, v.Reason, v.Script+" is not proved to keep it, and no history was found that breaks it")
		}
	}
	if !proved || why != "" {
		why = cmp.Or(why, "it could not be stated of the new ledger")
		l.leaveOpen(fmt.Sprintf("Whether `%s` still holds was not decided, as %s.", g.Name, why))
	}
}
