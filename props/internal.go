package props

// The built-ins that only the prover uses, which have no spelling.
const (
	// Differs says that the two runs of a comparison can be told apart.
	Differs = "the two differ"
	// Departs says that a run reaches something that the ledger's older runtime treats differently.
	Departs = "the older runtime departs"
)
