package analysis

import (
	"context"
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/finding"
	"github.com/numprove/numprove/source"
)

// The checks on the properties themselves.
const (
	unneededAssumption = "unneeded-assumption"
	trivialProperty    = "trivial-property"
)

// weakness points at a declaration by its place in a unit's spec, so that it outlives edits of layout.
type weakness struct {
	check       string
	unit, index int
}

func (c *Check) weaknessKey() (k key) {
	for _, u := range c.units {
		k = k.and(u.key).with(u.name)
		for _, property := range u.spec.Properties {
			k = k.with(property.Text())
		}
		// An assumption means more if other units share it.
		for _, assumption := range u.spec.Assumptions {
			k = k.with(strconv.Itoa(len(c.unitsWith(assumption))))
		}
	}
	return k
}

func (c *Check) unitsWith(assumption *props.Assumption) []*unit {
	return slices.DeleteFunc(slices.Clone(c.units), func(u *unit) bool {
		return !slices.ContainsFunc(u.spec.Assumptions, func(other *props.Assumption) bool { return other.Span == assumption.Span })
	})
}

func (c *Check) weakFindings(weaknesses []weakness) []Finding {
	var findings []Finding
	for _, w := range weaknesses {
		f := finding.Finding{Check: w.check}
		if spec := c.units[w.unit].spec; w.check == trivialProperty {
			f.Span, f.Message = spec.Properties[w.index].Span, spec.Properties[w.index].Name+" holds whatever the script does, so it can catch no fault"
		} else {
			f.Span, f.Message = spec.Assumptions[w.index].Span, "no proof needs this assumption"
		}
		if !isIgnored(f, c.file.Comments) && !slices.ContainsFunc(findings, func(other Finding) bool { return other.Span == f.Span }) {
			findings = append(findings, Finding{Finding: f})
		}
	}
	return findings
}

// weigh looks for weaknesses once the verdicts are in.
func (s *sessions) weigh(ctx context.Context) []Finding {
	weaknesses, known := s.engine.cache.weaknesses.Get(s.weaknessKey())
	report := s.Report()
	if !known && s.err == nil {
		brief, cancel := context.WithTimeout(ctx, s.engine.options.Timeout/4)
		defer cancel()
		err := contain(func() { weaknesses = slices.Concat(s.trivial(brief, &report), s.unneeded(brief, &report)) })
		if err == nil && brief.Err() == nil && !report.transient() && !source.HasErrors(report.Problems) {
			s.engine.cache.weaknesses.Add(s.weaknessKey(), weaknesses)
		}
	}
	return s.weakFindings(weaknesses)
}

func (s *sessions) trivial(ctx context.Context, report *Report) []weakness {
	var found []weakness
	judged := map[source.Span]bool{}
	for _, v := range report.Verdicts {
		if v.invariant || v.unit.script == nil || judged[v.Property.Span] {
			continue
		}
		judged[v.Property.Span] = true
		if v.Status == prover.Valid && !v.Vacuous && s.of[v.unit].IsTrivial(ctx, v.Property) {
			found = append(found, weakness{trivialProperty, slices.Index(s.units, v.unit), slices.Index(v.unit.spec.Properties, v.Property)})
		}
	}
	return found
}

// unneeded drops assumptions one by one, so that all that it names can go together.
// It is silent while there are errors or invariants, whose proofs may need any of them.
func (s *sessions) unneeded(ctx context.Context, report *Report) []weakness {
	if len(s.file.Invariants) > 0 || source.HasErrors(report.Problems) {
		return nil
	}
	var found []weakness
	judged, dropped := map[source.Span]bool{}, map[source.Span]bool{}
	for at, u := range s.units {
		for index, assumption := range slices.Backward(u.spec.Assumptions) {
			if judged[assumption.Span] {
				continue
			}
			judged[assumption.Span], dropped[assumption.Span] = true, true
			if dropped[assumption.Span] = s.holdWithout(ctx, report, s.unitsWith(assumption), dropped); dropped[assumption.Span] {
				found = append(found, weakness{unneededAssumption, at, index})
			}
		}
	}
	return found
}

// holdWithout is false too if the units have a verdict that is not a pass, or no proof at all.
func (s *sessions) holdWithout(ctx context.Context, report *Report, units []*unit, dropped map[source.Span]bool) bool {
	verdicts := slices.DeleteFunc(slices.Clone(report.Verdicts), func(v Verdict) bool { return !slices.Contains(units, v.unit) || v.Status == prover.Witness })
	if len(verdicts) == 0 || slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Grade() != Passed }) {
		return false
	}
	sessions := map[*unit]*prover.Session{}
	for _, u := range units {
		sessions[u] = s.of[u].Assuming(slices.DeleteFunc(slices.Clone(u.spec.Assumptions), func(a *props.Assumption) bool { return dropped[a.Span] }))
	}
	// The samples show most needs, and cost far less than a proof.
	for _, v := range verdicts {
		if session := sessions[v.unit]; slices.ContainsFunc(session.Samples(), session.Meeting(session.Failing(v.Property))) {
			return false
		}
	}
	return !slices.ContainsFunc(verdicts, func(v Verdict) bool { return !sessions[v.unit].Holds(ctx, v.Property) })
}
