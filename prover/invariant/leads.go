package invariant

import (
	"context"
	"slices"

	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// reach is the accounts that a script may take from, and those that it may pay or write to, as they are spelled.
type reach struct{ takes, gives []*term.Term }

func reachOf(script Script) (r reach) {
	run := script.Execution().Runs[0]
	for _, pull := range run.Pulls {
		if pull.Unbounded != term.True {
			r.takes = append(r.takes, pull.Account.Name)
		}
	}
	for _, entry := range run.Received.Entries {
		r.gives = append(r.gives, entry.Account.Name)
	}
	for _, write := range run.AccountMeta {
		r.gives = append(r.gives, write.Place[0])
	}
	for _, unknown := range script.Execution().Unknowns() {
		if role, _ := model.RoleOf(unknown); role == model.HasMeta {
			r.takes = append(r.takes, unknown.Args[0])
		}
	}
	return r
}

func mayMeet(some, others []*term.Term) bool {
	return slices.ContainsFunc(some, func(a *term.Term) bool {
		return slices.ContainsFunc(others, func(b *term.Term) bool { return term.Eq(a, b) != term.False })
	})
}

// lead is a script that can matter some transactions later.
type lead struct{ script, distance int }

// leadsTo lists the scripts that change the accounts of the last one, then those that fund them, and so on.
func (s *simulation) leadsTo(ctx context.Context, last int) (leads []lead) {
	// No search gets through more.
	const maxLeads = 64
	var touched []*term.Term
	for _, entry := range s.Scripts[last].Execution().Runs[0].Net.Entries {
		touched = append(touched, entry.Account.Name)
	}
	listed, wanted := map[int]bool{}, s.reaches[last]().takes
	for distance := 1; distance < MaxHistory; distance++ {
		var next []*term.Term
		add := func(matters func(reach) bool) {
			for i := 0; i < len(s.Scripts) && len(leads) < maxLeads && ctx.Err() == nil; i++ {
				if r := s.reaches[i](); !listed[i] && matters(r) {
					listed[i], leads, next = true, append(leads, lead{i, distance}), append(next, r.takes...)
				}
			}
		}
		add(func(r reach) bool { return mayMeet(r.gives, wanted) })
		add(func(r reach) bool { return mayMeet(r.gives, touched) || mayMeet(r.takes, touched) })
		wanted, touched = next, nil
	}
	return leads
}
