package analysis

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/trigger"
	"github.com/numprove/numprove/source"
)

// A program is large and only pays while its properties are being edited.
const (
	cachedPrograms = 16
	cachedAnswers  = 4096
)

// key identifies texts. A collision would be a wrong verdict, hence SHA-256.
type key [sha256.Size]byte

func (k key) with(texts ...string) key {
	data := k[:]
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	return sha256.Sum256(data)
}

// cache remembers answers by the texts that they depend on. It keeps no answer
// with free text, a reason or a warning, because that may quote a position.
type cache struct {
	programs *lru.Cache[key, loadedScript]
	surveys  *lru.Cache[key, prover.Survey]
	results  *lru.Cache[key, prover.Result]
}

type loadedScript struct {
	file        *source.File
	program     *prover.Program
	diagnostics []source.Diagnostic
}

func newCache() *cache {
	return &cache{
		programs: newLRU[loadedScript](cachedPrograms),
		surveys:  newLRU[prover.Survey](cachedAnswers),
		results:  newLRU[prover.Result](cachedAnswers),
	}
}

func newLRU[V any](size int) *lru.Cache[key, V] {
	entries, _ := lru.New[key, V](size) // Only a size below 1 is refused.
	return entries
}

func (c *cache) load(file *source.File) loadedScript {
	id := key{}.with(file.Path, file.Text)
	loaded, ok := c.programs.Get(id)
	if !ok {
		loaded.file = file
		loaded.program, loaded.diagnostics = prover.Load(file)
		c.programs.Add(id, loaded)
	}
	return loaded
}

// contextKey covers all that a property's verdict depends on besides its own text.
func contextKey(script *source.File, spec *props.Spec) key {
	texts := []string{script.Text}
	for _, let := range spec.Lets {
		texts = append(texts, let.Text())
	}
	for _, fn := range spec.Fns {
		texts = append(texts, fn.Text())
	}
	for _, assumption := range spec.Assumptions {
		texts = append(texts, assumption.Text())
	}
	return key{}.with(texts...)
}

// surveyKey covers the properties too if their terms bring instances into the survey.
func (u *unit) surveyKey() key {
	if len(trigger.Quantifiers(u.spec.Assumptions)) == 0 {
		return u.key
	}
	var texts []string
	for _, property := range u.spec.Properties {
		texts = append(texts, property.Text())
	}
	return u.key.with(texts...)
}

func (c *cache) survey(u *unit) (prover.Survey, bool) { return c.surveys.Get(u.surveyKey()) }

// addSurvey keeps no conflict, which points into the text that it was found in.
func (c *cache) addSurvey(u *unit, survey prover.Survey) {
	if !survey.Transient && len(survey.Warnings) == 0 && len(survey.Conflict) == 0 {
		c.surveys.Add(u.surveyKey(), survey)
	}
}

func (c *cache) result(u *unit, property *props.Property) (prover.Result, bool) {
	result, ok := c.results.Get(u.key.with(property.Text()))
	return placedIn(u.program.Script.File, result), ok
}

func (c *cache) addResult(u *unit, property *props.Property, result prover.Result) {
	if !isFleeting(result) {
		c.results.Add(u.key.with(property.Text()), result)
	}
}

func isFleeting(result prover.Result) bool {
	return result.Transient || result.Reason != "" || len(result.Warnings) > 0 || slices.ContainsFunc(result.Asserts, isFleeting)
}

// placedIn moves a result's places to a script of the same text.
func placedIn(script *source.File, result prover.Result) prover.Result {
	result.Example, result.Candidate = exampleIn(script, result.Example), exampleIn(script, result.Candidate)
	result.Asserts = slices.Clone(result.Asserts)
	for i, assert := range result.Asserts {
		result.Asserts[i] = placedIn(script, assert)
	}
	return result
}

func exampleIn(script *source.File, original *prover.Example) *prover.Example {
	if original == nil {
		return nil
	}
	example := *original
	spans := []*source.Span{&example.Blame}
	if example.Outcome.Failure != nil {
		failure := *example.Outcome.Failure
		example.Outcome.Failure = &failure
		spans = append(spans, &failure.Span)
	}
	for _, span := range slices.DeleteFunc(spans, func(span *source.Span) bool { return span.File == nil }) {
		span.File = script
	}
	return &example
}
