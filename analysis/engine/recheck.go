package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/search"
)

// DecideVariants takes the places of one question's verdicts, and gives the one that Results has for them all.
// It proves no more of them than that takes.
func (s *Sessions) DecideVariants(ctx context.Context, verdicts []Verdict, places []int) Verdict {
	var decided []Verdict
	for _, i := range places {
		if decided = append(decided, s.Decide(ctx, verdicts, i)); verdicts[i].Example != nil {
			break
		}
	}
	return acrossVariants(decided)[0]
}

// Findings gives those of some scripts, silenced or not, and those that need only the subject's texts.
// The scripts must have units, and may be neighbours.
func (s *Sessions) Findings(ctx context.Context, scripts Scripts) (findings []*Finding) {
	all := slices.Clone(s.ofFiles)
	for _, m := range scripts {
		asOwn := new(*m.Unit)
		asOwn.Script = new(*m)
		asOwn.Script.isNeighbour = false
		found, _ := s.findings(asOwn, func(check *checks.Check) (found []checks.Finding, doubt search.Doubt) {
			unit := checks.Unit{Session: s.Of[m.Unit], Survey: s.Survey(ctx, m.Unit)}
			failure := s.attempt(func() { found, doubt = check.Run(ctx, unit) })
			return found, cmp.Or(failure, doubt)
		})
		all = append(all, found...)
	}
	for i := range all {
		findings = append(findings, &all[i])
	}
	return findings
}

// HasIgnores reports whether a comment in a script that was read may silence a finding.
func (m *Member) HasIgnores() bool { return strings.Contains(m.File.Text, ignoreMark) }

// Listed gives the subject's own scripts and then its neighbours, with what became of each.
func (c *Check) Listed() (scripts []*Listed) {
	for _, listed := range c.Peek().scripts {
		scripts = append(scripts, &listed)
	}
	return scripts
}
