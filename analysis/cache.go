package analysis

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/finding"
	"github.com/numprove/numprove/source"
)

// A program is many times the size of its text, but all of a schema's should
// fit. So is an example, which has every posting.
const (
	cachedPrograms, cachedProgramText = 128, 256 << 10
	cachedAnswers, cachedAnswerText   = 4096, 1 << 20
)

// key identifies texts. A collision would be a wrong verdict, hence SHA-256.
type key struct {
	sum [sha256.Size]byte
	// size is the length of the texts.
	size int
}

func (k key) with(texts ...string) key {
	data := k.sum[:]
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
		k.size += len(text)
	}
	return key{sha256.Sum256(data), k.size}
}

func (k key) and(other key) key {
	k.size += other.size
	return k.with(string(other.sum[:]))
}

// at covers the lines of its real file that a script is on.
func (k key) at(script *source.File) key {
	end := len(script.Text)
	return k.with(fmt.Sprint(script.Span(0, 0).Line(), script.Span(end, end).Line()))
}

// cache remembers answers by the texts that they depend on.
type cache struct {
	programs   *store[loadedScript]
	surveys    *store[prover.Survey]
	results    *store[answer]
	findings   *store[[]finding.Finding]
	weaknesses *store[[]weakness]
}

type loadedScript struct {
	program     *prover.Program
	diagnostics []source.Diagnostic
}

// answer is a result, with the lines that its scripts were on.
type answer struct {
	prover.Result
	lines key
}

func newCache() *cache {
	return &cache{
		programs:   newStore[loadedScript](cachedPrograms, cachedProgramText),
		surveys:    newStore[prover.Survey](cachedAnswers, cachedAnswerText),
		results:    newStore[answer](cachedAnswers, cachedAnswerText),
		findings:   newStore[[]finding.Finding](cachedAnswers/4, cachedAnswerText/4),
		weaknesses: newStore[[]weakness](cachedAnswers/4, cachedAnswerText/4),
	}
}

// load parses a template again if it has moved, since a program words reasons
// and titles with line numbers. Its results outlive the move.
func (c *cache) load(file *source.File) (*prover.Program, []source.Diagnostic) {
	id := key{}.with(file.Path, file.Text).at(file)
	loaded, ok := c.programs.Get(id)
	if !ok {
		loaded.program, loaded.diagnostics = prover.Load(file)
		c.programs.Add(id, loaded)
	}
	var diagnostics []source.Diagnostic
	for _, d := range loaded.diagnostics {
		diagnostics = append(diagnostics, placer{{file: file}}.diagnostic(d))
	}
	return loaded.program, diagnostics
}

func (c *cache) survey(u *unit) (prover.Survey, bool) { return c.surveys.Get(u.surveyKey()) }

// addSurvey keeps no conflict, which points into the text that it was found in.
func (c *cache) addSurvey(u *unit, survey prover.Survey) {
	if !survey.Transient && len(survey.Warnings) == 0 && len(survey.Conflict) == 0 {
		c.surveys.Add(u.surveyKey(), survey)
	}
}

// result gives a reason only while the lines that it may quote are right.
func (c *cache) result(id key, scripts placer) (prover.Result, bool) {
	known, ok := c.results.Get(id)
	if !ok || hasReason(known.Result) && known.lines != linesOf(scripts) {
		return prover.Result{Status: Pending}, false
	}
	return scripts.result(known.Result), true
}

func (c *cache) addResult(id key, scripts placer, result prover.Result) {
	if !isFleeting(result) {
		size := id.size
		if result.Status == prover.Valid && len(result.Asserts) == 0 {
			size = 0 // A proof has no example.
		}
		c.results.addSized(id, answer{result, linesOf(scripts)}, size)
	}
}

func linesOf(scripts []*member) (lines key) {
	for _, m := range scripts {
		if m.file != nil {
			lines = lines.at(m.file)
		}
	}
	return lines
}

func hasReason(result prover.Result) bool {
	return result.Reason != "" || slices.ContainsFunc(result.Asserts, hasReason)
}

// isFleeting is true of most free text too, because that may quote a place in the properties.
func isFleeting(result prover.Result) bool {
	return result.Transient || result.Reason != "" && !result.OlderRuntime || len(result.Warnings) > 0 ||
		slices.ContainsFunc(result.Asserts, isFleeting)
}
