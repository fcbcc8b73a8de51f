package props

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
