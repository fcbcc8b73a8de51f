package props

// The built-ins that only the prover uses, which have no spelling.
const (
	// Differs says that the two runs of a comparison can be told apart.
	Differs = "the two differ"
	// Modelled is a condition inside a run, which only the prover's model can
	// see. The expression's Term holds it.
	Modelled = "a condition in the model"
)
