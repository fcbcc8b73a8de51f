package speculate

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/source"
)

// read turns a hypothesis into the hint that it stands for.
func (p prober) read(h *Hypothesis) (change, *refusal) {
	var id string
	var read func(int) (change, *refusal)
	switch {
	case h.Instantiation != nil:
		id, read = h.Instantiation.QID, func(on int) (change, *refusal) { return p.readInstance(on, h.Instantiation.Subst) }
	case h.TriggerPattern != nil:
		id, read = h.TriggerPattern.QID, func(on int) (change, *refusal) { return p.readTrigger(on, h.TriggerPattern.Pattern) }
	default:
		id, read = h.BlockCycle.QID, func(on int) (change, *refusal) { return p.readBlock(on, h.BlockCycle.Fingerprint) }
	}
	on := slices.IndexFunc(p.quantifiers, func(q trigger.Quantifier) bool { return q.ID == id })
	if on < 0 {
		p.list()
		return change{}, refuse(NoQuantifier, "no quantifier that triggers drive has the id %q", id)
	}
	return read(on)
}

// term reads the caller's text where some variables are bound.
func (p prober) term(text string, bound []*props.Binder) (*props.Expr, *refusal) {
	e, diagnostics := props.ParseExpr(source.NewFile("", text))
	if !source.HasErrors(diagnostics) {
		e, diagnostics = p.session.Spec.CheckExpr(e, bound)
	}
	for _, d := range diagnostics {
		if d.Severity == source.Error {
			return nil, refuse(CouldNotLower, "%q does not read: %s", text, d.Message)
		}
	}
	return e, nil
}

// noteReadings says which meaning a name took where it has several.
func (p prober) noteReadings(e *props.Expr, own []*props.Binder) {
	props.Walk(e, func(use *props.Expr) bool {
		if use.Kind != props.Bound && use.Kind != props.Alias {
			return true
		}
		named := func(b *props.Binder) bool { return b.Name == use.Name }
		var meanings []string
		chosen := "the let"
		for _, each := range []struct {
			binders []*props.Binder
			meaning string
		}{{own, "the quantifier's variable"}, {p.outer, "the property's variable"}} {
			if slices.ContainsFunc(each.binders, named) {
				meanings = append(meanings, each.meaning)
			}
			if slices.Contains(each.binders, use.Binder) {
				chosen = each.meaning
			}
		}
		if slices.ContainsFunc(p.session.Spec.Lets, func(l *props.Let) bool { return l.Name == use.Name }) {
			meanings = append(meanings, "the let")
		}
		others := slices.DeleteFunc(meanings, func(meaning string) bool { return meaning == chosen })
		if reading := use.Name + " is " + chosen + ", not " + joined(others); len(others) > 0 && !slices.Contains(p.reply.Readings, reading) {
			p.reply.Readings = append(p.reply.Readings, reading)
		}
		return use.Kind != props.Alias
	})
}

func (p prober) readInstance(on int, subst map[string]string) (change, *refusal) {
	quantifier := p.quantifiers[on]
	// An inner quantifier's instance may fix the variables around it too.
	variables := slices.Concat(quantifier.Expr.Binders, props.Free(quantifier.Expr))
	values := map[*props.Binder]*props.Expr{}
	for _, name := range slices.Sorted(maps.Keys(subst)) {
		at := slices.Index(names(variables), name)
		if at < 0 {
			return change{}, refuse(Mismatch, "%s has no variable %s; it has %s", quantifier.ID, name, joined(names(quantifier.Expr.Binders)))
		}
		value, refused := p.term(subst[name], p.outer)
		if refused != nil {
			return change{}, refused
		}
		if value.Type != variables[at].Type {
			return change{}, refuse(Mismatch, "%s is of type %s, but %q is of type %s", name, variables[at].Type, subst[name], value.Type)
		}
		p.noteReadings(value, variables)
		values[variables[at]] = value
	}
	if missing := trigger.Missing(quantifier.Expr, func(b *props.Binder) bool { return values[b] != nil }); len(missing) > 0 {
		return change{}, refuse(Mismatch, "no value is given for %s", joined(names(missing)))
	}
	fixed := trigger.Fixed(quantifier.Expr, slices.Collect(maps.Keys(values))...)
	for _, binder := range quantifier.Expr.Binders {
		if fixed[binder] != nil {
			values[binder] = props.Substitute(fixed[binder], values)
			p.reply.Eliminated = append(p.reply.Eliminated, binder.Name)
		}
	}
	claim := trigger.Instantiate(quantifier.Assumption.Formula, quantifier.Expr, values)
	switch {
	case !p.canName(claim):
		return change{}, refuse(Mismatch, "%s is not a forall that its assumption asserts at these values", quantifier.ID)
	case p.isTrivial(claim):
		return change{}, refuse(Rejected, "the instance is trivially true")
	case p.isKnown(claim):
		return change{}, refuse(Rejected, "the instance is already made")
	}
	return change{instances: []*props.Expr{claim}}, nil
}

func (p prober) isTrivial(claim *props.Expr) bool {
	return p.translate(claim)[0] == term.True
}

// isKnown compares translations, so that another spelling of an instance is the same one.
func (p prober) isKnown(claim *props.Expr) bool {
	claims := slices.Concat([]*props.Expr{claim}, p.lemmas)
	for _, instance := range p.before.Trace.Made {
		if made := p.before.claim(instance); p.canName(made) {
			claims = append(claims, made)
		}
	}
	terms := p.translate(claims...)
	return slices.ContainsFunc(terms[1:], terms[0].Is)
}

func (p prober) readTrigger(on int, pattern []string) (change, *refusal) {
	quantifier := p.quantifiers[on].Expr
	var terms []*props.Expr
	for _, text := range pattern {
		e, refused := p.term(text, slices.Concat(props.Free(quantifier), quantifier.Binders))
		if refused != nil {
			return change{}, refused
		}
		if !trigger.IsApplication(e) {
			return change{}, refuse(Unusable, "%q is not a call of a fn or a balance atom", text)
		}
		p.noteReadings(e, quantifier.Binders)
		terms = append(terms, e)
	}
	if missing := unmentioned(quantifier, terms); len(missing) > 0 {
		return change{}, refuse(Unusable, "the trigger does not mention %s", joined(names(missing)))
	}
	if p.session.Plan().Has(quantifier, terms) {
		return change{}, refuse(Rejected, "%s has this trigger already", p.quantifiers[on].ID)
	}
	if len(quantifier.Triggers) == 0 {
		p.note("a written trigger replaces those chosen for %s", p.quantifiers[on].ID)
	}
	return change{attributes: []attribute{{on: on, trigger: terms}}}, nil
}

func unmentioned(quantifier *props.Expr, terms []*props.Expr) []*props.Binder {
	return slices.DeleteFunc(slices.Clone(quantifier.Binders), func(b *props.Binder) bool {
		return slices.ContainsFunc(terms, func(e *props.Expr) bool { return props.Mentions(e, b) })
	})
}

func (p prober) readBlock(on int, fingerprint string) (change, *refusal) {
	// The shape is read where a file would have it, and must be all that the text adds.
	quantifier, refused := p.term("forall "+p.session.Spec.Fresh("x", props.Int).Name+" in ints: #![block "+fingerprint+"\n] true", nil)
	if refused != nil || len(quantifier.Blocks) != 1 || len(quantifier.Triggers) > 0 || quantifier.Args[0].Op != props.True || len(props.Free(quantifier.Blocks[0])) > 0 {
		return change{}, refuse(CouldNotLower, "%q is not a shape such as h(s(_))", fingerprint)
	}
	shape := quantifier.Blocks[0]
	if slices.Contains(props.Texts(p.quantifiers[on].Expr.Blocks), shape.String()) {
		return change{}, refuse(Rejected, "%s has this block already", p.quantifiers[on].ID)
	}
	return change{attributes: []attribute{{on: on, block: shape}}}, nil
}
