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

// Add takes in a report as a suite, with a case for each property and each error.
func (j *JUnit) Add(report *engine.Report) {
	suite := junitSuite{Name: cmp.Or(report.Path(), "numprove")}
	add := func(test junitCase, span source.Span) {
		test.Class = suite.Name
		if !isInline(report, span) {
			test.File, test.Line = placeOf(span).File, span.Line()
		}
		suite.Cases = append(suite.Cases, test)
	}
	aside := *report
	aside.Verdicts = nil
	for _, d := range aside.Diagnostics() {
		if text := (Style{}).Diagnostic(d); d.Severity == source.Error {
			add(junitCase{Name: strings.TrimSpace(d.Code + " " + d.Span.Location()), Error: &junitFault{d.Code, d.Message, text}}, d.Span)
		} else {
			suite.Warnings += text
		}
	}
	for _, verdict := range slices.Concat(report.Verdicts, report.Unchecked) {
		for _, part := range verdict.WithUnprovedSteps() {
			add(junitCaseOf(part), part.Property.Span)
		}
	}
	j.suites = append(j.suites, suite)
}

func junitCaseOf(verdict engine.Verdict) junitCase {
	test := junitCase{Name: verdict.Name, Time: seconds(verdict.Duration)}
	if verdict.Grade() == engine.Passed {
		return test
	}
	fault := &junitFault{verdict.Label(), verdict.Summary().String(), strings.Join(Style{}.explain(verdict), "\n")}
	switch {
	case verdict.Accepted:
		test.Skipped = &junitFault{Message: accepted + ": " + fault.Message, Details: fault.Details}
	case verdict.Grade() == engine.Refused || verdict.StoppedAt != "":
		test.Error = fault
	default:
		test.Failure = fault
	}
	return test
}

// Note takes in a message that belongs to no report.
func (j *JUnit) Note(d source.Diagnostic) {
	const name = "numprove"
	if !slices.ContainsFunc(j.suites, func(suite junitSuite) bool { return suite.Name == name }) {
		j.suites = append(j.suites, junitSuite{Name: name})
	}
	suite, text := &j.suites[slices.IndexFunc(j.suites, func(suite junitSuite) bool { return suite.Name == name })], Style{}.Diagnostic(d)
	if d.Severity == source.Error || d.Code == CodeNoProperties {
		suite.Cases = append(suite.Cases, junitCase{Name: d.Message, Class: name, Error: &junitFault{cmp.Or(d.Code, "error"), d.Message, text}})
	} else {
		suite.Warnings += text
	}
}

// Write writes the document.
func (j *JUnit) Write(out io.Writer) error {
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
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}
