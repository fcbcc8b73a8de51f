package solver

import (
	"math/big"
	"regexp"
	"strings"
)

// depthLimit is far more nesting than any value needs.
const depthLimit = 1000

var numeral = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?$`)

// expression is an S-expression: an atom, or else a list.
type expression struct {
	atom string
	list []expression
}

// parseValues reads the reply to get-value, which pairs each symbol with its value.
func parseValues(reply string, symbols []string) ([]*big.Rat, error) {
	pairs, rest, ok := parseExpression(reply, 0)
	if !ok || rest != "" || len(pairs.list) != len(symbols) {
		return nil, unexpected(reply)
	}
	values := make([]*big.Rat, len(symbols))
	for i, pair := range pairs.list {
		if len(pair.list) != 2 || strings.Trim(pair.list[0].atom, "|") != strings.Trim(symbols[i], "|") {
			return nil, unexpected(reply)
		}
		// An irrational number is always a list, such as root-obj.
		values[i] = pair.list[1].rational()
		if values[i] == nil && pair.list[1].list == nil {
			return nil, unexpected(reply)
		}
	}
	return values, nil
}

// parseExpression reads the expression that text starts with. The rest is
// returned without its leading space.
func parseExpression(text string, depth int) (parsed expression, rest string, ok bool) {
	const space = " \t\n"
	if text == "" || depth > depthLimit {
		return expression{}, "", false
	}
	var length int
	switch text[0] {
	case '(':
		rest = strings.TrimLeft(text[1:], space)
		for !strings.HasPrefix(rest, ")") {
			var item expression
			if item, rest, ok = parseExpression(rest, depth+1); !ok {
				return expression{}, "", false
			}
			parsed.list = append(parsed.list, item)
		}
		return parsed, strings.TrimLeft(rest[1:], space), true
	case '|':
		length = strings.IndexByte(text[1:], '|') + 2
	default:
		length = strings.IndexAny(text, space+"()")
	}
	if length <= 0 {
		return expression{}, "", false
	}
	return expression{atom: text[:length]}, strings.TrimLeft(text[length:], space), true
}

// rational evaluates a constant, or returns nil.
func (e expression) rational() *big.Rat {
	switch {
	case e.atom == "false":
		return new(big.Rat)
	case e.atom == "true":
		return big.NewRat(1, 1)
	case numeral.MatchString(e.atom):
		value, _ := new(big.Rat).SetString(e.atom)
		return value
	case len(e.list) == 2 && e.list[0].atom == "-":
		if value := e.list[1].rational(); value != nil {
			return value.Neg(value)
		}
	case len(e.list) == 3 && e.list[0].atom == "/":
		dividend, divisor := e.list[1].rational(), e.list[2].rational()
		if dividend != nil && divisor != nil && divisor.Sign() != 0 {
			return dividend.Quo(dividend, divisor)
		}
	}
	return nil
}
