package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// auditor is the work on one ledger.
type auditor struct {
	*Engine
	ledger *project.Ledger
	claim  *Claim
	checks []*Check

	problems  []source.Diagnostic
	scripts   []*Listed
	findings  []Finding
	undecided []*Undecided
	results   *Results
}

// Audit says what the scripts of a ledger show with no properties. It gives nil if ctx ends first.
func (e *Engine) Audit(ctx context.Context, ledger *project.Ledger, claim *Claim) *Results {
	a := &auditor{Engine: e, ledger: ledger, claim: claim, results: &Results{Path: ledger.Name, Ledger: ledger}}
	if err := Contain(func() { a.audit(ctx) }); err != nil {
		a.problems = append(a.problems, source.Errorf(ledger.Subjects[0].Top(), string(search.ToolBug), "%v", err))
	}
	if ctx.Err() != nil {
		return nil
	}
	return a.conclude()
}

func (a *auditor) audit(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	scripts, isRead := a.gather(ctx)
	if a.ledger.IsExample {
		for _, m := range scripts {
			a.run(ctx, Scripts{m}, project.Whole{})
		}
	} else if len(scripts) > 0 {
		a.run(ctx, scripts, a.ledger.Whole(isRead, nil))
	}
}

func (a *auditor) run(ctx context.Context, scripts Scripts, whole project.Whole) {
	closed := a.ledger.IsClosed()
	if !closed {
		scripts = scripts.byText()
	}
	var taken []string
	for _, c := range a.checks {
		taken = append(taken, c.Parsed.Names()...)
	}
	s := a.checks[0].openInQueue(a.claim)
	ledger := s.ledgerOf(scripts, closed, taken)
	key := kernel.Key{}.With(strconv.FormatBool(closed), scripts.lines()).With(taken...)
	for _, m := range scripts {
		key = key.With(m.Title(), m.File.Path).And(m.Unit.Key)
	}
	result, known := a.cache.audits.Get(key)
	if !known {
		doubt := s.withHost(ctx, &inductionHost{}, func(ctx context.Context, host *inductionHost) {
			result = audit.Run(ctx, ledger, host)
		})
		if ctx.Err() != nil {
			return
		} else if doubt.Cause != "" {
			problem := source.Errorf(a.checks[0].Peek().Top(), string(doubt.Cause), "nothing was audited, as %s", doubt.Reason)
			a.problems, a.results.Transient = source.Merged(a.problems, []source.Diagnostic{problem}), true
			return
		} else if !result.Transient {
			a.cache.audits.Add(key, result, 1)
		}
	}
	a.take(result, scripts, whole)
}

// byText orders scripts so that what they give does not depend on how their files are named or arranged.
func (p Scripts) byText() Scripts {
	return slices.SortedStableFunc(slices.Values(p), func(a, b *Member) int { return cmp.Compare(a.Digest(), b.Digest()) })
}

func (a *auditor) take(result *audit.Result, scripts Scripts, whole project.Whole) {
	results := a.results
	results.Transient = results.Transient || result.Transient
	for _, flow := range result.Flows {
		flow.Script = scripts.nameOf(flow.Script)
		results.Flows = append(results.Flows, flow)
	}
	for _, family := range result.Families {
		if !slices.Contains(results.Families, family) {
			results.Families = append(results.Families, family)
		}
	}
	if !a.ledger.IsExample {
		results.List = append(results.List, guaranteesOf(result, scripts, whole)...)
	}
	for _, condition := range scripts.named(result.Conditions) {
		results.List = append(results.List, &Condition{condition})
	}
	for _, question := range result.Questions {
		if question.Script != audit.WholeLedger {
			a.leaveOpen(question, scripts[question.Script])
		} else if !a.ledger.IsExample {
			a.leaveOpen(question, nil)
		}
	}
	all := assumed{}
	for _, m := range scripts {
		for _, written := range m.Unit.assumed {
			if each := all.at(written.Span, written.Formula.String()); m.Variant.Index == 0 {
				each.Scripts = append(each.Scripts, m.Name)
			}
		}
	}
	results.List = append(results.List, all.inOrder()...)
	a.findings = append(a.findings, findingsOf(result, scripts)...)
}

// nameOf gives the name of the script with a title, which its variants share.
func (p Scripts) nameOf(title string) string {
	if at := slices.IndexFunc(p, func(m *Member) bool { return m.Title() == title }); at >= 0 {
		return p[at].Name
	}
	return title
}

func (p Scripts) named(conditions []audit.Condition) (named []audit.Condition) {
	for _, c := range conditions {
		if c.Script = p.nameOf(c.Script); !slices.Contains(named, c) {
			named = append(named, c)
		}
	}
	return named
}

func guaranteesOf(result *audit.Result, scripts Scripts, whole project.Whole) (guarantees []Result) {
	read := len(slices.DeleteFunc(slices.Clone(scripts), func(m *Member) bool { return m.Variant.Index > 0 }))
	for _, g := range result.Guarantees {
		guarantees = append(guarantees, &Guarantee{Guarantee: g, Assumes: result.Assumptions, Read: read, whole: whole})
	}
	return guarantees
}

// leaveOpen takes nil for a question about the whole ledger. One about a check that is silenced there needs no answer.
func (a *auditor) leaveOpen(question audit.Question, m *Member) {
	open := &Undecided{Question: question}
	if m == nil {
		open.Span = a.scripts[0].Span.File.Line(0)
	} else if silencer, _ := silencerOf(question.Check, question.Span, m.Program.Script.Comments, m.Config); silencer != "" {
		return
	} else {
		open.Members = Scripts{m}
		open.Span = cmp.Or(open.Members.span(question.Span), m.NameSpan)
	}
	isSame := func(other *Undecided) bool { return other.Sentence == open.Sentence && other.Span.Is(open.Span) }
	if !slices.ContainsFunc(a.undecided, isSame) {
		a.undecided = append(a.undecided, open)
	}
}

// findingsOf silences each part of a finding by itself, and merges what is left.
func findingsOf(result *audit.Result, scripts Scripts) (findings []Finding) {
	warned := map[[2]string]string{}
	for _, merged := range result.Findings {
		parts := map[Silencer][]audit.Finding{}
		for _, part := range merged.Parts {
			m := scripts[part.Script]
			silencer, severity := silencerOf(part.ID, part.Span, m.Program.Script.Comments, m.Config)
			part.Severity = cmp.Or(severity, part.Severity)
			parts[silencer] = append(parts[silencer], part)
		}
		for _, silencer := range []Silencer{"", ByComment, BySettings} {
			if parts[silencer] == nil {
				continue
			}
			found := audit.Merge(parts[silencer])
			m := scripts[found.Script]
			f := Finding{
				Finding:  found.Finding,
				Script:   m.Name,
				Requires: scripts.named(found.Requires),
				Mends:    found.Mends,
				Silenced: silencer,
			}
			f.Members, f.By = Scripts{m}, scripts.asInTheirFiles(f.By)
			f.Span, f.Example = f.Members.span(f.Span), scripts.Preferring(m.Title()).example(f.Example)
			if silencer == "" && f.IsWarning() && f.Families != nil {
				f.warnOnce(warned)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// asInTheirFiles takes texts that start with a script's title. Its own name does not change when a namesake joins the ledger.
func (p Scripts) asInTheirFiles(texts []string) (renamed []string) {
	for _, text := range texts {
		for _, m := range p {
			if rest, isOwn := strings.CutPrefix(text+" ", m.Title()+" "); isOwn {
				text = strings.TrimSpace(m.Texts[0].Name + " " + rest)
				break
			}
		}
		renamed = append(renamed, text)
	}
	return renamed
}

// warnOnce makes a note of a fault that has its warning in another script, since the cause is the same.
// warned has that script for each check and family.
func (f *Finding) warnOnce(warned map[[2]string]string) {
	isKnown := true
	for _, family := range f.Families {
		fault := [2]string{f.ID, family}
		isKnown = isKnown && warned[fault] != "" && warned[fault] != f.Script
		warned[fault] = cmp.Or(warned[fault], f.Script)
	}
	if isKnown {
		first := warned[[2]string{f.ID, f.Families[0]}]
		f.Severity, f.Repeats, f.Message = source.Information, true, f.Message+", as in `"+first+"`"
	}
}

func (a *auditor) conclude() *Results {
	list := new(Results).With(a.problems...).List
	for _, listed := range a.scripts {
		list = append(list, listed)
	}
	order := map[string]int{}
	for i, listed := range a.scripts {
		order[listed.Name] = i
	}
	findings := distinct(a.findings)
	slices.SortStableFunc(findings, func(a, b Finding) int { return order[a.Script] - order[b.Script] })
	for _, f := range findings {
		f.failsRun = true
		list = append(list, &f)
	}
	list = append(list, a.results.List...)
	for _, open := range a.undecided {
		list = append(list, open)
		a.results.Coverage.undecided = append(a.results.Coverage.undecided, open.Check)
	}
	a.results.List = list
	a.results.Coverage.hasGaps = a.problems != nil || slices.Contains(a.results.Coverage.undecided, "")
	return a.results
}

// Guarantees gives those of a check's ledger, with the questions about them that stay open.
func (c *Check) Guarantees(ctx context.Context) (*Results, error) {
	var scripts Scripts
	for _, m := range c.Scripts() {
		if m.Unit != nil && !m.IsIR {
			scripts = append(scripts, m)
		}
	}
	if !c.isClosed() {
		scripts = scripts.byText()
	}
	s, result := c.openInQueue(&Claim{}), &audit.Result{}
	ledger := s.ledgerOf(scripts, c.isClosed(), c.Parsed.Names())
	doubt := s.withHost(ctx, &inductionHost{}, func(ctx context.Context, host *inductionHost) {
		result = audit.Guarantees(ctx, ledger, host)
	})
	if doubt.Cause != "" {
		return nil, errors.New(doubt.Reason)
	}
	results := &Results{List: guaranteesOf(result, scripts, c.whole(nil))}
	for _, listed := range c.Peek().scripts {
		results.List = append(results.List, &listed)
	}
	for _, question := range result.Questions {
		results.List = append(results.List, &Undecided{Question: question})
	}
	return results, nil
}

func (c *Check) isClosed() bool {
	return c.closed || c.report.Ledger != nil && c.report.Ledger.IsClosed()
}

// ledgerOf takes scripts that have units, and the names that a guarantee cannot have.
func (s *Sessions) ledgerOf(scripts Scripts, closed bool, taken []string) audit.Ledger {
	ledger := audit.Ledger{Closed: closed, Taken: func(name string) bool { return slices.Contains(taken, name) }}
	ledger.Empty = search.Open(s.solver, props.NoScript(), kernel.EmptyLedger)
	for _, m := range scripts {
		script := invariant.Script{Name: m.Title(), Key: m.Unit.Key, Session: m.Unit.Open(s.solver)}
		ledger.Scripts = append(ledger.Scripts, script)
	}
	return ledger
}
