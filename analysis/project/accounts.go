package project

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// account is the accounts that one name can spell, as "users:$:main".
type account string

// anyAccount stands for what a variable holds, which can be several segments.
const anyAccount = "$"

// accountsOf gives those that a script can touch or read, but for `world`, which every ledger has.
func accountsOf(tree *script.Script) (accounts []account) {
	tree.Inspect(func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Account:
			var segments []string
			for _, part := range node.Parts {
				if literal, ok := part.(*script.String); ok {
					segments = append(segments, literal.Value)
				} else {
					segments = append(segments, anyAccount)
				}
			}
			accounts = append(accounts, account(strings.Join(segments, ":")))
		case *script.FromAccount:
			accounts = append(accounts, chosen(node.Account)...)
			accounts = append(accounts, chosen(node.Swap)...)
		case *script.ToAccount:
			accounts = append(accounts, chosen(node.Account)...)
		case *script.Call:
			if node.Name == "set_account_meta" && len(node.Args) > 0 {
				accounts = append(accounts, chosen(node.Args[0])...)
			}
		}
		return true
	})
	return slices.DeleteFunc(accounts, func(a account) bool { return a == "world" })
}

// chosen gives any account, unless the expression comes down to a name that is written in the script.
func chosen(e script.Expr) []account {
	switch e := e.(type) {
	case nil, *script.Account:
		return nil
	case *script.Variable:
		if e.Decl != nil && e.Decl.Origin != nil {
			return chosen(e.Decl.Origin)
		}
	case *script.Call:
		if e.Name == "scoped" && len(e.Args) > 0 {
			return chosen(e.Args[0])
		}
	}
	return []account{anyAccount}
}

var (
	writtenAccount = regexp.MustCompile(`@([\w$*-]+(?::[\w$*-]+)*)`)
	openSegment    = regexp.MustCompile(`[^:]*[$*][^:]*`)
)

// ofAnyScript finds what every script can change, whichever accounts it shares.
var ofAnyScript = regexp.MustCompile(`\bin\s+accounts\b|@world\b(?:[^:-]|$)`)

// accountsNamedIn gives those that the invariants of a properties file may speak of.
func accountsNamedIn(properties *source.File) (accounts []account) {
	parsed := parseProperties(properties)
	for _, declared := range slices.Concat(parsed.Invariants, parsed.Lets) {
		text := declared.Text()
		if strings.Contains(text, "balance") && ofAnyScript.MatchString(text) {
			return []account{anyAccount}
		}
		for _, match := range writtenAccount.FindAllStringSubmatch(text, -1) {
			if match[1] != "world" {
				accounts = append(accounts, account(openSegment.ReplaceAllLiteralString(match[1], anyAccount)))
			}
		}
	}
	return accounts
}

// sharing calls meet for enough pairs of owners to connect all that can name one account. Owners are indexes.
// Those from firstFixed on connect no others, and are only ever the second of a pair.
func sharing(owned [][]account, firstFixed int, meet func(a, b int)) {
	owners := map[account][]int{}
	var names []account
	for owner, accounts := range owned {
		for _, name := range accounts {
			known := owners[name]
			if known == nil {
				names = append(names, name)
			}
			if known == nil || known[len(known)-1] != owner {
				owners[name] = append(known, owner)
			}
		}
	}
	segments := make([][]string, len(names))
	var open []int
	for i, name := range names {
		if segments[i] = strings.Split(string(name), ":"); slices.Contains(segments[i], anyAccount) {
			open = append(open, i)
		}
	}
	join := func(a, b account) {
		if first := owners[a][0]; first < firstFixed {
			for _, other := range owners[b] {
				meet(first, other)
			}
		}
	}
	for i, name := range names {
		join(name, name)
		for _, j := range open {
			if mayOverlap(segments[i], segments[j]) {
				join(name, names[j])
				join(names[j], name)
			}
		}
	}
}

// mayOverlap looks at the ends first, which tell most names apart.
func mayOverlap(a, b []string) bool {
	differ := func(x, y string) bool { return x != y && x != anyAccount && y != anyAccount }
	return !differ(a[0], b[0]) && !differ(a[len(a)-1], b[len(b)-1]) && props.Overlap(a, b)
}
