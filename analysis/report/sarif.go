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
	Out io.Writer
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
	engine.CodeUnread:  "A script was not read, so nothing is guaranteed of a ledger that it may belong to",
	baseline.CodeStale: "An entry of the baseline accepts a fault that is no longer there",
}

// Add makes a result of all that needs attention or is silenced, and a notification of what the run took for granted.
func (s *SARIF) Add(results *engine.Results) error {
	report := sectionsOf(results)
	for _, d := range report.Problems {
		s.failed = s.failed || results.Path == "" && d.Severity == source.Error
		s.add(results, d, engine.Standing{})
	}
	for _, listed := range report.NotRead {
		for _, d := range listed.Diagnostics() {
			s.add(results, d, listed.Standing)
		}
	}
	for _, f := range slices.Concat(report.Findings, report.Silenced) {
		// SARIF has no hover, so the example goes in the message.
		d := f.Diagnostic()
		if f.Example != nil {
			d.Message = strings.Join(append([]string{d.Message}, Style{}.example(f.Example)...), "\n")
		}
		if result := s.add(results, d, f.Standing); result != nil && f.Silenced != "" {
			result.Level, result.Suppressions = "note", []sarifSuppression{{suppressionKinds[f.Silenced], whySilenced(f)}}
		}
	}
	for _, whole := range report.Verdicts {
		s.addVerdict(results, whole)
	}
	for _, open := range report.Undecided {
		d := source.Diagnostic{Span: open.Span.Heading().Outer(), Severity: source.Warning, Code: "undecided", Message: open.Sentence}
		if open.Accepted {
			d.Severity = source.Information
		}
		s.add(results, d, open.Standing)
	}
	notes := append(report.notes(), leftOut(results)...)
	if report.Assumes != nil {
		notes = append(notes, "The guarantees assume "+strings.Join(report.Assumes, ", ")+".")
	}
	if notes != nil {
		s.notes = append(s.notes, sarifNotification{"note", sarifMessage(strings.TrimPrefix(results.Path+": ", ": ") + strings.Join(notes, "\n"))})
	}
	return nil
}

var suppressionKinds = map[engine.Silencer]string{engine.ByComment: "inSource", engine.BySettings: "external"}

func (s *SARIF) addVerdict(results *engine.Results, whole engine.Verdict) {
	for _, v := range whole.WithUnprovedSteps() {
		// The other diagnostics are on the statements, which the first has as related locations.
		if all := v.OwnDiagnostics(); all != nil {
			if v.Example != nil {
				all[0].Message = strings.Join(Style{}.explain(v), "\n")
			}
			s.add(results, all[0], v.Standing)
		}
	}
	for _, d := range whole.DoubtDiagnostics() {
		s.add(results, d, engine.Standing{Accepted: whole.Accepted})
	}
}

// add makes a result of what has a place and is new, and a notification of what has no place.
func (s *SARIF) add(report *engine.Results, d source.Diagnostic, standing engine.Standing) *sarifResult {
	said := sarifNotification{sarifLevels[d.Severity], sarifMessage(d.Message)}
	if placed(report, d.Span).File == nil {
		s.notes, s.failed = append(s.notes, said), s.failed || d.Severity == source.Error
		return nil
	}
	if s.seen == nil {
		s.seen, s.met = map[[3]string]bool{}, map[string]int{}
	}
	key := [3]string{placed(report, d.Span).Location(), cmp.Or(standing.Fingerprint, d.Code), d.Message}
	if s.seen[key] {
		return nil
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
	return &s.results[len(s.results)-1]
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

func isInline(report *engine.Results, span source.Span) bool {
	return slices.Contains(report.Subject.Inline, span.File)
}

// placed puts a property from the command line on the first line of its script.
func placed(report *engine.Results, span source.Span) source.Span {
	if !isInline(report, span) {
		return span
	}
	if file := cmp.Or(report.Subject.Script, report.Subject.Props); file != nil {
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

// End writes the log.
func (s *SARIF) End() error {
	type object = map[string]any
	encoder := json.NewEncoder(s.Out)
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
