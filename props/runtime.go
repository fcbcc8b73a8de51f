package props

// Runtime names something that runs scripts.
type Runtime string

// The runtimes.
const (
	Machine     Runtime = "machine"
	Interpreter Runtime = "interpreter"
	Ledger3     Runtime = "ledger3"
	Numscript   Runtime = "numscript"
	// VM runs IR, and cannot be chosen.
	VM Runtime = "vm"
)

// Runtimes are those that can be chosen, in the order that reports list them.
var Runtimes = []Runtime{Machine, Interpreter, Ledger3, Numscript}

// IsLedger2 reports whether the runtime is one of ledger 2's, which keeps a colour in the asset's name.
func (r Runtime) IsLedger2() bool { return r == Machine || r == Interpreter }

// IsLedger reports whether there is a ledger around the runtime, with rules of its own.
func (r Runtime) IsLedger() bool { return r.IsLedger2() || r == Ledger3 }

// RuntimeNames spells some runtimes.
func RuntimeNames(runtimes []Runtime) []string {
	names := make([]string, len(runtimes))
	for i, runtime := range runtimes {
		names[i] = string(runtime)
	}
	return names
}
