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
// exit code from being 0 is a failure or an error in it.
type JUnit struct {
	suites []junitSuite
}

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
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
}

type junitFault struct {
	Type    string `xml:"type,attr"`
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
}

// Add takes in a report as a suite, with a case for each property and each error.
func (j *JUnit) Add(report *engine.Report) {
	suite := junitSuite{Name: cmp.Or(report.Path(), "numprove")}
	add := func(test junitCase, span source.Span) {
		test.Class = suite.Name
		if inlineOwner(report, span) == "" {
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
	if verdict.Grade() == engine.Refused || verdict.StoppedAt != "" {
		test.Error = fault
	} else {
		test.Failure = fault
	}
	return test
}

// Refuse takes in an error that belongs to no report.
func (j *JUnit) Refuse(err error) {
	j.suites = append(j.suites, junitSuite{Name: "numprove", Cases: []junitCase{
		{Name: err.Error(), Class: "numprove", Error: &junitFault{Type: "error", Message: err.Error()}},
	}})
}

// Write writes the document.
func (j *JUnit) Write(out io.Writer) error {
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{Name: "numprove"}
	for _, suite := range j.suites {
		for _, test := range suite.Cases {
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
