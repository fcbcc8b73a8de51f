package audit

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/source"
)

// take makes a finding of each group that was shown.
func (r *Result) take(groups [][]*suspicion) {
	warned := map[string]string{}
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
			r.Findings = append(r.Findings, findingOf(shown, warned))
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Severity, b.Severity), a.Script-b.Script) })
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

// findingOf warns of a fault of some families once. In another script it has the same cause, and is a note.
func findingOf(shown []*suspicion, warned map[string]string) Finding {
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
		for _, own := range each.families {
			if !slices.Contains(f.Families, own.String()) {
				f.Families = append(f.Families, own.String())
			}
		}
	}
	if f.Severity != source.Warning || f.Families == nil {
		return f
	}
	if !slices.ContainsFunc(f.Families, func(family string) bool { return warned[first.check+family] == "" }) {
		f.Severity, f.Repeats, f.Message = source.Information, true, f.Message+", as in "+warned[first.check+f.Families[0]]
	}
	for _, family := range f.Families {
		warned[first.check+family] = cmp.Or(warned[first.check+family], first.in.quoted())
	}
	return f
}
