package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// sharedDecls follows a file's top-level declarations through its scripts and scenarios.
type sharedDecls struct {
	lets, assumptions []trial
	// faults are those of single scripts and scenarios, each once.
	faults []*fault
	scopes int
	// entries are the invariants as the empty ledger checked them, and invariants those with no error.
	entries    []*letEntry
	invariants []*Invariant
}

// trial says whether a declaration fits anywhere, and if not, why it first did not.
type trial struct {
	fits  bool
	first []source.Diagnostic
	scope string
}

type fault struct {
	source.Diagnostic
	scopes []string
}

func newSharedDecls(file *File) sharedDecls {
	return sharedDecls{lets: make([]trial, len(file.Lets)), assumptions: make([]trial, len(file.Assumptions))}
}

// record prefers the faults that come from no lack, since they are the real ones.
func (t *trial) record(fits bool, scope string, faults []source.Diagnostic) {
	if t.first == nil || lacks(t.first) && !lacks(faults) {
		t.first, t.scope = faults, scope
	}
	t.fits = t.fits || fits
}

// lacks reports whether a formula names something that only some scripts have.
func lacks(faults []source.Diagnostic) bool { return slices.ContainsFunc(faults, isLack) }

func isLack(d source.Diagnostic) bool {
	return d.Code == CodeUnknownVariable || d.Code == CodeMissingAsset || d.Code == CodeUnknownStep
}

func (s *sharedDecls) note(scope string, diagnostics []source.Diagnostic) {
	for _, d := range diagnostics {
		i := slices.IndexFunc(s.faults, func(f *fault) bool { return f.Span == d.Span && f.Code == d.Code })
		if i < 0 && len(s.faults) < 2*source.MaxDiagnostics {
			s.faults = append(s.faults, &fault{d, []string{scope}})
		} else if i >= 0 && !slices.Contains(s.faults[i].scopes, scope) {
			s.faults[i].scopes = append(s.faults[i].scopes, scope)
		}
	}
}

// enterShared brings the file's fns, lets and invariants into c's scope, before
// block can hide any of them, and gives the entries of the lets.
func (f *fileChecker) enterShared(c *checker, block *Block) []*letEntry {
	for _, fn := range f.file.Fns {
		if c.spec.fns[fn.Name] == nil {
			c.enterFns([]*Fn{fn})
		}
	}
	lets := c.enterLets(f.file.Lets)
	if c.betweenRuns {
		f.shared.entries = c.enterLets(f.file.Invariants)
	}
	for _, entry := range f.shared.entries {
		if entry.shared, entry.invariant = true, true; !c.betweenRuns {
			c.spec.lets[entry.parsed.Name] = new(*entry)
		}
	}
	for _, entry := range lets {
		entry.shared = true
		c.spec.Lets = append(c.spec.Lets, entry.checked)
	}
	for _, let := range block.Lets {
		if outer := c.spec.lets[let.Name]; outer != nil {
			outer.hidden = true
		}
	}
	for _, entry := range lets {
		c.let(entry)
	}
	c.spec.Invariants = f.shared.invariants
	return lets
}

// emptyLedger comes first, since it checks the invariants. They name nothing of a script, so all specs share them.
func (f *fileChecker) emptyLedger() *Spec {
	c := f.checkerFor(newSpec(&Env{}))
	c.betweenRuns = true
	for i, entry := range f.enterShared(c, &Block{}) {
		f.shared.lets[i].fits = !entry.checked.Broken
	}
	for _, entry := range f.shared.entries {
		var except []string
		for _, index := range f.subjectsOf(entry.parsed.Except) {
			except = append(except, f.subjects[index].Name)
		}
		c.let(entry)
		entry.checked.Broken = entry.checked.Broken || len(except) < len(entry.parsed.Except)
		f.Add(entry.faults...)
		if let := entry.checked; !let.Broken {
			c.spec.Invariants = append(c.spec.Invariants, &Invariant{Decl: let.Decl, Before: let.Value, After: balancesAs(After, let.Value), Except: except})
		}
		entry.faults = nil
	}
	f.shared.invariants = slices.Clip(c.spec.Invariants)
	for _, parsed := range f.file.Assumptions {
		assumption, faults := c.tryAssumption(parsed)
		needsRun := slices.ContainsFunc(faults, func(d source.Diagnostic) bool { return d.Code == CodeInvariant || isLack(d) })
		if !needsRun && !Contains(assumption.Formula, (*Expr).IsRunAtom) {
			c.spec.Assumptions = append(c.spec.Assumptions, assumption)
			f.Add(faults...)
		}
	}
	return c.spec
}

// inherit gives a script or scenario the file's declarations that apply to it.
func (f *fileChecker) inherit(c *checker, block *Block, scope string) {
	f.shared.scopes++
	for i, entry := range f.enterShared(c, block) {
		f.shared.lets[i].record(!entry.checked.Broken, scope, entry.faults)
	}
	for i, parsed := range f.file.Assumptions {
		assumption, faults := c.tryAssumption(parsed)
		applies := !lacks(faults)
		f.shared.assumptions[i].record(applies, scope, faults)
		if applies {
			c.spec.Assumptions = append(c.spec.Assumptions, assumption)
			f.shared.note(scope, faults)
		}
	}
}

// inheritUniversal gives a neighbour the assumptions that are about no script's callers in particular:
// plain_ids, and those that hold on the empty ledger too.
func (f *fileChecker) inheritUniversal(c *checker, block *Block) {
	f.enterShared(c, block)
	for _, parsed := range f.file.Assumptions {
		assumption, faults := c.tryAssumption(parsed)
		isOfRun := func(e *Expr) bool { return e.Kind == Variable || e.IsRunAtom() && e.Op != PlainIDs }
		if !source.HasErrors(faults) && !assumption.Broken && !Contains(assumption.Formula, isOfRun) {
			c.spec.Assumptions = append(c.spec.Assumptions, assumption)
		}
	}
}

func (c *checker) tryAssumption(parsed *Assumption) (checked *Assumption, faults []source.Diagnostic) {
	faults = c.aside(func() { checked = c.assumption(parsed) })
	return checked, faults
}

// reportShared reports each fault once. It gives true if an assumption applies
// nowhere, so that what it was meant to govern is unknown. A skipped scenario may be what it is for.
func (f *fileChecker) reportShared(skipped bool) (stopped bool) {
	s := &f.shared
	if !f.known.partial && !skipped && s.scopes > 0 {
		stopped = slices.ContainsFunc(s.assumptions, func(t trial) bool { return !t.fits })
		for _, t := range slices.Concat(s.lets, s.assumptions) {
			if !t.fits || !source.HasErrors(t.first) {
				s.note(t.scope, t.first)
			}
		}
	}
	scripts := len(slices.DeleteFunc(f.scripts(), func(variants []int) bool { return f.subjects[variants[0]].IsNeighbour }))
	for _, fault := range s.faults {
		if slices.ContainsFunc(f.Diagnostics, func(d source.Diagnostic) bool { return d.Span == fault.Span && d.Code == fault.Code }) {
			continue
		}
		particular := isLack(fault.Diagnostic) || len(fault.scopes) < scripts && fault.Severity == source.Error
		if particular && scripts+len(f.file.Scenarios) > 1 && fault.scopes[0] != "" {
			fault.Message = "for " + listing(fault.scopes, ", ") + ": " + fault.Message
		}
		f.Add(fault.Diagnostic)
	}
	return stopped
}

// EmptyLedger names the results about a ledger with no transactions yet.
const EmptyLedger = "empty_ledger"

// mayReadBalance allows `balance` in a let too, which is then only for invariants.
func (c *checker) mayReadBalance() bool {
	c.readsBalance = len(c.open) > 0
	return c.readsBalance
}

func (c *checker) notBetweenRuns(e *Expr) typed {
	return c.refuse(e, source.Errorf(e.Span, CodeInvariant,
		"an invariant speaks only of `balance(account, asset)`, so it cannot use `%s`", excerpt(e)))
}

// balancesAs reads an invariant before or after a run. Checking turns `balance`
// into `before`, the only atom of a run that an invariant then has.
func balancesAs(moment Op, formula *Expr) *Expr {
	return expand(formula, func(part *Expr) {
		if part.Op == Before {
			part.Op, part.Name = moment, string(moment)
		}
	})
}
