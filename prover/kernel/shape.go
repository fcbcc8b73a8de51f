package kernel

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// What the assumptions say outright shapes the model. Every goal takes them for granted, so it need cover no other input.

// scales gives the finest that the scripts or the assumptions name, within what can be modelled.
func (t *Theory) scales() int {
	finest := model.DefaultScales
	if len(t.spec.Scaled) == 0 {
		return finest
	}
	for _, e := range props.Named(slices.Concat(t.spec.Assets, t.assumptions)...) {
		if _, scale := model.SplitScale(e.Name); e.Kind == props.AssetName && scale <= model.MaxScales {
			finest = max(finest, scale)
		}
	}
	return finest
}

// pins gives the asset of each input for which an assumption says so outright.
func (t *Theory) pins() map[string]string {
	pins := map[string]string{}
	for _, fact := range props.Conjuncts(t.assumptions...) {
		if fact.Op != props.Equal || fact.Args[0].Type != props.Asset || fact.Args[1].Type != props.Asset {
			continue
		}
		for i, side := range fact.Args {
			if input, other := t.InputOf(side), fact.Args[1-i].Unalias(); input != nil && other.Kind == props.AssetName && lang.Assets().Has(other.Name) {
				pins[input.Name] = other.Name
			}
		}
	}
	return pins
}

// narrowed gives the names that an input can have, where an assumption says so outright.
// Which account a name is, and which patterns it fits, then shows in its shape.
func (t *Theory) narrowed() map[string]*lang.Language {
	languages := map[string]*lang.Language{}
	for _, fact := range props.Conjuncts(t.assumptions...) {
		if fact.Op != props.Matches && fact.Op != props.In {
			continue
		}
		if input := t.InputOf(fact.Args[0]); input != nil && (input.Type == script.TypeString || input.Type == script.TypeAccount) {
			value, _ := model.Variable(input.Name, input.Type, term.False)
			language := cmp.Or(languages[input.Name], value.Name.Language())
			languages[input.Name] = ground.Narrow(language, fact.Args[1].Unalias())
		}
	}
	return languages
}

// InputOf gives the input that `$name` or `asset($name)` speaks of, or that a step's variable is given as it is, or nil.
func (t *Theory) InputOf(e *props.Expr) *model.Input {
	e = e.Unalias()
	if e.Op == props.AssetOf {
		return t.InputOf(e.Args[0])
	}
	if slices.ContainsFunc(t.variables, func(v Variable) bool { return v.Origin != nil && v.Name == e.Name && v.Label == e.Step }) {
		return nil
	}
	for _, step := range t.setup.Steps {
		if given := step.With[e.Name].Value; e.Kind == props.Variable && step.Label == e.Step && given != nil && given.Kind == props.Variable && given.Type == e.Type && e.Type != props.Monetary {
			return t.InputOf(given)
		}
	}
	at := slices.IndexFunc(t.setup.Inputs, func(input model.Input) bool { return input.Name == e.Name })
	if e.Kind != props.Variable || e.Step != "" || at < 0 {
		return nil
	}
	return &t.setup.Inputs[at]
}
