package props

// Op says what an Operator, a Binding or a Builtin means. Its value is its spelling, where it has one.
type Op string

// The operators. Not and Negate take one argument, and the others two.
const (
	Iff       Op = "<=>"
	Implies   Op = "=>"
	Or        Op = "or"
	And       Op = "and"
	Not       Op = "not"
	Equal     Op = "=="
	Unequal   Op = "!="
	Less      Op = "<"
	AtMost    Op = "<="
	Greater   Op = ">"
	AtLeast   Op = ">="
	In        Op = "in"
	Matches   Op = "matches"
	Plus      Op = "+"
	Minus     Op = "-"
	Negate    Op = "unary -"
	Times     Op = "*"
	Quotient  Op = "/"
	Remainder Op = "%"
	Colored   Op = `\`
)

// The bindings.
const (
	Forall Op = "forall"
	Exists Op = "exists"
	Sum    Op = "sum"
)

// The builtins, which Builtins describes.
const (
	Before           Op = "before"
	After            Op = "after"
	Delta            Op = "delta"
	Sent             Op = "sent"
	Received         Op = "received"
	Moved            Op = "moved"
	True             Op = "true"
	False            Op = "false"
	Success          Op = "success"
	Fails            Op = "fails"
	AssetOf          Op = "asset"
	Min              Op = "min"
	Max              Op = "max"
	Floor            Op = "floor"
	Ceil             Op = "ceil"
	Ratio            Op = "portion"
	HasMeta          Op = "has_meta"
	Meta             Op = "meta"
	MetaAfter        Op = "meta_after"
	HasTxMeta        Op = "has_tx_meta"
	TxMeta           Op = "tx_meta"
	Distinct         Op = "distinct"
	Scoped           Op = "scoped"
	DistinctAccounts Op = "distinct_accounts"
	PlainIDs         Op = "plain_ids"
	InChart          Op = "in_chart"
	// If chooses its second or third argument by its first. Parsing gives it as a Builtin already.
	If Op = "if"
	// Differs says that the two runs of a comparison can be told apart. It and Modelled have no spelling.
	Differs Op = "the two differ"
	// Modelled is a condition inside a run, which only the prover's model can see. Expr.Term holds it.
	Modelled Op = "a condition in the model"
)

// ReadsLedger holds for balances and totals of postings, which end in an asset.
func (op Op) ReadsLedger() bool {
	return op == Before || op == After || op == Delta || op == Sent || op == Received || op == Moved
}

// Mirrored is the comparison that says the same with its sides swapped, or "" if op compares nothing.
func (op Op) Mirrored() Op { return mirrors[op] }

var mirrors = map[Op]Op{Less: Greater, AtMost: AtLeast, Greater: Less, AtLeast: AtMost, Equal: Equal}

// level is how tightly an operator binds.
type level int

const (
	noLevel level = iota
	iffLevel
	impliesLevel
	orLevel
	andLevel
	notLevel
	compareLevel
	addLevel
	multiplyLevel
	negateLevel
	colorLevel
	atomLevel
)

// infixLevel is noLevel for anything but a binary operator.
func infixLevel(operator string) level {
	switch operator {
	case "<=>":
		return iffLevel
	case "=>":
		return impliesLevel
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=", "in", "matches":
		return compareLevel
	case "+", "-":
		return addLevel
	case "*", "/", "%":
		return multiplyLevel
	case `\`:
		return colorLevel
	}
	return noLevel
}

// prefixLevel is noLevel for anything but a unary operator.
func prefixLevel(operator string) level {
	switch operator {
	case "not":
		return notLevel
	case "-":
		return negateLevel
	}
	return noLevel
}

// operands gives the loosest level that each side can have without parentheses.
func (l level) operands() (left, right level) {
	switch l {
	case iffLevel, compareLevel:
		return l + 1, l + 1
	case impliesLevel:
		return l + 1, l
	default:
		return l, l + 1
	}
}
