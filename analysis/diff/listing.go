package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// What can become of a script.
const (
	Equal     = "equal"
	Different = "different"
	Added     = "added"
	Removed   = "removed"
	Unknown   = string(prover.Unknown)
	// Unchecked is for one that errors keep from being compared.
	Unchecked = "unchecked"
	Skipped   = string(project.Skipped)
)

// Listing says what became of each script of a file, and of its guarantees.
// Where several files are one ledger, a listing of the ledger has the guarantees.
type Listing struct {
	// Old and New name the files. One is empty if it is not there.
	Old, New string
	// Files are the listings of a ledger's files, and nil for a file.
	Files []*Listing
	// Balances says that nothing else was compared.
	Balances bool
	// Scripts are in the new file's order, and then those that it lacks.
	Scripts []Entry
	Lost    []Lost
	// Undecided has a sentence for each question about the guarantees that was left open.
	Undecided []string
	// Problems are errors in the texts, and what the files say of scripts that cannot be read.
	Problems []source.Diagnostic
}

// Entry is a script of either file.
type Entry struct {
	Name, Status string
	Grade        engine.Grade
	// Summary is empty if the status says it all, and Comparison is nil unless the prover was asked.
	Summary    string
	Comparison *Comparison
}

// Grade is the worst that applies. An open question on the guarantees does not hide a difference.
func (l *Listing) Grade() (grade engine.Grade) {
	for _, entry := range l.Scripts {
		grade = max(grade, entry.Grade)
	}
	for _, file := range l.Files {
		grade = max(grade, file.Grade())
	}
	switch {
	case source.HasErrors(l.Problems):
		return engine.Refused
	case l.Lost != nil:
		return max(grade, engine.Failed)
	case l.Undecided != nil:
		return cmp.Or(grade, engine.Inconclusive)
	}
	return grade
}

// Label is the grade in a word.
func (l *Listing) Label() string { return [...]string{Equal, Different, Unknown, "error"}[l.Grade()] }

// Summary counts the scripts of each status, and the guarantees lost.
func (l *Listing) Summary() string {
	lost := fmt.Sprintf("Guarantees: %d lost.", len(l.Lost))
	if l.Files != nil {
		return lost
	}
	counts := map[string]int{}
	for _, entry := range l.Scripts {
		counts[entry.Status]++
	}
	var parts []string
	for _, status := range []string{Different, Added, Removed, Equal, Unknown, Unchecked, Skipped, string(prover.SolverError), string(prover.ToolBug)} {
		if count := counts[status]; count > 0 && status == Equal && l.Balances {
			parts = append(parts, fmt.Sprint(count, " equal in final balances"))
		} else if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", status))
		}
	}
	summary := "Scripts: " + cmp.Or(strings.Join(parts, ", "), "none that can be read") + "."
	if l.Lost != nil {
		summary += " " + lost
	}
	return summary
}

// list compares the scripts of one name. Unless the assumptions are about these files alone, they may name other scripts.
func list(ctx context.Context, e *engine.Engine, sides [2]*side, options Options, alone bool) (*Listing, error) {
	old, changed := sides[0], sides[1]
	file, problems := options.parse()
	if problems = source.Merged(slices.Concat(problems, old.config.Problems), changed.config.Problems); source.HasErrors(problems) {
		return nil, source.Errors(problems)
	}
	matches := match(old, changed)
	if err := checkNames(file, func(name string, _ *props.File) bool {
		return !alone || old.hasErrors() || changed.hasErrors() ||
			slices.ContainsFunc(matches, func(m [2]placed) bool { return props.Spells(name, cmp.Or(m[0].Name, m[1].Name)) })
	}); err != nil {
		return nil, err
	}
	l := &Listing{Old: old.name(), New: changed.name(), Balances: options.Balances}
	for _, each := range sides {
		if each.hasErrors() || slices.ContainsFunc(each.Scripts, func(s project.Script) bool { return s.File == nil }) {
			l.Problems = append(l.Problems, each.Problems...)
		}
	}
	var pairs []*Pair
	var places []int
	for i, scripts := range matches {
		entry, p := l.glance(scripts, sides, e.Chosen, file, options)
		if l.Scripts = append(l.Scripts, entry); p != nil {
			p.amongMany = !alone
			pairs, places = append(pairs, p), append(places, i)
		}
	}
	for _, name := range changed.skipped {
		l.Scripts = append(l.Scripts, Entry{Name: name, Status: Skipped})
	}
	errs := make([]error, len(pairs))
	for i, crash := range e.Each(ctx, len(pairs), func(i int, solver *kernel.Solver) {
		pairs[i].Solver = solver
		if errs[i] = pairs[i].fit(file); errs[i] == nil {
			l.Scripts[places[i]].Comparison, errs[i] = pairs[i].compareForCallers(ctx)
		}
	}) {
		l.settle(&l.Scripts[places[i]], cmp.Or(crash, errs[i]))
	}
	return l, ctx.Err()
}

// match pairs the scripts of one name, in order if it is repeated. One that is missing is in no side.
func match(old, changed *side) (matches [][2]placed) {
	waiting := map[string][]int{}
	for i, script := range changed.Scripts {
		matches, waiting[script.Name] = append(matches, [2]placed{1: {script, changed}}), append(waiting[script.Name], i)
	}
	for _, script := range old.Scripts {
		if places := waiting[script.Name]; len(places) > 0 {
			matches[places[0]][0], waiting[script.Name] = placed{script, old}, places[1:]
		} else {
			matches = append(matches, [2]placed{{script, old}})
		}
	}
	return matches
}

// glance settles what needs no prover, or else gives the pair to compare.
func (l *Listing) glance(scripts [2]placed, sides [2]*side, flag []props.Runtime, file *props.File, options Options) (Entry, *Pair) {
	name := cmp.Or(scripts[1].title(), scripts[0].title())
	unchecked := func(why string) (Entry, *Pair) {
		return Entry{Name: name, Status: Unchecked, Grade: engine.Inconclusive, Summary: why}, nil
	}
	for i, each := range sides {
		switch {
		case scripts[i].in == nil && each.hasErrors():
			return unchecked("The " + sideNames[i] + " file has errors, which may hide this script.")
		case scripts[1-i].in != nil && each.hasErrors() && each.Chart == nil && sides[1-i].Chart != nil:
			return unchecked("The " + sideNames[i] + " file has errors, and no chart that can be read.")
		}
	}
	for _, i := range []int{1, 0} {
		if why := scripts[i].Unread; why != nil && scripts[1].in != nil {
			l.Problems = append(l.Problems, source.Diagnostic{Span: why.Span, Severity: source.Warning, Code: engine.CodeUnread, Message: why.Message})
			if scripts[0].in != nil {
				return unchecked("The " + sideNames[i] + " script was not read.")
			}
		}
	}
	if scripts[0].in != nil && scripts[1].in != nil && scripts[0].Variant != scripts[1].Variant {
		return Entry{Name: name, Status: Unknown, Grade: engine.Inconclusive, Summary: "The code chooses among its texts in another way."}, nil
	}
	if scripts[1].in == nil {
		return Entry{Name: name, Status: Removed, Grade: engine.Failed}, nil
	} else if scripts[0].in == nil {
		_, problems := scripts[1].load(scripts[1].Choice(flag, file, sides[1].config))
		l.Problems = append(l.Problems, source.Errors(problems)...)
		return Entry{Name: name, Status: Added, Grade: engine.Failed}, nil
	}
	p, problems := newPair(scripts, flag, file, options)
	// The old script's errors wait for the new one's, which are often the same.
	for _, i := range []int{1, 0} {
		if p.Programs[i] == nil {
			l.Problems = append(l.Problems, source.Errors(problems[i])...)
			return unchecked("The " + sideNames[i] + " script cannot be read.")
		}
	}
	if p.isUnchanged() {
		return Entry{Name: name, Status: Equal}, nil
	}
	return Entry{Name: name}, p
}

// settle fills in an entry from its comparison, or from the error that stopped that.
func (l *Listing) settle(entry *Entry, err error) {
	if c := entry.Comparison; err == nil {
		entry.Status, entry.Grade, entry.Summary = c.Label(), c.Grade(), c.Summary()
	} else if retyped, ok := errors.AsType[prover.Retyped](err); ok {
		entry.Status, entry.Grade, entry.Summary = Different, engine.Failed, retyped.Error()+"."
	} else if problems, ok := errors.AsType[source.BadInput](err); ok {
		entry.Status, entry.Grade, entry.Summary = Unchecked, engine.Refused, "Its assumptions have errors."
		l.Problems = source.Merged(l.Problems, problems)
	} else {
		entry.Status, entry.Grade, entry.Summary = Unchecked, engine.Refused, "It was not compared: "+err.Error()+"."
	}
}

// mayBreakGuarantees is false for a script that does to the balances only what some old one did.
func (e Entry) mayBreakGuarantees() bool {
	return e.Status != Removed && e.Status != Skipped && (e.Status != Equal || e.Comparison != nil && len(e.Comparison.Assumed) > 0)
}

func (l *Listing) mayBreakGuarantees() bool {
	return slices.ContainsFunc(l.Scripts, Entry.mayBreakGuarantees) || slices.ContainsFunc(l.Files, (*Listing).mayBreakGuarantees)
}
