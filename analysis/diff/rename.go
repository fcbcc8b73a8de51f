package diff

import (
	"context"
	"iter"
	"regexp"
	"slices"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// Renaming is a variable's two names.
type Renaming struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// maxRenamings is all the ways to pair four variables of one type.
const maxRenamings = 24

// compareForCallers is Compare, and also says what callers must change.
func (p *Pair) compareForCallers(ctx context.Context) (*Comparison, error) {
	lost := p.lost()
	old, changed := model.InputsOf(p.Programs[0].Script), model.InputsOf(p.Programs[1].Script)
	c, err := p.compareRenaming(ctx, without(old, changed), without(changed, old))
	if err != nil {
		return nil, err
	}
	c.lost = lost
	for _, input := range without(changed, old) {
		if c.Renamed != nil || !p.isHole(input.Name) {
			c.added = append(c.added, "$"+input.Name)
		}
	}
	return c, nil
}

// isHole reports whether a variable of the new script is filled in by the code around it, and so by no caller.
func (p *Pair) isHole(name string) bool {
	return slices.ContainsFunc(p.Programs[1].Script.Vars, func(decl *script.VarDecl) bool {
		return decl.Name == name && decl.Splice != nil
	})
}

// compareRenaming is Compare, and also tries the variables that were added as new names of those that are gone.
func (p *Pair) compareRenaming(ctx context.Context, gone, added []model.Input) (*Comparison, error) {
	if reason := p.recoded(nil); reason != "" {
		return p.undecided(reason), nil
	}
	c, err := p.Compare(ctx)
	if err != nil || c.IsFault() {
		return c, err
	}
	if len(added) == 0 || len(added) != len(gone) {
		return c, nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.Solver.Timeout)
	defer cancel()
	tries := 0
	for renamed := range pairings(gone, added) {
		like := prover.Likeness{Balances: p.like.Balances, Renamed: map[string]string{}}
		for _, each := range renamed {
			like.Renamed[each.New] = each.Old
		}
		if result, err := prover.Compare(ctx, p.Solver, p.Programs, p.Specs, like); err == nil && result.Status() == prover.Valid {
			if reason := p.recoded(like.Renamed); reason != "" {
				return p.undecided(reason), nil
			}
			c.Renamed, c.Doubt = renamed, result.Doubt
			break
		} else if tries++; tries == maxRenamings || ctx.Err() != nil {
			break
		}
	}
	return c, nil
}

func without(inputs, others []model.Input) []model.Input {
	return slices.DeleteFunc(slices.Clone(inputs), func(input model.Input) bool { return slices.Contains(others, input) })
}

// pairings gives each way to pair variables of one type, the order of their declarations first.
func pairings(gone, added []model.Input) iter.Seq[[]Renaming] {
	return func(yield func([]Renaming) bool) {
		if len(gone) == 0 {
			yield(nil)
			return
		}
		for i, input := range added {
			if input.Type != gone[0].Type {
				continue
			}
			found := false
			for rest := range pairings(gone[1:], slices.Concat(added[:i], added[i+1:])) {
				if found = true; !yield(append([]Renaming{{gone[0].Name, input.Name}}, rest...)) {
					return
				}
			}
			// Another choice would leave the same types.
			if !found {
				return
			}
		}
	}
}

func (p *Pair) undecided(reason string) *Comparison {
	c := &Comparison{Old: p.scripts[0].path(), New: p.scripts[1].path(), Runtimes: p.Programs[1].Runtimes}
	c.Doubt = search.Doubt{Cause: search.Unknown, Reason: reason}
	return c
}

var names = regexp.MustCompile(`\b[A-Za-z_]\w*`)

// recoded says which hole has kept its name but not its code, as `n * 100` does when it becomes `n / 100`,
// or has more than new names in its code, given the old name of each renamed one.
func (p *Pair) recoded(renamed map[string]string) string {
	for _, old := range p.Programs[0].Script.Vars {
		for _, changed := range p.Programs[1].Script.Vars {
			if old.Splice == nil || changed.Splice == nil {
				continue
			} else if was, is := old.Splice.Code, changed.Splice.Code; old.Name == changed.Name && was != is ||
				old.Name == renamed[changed.Name] && names.ReplaceAllString(was, "") != names.ReplaceAllString(is, "") {
				return "the code that gives $" + old.Name + " has changed"
			} else if old.Splice.Around != changed.Splice.Around {
				return "code that may give $" + old.Name + " its value has changed"
			}
		}
	}
	return ""
}
