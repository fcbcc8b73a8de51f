package host

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// CodeUnread is that of the message for a script whose text is not known.
const CodeUnread = "unread"

func unread(at source.Span, format string, args ...any) *source.Diagnostic {
	return new(source.Errorf(at.Heading(), CodeUnread, format, args...))
}

// candidate is something in a file that looks like Numscript.
type candidate struct {
	// texts are those that the ledger may get.
	texts    []*text
	notation notation
	unread   *source.Diagnostic
	span     source.Span
	name     string
	nameSpan source.Span
	// isPiece marks one that is no whole script, and isBuilt one that several statements make.
	isPiece, isBuilt, isSkipped bool
	// isGuess says that a syntax error may be our misreading of the file.
	isGuess bool

	// These are for one in code: its first expression, the others that make it, and the token that leaves it unread.
	root     expr
	parts    []expr
	blamed   int
	exports  []Export
	template *schema.Template
	// around is a hash of the rest of the code.
	around string
	// code is a hash of what makes an unread one.
	code string
}

// isForeign is true of a text that is empty or only a hole.
func (t *text) isForeign() bool {
	return t.refusal == nil && len(t.holes) <= 1 && len(bytes.Trim(t.bytes, " \t\r\n\x00")) == 0
}

var request = regexp.MustCompile(`"(?:plain|script|numscript)"\s*:\s*"((?:\\.|[^"\\])*)"`)

// unwrap takes the script out of a text that is the JSON of a request.
func (t *text) unwrap() {
	match := request.FindSubmatchIndex(t.bytes)
	if match == nil || t.isScript() || t.slice(0, match[0]).hasMark() || t.slice(match[1], len(t.bytes)).hasMark() {
		return
	}
	*t = *t.slice(match[2], match[3])
	t.replace(quotedOther.pattern, func(groups []string, at source.Span) { t.add(quotedOther.decode(groups[0]), at) })
}

// prepare turns templates into their variants, and placeholders into holes.
func (c *candidate) prepare(l *language) notation {
	var all []*text
	for _, t := range c.texts {
		all = append(all, t.executed()...)
	}
	for _, t := range all {
		if c.notation == noPlaceholders || c.notation == marks {
			c.notation = cmp.Or(t.notationOf(l), c.notation)
		}
	}
	for _, t := range all {
		if !t.isFormatted || c.notation == marks {
			t.fill(c.notation)
		}
	}
	c.texts, c.isGuess = distinct(slices.DeleteFunc(all, (*text).isForeign)), c.isGuess || !l.isUnderstood && !l.isData
	return c.notation
}

// check looks for a reason why the texts cannot be scripts.
func (c *candidate) check() {
	for _, t := range c.texts {
		c.unread = cmp.Or(c.unread, t.refusal)
	}
	if c.isPiece {
		c.unread = cmp.Or(c.unread, inPieces(c.span))
	} else if len(c.texts) > MaxVariants {
		c.unread = cmp.Or(c.unread, tooManyTexts(c.span))
	}
	for _, t := range c.texts {
		if len(t.holes) > MaxHoles {
			c.unread = cmp.Or(
				c.unread,
				pastLimit(c.span, "this script has %d holes, and the limit is %d: split it", len(t.holes), MaxHoles),
			)
		} else if c.unread == nil && t.holes != nil {
			t.span = c.span
			t.places, c.unread = t.slots()
		}
	}
	if c.unread != nil && c.unread.Span.File == nil {
		c.unread = unread(c.span, "%s", c.unread.Message)
	}
}

// files gives the script of each text. reread finds one again in an edited host.
func (c *candidate) files(
	reread func(edited *source.File, variant int) *source.File,
) ([]*source.File, *source.Diagnostic) {
	var files []*source.File
	var failures []*source.Diagnostic
	names := &splices{texts: c.texts, around: c.around}
	for i, t := range c.texts {
		t = t.clone()
		t.span = c.span
		t.withVariables(t.places, names)
		files = append(files, t.embed(func(edited *source.File) *source.File { return reread(edited, i) }))
		if len(t.bytes) > script.MaxFileSize || !c.isGuess && len(c.texts) == 1 {
			continue
		} else if problem := syntaxErrorIn(files[i]); problem != nil {
			failures = append(failures, problem)
		}
	}
	// A variant that is no script may be one that the code never makes.
	if failures != nil && (c.isGuess || len(failures) < len(files)) {
		return nil, unread(failures[0].Span.Outer(), "this does not read as Numscript (%s): "+
			"mend it, or write the script out whole in a .num file", failures[0].Message)
	}
	return files, nil
}

// pastLimit is unread for input that is refused.
func pastLimit(at source.Span, format string, args ...any) *source.Diagnostic {
	return new(source.Errorf(at.Heading(), script.CodeLimit, format, args...))
}
