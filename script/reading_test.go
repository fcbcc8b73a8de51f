package script_test

import (
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/script"
)

// A reading spells a tree with all its grouping, so that two can be compared.

func form(head string, parts ...string) string {
	return "(" + strings.Join(append([]string{head}, parts...), " ") + ")"
}

func readEach[T any](items []T, read func(T) string) string {
	var parts []string
	for _, item := range items {
		parts = append(parts, read(item))
	}
	return "[" + strings.Join(parts, " ") + "]"
}

func readNodes[N script.Node](nodes []N) string {
	return readEach(nodes, func(n N) string { return read(n) })
}

func ourReading(s *script.Script) string {
	return form("script", readNodes(s.Features), readNodes(s.Vars), readNodes(s.Statements))
}

func readSent(sent script.Sent) string {
	if sent.All {
		return form("all", read(sent.Value))
	}
	return read(sent.Value)
}

func listHead(oneOf bool) string {
	if oneOf {
		return "oneof"
	}
	return "list"
}

func read(node script.Node) string {
	clause := func(c script.Clause) string { return form("clause", read(c.Limit), read(c.To)) }
	switch n := node.(type) {
	case nil:
		return "_"
	case *script.VarDecl:
		return form("var", n.TypeSpan.Text(), "$"+n.Name, read(n.Origin))
	case *script.Variable:
		return "$" + n.Name
	case *script.Asset:
		return n.Name
	case *script.String:
		return strconv.Quote(n.Value)
	case *script.Number:
		return n.Value.String()
	case *script.Percent:
		return form("%", n.Value.String())
	case *script.Account:
		return "@" + readNodes(n.Parts)
	case *script.Monetary:
		return form("monetary", read(n.Asset), read(n.Amount))
	case *script.Negate:
		return form("-", read(n.Operand))
	case *script.Binary:
		return form(string(n.Operator), read(n.Left), read(n.Right))
	case *script.Call:
		return form(n.Name, readNodes(n.Args))
	case *script.Send:
		return form("send", readSent(n.Sent), read(n.Source), read(n.Destination))
	case *script.Save:
		return form("save", readSent(n.Sent), read(n.Account))
	case *script.FromAccount:
		switch {
		case n.Swap != nil:
			return form("scaling", read(n.Account), read(n.Swap))
		case n.Unbounded || n.Overdraft != nil:
			return form("overdraft", read(n.Account), read(n.Color), read(n.Overdraft))
		}
		return form("from", read(n.Account), read(n.Color))
	case *script.FromList:
		return form(listHead(n.OneOf), readNodes(n.Sources))
	case *script.FromCapped:
		return form("max", read(n.Cap), read(n.Source))
	case *script.FromShares:
		return form("shares", readEach(n.Shares, func(s script.SourceShare) string {
			return form("clause", read(s.Portion), read(s.Source))
		}))
	case *script.ToAccount:
		return read(n.Account)
	case *script.Kept:
		return "kept"
	case *script.ToList:
		return form(listHead(n.OneOf), readEach(n.Clauses, clause))
	case *script.ToShares:
		return form("shares", readEach(n.Clauses, clause))
	}
	return "?"
}

// officialReading reaches the official module's private tree by reflection.
func officialReading(parsed numscript.ParseResult) string {
	return readOfficial(reflect.ValueOf(parsed).FieldByName("parseResult").FieldByName("Value"))
}

func officialInteger(pointer reflect.Value) *big.Int {
	var words []big.Word
	for _, word := range pointer.Elem().FieldByName("abs").Seq2() {
		words = append(words, big.Word(word.Uint()))
	}
	return new(big.Int).SetBits(words)
}

func readOfficial(v reflect.Value) string {
	field := func(name string) string { return readOfficial(v.FieldByName(name)) }
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "_"
		}
		return readOfficial(v.Elem())
	case reflect.String:
		return v.String()
	case reflect.Slice:
		var parts []string
		for _, item := range v.Seq2() {
			parts = append(parts, readOfficial(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	switch name := v.Type().Name(); name {
	case "Program":
		vars := field("Vars")
		if vars == "_" {
			vars = "[]"
		}
		return form("script", field("Flags"), vars, field("Statements"))
	case "VarDeclarations":
		return field("Declarations")
	case "VarDeclaration":
		return form("var", field("Type"), field("Name"), field("Origin"))
	case "TypeDecl", "FnCallIdentifier":
		return field("Name")
	case "Variable":
		return "$" + field("Name")
	case "AssetLiteral":
		return field("Asset")
	case "StringLiteral":
		return strconv.Quote(field("String"))
	case "AccountTextPart":
		return strconv.Quote(field("Name"))
	case "NumberLiteral":
		return officialInteger(v.FieldByName("Number")).String()
	case "PercentageLiteral":
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(2+v.FieldByName("FloatingDigits").Int()), nil)
		return form("%", new(big.Rat).SetFrac(officialInteger(v.FieldByName("Amount")), scale).String())
	case "AccountInterpLiteral":
		return "@" + strings.ReplaceAll(field("Parts"), ` ":"`, "")
	case "MonetaryLiteral":
		return form("monetary", field("Asset"), field("Amount"))
	case "Prefix":
		return form(field("Operator"), field("Expr"))
	case "BinaryInfix":
		return form(field("Operator"), field("Left"), field("Right"))
	case "FnCall":
		return form(field("Caller"), field("Args"))
	case "SendStatement":
		return form("send", field("SentValue"), field("Source"), field("Destination"))
	case "SaveStatement":
		return form("save", field("SentValue"), field("Account"))
	case "SentValueLiteral":
		return field("Monetary")
	case "SentValueAll":
		return form("all", field("Asset"))
	case "SourceAccount":
		return form("from", field("ValueExpr"), field("Color"))
	case "SourceOverdraft":
		return form("overdraft", field("Address"), field("Color"), field("Bounded"))
	case "SourceWithScaling":
		return form("scaling", field("Address"), field("Through"))
	case "SourceInorder", "SourceOneof":
		return form(listHead(name == "SourceOneof"), field("Sources"))
	case "SourceCapped":
		return form("max", field("Cap"), field("From"))
	case "SourceAllotment", "DestinationAllotment":
		return form("shares", field("Items"))
	case "SourceAllotmentItem":
		return form("clause", field("Allotment"), field("From"))
	case "DestinationAllotmentItem":
		return form("clause", field("Allotment"), field("To"))
	case "CappedKeptOrDestination":
		return form("clause", field("Cap"), field("To"))
	case "ValueExprAllotment":
		return field("Value")
	case "RemainingAllotment":
		return "_"
	case "DestinationAccount":
		return field("ValueExpr")
	case "DestinationTo":
		return field("Destination")
	case "DestinationKept":
		return "kept"
	case "DestinationInorder", "DestinationOneof":
		clauses := strings.TrimSpace(strings.TrimSuffix(field("Clauses")[1:], "]") + " " + form("clause", "_", field("Remaining")))
		return form(listHead(name == "DestinationOneof"), "["+clauses+"]")
	default:
		panic("no reading for " + name)
	}
}
