package props

import "slices"

// Env is what a script offers to the properties about it. Its accounts and assets
// are checked expressions, in which the variables that the script defines are
// written out. One that only a run can tell is Bad.
type Env struct {
	// Vars gives the type of each variable, by its name without "$". A number is an Int.
	Vars map[string]Type
	// Parties are the sources and destinations; Accounts adds all others that
	// the script names. Both are in source order, without repeats.
	Parties, Accounts []*Expr
	// Assets are all that the script names, and Scaled those of them whose
	// other scales it can reach.
	Assets, Scaled []*Expr
	// DefaultAsset stands in when an atom leaves its asset out. If it is
	// nil, NoDefault says why, as in "the script moves USD/2 and EUR/2".
	DefaultAsset *Expr
	NoDefault    string
	// Interpolated names the variables that are interpolated into an account.
	Interpolated []string
	// Computed names the variables that have an origin. The caller gives the others.
	Computed []string
	// FromMeta names those of them that are read from metadata.
	FromMeta []string
	// Shapes are true of the variables that stand for a hole with letters around it.
	Shapes []*Expr
	// HasChart says that the script's schema has a chart of accounts.
	HasChart bool
}

// Spec is a checked block. It keeps Broken declarations, which must not be proved.
type Spec struct {
	Block
	*Env
	// Scenario and Steps are a scenario's. Its Assumptions include those of its
	// steps, in which every variable and atom has its Step set.
	Scenario *Scenario
	Steps    []*Step
	// Inputs are a scenario's variables, or those that a script has only in other variants. They can have any value.
	Inputs []Input
	// Choices has one for each `run any` of a scenario, and FromEmpty says that all its balances start at 0.
	Choices   []Choice
	FromEmpty bool
	// Invariants are those of the file that have no error.
	Invariants []*Invariant
	// OnLedger says that some script of the file runs on a ledger. A formula must mean the same in all its specs.
	OnLedger bool

	lets map[string]*letEntry
	fns  map[string]*Fn
	// scripts has the spec of each step's script, by label.
	scripts map[string]*Spec
	known   *vocabulary
}

func newSpec(env *Env) *Spec {
	s := &Spec{Env: env, lets: map[string]*letEntry{}, fns: map[string]*Fn{}}
	s.known = vocabularyOf(s)
	return s
}

// Atom builds a balance or a total of postings, leaving out an asset that goes without saying.
func (e *Env) Atom(op Op, account, asset *Expr) *Expr {
	if e.DefaultAsset != nil && asset.Is(e.DefaultAsset) {
		asset = new(*asset)
		asset.Implicit = true
	}
	return op.Of(account, asset)
}

// Step is one run of a scenario, once checked. Its Name is its label: the one
// written after `as`, or else one made from the script's name. No two are alike.
type Step struct {
	Decl
	Script string
	// Variant is that of the Subject which it runs.
	Variant int
	// With gives a value to every variable that the script takes from its caller.
	With map[string]Argument
	// When, unless it is nil, says on which inputs the step is taken. On others it neither fails nor does anything.
	When *Expr
}

// Argument is a checked expression over the scenario's variables and its
// earlier steps, with no quantifier, sum or fn. A monetary has its amount as
// Value, and an Asset.
type Argument struct{ Value, Asset *Expr }

// Input is a variable of a scenario as a whole.
type Input struct {
	Name string
	Type Type
}

// Invariant is one that was checked. Before and After are its
// formula with `before` and with `after` for each `balance`.
type Invariant struct {
	Decl
	Before, After *Expr
	// Except has the Name of each Subject that it leaves out, once.
	Except []string
}

// Invariant gives nil if the spec has none of that name.
func (s *Spec) Invariant(name string) *Invariant {
	if at := slices.IndexFunc(s.Invariants, func(each *Invariant) bool { return each.Name == name }); at >= 0 {
		return s.Invariants[at]
	}
	return nil
}
