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
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// Audit is what the scripts of one ledger show with no properties.
type Audit struct {
	// Ledger is the path of its file or folder.
	Ledger string
	// Scripts has their names, and Families their accounts by shape, as "@orders:*:escrow".
	Scripts, Families []string
	Flows             []audit.Flow
	// Assumptions are what the guarantees take for granted.
	Assumptions []string
	Guarantees  []audit.Guarantee
	// Findings have the warnings first. Any other is a note.
	Findings   []Finding
	Conditions []audit.Condition
	// Undecided has a sentence for each question that was left open.
	Undecided []string
	// Problems are errors in the texts, which leave nothing audited.
	Problems []source.Diagnostic
	// Files are those that were read, and Coverage is that of the checks of single scripts.
	Files    []string
	Coverage Coverage
}

// Accepted counts the findings that a baseline lists.
func (a *Audit) Accepted() (count int) {
	for _, f := range a.Findings {
		if f.Accepted {
			count++
		}
	}
	return count
}

// Notes counts the findings that are neither warnings nor accepted.
func (a *Audit) Notes() int { return len(a.Findings) - a.Warnings() - a.Accepted() }

// Warnings counts the findings that fail the audit.
func (a *Audit) Warnings() (count int) {
	for _, f := range a.Findings {
		if f.IsWarning() && !f.Accepted {
			count++
		}
	}
	return count
}

// Grade is the worst that applies.
func (a *Audit) Grade() Grade {
	switch {
	case len(a.Problems) > 0:
		return Refused
	case len(a.Undecided) > 0:
		return Inconclusive
	case a.Warnings() > 0:
		return Failed
	}
	return Passed
}

// Audit looks at the scripts of some checks as one ledger. It gives nil if ctx ends first.
func (e *Engine) Audit(ctx context.Context, ledger string, standing *Claim, parts ...*Check) *Audit {
	if ctx.Err() != nil {
		return nil
	}
	a := &Audit{Ledger: ledger}
	s, scripts, owners := e.openLedger(standing, parts)
	key := kernel.Key{}.With(strconv.FormatBool(scripts.Closed), owners.lines())
	for i, each := range scripts.Scripts {
		a.Scripts, key = append(a.Scripts, each.Name), key.With(each.Name, owners[i].File.Path).And(each.Key)
	}
	for _, c := range parts {
		a.Files = append(a.Files, c.Peek().Paths()...)
		a.Problems, key = append(a.Problems, source.Errors(c.Peek().Problems)...), key.With(c.Parsed.Names()...)
	}
	if a.Problems != nil || owners == nil {
		return a
	}
	result, known := e.cache.audits.Get(key)
	if !known {
		doubt := s.withHost(ctx, &inductionHost{}, func(ctx context.Context, host *inductionHost) { result = audit.Run(ctx, scripts, host) })
		if ctx.Err() != nil {
			return nil
		} else if doubt.Cause != "" {
			a.Problems = []source.Diagnostic{source.Errorf(parts[0].Peek().Top(), string(doubt.Cause), "nothing was audited, as %s", doubt.Reason)}
			return a
		} else if !result.Transient {
			e.cache.audits.Add(key, result, 1)
		}
	}
	a.Families, a.Flows, a.Assumptions, a.Guarantees = result.Families, result.Flows, result.Assumptions, result.Guarantees
	a.Conditions, a.Undecided = result.Conditions, result.Undecided
	warned := map[string]string{}
	for _, f := range result.Findings {
		m, isWarning := owners[f.Script], f.Severity == source.Warning && f.Families != nil
		// A fault of some families gets one warning that is shown. In another script it has the same cause, and is a note.
		if isWarning && !slices.ContainsFunc(f.Families, func(family string) bool { return warned[f.ID+family] == "" }) {
			f.Severity, f.Repeats, f.Message = source.Information, true, f.Message+", as in `"+warned[f.ID+f.Families[0]]+"`"
		}
		c := parts[slices.IndexFunc(parts, func(c *Check) bool { return slices.Contains(c.Members, m) })]
		for _, kept := range c.keep(nil, f.Finding, m, m.Program.Script.Comments) {
			kept.Script, kept.Example, kept.Requires, kept.Mends = m.Name, owners.Preferring(m.Name).example(f.Example), f.Requires, f.Mends
			a.Findings = append(a.Findings, kept)
			if isWarning {
				for _, family := range f.Families {
					warned[f.ID+family] = cmp.Or(warned[f.ID+family], m.Name)
				}
			}
		}
	}
	for _, c := range parts {
		a.adopt(c)
	}
	slices.SortStableFunc(a.Findings, ByUrgency)
	return a
}

// adopt takes in what the checks of single scripts found and left open.
func (a *Audit) adopt(c *Check) {
	report := c.Peek()
	own := report.Coverage()
	a.Coverage = Coverage{a.Coverage.hasGaps || own.hasGaps, append(a.Coverage.undecided, own.undecided...)}
	for _, f := range report.Findings {
		if f.IsAudited() {
			f.Script = f.scripts[0].Name
			a.Findings = append(a.Findings, f)
		}
	}
	for _, problem := range report.Problems {
		if problem.Code == codeUndecided {
			a.Undecided = append(a.Undecided, strings.ToUpper(problem.Message[:1])+problem.Message[1:]+".")
		}
	}
}

// AuditAlone runs the checks of some subjects' scripts, but not their properties, and then audits them as one ledger.
func (e *Engine) AuditAlone(ctx context.Context, ledger string, subjects ...project.Subject) *Audit {
	var parts []*Check
	for _, subject := range subjects {
		c := e.Load(subject)
		c.update(func(r *Report) { r.Verdicts = nil })
		c.Prove(ctx, 0, func() {})
		parts = append(parts, c)
	}
	return e.Audit(ctx, ledger, &Claim{}, parts...)
}

// AddAudit puts an audit's findings among the report's, once its proofs are done. It waits behind all proofs.
func (c *Check) AddAudit(ctx context.Context) {
	a := c.Engine.Audit(ctx, c.Peek().Path(), &Claim{Priority: -1, Yields: true}, c)
	if a == nil {
		return
	}
	c.update(func(r *Report) {
		r.Audit = a
		r.Findings = slices.Concat(r.Findings, slices.DeleteFunc(slices.Clone(a.Findings), func(f Finding) bool { return f.Scope != checks.Ledger }))
	})
}

// Guarantees gives only those of a check's scripts, and what they assume.
func (c *Check) Guarantees(ctx context.Context) (result *audit.Result, err error) {
	s, scripts, _ := c.Engine.openLedger(&Claim{}, []*Check{c})
	if doubt := s.withHost(ctx, &inductionHost{}, func(ctx context.Context, host *inductionHost) { result = audit.Guarantees(ctx, scripts, host) }); doubt.Cause != "" {
		return nil, errors.New(doubt.Reason)
	}
	return result, nil
}

// openLedger takes the scripts of some checks that have no errors. IR has no sends to go by.
func (e *Engine) openLedger(standing *Claim, parts []*Check) (s *Sessions, ledger audit.Ledger, owners Scripts) {
	s = parts[0].openInQueue(standing)
	ledger.Empty = search.Open(s.solver, props.NoScript(), kernel.EmptyLedger)
	ledger.Closed = len(parts) == 1 && parts[0].closed
	ledger.Taken = parts[0].isTaken
	for _, c := range parts {
		for _, m := range c.Members {
			if m.Unit == nil || m.IsIR {
				ledger.Incomplete, ledger.Closed = true, false
				continue
			}
			ledger.Scripts, owners = append(ledger.Scripts, invariant.Script{Name: m.Name, Key: m.Unit.Key, Session: m.Unit.Open(s.solver)}), append(owners, m)
		}
	}
	return s, ledger, owners
}

func (c *Check) isTaken(name string) bool { return slices.Contains(c.Parsed.Names(), name) }
