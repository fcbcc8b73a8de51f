package audit

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/source"
)

// take makes a finding of each group that has a part which was shown, and a question of each that is undecided.
func (r *Result) take(groups [][]judgement) {
	for _, group := range groups {
		var shown []Finding
		for _, each := range group {
			switch {
			case each.isShown():
				shown = append(shown, each.part())
			case !each.isRuledOut():
				r.doubt(each.question(), "`"+each.check+"` in "+each.in.name, each.why())
			}
			if each.condition != nil && !slices.ContainsFunc(r.Conditions, each.requirement().is) {
				r.Conditions = append(r.Conditions, each.requirement())
			}
		}
		if shown != nil {
			r.Findings = append(r.Findings, Merge(shown))
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Script - b.Script })
}

func (s *suspicion) question() Question {
	return Question{Check: s.check, Script: s.in.index, Span: s.at.Where(), Families: s.familyNames(), Subject: s.by}
}

func (s judgement) requirement() Condition {
	c := Condition{Script: s.caller.name, Formula: s.condition.String(), Accepted: s.isRuledOut()}
	if checks.Named(s.check).IsLedgerWide() {
		c.Script = ""
	}
	c.Without = "Otherwise " + s.says(quotedList(s.familyNames())) + "."
	return c
}

func (c Condition) is(other Condition) bool {
	return other.Script == c.Script && other.Formula == c.Formula
}

func (s *suspicion) familyNames() (names []string) {
	for _, f := range s.families {
		names = union(names, f.String())
	}
	return names
}

func union(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "`" + name + "`"
	}
	return listed(quoted)
}

// part makes a finding of one suspicion that was shown.
func (s judgement) part() Finding {
	check := checks.Named(s.check)
	f := Finding{Script: s.in.index, Mends: s.mends, says: s.says, Finding: checks.Finding{
		Check: check, Severity: check.Severity, Span: s.at.Where(), Example: s.example, Families: s.familyNames(),
	}}
	if s.condition != nil {
		f.Requires = []Condition{s.requirement()}
	}
	if s.condition != nil && s.caller == s.in {
		f.Condition = s.condition.String()
	}
	if f.Condition != "" || s.asked {
		f.Severity = source.Information
	}
	if s.by != "" {
		f.By = []string{s.by}
	}
	f.Message = f.messageFor(f.Families)
	return f
}

func (f Finding) messageFor(families []string) string {
	switch {
	case f.says == nil:
		return f.Message
	case f.Condition != "":
		return f.says(quotedList(families)) + ", unless the caller ensures `" + f.Condition + "`"
	}
	return f.says(quotedList(families))
}

// Merge gives the finding for some of one finding's parts, at least one. It has the check, severity,
// place, message and example of the first that is gravest, and the families and conditions of all.
func Merge(parts []Finding) Finding {
	f := slices.MinFunc(parts, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	f.Parts, f.Families, f.By, f.Requires = slices.Clone(parts), nil, nil, nil
	for _, part := range parts {
		f.Families, f.By = union(f.Families, part.Families...), union(f.By, part.By...)
		for _, condition := range part.Requires {
			if !slices.ContainsFunc(f.Requires, condition.is) {
				f.Requires = append(f.Requires, condition)
			}
		}
	}
	f.Message = f.messageFor(f.Families)
	return f
}
