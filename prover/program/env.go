package program

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/script"
)

// namer names a script's accounts and assets in the property language,
// after expanding the variables that the script defines.
type namer struct {
	props.Env
	// visible gives the declaration that a name means to properties.
	visible map[string]*script.VarDecl
	// guarded are the assets of sends that move nothing, which count only if no other send does.
	moved, guarded []*props.Expr
	colored        bool
}

func namerOf(s *script.Script) *namer {
	n := &namer{Env: props.Env{Vars: map[string]props.Type{}}, visible: map[string]*script.VarDecl{}}
	for _, v := range kernel.VariablesOf(s, "") {
		n.Vars[v.Name], n.visible[v.Name] = model.PropertyType(v.Type), v.VarDecl
		if v.Origin != nil {
			n.Computed = append(n.Computed, v.Name)
		}
		if v.Splice != nil && v.Splice.Shape != "" {
			n.Shapes = append(n.Shapes, props.Matches.Of(v.Use(), props.Quoted(v.Splice.Shape)))
		}
		if v.Meta() != nil {
			n.FromMeta = append(n.FromMeta, v.Name)
		}
	}
	var asset *props.Expr
	s.Inspect(func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Send:
			if node.IsGuard() {
				asset = n.sent(node.Sent, &n.guarded)
			} else {
				asset = n.sent(node.Sent, &n.moved)
			}
		case *script.Save:
			n.sent(node.Sent, &n.moved)
		case *script.FromAccount:
			n.source(node, asset)
		case *script.ToAccount:
			add(n.name(node.Account), &n.Accounts, &n.Parties)
		case script.Expr:
			n.mention(node)
		}
		return true
	})
	n.finish()
	return n
}

func add(e *props.Expr, lists ...*[]*props.Expr) {
	for _, list := range lists {
		if e != nil {
			*list = append(*list, e)
		}
	}
}

func (n *namer) sent(sent script.Sent, list *[]*props.Expr) *props.Expr {
	asset := n.name(sent.Value)
	add(asset, &n.Assets, list)
	n.colored = n.colored || asset == nil
	return asset
}

func (n *namer) source(from *script.FromAccount, asset *props.Expr) {
	add(n.name(from.Account), &n.Accounts, &n.Parties)
	if from.Swap != nil {
		add(n.name(from.Swap), &n.Accounts, &n.Parties)
		add(asset, &n.Scaled)
	}
	if from.Color != nil {
		n.colored = true
		add(within(props.Colored, asset, n.name(from.Color)), &n.Assets)
	}
}

// within gives an asset in a colour, or an account in a scope.
func within(op props.Op, whole, part *props.Expr) *props.Expr {
	switch {
	case whole == nil || part == nil:
		return nil
	case part.Kind == props.Text && part.Name == "":
		return whole
	}
	return op.Of(whole, part)
}

func (n *namer) mention(e script.Expr) {
	switch e := e.(type) {
	case *script.Asset, *script.Monetary:
		add(n.name(e), &n.Assets)
	case *script.Account:
		add(n.name(e), &n.Accounts)
		for _, part := range e.Parts {
			if use, ok := expand(part).(*script.Variable); ok && n.name(use) != nil && !slices.Contains(n.Interpolated, use.Name) {
				n.Interpolated = append(n.Interpolated, use.Name)
			}
		}
	case *script.Call:
		for i, arg := range e.Args {
			if kind := script.TypeOf(arg); kind == script.TypeAsset {
				add(n.name(arg), &n.Assets)
			} else if kind == script.TypeAccount && i == 0 {
				add(n.name(arg), &n.Accounts)
			}
		}
	}
}

func (n *namer) finish() {
	if n.moved == nil {
		n.moved = n.guarded
	}
	for _, list := range []*[]*props.Expr{&n.Parties, &n.Accounts, &n.Assets, &n.Scaled, &n.moved} {
		*list = slices.Clone(props.Unique(*list))
	}
	switch {
	case len(n.moved) > 1:
		n.NoDefault = "the script moves " + strings.Join(props.Texts(n.moved[:min(4, len(n.moved))]), " and ")
	case len(n.Scaled) > 0:
		n.NoDefault = "the script uses scaling"
	case n.colored:
		n.NoDefault = "the script uses colours"
	case len(n.moved) == 0:
		n.NoDefault = "the script moves nothing"
	default:
		n.DefaultAsset = n.moved[0]
	}
}

// expand follows a variable to its origin, where that names an account, an asset or a literal.
func expand(e script.Expr) script.Expr {
	use, ok := e.(*script.Variable)
	if !ok || use.Decl.Origin == nil || use.Decl.Meta() != nil {
		return e
	}
	origin := expand(use.Decl.Origin)
	if _, literal := origin.(*script.Number); use.Decl.Type == script.TypeNumber && !literal {
		return e
	}
	return origin
}

// name gives an account, an asset, a string, or the asset of a monetary. It
// gives nil for one that properties have no name for.
func (n *namer) name(e script.Expr) *props.Expr {
	switch e := expand(e).(type) {
	case *script.Variable:
		if n.visible[e.Name] != e.Decl && (e.Decl.Origin != nil || n.visible[e.Name].Origin != nil || n.visible[e.Name].Type != e.Decl.Type) {
			return nil
		}
		use := kernel.Variable{VarDecl: e.Decl}.Use()
		if e.Decl.Type == script.TypeMonetary {
			return props.AssetOf.Of(use)
		}
		return use
	case *script.Asset:
		return props.AssetNamed(e.Name)
	case *script.String:
		return props.Quoted(e.Value)
	case *script.Number:
		return props.Quoted(e.Value.String())
	case *script.Account:
		return n.account(e)
	case *script.Monetary:
		return n.name(e.Asset)
	case *script.Negate:
		return n.name(e.Operand)
	case *script.Binary:
		return n.name(e.Left)
	case *script.Call:
		return n.call(e)
	}
	return nil
}

func (n *namer) account(account *script.Account) *props.Expr {
	named := &props.Expr{Kind: props.AccountName, Type: props.Account}
	for _, written := range account.Parts {
		kind, part := script.TypeOf(written), n.name(written)
		switch {
		case part == nil || kind != script.TypeAccount && kind != script.TypeString && kind != script.TypeNumber:
			return nil
		case part.Kind == props.Variable && kind == script.TypeAccount && len(account.Parts) == 1:
			return part
		case part.Kind == props.Variable:
			named.Args = append(named.Args, part)
		case part.Kind == props.AccountName:
			named.Args = append(named.Args, part.Args...)
		case part.Kind == props.Text && lang.Accounts().Has(part.Name):
			named.Args = append(named.Args, props.AccountNamed(part.Name).Args...)
		default:
			return nil
		}
	}
	return named
}

func (n *namer) call(call *script.Call) *props.Expr {
	switch call.Name {
	case "balance", "overdraft":
		return n.name(call.Args[1])
	case "get_asset":
		return n.name(call.Args[0])
	case "scoped":
		account := n.name(call.Args[0])
		if account != nil && account.Op == props.Scoped {
			account = account.Args[0]
		}
		return within(props.Scoped, account, n.name(call.Args[1]))
	}
	return nil
}

// Name gives an account or an asset of the script, or the asset of a monetary, as properties write it. It gives nil if they cannot.
func (p *Program) Name(e script.Expr) *props.Expr { return p.names.name(e) }

// Amount is Name for the size of a monetary or a number.
func (p *Program) Amount(e script.Expr) *props.Expr {
	switch e := e.(type) {
	case *script.Variable:
		if p.names.visible[e.Name] == e.Decl {
			return kernel.Variable{VarDecl: e.Decl}.Use()
		}
	case *script.Number:
		return props.Integer(e.Value)
	case *script.Monetary:
		return p.Amount(e.Amount)
	case *script.Binary:
		if left, right := p.Amount(e.Left), p.Amount(e.Right); left != nil && right != nil && e.Operator != '/' {
			return props.Op(e.Operator).Of(left, right)
		}
	}
	return nil
}
