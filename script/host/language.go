package host

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// language says how the files of one kind are read.
type language struct {
	// isUnderstood says that its scopes and conditions are known, so that a variable can be replaced by its text.
	isUnderstood, isGo, isPython, isShell, isElixir bool
	// isData marks a file that has no code.
	isData, isMarkdown  bool
	hasGenerics, hasJSX bool
	keywords            map[string]bool
	// lex is nil for a language that the scanner reads, with the fields that follow.
	lex func(*language, *source.File) (tokens []token, comments []source.Span)
	// comments start one that ends with its line.
	comments []string
	// heredoc starts one.
	heredoc string
	// quoting says how to read a string, given its opening quote and the letters before that.
	quoting func(prefix, quote string) quoting
	// spellings gives some operators as the other languages write them.
	spellings map[string]string
}

// quoting is how one kind of string is written.
type quoting struct {
	escapes
	// opener starts a hole. hasNames says that `$name` is one too.
	opener   string
	hasNames bool
}

var (
	jsKeywords = wordsIn(
		`return await yield if else in of case throw typeof for while do switch const let var new default
		export import as satisfies function class instanceof try finally`,
	)
	goKeywords     = wordsIn(`return if else case default for range switch select const var func go defer import`)
	pythonKeywords = wordsIn(`return await yield if elif else in is and or not raise for while lambda def class as with
		assert import from try except finally global nonlocal`)
	otherKeywords = wordsIn(
		`return await if else in for while switch const let var val new throw def defp class function`,
	)
	slashes, hash = []string{"//"}, []string{"#"}
)

func plainQuoting(prefix, _ string) quoting {
	if strings.ContainsAny(prefix, "rR") {
		return quoting{escapes: rawLines}
	}
	return quoting{escapes: quotedOther}
}

func pythonQuoting(prefix, _ string) quoting {
	q := quoting{escapes: quotedPy}
	if strings.ContainsAny(prefix, "rR") {
		q.escapes = rawLines
	}
	if strings.ContainsAny(prefix, "fFtT") {
		q.opener = "{"
	}
	return q
}

func sharpQuoting(prefix, quote string) quoting {
	q := quoting{escapes: quotedOther, opener: strings.Repeat("{", strings.Count(prefix, "$"))}
	if quote == `"""` || strings.Contains(prefix, "@") {
		q.escapes = rawLines
	}
	return q
}

func kotlinQuoting(prefix, quote string) quoting {
	q := quoting{quotedOther, "${", true}
	if quote == `"""` {
		q.escapes = rawLines
	}
	if strings.HasPrefix(prefix, "$$") {
		q.opener, q.hasNames = prefix+"{", false
	}
	return q
}

// interpolating is for a language whose single quotes, raw strings and `~S` have no holes.
func interpolating(q quoting) func(prefix, quote string) quoting {
	return func(prefix, quote string) quoting {
		if quote[0] == '\'' || prefix == "~S" || prefix == "r" {
			return quoting{escapes: singleQuoted}
		}
		return q
	}
}

func scanned(
	comments []string,
	heredoc string,
	quoting func(prefix, quote string) quoting,
	spellings ...string,
) *language {
	l := &language{
		keywords:  otherKeywords,
		comments:  comments,
		heredoc:   heredoc,
		quoting:   quoting,
		spellings: map[string]string{},
	}
	for i := 0; i < len(spellings); i += 2 {
		l.spellings[spellings[i]] = spellings[i+1]
	}
	l.hasGenerics = heredoc == "" && comments[0] == "//"
	return l
}

// plainText is the language of a file of no known kind.
var plainText = &language{isData: true, keywords: otherKeywords, comments: []string{"//", "#"}, quoting: plainQuoting}

var languages = func() map[string]*language {
	python := scanned(hash, "", pythonQuoting)
	python.isUnderstood, python.isPython, python.keywords = true, true, pythonKeywords
	shell := scanned(hash, "<<", func(prefix, quote string) quoting {
		if quote != "'" {
			return quoting{quotedShell, "${", true}
		} else if prefix == "$" {
			return quoting{escapes: quotedOther}
		}
		return quoting{escapes: rawLines}
	})
	shell.isShell, shell.keywords = true, nil
	elixir := scanned(hash, "", interpolating(quoting{escapes: quotedOther, opener: "#{"}), "=>", ":", "<>", "+")
	elixir.isElixir = true
	byExtension := map[string]*language{}
	for extensions, l := range map[string]*language{
		"ts mts cts": {isUnderstood: true, hasGenerics: true, keywords: jsKeywords, lex: lexJavaScript},
		"tsx js mjs cjs jsx": {
			isUnderstood: true, hasGenerics: true, hasJSX: true, keywords: jsKeywords, lex: lexJavaScript,
		},
		"go":            {isUnderstood: true, isGo: true, keywords: goKeywords, lex: lexGo},
		"py":            python,
		"java":          scanned(slashes, "", plainQuoting, "->", "=>"),
		"rs":            scanned(slashes, "", plainQuoting, "::", ".", "=>", "<arm>"),
		"cs":            scanned(slashes, "", sharpQuoting),
		"kt kts":        scanned(slashes, "", kotlinQuoting),
		"swift":         scanned(slashes, "", interpolating(quoting{escapes: quotedOther, opener: `\(`})),
		"groovy gradle": scanned(slashes, "", interpolating(quoting{quotedOther, "${", true})),
		"dart": scanned(slashes, "", func(prefix, quote string) quoting {
			return interpolating(quoting{quotedOther, "${", true})(prefix, `"`)
		}),
		"scala": scanned(slashes, "", func(prefix, quote string) quoting {
			if prefix == "" {
				return quoting{escapes: kotlinQuoting(prefix, quote).escapes}
			}
			return kotlinQuoting(prefix, quote)
		}),
		"rb rake": scanned(hash, "<<", interpolating(quoting{escapes: quotedOther, opener: "#{"}),
			"=>", ":", "::", "."),
		"php": scanned([]string{"//", "#"}, "<<<", interpolating(quoting{quotedOther, "{$", true}),
			"=>", ":", "->", ".", "::", ".", ".", "+", ".=", "+="),
		"tf hcl tfvars":   scanned([]string{"#", "//"}, "<<", interpolating(quoting{escapes: quotedHCL, opener: "${"})),
		"ex exs":          elixir,
		"sh bash zsh":     shell,
		"md mdx markdown": {isData: true, isMarkdown: true},
	} {
		for extension := range wordsIn(extensions) {
			byExtension["."+extension] = l
		}
	}
	return byExtension
}()

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsPath reports whether a file of this name is code or Markdown. Any other is searched as plain text.
func IsPath(path string) bool { return languages[extensionOf(path)] != nil }

// IsCode reports whether it is a program, and not a document.
func IsCode(path string) bool { return IsPath(path) && !languages[extensionOf(path)].isData }

func languageOf(path, text string) *language {
	first, _, _ := strings.Cut(text[:min(len(text), 100)], "\n")
	if l := languages[extensionOf(path)]; l != nil {
		return l
	} else if strings.HasPrefix(first, "#!/") && strings.HasSuffix(first, "sh") {
		return languages[".sh"]
	}
	return plainText
}

// Extensions lists those of the languages that are known, each with its dot.
func Extensions() []string { return slices.Sorted(maps.Keys(languages)) }
