// Package baseline keeps the faults that a team has accepted, so that only new ones fail a run.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
	"golang.org/x/text/unicode/norm"
)

// Command is one that keeps entries of its own.
type Command string

// The commands.
const (
	Prove Command = "prove"
	Audit Command = "audit"
)

// entry accepts one fault. It has no line, and its paths start at the baseline's folder.
type entry struct {
	// File has the finding, or the scripts that the property is about.
	File   string `json:"file"`
	Script string `json:"script,omitempty"`
	// Check is a finding's ID or a verdict's label.
	Check    string   `json:"check"`
	Property string   `json:"property,omitempty"`
	Formula  string   `json:"formula,omitempty"`
	Families []string `json:"families,omitempty"`
	By       []string `json:"by,omitempty"`
	// At is the code that a finding is on, unless it is on the first of several places.
	At string `json:"at,omitempty"`
	// Text is the digest of the script as it was. An entry with none takes the script as it is.
	Text string `json:"text,omitempty"`

	// Command found the fault. A proof did so as it checked In, or else File, against Props.
	Command Command `json:"command"`
	In      string  `json:"in,omitempty"`
	Props   string  `json:"props,omitempty"`

	place source.Span
}

// about notes the script that a fault is in, if it is in one.
func (e *entry) about(scripts engine.Scripts) {
	if scripts != nil {
		e.Script, e.Text = scripts[0].NameInFile(), digestOf(scripts)
	}
}

func digestOf(scripts engine.Scripts) string {
	var texts []project.Script
	for _, m := range scripts {
		texts = append(texts, m.Texts...)
	}
	if texts == nil {
		return ""
	}
	return project.Digest(texts)
}

// identity is the same for a fault wherever it is met, and whatever else changes in its script.
func (e entry) identity() string {
	parts := []string{e.File, e.Script, e.Check, e.Property, e.Formula, strings.Join(e.parts(), " "), strings.Join(strings.Fields(e.At), "")}
	if e.Property != "" {
		parts = append(parts, e.Props)
	}
	return norm.NFC.String(strings.Join(parts, "\x00"))
}

// parts can be mended one by one.
func (e entry) parts() []string { return slices.Concat(e.Families, e.By) }

// owner is the piece of work that found an entry. No other can tell that it has gone.
type owner struct {
	command      Command
	path, props  string
	ofProperties bool
}

func (e entry) owner() owner {
	// A file is in the same ledger however an audit comes to it.
	if e.Command == Audit {
		return owner{command: Audit, path: norm.NFC.String(e.File)}
	}
	return owner{e.Command, norm.NFC.String(cmp.Or(e.In, e.File)), norm.NFC.String(e.Props), e.Property != ""}
}

func (o owner) entry(file string) entry {
	e := entry{File: file, Command: o.command, Props: o.props}
	if o.path != file {
		e.In = o.path
	}
	return e
}

func (e entry) String() string {
	switch {
	case e.Property != "":
		return fmt.Sprintf("`%s` of %s (%s)", e.Property, e.File, e.Check)
	case e.Script != "":
		return fmt.Sprintf("`%s` in `%s` of %s", e.Check, e.Script, e.File)
	}
	return fmt.Sprintf("`%s` in %s", e.Check, e.File)
}

// Fingerprint is a short name for the nth fault with one identity, counted from 1.
func Fingerprint(identity string, nth int) string {
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%x:%d", sum[:12], nth)
}

var stringOrComment = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|//.*|(?s:/\*.*?\*/)`)

var placeholder = regexp.MustCompile(`\$arg_\d+`)

// bare gives code on one line, without its comments or the numbers that placeholders get from those before them.
func bare(code string) string {
	code = placeholder.ReplaceAllLiteralString(code, "$arg")
	code = stringOrComment.ReplaceAllStringFunc(code, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return " "
	})
	return strings.Join(strings.Fields(code), " ")
}
