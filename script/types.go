package script

var typeNames = []string{
	string(TypeAccount), string(TypeAsset), string(TypeMonetary), string(TypeNumber), string(TypePortion), string(TypeString),
}

// TypeOf gives the type of an expression from Parse, or TypeAny if it has none.
func TypeOf(e Expr) Type {
	switch e := e.(type) {
	case *Variable:
		if e.Decl != nil {
			return e.Decl.Type
		}
	case *Asset:
		return TypeAsset
	case *String:
		return TypeString
	case *Number:
		return TypeNumber
	case *Percent:
		return TypePortion
	case *Account:
		return TypeAccount
	case *Monetary:
		return TypeMonetary
	case *Negate:
		return arithmeticType(e.Operand)
	case *Binary:
		if e.Operator == '/' {
			return TypePortion
		}
		return arithmeticType(e.Left)
	case *Call:
		if result := Builtins[e.Name].Result; result != "" {
			return result
		}
	}
	return TypeAny
}

func arithmeticType(operand Expr) Type {
	if t := TypeOf(operand); t == TypeNumber || t == TypeMonetary {
		return t
	}
	return TypeAny
}

// withArticle reads "an account" or "a number".
func (t Type) withArticle() string {
	if t[0] == 'a' {
		return "an " + string(t)
	}
	return "a " + string(t)
}
