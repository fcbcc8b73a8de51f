package script

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/source"
)

// checker resolves variables and checks types.
type checker struct {
	*reporter
	script *Script
	scope  map[string]*VarDecl
	// inputs holds the first declaration of each name that the caller gives.
	inputs  map[string]*VarDecl
	lengths map[*VarDecl]int
	// root is the declaration or statement at hand.
	root Node
}

func check(s *Script, r *reporter, damaged map[Node]bool) {
	c := checker{
		reporter: r, script: s,
		scope: map[string]*VarDecl{}, inputs: map[string]*VarDecl{}, lengths: map[*VarDecl]int{},
	}
	for _, flag := range s.Features {
		if !slices.Contains(Features, flag.Value) {
			d := c.report(source.Warning, flag.Span, CodeUnknownFeature, "every run fails: unknown feature %s", quote(flag.Value))
			suggest(d, s.File.Span(flag.Start+1, flag.End-1), Features)
		}
	}
	visit := func(root Node) {
		c.root = root
		Inspect(root, c.resolve)
		if !damaged[root] {
			Inspect(root, c.check)
		}
	}
	for _, decl := range s.Vars {
		visit(decl)
		c.declare(decl)
	}
	for _, statement := range s.Statements {
		visit(statement)
	}
}

func (c *checker) resolve(node Node) bool {
	if variable, ok := node.(*Variable); ok {
		variable.Decl = c.scope[variable.Name]
	}
	return true
}

func (c *checker) declare(decl *VarDecl) {
	input := c.inputs[decl.Name]
	if decl.Origin == nil && input != nil && input.Type != decl.Type {
		c.report(source.Error, decl.NameSpan, CodeDuplicateVariable, "the caller cannot give %s as both %s and %s",
			quote("$"+decl.Name), quote(input.TypeSpan.Text()), quote(decl.TypeSpan.Text())).
			Related = []source.Related{{Span: input.NameSpan, Message: "first declared here"}}
	} else if earlier := c.scope[decl.Name]; earlier != nil {
		c.report(source.Warning, decl.NameSpan, CodeDuplicateVariable, "%s is declared again, which hides the earlier one", quote("$"+decl.Name)).
			Related = []source.Related{{Span: earlier.NameSpan, Message: "declared earlier here"}}
	}
	if decl.Origin == nil && input == nil {
		c.inputs[decl.Name] = decl
	}
	c.scope[decl.Name] = decl
	c.lengths[decl] = c.length(decl.Origin)
}

// check holds the children of one node to the types that it needs.
func (c *checker) check(node Node) bool {
	switch n := node.(type) {
	case *VarDecl:
		if n.Type == TypeAny {
			d := c.report(source.Error, n.TypeSpan, CodeUnknownType, "unknown type %s", quote(n.TypeSpan.Text()))
			if !suggest(d, n.TypeSpan, typeNames) {
				d.Message += "; expected " + either(typeNames)
			}
		}
		c.want(n.Origin, n.Type)
	case *Variable:
		if n.Decl == nil {
			c.unbound(n)
		}
	case *Account:
		c.interpolation(n)
	case *Monetary:
		c.want(n.Asset, TypeAsset)
		c.want(n.Amount, TypeNumber)
	case *Negate:
		c.want(n.Operand, TypeNumber, TypeMonetary)
	case *Binary:
		if n.Operator == '/' {
			c.want(n.Left, TypeNumber)
			c.want(n.Right, TypeNumber)
		} else {
			c.want(n.Left, TypeNumber, TypeMonetary)
			c.want(n.Right, TypeOf(n))
		}
	case *Call:
		c.call(n)
	case *Send:
		c.sent(n.Sent)
	case *Save:
		c.sent(n.Sent)
		c.want(n.Account, TypeAccount)
	case *FromAccount:
		c.want(n.Account, TypeAccount)
		c.want(n.Color, TypeString)
		c.want(n.Overdraft, TypeMonetary)
		c.want(n.Swap, TypeAccount)
	case *FromCapped:
		c.want(n.Cap, TypeMonetary)
	case *FromShares:
		for _, share := range n.Shares {
			c.want(share.Portion, TypePortion)
		}
	case *ToAccount:
		c.want(n.Account, TypeAccount)
	case *ToList:
		c.limits(n.Clauses, TypeMonetary)
	case *ToShares:
		c.limits(n.Clauses, TypePortion)
	}
	return true
}

func (c *checker) sent(sent Sent) {
	if sent.All {
		c.want(sent.Value, TypeAsset)
	} else {
		c.want(sent.Value, TypeMonetary)
	}
}

func (c *checker) limits(clauses []Clause, wanted Type) {
	for _, clause := range clauses {
		c.want(clause.Limit, wanted)
	}
}

// want reports an expression, if there is one, that has none of the allowed types.
func (c *checker) want(e Expr, allowed ...Type) {
	found := TypeOf(e)
	if found == TypeAny || allowed[0] == TypeAny || slices.Contains(allowed, found) {
		return
	}
	var names []string
	for _, t := range allowed {
		names = append(names, t.withArticle())
	}
	d := c.report(source.Error, e.Where(), CodeTypeMismatch, "expected %s, found %s", either(names), found.withArticle())
	if variable, ok := e.(*Variable); ok {
		d.Related = []source.Related{{Span: variable.Decl.Span, Message: "declared here"}}
	}
}

func (c *checker) unbound(variable *Variable) {
	if c.IsFull(source.Error) {
		return
	}
	name := quote("$" + variable.Name)
	at := slices.IndexFunc(c.script.Vars, func(decl *VarDecl) bool { return decl.Name == variable.Name })
	if at >= 0 {
		c.report(source.Error, variable.NameSpan, CodeUnboundVariable, "%s cannot be used until after its declaration", name).
			Related = []source.Related{{Span: c.script.Vars[at].NameSpan, Message: "declared here"}}
		return
	}
	var known []string
	for _, decl := range c.script.Vars {
		if c.scope[decl.Name] == decl {
			known = append(known, "$"+decl.Name)
		}
	}
	suggest(c.report(source.Error, variable.NameSpan, CodeUnboundVariable, "%s is not declared", name), variable.NameSpan, known)
}

func (c *checker) call(call *Call) {
	asStatement := c.root == Node(call)
	signature, known := Builtins[call.Name]
	switch {
	case !known:
		fitting := slices.DeleteFunc(slices.Sorted(maps.Keys(Builtins)), func(name string) bool {
			return Builtins[name].Statement != asStatement
		})
		d := c.report(source.Error, call.NameSpan, CodeUnknownFunction, "unknown function %s", quote(call.Name))
		if !suggest(d, call.NameSpan, fitting) {
			d.Message += "; expected " + either(fitting)
		}
	case signature.Statement && !asStatement:
		c.report(source.Error, call.NameSpan, CodeMisplacedCall, "`%s` is a statement, and has no value", call.Name)
	case !signature.Statement && asStatement:
		c.report(source.Error, call.NameSpan, CodeMisplacedCall, "`%s` gives a value, and cannot be a statement", call.Name)
	case len(call.Args) != len(signature.Params):
		problem := "too few"
		if len(call.Args) > len(signature.Params) {
			problem = "too many"
		}
		c.report(source.Error, call.Span, CodeArity, "%s arguments: `%s` takes %d, found %d",
			problem, signature.usage(call.Name), len(signature.Params), len(call.Args))
	default:
		for i, arg := range call.Args {
			c.want(arg, signature.Params[i])
		}
		if decl, ok := c.root.(*VarDecl); call.Name == "meta" && (!ok || decl.Origin != Expr(call)) {
			c.report(source.Warning, call.Span, CodeNestedMeta,
				"a run that gets here fails: `meta` must be the whole value of a variable in `vars`")
		}
	}
}
