package audit

import (
	"slices"

	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/source"
)

// take makes a finding of each group that was shown.
func (r *Result) take(groups [][]*suspicion) {
	for _, group := range groups {
		var shown []*suspicion
		for _, each := range group {
			if each.doubt.Cause != "" {
				r.doubt("`"+each.check+"` in "+each.in.name, each.doubt)
			} else if each.example != nil {
				shown = append(shown, each)
			}
			if each.condition != nil && !slices.ContainsFunc(r.Conditions, each.requirement().is) {
				r.Conditions = append(r.Conditions, each.requirement())
			}
		}
		if shown != nil {
			r.Findings = append(r.Findings, findingOf(shown))
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Script - b.Script })
}

func (s *suspicion) requirement() Condition {
	c := Condition{Script: s.caller.name, Formula: s.condition.String(), Accepted: s.accepted}
	if checks.Named(s.check).IsLedgerWide() {
		c.Script = ""
	}
	c.Without = "Otherwise " + s.says(familiesOf(s)) + "."
	return c
}

func (c Condition) is(other Condition) bool {
	return other.Script == c.Script && other.Formula == c.Formula
}

func familiesOf(suspicions ...*suspicion) string {
	var names []string
	for _, each := range suspicions {
		for _, f := range each.families {
			if name := "`" + f.String() + "`"; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return listed(names)
}

func findingOf(shown []*suspicion) Finding {
	first := shown[0]
	f := Finding{Script: first.in.index, Mends: first.mends, Finding: checks.Finding{
		Check: checks.Named(first.check), Span: first.at.Where(), Message: first.says(familiesOf(shown...)), Example: first.example,
	}}
	f.Severity = f.Check.Severity
	if first.condition != nil && first.caller == first.in {
		f.Condition, f.Severity = first.condition.String(), source.Information
		f.Message += ", unless the caller ensures `" + f.Condition + "`"
	} else if first.asked {
		f.Severity = source.Information
	}
	for _, each := range shown {
		if each.condition != nil && !slices.ContainsFunc(f.Requires, each.requirement().is) {
			f.Requires = append(f.Requires, each.requirement())
		}
		if each.by != "" && !slices.Contains(f.By, each.by) {
			f.By = append(f.By, each.by)
		}
		for _, own := range each.families {
			if !slices.Contains(f.Families, own.String()) {
				f.Families = append(f.Families, own.String())
			}
		}
	}
	return f
}
