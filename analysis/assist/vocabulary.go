package assist

import (
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
)

var scriptFunctionDocs = map[string]string{
	"balance":          "The account's balance in the asset. The run fails if it is negative.",
	"overdraft":        "How far below zero the account's balance is, or zero.",
	"meta":             "The account's metadata under this key, read as the variable's type. The run fails if it is missing.",
	"get_asset":        "The asset of a monetary.",
	"get_amount":       "The amount of a monetary.",
	"scoped":           "The account within a scope.",
	"set_tx_meta":      "Sets a key of the transaction's metadata.",
	"set_account_meta": "Sets a key of the account's metadata.",
}

var failureDocs = map[string]string{
	"missing_funds":    "The sources cannot cover the amount sent.",
	"negative_amount":  "An amount to send or save is negative.",
	"negative_balance": "The script reads a negative balance.",
	"asset_mismatch":   "Two amounts that must be in one asset are not.",
	"bad_allotment":    "The shares of an allotment do not make a whole.",
	"divide_by_zero":   "The script divides by zero.",
	"invalid_account":  "An account's name is not valid.",
	"no_postings":      "The run makes no posting, which a ledger refuses.",
	"missing_meta":     "The script reads metadata that is not there.",
	"other":            "Any failure that has no kind of its own.",
}

// keywordSnippets stay on one line and hold no quotes, so that they fit any YAML or JSON scalar.
var keywordSnippets = map[string]string{
	"prop": "prop ${1:name}: $0", "find": "find ${1:name}: $0", "let": "let ${1:name} = $0",
	"fn": "fn ${1:name}(${2:int}): ${3:int}", "invariant": "invariant ${1:name}: $0", "by": "by { assert $0 }",
	"forall": "forall ${1:a} in ${2:accounts}: $0", "exists": "exists ${1:a} in ${2:accounts}: $0",
	"if": "if ${1:condition} then ${2:value} else $0", "any of": "any of $1 up to ${2:3} times", "up to": "up to ${1:3} times",
	"send": "send ${1:amount} (source = ${2:account} destination = ${3:account})", "save": "save ${1:amount} from ${2:account}",
	"vars": "vars { $0 }", "source": "source = $0", "destination": "destination = $0",
}

var (
	world       = []*symbol{{kind: Account, name: "@world"}}
	scriptTypes = words(Type, script.TypeNames()...)
	fnTypes     = words(Type, "int", "bool", "account", "asset")
	domains     = words(Type, "accounts", "assets", "ints")
	idDomain    = []*symbol{{kind: Type, name: "ids", Doc: Doc{"ids", "Every plain segment of an account's name, whether or not the ledger has it."}}}

	failures = func() []*symbol {
		kinds := words(Failure, props.FailureKinds...)
		for _, s := range kinds {
			s.Doc = Doc{"fails(" + s.name + ")", failureDocs[s.name]}
		}
		return kinds
	}()

	atoms, stepAtoms = func() (all, ofRun []*symbol) {
		for _, builtin := range props.Builtins {
			s := &symbol{kind: Builtin, name: builtin.Name, Doc: Doc{builtin.Signature, builtin.Doc}}
			all = append(all, s)
			if builtin.OfRun() {
				ofRun = append(ofRun, s)
			}
		}
		return all, ofRun
	}()

	scriptFunctions, scriptStatements = func() (values, statements []*symbol) {
		for _, name := range slices.Sorted(maps.Keys(script.Builtins)) {
			signature := script.Builtins[name]
			var params []string
			for _, param := range signature.Params {
				params = append(params, string(param))
			}
			s := &symbol{kind: Builtin, name: name, Doc: Doc{name + "(" + strings.Join(params, ", ") + ")", scriptFunctionDocs[name]}}
			if signature.Statement {
				statements = append(statements, s)
			} else {
				s.Code += ": " + string(signature.Result)
				values = append(values, s)
			}
		}
		return values, statements
	}()
)

func words(kind Kind, names ...string) []*symbol {
	symbols := make([]*symbol, len(names))
	for i, name := range names {
		symbols[i] = &symbol{kind: kind, name: name}
	}
	return symbols
}

func keywords(names ...string) []*symbol { return words(Keyword, names...) }

// params reads those of a signature, and is false for what takes no parentheses.
func (s *symbol) params() ([]string, bool) {
	_, rest, called := strings.Cut(s.Code, "(")
	list, _, _ := strings.Cut(rest, ")")
	if !called || s.kind != Builtin && s.kind != Fn {
		return nil, false
	}
	if list == "" {
		return nil, true
	}
	return strings.Split(list, ", "), true
}
