package props

// Env is what a script offers to the properties about it. Accounts and assets
// are spelled in the property language, after expanding the variables that the
// script defines: "$payer", "@users:$id:wallet", `scoped(@a, "eu")`, "USD/2",
// "asset($amount)".
type Env struct {
	// Vars gives the type of each variable, by its name without "$". A number is an Int.
	Vars map[string]Type
	// Parties are the sources and destinations; Accounts adds all others that
	// the script names. Both are in source order, without repeats.
	Parties, Accounts []string
	// Assets are all that the script names, and Scaled those of them whose
	// other scales it can reach.
	Assets, Scaled []string
	// DefaultAsset stands in when an atom leaves its asset out. If it is
	// empty, NoDefault says why, as in "the script moves USD/2 and EUR/2".
	DefaultAsset, NoDefault string
	// Interpolated names the variables that are interpolated into an account.
	Interpolated []string
	// Computed names the variables that have an origin. The caller gives the others.
	Computed []string
	// HasChart says that the script's schema has a chart of accounts.
	HasChart bool
}

// Spec is a checked block. It keeps Broken declarations, which must not be proved.
type Spec struct {
	Block
	Env *Env
	// Accounts and Assets are those of Env, as checked expressions.
	Parties, Accounts, Assets []*Expr
	// Steps and Inputs are a scenario's. Its Assumptions include those of its
	// steps, in which every variable and atom has its Step set.
	Steps  []*Step
	Inputs []Input
	// Invariants are those of the file that have no error.
	Invariants []*Invariant

	defaultAsset *Expr
	lets         map[string]*letEntry
	fns          map[string]*Fn
	// scripts has the spec of each step's script, by label.
	scripts map[string]*Spec
	known   *vocabulary
}
