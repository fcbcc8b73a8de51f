package report

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/source"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sarifRoot   = "%SRCROOT%"
)

// SARIF gathers a whole run into one SARIF 2.1.0 log.
type SARIF struct {
	// Root is the absolute path of the folder that URIs are relative to.
	Root    string
	Version string

	rules   []sarifRule
	results []sarifResult
	errors  []sarifNotification
	seen    map[[3]string]bool
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID    string `json:"ruleId"`
	RuleIndex int    `json:"ruleIndex"`
	sarifNotification
	Locations []sarifLocation `json:"locations,omitempty"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
}

type sarifLocation struct {
	ID       int `json:"id,omitzero"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region,omitzero"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifArtifact struct {
	URI  string `json:"uri"`
	Base string `json:"uriBaseId,omitempty"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

var sarifLevels = map[source.Severity]string{source.Error: "error", source.Warning: "warning", source.Information: "note", source.Hint: "note"}

// ruleDescriptions has the codes whose own words would not explain them.
var ruleDescriptions = map[string]string{
	"counterexample": "Some input breaks a property",
	"impossible":     "No input satisfies a find",
	"unknown":        "A property was neither proved nor refuted",
	"vacuous":        "A property holds only because its premise never does",
	"undecided":      "A check was not decided, or a proof rests on an invariant that is not proved",
}

// Add takes in a report's problems, findings and the verdicts that need attention.
func (s *SARIF) Add(report *engine.Report) {
	if s.seen == nil {
		s.seen = map[[3]string]bool{}
	}
	explained := explanations(report)
	for _, d := range report.Diagnostics() {
		// A counterexample is on its property and on a statement, but is one result.
		key := func(span source.Span) [3]string {
			return [3]string{cmp.Or(inlineOwner(report, span), span.Location()), d.Code, d.Message}
		}
		mirrored := len(d.Related) == 1 && d.Code == "counterexample" && s.seen[key(d.Related[0].Span)]
		if !mirrored && !s.seen[key(d.Span)] {
			s.seen[key(d.Span)] = true
			d.Message = cmp.Or(explained[claim{d.Span, d.Message}], d.Message)
			s.results = append(s.results, s.result(report, d))
		}
	}
}

// claim tells one diagnostic from the others.
type claim struct {
	span    source.Span
	message string
}

// explanations gives the full text of each diagnostic that has an example, since SARIF has no hover.
func explanations(report *engine.Report) map[claim]string {
	texts := map[claim]string{}
	for _, f := range report.Findings {
		d := withExample(f)
		texts[claim{d.Span, f.Message}] = d.Message
	}
	for _, whole := range report.Verdicts {
		for _, v := range whole.WithUnprovedSteps() {
			if d := v.Diagnostics(); d != nil && v.Example != nil {
				texts[claim{d[0].Span, d[0].Message}] = strings.Join(Style{}.explain(v), "\n")
			}
		}
	}
	return texts
}

func withExample(f engine.Finding) source.Diagnostic {
	d := f.Diagnostic()
	if f.Example != nil {
		d.Message = strings.Join(append([]string{d.Message}, Style{}.example(f.Example)...), "\n")
	}
	return d
}

// Refuse takes in an error that belongs to no report.
func (s *SARIF) Refuse(err error) {
	s.errors = append(s.errors, sarifNotification{"error", sarifText{err.Error()}})
}

func (s *SARIF) result(report *engine.Report, d source.Diagnostic) sarifResult {
	rule := slices.IndexFunc(s.rules, func(r sarifRule) bool { return r.ID == d.Code })
	if rule < 0 {
		description := cmp.Or(ruleDescriptions[d.Code], strings.ReplaceAll(d.Code, "-", " "))
		if at := slices.IndexFunc(checks.All, func(check *checks.Check) bool { return check.ID == d.Code }); at >= 0 {
			description = strings.ToUpper(checks.All[at].Doc[:1]) + checks.All[at].Doc[1:]
		}
		rule, s.rules = len(s.rules), append(s.rules, sarifRule{d.Code, sarifText{description}})
	}
	result := sarifResult{RuleID: d.Code, RuleIndex: rule, sarifNotification: sarifNotification{sarifLevels[d.Severity], sarifMessage(d.Message)}}
	if d.Span.File != nil {
		result.Locations = []sarifLocation{s.location(report, d.Span)}
	}
	for _, related := range d.Related {
		if related.Span.File != nil {
			location := s.location(report, related.Span)
			location.ID, location.Message = len(result.Related)+1, sarifMessage(related.Message)
			result.Related = append(result.Related, location)
		}
	}
	return result
}

// sarifMessage keeps a user's "[text](target)" from reading as a link.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

// inlineOwner gives the file that stands for a property from the command line, or "".
func inlineOwner(report *engine.Report, span source.Span) string {
	if slices.Contains(report.Inline, span.File) {
		return report.Path()
	}
	return ""
}

func (s *SARIF) location(report *engine.Report, span source.Span) (location sarifLocation) {
	if owner := inlineOwner(report, span); owner != "" {
		location.Physical.Artifact = s.artifact(owner)
		return location
	}
	place := placeOf(span)
	location.Physical.Artifact = s.artifact(place.File)
	location.Physical.Region = sarifRegion{place.Line, place.Column, place.EndLine, place.EndColumn}
	return location
}

// artifact is absolute only for a file outside the root, since SARIF forbids "..".
func (s *SARIF) artifact(path string) sarifArtifact {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Root, path)
	}
	if relative, err := filepath.Rel(s.Root, path); err == nil && filepath.IsLocal(relative) {
		return sarifArtifact{(&url.URL{Path: filepath.ToSlash(relative)}).String(), sarifRoot}
	}
	return sarifArtifact{URI: fileURI(path)}
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Write writes the log.
func (s *SARIF) Write(out io.Writer) error {
	type object = map[string]any
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":               object{"driver": object{"name": "numprove", "version": s.Version, "rules": orEmpty(s.rules)}},
		"columnKind":         "unicodeCodePoints",
		"originalUriBaseIds": object{sarifRoot: sarifArtifact{URI: strings.TrimSuffix(fileURI(s.Root), "/") + "/"}},
		"invocations":        []object{{"executionSuccessful": len(s.errors) == 0, "toolExecutionNotifications": orEmpty(s.errors)}},
		"results":            orEmpty(s.results),
	}}})
}
