package props

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// vocabulary is what the scripts of a file name between them.
type vocabulary struct {
	accounts, assets, scaled []*Expr
	accountNames, assetNames []string
	several                  bool
	// holds says which types have a variable that can hold any name.
	holds map[Type]bool
	// partial says that a script could not be read, so any literal may be right.
	partial bool
}

func vocabularyOf(specs ...*Spec) *vocabulary {
	v := &vocabulary{several: len(specs) > 1, holds: map[Type]bool{}}
	for _, spec := range specs {
		if spec == nil {
			v.partial = true
			continue
		}
		v.accounts, v.assets = append(v.accounts, spec.Accounts...), append(v.assets, spec.Assets...)
		v.scaled = append(v.scaled, spec.Scaled...)
		for name, kind := range spec.Vars {
			v.holds[kind] = v.holds[kind] || !slices.Contains(spec.Computed, name) || slices.Contains(spec.FromMeta, name)
		}
	}
	v.accounts, v.assets = Unique(v.accounts), Unique(v.assets)
	v.accountNames, v.assetNames = Texts(v.accounts), Texts(v.assets)
	return v
}

// knownAccount refuses an account or pattern that the script cannot touch,
// since a property about it would hold for the wrong reason.
func (c *checker) knownAccount(e *Expr) {
	if e.Is(World) || c.spec.known.partial || slices.Contains(c.spec.known.accountNames, e.NameSpan.Text()) {
		return
	}
	written := segments(e)
	for i, part := range e.Args {
		if part.IsID() {
			written[i] = "*"
		}
	}
	known := [][]string{segments(World)}
	reachable := slices.ContainsFunc(written, isVariable)
	interpolated := reachable
	reachable = reachable || c.spec.known.holds[Account]
	for _, account := range c.spec.known.accounts {
		account = unscoped(account)
		if account.Kind == AccountName {
			known = append(known, segments(account))
		} else {
			reachable = true
		}
	}
	for _, name := range known {
		if slices.Equal(written, name) {
			return
		}
		if Overlap(written, name) {
			if !interpolated && (!slices.ContainsFunc(name, isVariable) || sharesLiterals(written, name)) {
				return
			}
			reachable = true
		}
	}
	near := c.nearest(e.String(), func() (candidates []string) {
		for _, name := range known {
			if !Overlap(written, name) {
				candidates = append(candidates, respell(e, name))
			}
		}
		return candidates
	})
	c.unknown(e, CodeUnknownAccount, c.spec.known.accountNames, near, reachable)
}

func isVariable(segment string) bool { return strings.Contains(segment, "$") }
func isMany(segment string) bool     { return isVariable(segment) || segment == "**" }
func isOpen(segment string) bool     { return isVariable(segment) || segment[0] == '*' }

// sharesLiterals reports whether a pattern's literal segments are all spelled
// out in a name, so that none of them can be a typo.
func sharesLiterals(pattern, name []string) bool {
	for i, segment := range pattern {
		if !isOpen(segment) && (i >= len(name) || name[i] != segment) {
			return false
		}
	}
	return true
}

// Overlap reports whether some account fits both lists of segments.
func Overlap(a, b []string) bool {
	// rest[j] says whether what follows a[i] overlaps b[j:], and row[j] whether a[i:] does.
	rest, row := make([]bool, len(b)+1), make([]bool, len(b)+1)
	rest[len(b)] = true
	for _, segment := range slices.Backward(a) {
		row[len(b)] = false
		for j, other := range slices.Backward(b) {
			row[j] = (segment == other || isOpen(segment) || isOpen(other)) &&
				(rest[j+1] || isMany(segment) && row[j+1] || isMany(other) && rest[j])
		}
		rest, row = row, rest
	}
	return rest[0]
}

// respell writes a known account in the manner of e, keeping e's
// wildcards and ids, and what it has in place of variables.
func respell(e *Expr, known []string) string {
	written, spelled := segments(e), slices.Clone(known)
	for i := range min(len(written), len(known)) {
		if written[i] == "**" {
			spelled = append(spelled[:i], "**")
		} else if written[i] == "*" || e.Args[i].IsID() || isVariable(known[i]) {
			spelled[i] = written[i]
		}
	}
	return "@" + strings.Join(spelled, ":")
}

// knownAsset is knownAccount for a literal asset.
func (c *checker) knownAsset(e *Expr) {
	if slices.Contains(c.spec.known.assetNames, e.Name) {
		return
	}
	if !validAsset.MatchString(e.Name) {
		c.fail(source.Errorf(e.NameSpan, CodeBadLiteral, "an asset has at most 17 characters before `/` and 6 digits after it"))
		return
	}
	var literals []string
	reachable := c.spec.known.holds[Asset] || c.spec.known.holds[Monetary]
	for _, asset := range c.spec.known.assets {
		if name := literalAsset(asset); name == "" {
			reachable = true
		} else {
			literals = append(literals, name)
		}
	}
	sameCurrency := func(other string) bool { return currency(other) == currency(e.Name) }
	if c.spec.known.partial || slices.Contains(literals, e.Name) || slices.ContainsFunc(Texts(c.spec.known.scaled), sameCurrency) {
		return
	}
	near := c.nearest(e.Name, func() []string { return literals })
	if i := slices.IndexFunc(literals, sameCurrency); i >= 0 {
		near = literals[i]
	}
	c.unknown(e, CodeUnknownAsset, c.spec.known.assetNames, near, reachable)
}

// currency is an asset's spelling without scale or colour.
func currency(asset string) string {
	if end := strings.IndexAny(asset, `/ \`); end >= 0 {
		return asset[:end]
	}
	return asset
}

// unknown reports a literal that the script does not name.
func (c *checker) unknown(e *Expr, code string, known []string, near string, reachable bool) {
	some, none, they := "the script", "the script never", "it names"
	if c.spec.known.several {
		some, none, they = "a script", "no script", "they name"
	}
	var d source.Diagnostic
	if e.Kind == Pattern {
		d = source.Errorf(e.NameSpan, code, "no account that %s names fits `%s`", some, e)
	} else {
		d = source.Errorf(e.NameSpan, code, "%s names `%s`", none, e)
	}
	if reachable {
		if near != "" {
			d.Code = CodeLikelyTypo
			c.Add(asWarning(didYouMean(d, near)))
		}
		return
	}
	if len(known) > 0 {
		d.Message += " (" + they + " " + listing(known, ", ") + ")"
	}
	c.fail(didYouMean(d, near))
}
