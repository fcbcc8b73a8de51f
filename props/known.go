package props

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// knownAccount refuses an account or pattern that the script cannot touch,
// since a property about it would hold for the wrong reason.
func (c *checker) knownAccount(e *Expr) {
	if isWorld(e) || slices.Contains(c.spec.Env.Accounts, e.NameSpan.Text()) {
		return
	}
	written := segments(e)
	known := [][]string{{worldAccount[1:]}}
	reachable := slices.ContainsFunc(written, isVariable)
	interpolated := reachable
	for _, account := range c.spec.Accounts {
		if account = unscoped(account); account.Kind == AccountName {
			known = append(known, segments(account))
		} else {
			reachable = true
		}
	}
	for _, name := range known {
		if slices.Equal(written, name) {
			return
		}
		if overlap(written, name) {
			if !interpolated && !slices.ContainsFunc(name, isVariable) {
				return
			}
			reachable = true
		}
	}
	near := c.nearest(e.String(), func() (candidates []string) {
		for _, name := range known {
			if !overlap(written, name) {
				candidates = append(candidates, respell(written, name))
			}
		}
		return candidates
	})
	c.unknown(e, CodeUnknownAccount, c.spec.Env.Accounts, near, reachable)
}

func isVariable(segment string) bool { return segment[0] == '$' }
func isMany(segment string) bool     { return isVariable(segment) || segment == "**" }
func isOpen(segment string) bool     { return isVariable(segment) || segment[0] == '*' }

// overlap reports whether some account fits both lists of segments.
func overlap(a, b []string) bool {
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

// respell writes a known account in the manner of written, keeping written's
// wildcards and what it has in place of variables.
func respell(written, known []string) string {
	spelled := slices.Clone(known)
	for i := range min(len(written), len(known)) {
		if written[i] == "**" {
			spelled = append(spelled[:i], "**")
		} else if written[i] == "*" || isVariable(known[i]) {
			spelled[i] = written[i]
		}
	}
	return "@" + strings.Join(spelled, ":")
}

// knownAsset is knownAccount for a literal asset.
func (c *checker) knownAsset(e *Expr) {
	env := c.spec.Env
	if slices.Contains(env.Assets, e.Name) {
		return
	}
	if !validAsset.MatchString(e.Name) {
		c.fail(errorAt(e.NameSpan, CodeBadLiteral, "an asset has at most 17 characters before `/` and 6 digits after it"))
		return
	}
	var literals []string
	reachable := false
	for _, asset := range c.spec.Assets {
		if name := literalAsset(asset); name == "" {
			reachable = true
		} else {
			literals = append(literals, name)
		}
	}
	sameCurrency := func(other string) bool { return currency(other) == currency(e.Name) }
	if slices.Contains(literals, e.Name) || slices.ContainsFunc(env.Scaled, sameCurrency) {
		return
	}
	near := c.nearest(e.Name, func() []string { return literals })
	if i := slices.IndexFunc(literals, sameCurrency); i >= 0 {
		near = literals[i]
	}
	c.unknown(e, CodeUnknownAsset, env.Assets, near, reachable)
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
	var d source.Diagnostic
	if e.Kind == Pattern {
		d = errorAt(e.NameSpan, code, "no account that the script names fits `%s`", e)
	} else {
		d = errorAt(e.NameSpan, code, "the script never names `%s`", e)
	}
	if reachable {
		if near != "" {
			d.Code = CodeLikelyTypo
			c.add(asWarning(didYouMean(d, near)))
		}
		return
	}
	if len(known) > 0 {
		d.Message += " (it names " + listing(known, ", ") + ")"
	}
	c.fail(didYouMean(d, near))
}
