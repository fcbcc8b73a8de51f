package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/source"
)

// JUnit gathers a whole run into one JUnit XML document. Whatever keeps the
// exit code from being 0 is a failure or an error in it, and what is accepted is skipped.
type JUnit struct {
	Out    io.Writer
	suites []junitSuite
}

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr,omitempty"`
	Time     seconds `xml:"time,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases    []junitCase `xml:"testcase"`
	Notes    string      `xml:"system-out,omitempty"`
	Warnings string      `xml:"system-err,omitempty"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	File    string      `xml:"file,attr,omitempty"`
	Line    int         `xml:"line,attr,omitempty"`
	Time    seconds     `xml:"time,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
	Skipped *junitFault `xml:"skipped"`
}

type junitFault struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	c.Time += test.Time
	if test.Failure != nil {
		c.Failures++
	}
	if test.Error != nil {
		c.Errors++
	}
	if test.Skipped != nil {
		c.Skipped++
	}
}

// Add takes in a report as a suite, with a case for each property, each error and each script that is unread.
func (j *JUnit) Add(results *engine.Results) error {
	name, report := cmp.Or(results.Path, "numprove"), sectionsOf(results)
	at := slices.IndexFunc(j.suites, func(suite junitSuite) bool { return results.Path == "" && suite.Name == name })
	if at < 0 {
		at, j.suites = len(j.suites), append(j.suites, junitSuite{Name: name})
	}
	suite := &j.suites[at]
	add := func(test junitCase, span source.Span) {
		if test.Class = name; results.Path != "" && !isInline(results, span) {
			test.File, test.Line = placeOf(span).File, span.Line()
		}
		suite.Cases = append(suite.Cases, test)
	}
	for _, d := range report.Problems {
		fault := &junitFault{cmp.Or(d.Code, "error"), d.Message, Style{}.Diagnostic(d)}
		switch {
		case (&engine.Problem{Diagnostic: d}).Counts() == engine.Passed:
			suite.Warnings += fault.Details
		case results.Path == "":
			add(junitCase{Name: d.Message, Error: fault}, d.Span)
		default:
			add(junitCase{Name: strings.TrimSpace(d.Code + " " + d.Span.Location()), Error: fault}, d.Span)
		}
	}
	for _, f := range report.Findings {
		suite.Warnings += Style{}.Diagnostic(f.Diagnostic())
	}
	for _, listed := range report.NotRead {
		if listed.IsGap() && !listed.HasError {
			add(junitCaseOfGap(listed), listed.Span)
		}
	}
	for _, verdict := range slices.Concat(report.Verdicts, report.Unchecked) {
		for _, part := range verdict.WithUnprovedSteps() {
			add(junitCaseOf(part), part.Property.Span)
		}
	}
	for _, note := range report.notes() {
		suite.Notes += oneLine(note) + "\n"
	}
	return nil
}

func junitCaseOfGap(listed *engine.Listed) junitCase {
	test, fault := junitCase{Name: listed.Name + " is read"}, &junitFault{Type: engine.CodeUnread, Message: listed.Reason}
	if listed.Accepted {
		test.Skipped = &junitFault{Message: accepted + ": " + fault.Message}
	} else {
		test.Failure = fault
	}
	return test
}

func junitCaseOf(verdict engine.Verdict) junitCase {
	test := junitCase{Name: verdict.Name, Time: seconds(verdict.Duration)}
	if verdict.Grade() == engine.Passed && !verdict.IsDoubtful() {
		return test
	}
	fault := &junitFault{verdict.Label(), verdict.Summary().String(), strings.Join(Style{}.explain(verdict), "\n")}
	if verdict.IsDoubtful() {
		fault.Type, fault.Message = doubtful, verdict.Message()
	}
	switch {
	case verdict.Accepted:
		test.Skipped = &junitFault{Message: accepted + ": " + fault.Message, Details: fault.Details}
	case verdict.Grade() == engine.Refused || verdict.StoppedAt != "" && !verdict.IsUnread:
		test.Error = fault
	default:
		test.Failure = fault
	}
	return test
}

// End writes the document.
func (j *JUnit) End() error {
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{Name: "numprove"}
	taken := map[[2]string]int{}
	for _, suite := range j.suites {
		for i, test := range suite.Cases {
			// Viewers merge the cases of one name, and a pass would hide a failure.
			first := [2]string{test.Class, test.Name}
			for name := first; taken[name] > 0; name[1] = suite.Cases[i].Name {
				taken[first]++
				suite.Cases[i].Name = fmt.Sprintf("%s (%d)", test.Name, taken[first])
			}
			taken[[2]string{test.Class, suite.Cases[i].Name}]++
			suite.count(test)
			document.count(test)
		}
		document.Suites = append(document.Suites, suite)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(j.Out, "%s%s\n", xml.Header, text)
	}
	return err
}
