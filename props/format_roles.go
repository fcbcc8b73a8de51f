package props

// role is what the tree knows about a token, and its text does not say.
type role int

const (
	// itemRole starts a declaration, an assert, a step or a scenario's variable.
	itemRole role = 1 << iota
	// bodyRole starts the formula of an item.
	bodyRole
	// calleeRole is a name whose arguments follow.
	calleeRole
	// signRole is a minus with one operand.
	signRole
	// byRole is the keyword before a block of asserts.
	byRole
)

// roles has the roles of each token, by its offset.
type roles map[int]role

func (r roles) has(t token, wanted role) bool { return r[t.start]&wanted != 0 }

func rolesIn(file *File) roles {
	r := roles{}
	r.block(&file.Block)
	if file.Runtimes != nil {
		r[file.RuntimeSpan.Start] |= itemRole
	}
	for _, imported := range file.Scripts {
		r[imported.Start] |= itemRole
	}
	for _, invariant := range file.Invariants {
		r.item(invariant.Start, invariant.Value)
	}
	for _, block := range file.Fors {
		r[block.Start] |= itemRole
		r.block(&block.Block)
	}
	for _, scenario := range file.Scenarios {
		r.scenario(scenario)
	}
	return r
}

func (r roles) scenario(scenario *Scenario) {
	r[scenario.Start] |= itemRole
	r.block(&scenario.Block)
	for _, variable := range scenario.Vars {
		r[variable.Start] |= itemRole
	}
	for _, run := range scenario.Runs {
		r[run.Start] |= itemRole
		for _, argument := range run.With {
			r.formula(argument.Value)
		}
	}
}

func (r roles) block(block *Block) {
	for _, let := range block.Lets {
		r.item(let.Start, let.Value)
	}
	for _, fn := range block.Fns {
		r[fn.Start] |= itemRole
		r[fn.NameSpan.Start] |= calleeRole
	}
	for _, assumption := range block.Assumptions {
		r.item(assumption.Start, assumption.Formula)
	}
	for _, property := range block.Properties {
		r.item(property.Start, property.Formula)
		if property.By.File != nil {
			r[property.By.Start] |= byRole
		}
		for _, assert := range property.Asserts {
			r.item(assert.Start, assert.Formula)
		}
	}
}

func (r roles) item(start int, body *Expr) {
	r[start] |= itemRole
	r[body.Start] |= bodyRole
	r.formula(body)
}

func (r roles) formula(formula *Expr) {
	Walk(formula, func(e *Expr) bool {
		switch {
		case e.Called || e.Op == Sum:
			r[e.NameSpan.Start] |= calleeRole
		case e.Op == Negate:
			r[e.NameSpan.Start] |= signRole
		}
		return true
	})
}
