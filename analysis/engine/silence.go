package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// Silencer is what the user keeps a finding quiet with.
type Silencer string

// The silencers.
const (
	ByComment  Silencer = ignoreMark
	BySettings Silencer = project.ConfigName
)

const ignoreMark = "numprove:ignore"

var checkList = regexp.MustCompile(`^[a-z, -]*`)

// silencerOf gives what silences a check at a place, or "", and the severity that the settings give it, or 0.
func silencerOf(
	check string,
	at source.Span,
	comments []source.Span,
	config project.Config,
) (Silencer, source.Severity) {
	severity, isSet := config.Checks[check]
	switch {
	case isSet && severity == 0:
		return BySettings, 0
	case at.File != nil && isIgnored(check, at.File.LineOf(at.Start), comments):
		return ByComment, severity
	}
	return "", severity
}

// isIgnored looks for `numprove:ignore CHECK` on a line, and in the ignore comments that stand alone right above it.
func isIgnored(check string, line int, comments []source.Span) bool {
	above := line - 1
	for _, comment := range slices.Backward(comments) {
		at := comment.File.LineOf(comment.Start)
		isAbove := (at == above || at == above+1 && at != line) && startsComments(comment, comments)
		if (at != line && !isAbove) || !strings.Contains(comment.Text(), ignoreMark) {
			continue
		} else if ignores(comment.Text(), check) {
			return true
		} else if isAbove {
			above = at - 1
		}
	}
	return false
}

// startsComments reports whether only other comments come before a comment on its line.
func startsComments(comment source.Span, comments []source.Span) bool {
	file := comment.File
	return file.StartsLine(comment.Start) || slices.ContainsFunc(comments, func(other source.Span) bool {
		return other.End <= comment.Start && strings.Trim(file.Text[other.End:comment.Start], " \t") == "" &&
			startsComments(other, comments)
	})
}

// ignores takes a comment, in which a mark that names no check silences them all.
func ignores(comment, check string) bool {
	return slices.ContainsFunc(strings.Split(comment, ignoreMark)[1:], func(rest string) bool {
		names := strings.Fields(strings.ReplaceAll(checkList.FindString(rest), ",", " "))
		return len(names) == 0 || slices.Contains(names, check)
	})
}
