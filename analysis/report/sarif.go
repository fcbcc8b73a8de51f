package report

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/baseline"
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
	notes   []sarifNotification
	failed  bool
	seen    map[[3]string]bool
	// met counts the results that have each identity.
	met map[string]int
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
	Locations    []sarifLocation    `json:"locations"`
	Related      []sarifLocation    `json:"relatedLocations,omitempty"`
	Fingerprints map[string]string  `json:"partialFingerprints"`
	Suppressions []sarifSuppression `json:"suppressions"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}

type sarifLocation struct {
	ID       int `json:"id,omitzero"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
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
	"counterexample":   "Some input breaks a property",
	"impossible":       "No input satisfies a find",
	"unknown":          "A property was neither proved nor refuted",
	"vacuous":          "A property holds only because its premise never does",
	"undecided":        "A check was not decided, or a proof rests on an invariant that is not proved",
	baseline.CodeStale: "An entry of the baseline accepts a fault that is no longer there",
}

// Add takes in a report's problems, findings and the verdicts that need attention.
func (s *SARIF) Add(report *engine.Report) {
	for _, d := range report.Problems {
		s.add(report, d, engine.Standing{})
	}
	s.addFindings(report, report.Findings)
	for _, whole := range report.Verdicts {
		for _, v := range whole.WithUnprovedSteps() {
			// The other diagnostics are on the statements, which the first has as related locations.
			if all := v.Diagnostics(); all != nil {
				if v.Example != nil {
					all[0].Message = strings.Join(Style{}.explain(v), "\n")
				}
				s.add(report, all[0], v.Standing)
			}
		}
		for _, d := range whole.DoubtDiagnostics() {
			s.add(report, d, engine.Standing{})
		}
	}
}

// AddAudit takes in an audit's problems, findings and open questions.
func (s *SARIF) AddAudit(a *engine.Audit) {
	s.addFindings(&engine.Report{}, a.Findings)
	for _, problem := range a.Problems {
		s.add(&engine.Report{}, problem, engine.Standing{})
	}
	// A ledger may be a folder, which has no line.
	file := a.Ledger
	if len(a.Files) > 0 && !slices.Contains(a.Files, file) {
		file = a.Files[0]
	}
	for _, question := range a.Undecided {
		s.Note(source.Diagnostic{Span: source.NewFile(file, "").Line(0), Severity: source.Warning, Code: "undecided", Message: question})
	}
}

// addFindings puts each example in the message, since SARIF has no hover.
func (s *SARIF) addFindings(report *engine.Report, findings []engine.Finding) {
	for _, f := range findings {
		d := f.Diagnostic()
		if f.Example != nil {
			d.Message = strings.Join(append([]string{d.Message}, Style{}.example(f.Example)...), "\n")
		}
		s.add(report, d, f.Standing)
	}
}

// Note takes in a message that belongs to no report. An error makes the run unsuccessful.
func (s *SARIF) Note(d source.Diagnostic) {
	s.failed = s.failed || d.Severity == source.Error
	s.add(&engine.Report{}, d, engine.Standing{})
}

// add makes a result of what has a place, and a notification of anything else.
func (s *SARIF) add(report *engine.Report, d source.Diagnostic, standing engine.Standing) {
	said := sarifNotification{sarifLevels[d.Severity], sarifMessage(d.Message)}
	if placed(report, d.Span).File == nil {
		s.notes, s.failed = append(s.notes, said), s.failed || d.Severity == source.Error
		return
	}
	if s.seen == nil {
		s.seen, s.met = map[[3]string]bool{}, map[string]int{}
	}
	key := [3]string{placed(report, d.Span).Location(), cmp.Or(standing.Fingerprint, d.Code), d.Message}
	if s.seen[key] {
		return
	}
	s.seen[key] = true
	result := sarifResult{
		RuleID: d.Code, RuleIndex: s.rule(d.Code), sarifNotification: said,
		Locations: []sarifLocation{s.location(placed(report, d.Span))}, Suppressions: []sarifSuppression{},
	}
	if standing.Fingerprint == "" {
		// A message may name a line, and so has no part in this.
		identity := strings.Join(append([]string{result.Locations[0].Physical.Artifact.URI, d.Code}, strings.Fields(d.Span.Text())...), " ")
		s.met[identity]++
		standing.Fingerprint = baseline.Fingerprint(identity, s.met[identity])
	}
	// GitHub follows an alert by the second key alone.
	result.Fingerprints = map[string]string{"numprove/v1": standing.Fingerprint, "primaryLocationLineHash": standing.Fingerprint}
	if standing.Accepted {
		result.Suppressions = []sarifSuppression{{"external", engine.AcceptedNote}}
	}
	for _, related := range d.Related {
		if at := placed(report, related.Span); at.File != nil {
			location := s.location(at)
			location.ID, location.Message = len(result.Related)+1, sarifMessage(related.Message)
			result.Related = append(result.Related, location)
		}
	}
	s.results = append(s.results, result)
}

// rule gives the index of a code's rule, which it adds if need be.
func (s *SARIF) rule(code string) int {
	if at := slices.IndexFunc(s.rules, func(r sarifRule) bool { return r.ID == code }); at >= 0 {
		return at
	}
	description := cmp.Or(ruleDescriptions[code], strings.ReplaceAll(code, "-", " "))
	if at := slices.IndexFunc(checks.All, func(check *checks.Check) bool { return check.ID == code }); at >= 0 {
		description = strings.ToUpper(checks.All[at].Doc[:1]) + checks.All[at].Doc[1:]
	}
	s.rules = append(s.rules, sarifRule{code, sarifMessage(description)})
	return len(s.rules) - 1
}

// sarifMessage keeps a user's "[text](target)" from reading as a link, and "{0}" as a placeholder.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func isInline(report *engine.Report, span source.Span) bool {
	return slices.Contains(report.Inline, span.File)
}

// placed puts a property from the command line on the first line of its script.
func placed(report *engine.Report, span source.Span) source.Span {
	if !isInline(report, span) {
		return span
	}
	if file := cmp.Or(report.Script, report.Props); file != nil {
		return file.Line(0)
	}
	return source.Span{}
}

func (s *SARIF) location(span source.Span) (location sarifLocation) {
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
		"invocations":        []object{{"executionSuccessful": !s.failed, "toolExecutionNotifications": orEmpty(s.notes)}},
		"results":            orEmpty(s.results),
	}}})
}
