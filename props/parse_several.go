package props

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

var variableTypes = []Type{Account, Asset, Monetary, Portion, String}

func (p *parser) topLevel(file *File) {
	keyword := p.peek()
	switch {
	case p.accept("script"):
		imported := &Import{}
		p.name(&imported.Decl, "=")
		p.expect("=")
		if t := p.peek(); t.kind == stringToken && t.text != `""` {
			imported.Path, imported.PathSpan = t.text[1:len(t.text)-1], p.span(p.next())
		} else {
			p.expected("a path in double quotes")
		}
		p.finish(&imported.Decl, keyword, "the next declaration")
		file.Scripts = append(file.Scripts, imported)
	case p.accept("runtime"):
		p.runtime(file, keyword)
	case p.accept("invariant"):
		invariant := &Let{}
		p.valueName(&invariant.Decl, ":", "an invariant")
		if p.accept("except") {
			invariant.Except = p.scriptNames()
		}
		p.expect(":")
		invariant.Value = p.formula()
		p.finish(&invariant.Decl, keyword, "an operator or the next declaration")
		file.Invariants = append(file.Invariants, invariant)
	case p.accept("for"):
		block, start := &For{}, p.peek().start
		block.Scripts = p.scriptNames()
		block.Name, block.NameSpan = joined(block.Scripts), p.since(start)
		if p.braces(file, keyword, &block.Decl, &block.Braces, func() { p.declaration(&block.Block) }) {
			file.Fors = append(file.Fors, block)
		}
	case p.accept("scenario"):
		scenario := &Scenario{}
		p.name(&scenario.Decl, "{")
		if scenario.FromEmpty = p.accept("from"); scenario.FromEmpty {
			p.expect("empty")
		}
		if p.braces(file, keyword, &scenario.Decl, &scenario.Braces, func() { p.inScenario(scenario) }) {
			file.Scenarios = append(file.Scenarios, scenario)
		}
	default:
		p.declaration(&file.Block)
	}
}

func (p *parser) runtime(file *File, keyword token) {
	var chosen []Runtime
	for more := true; more; more = p.accept(",") {
		name := Runtime(p.peek().text)
		if !slices.Contains(Runtimes, name) {
			p.expected("`machine`, `interpreter`, `ledger3` or `numscript`")
			break
		}
		chosen = append(chosen, name)
		p.next()
	}
	if file.Runtimes != nil {
		p.fail(duplicate("runtime", p.since(keyword.start), file.RuntimeSpan))
	}
	var decl Decl
	p.finish(&decl, keyword, "the next declaration")
	if decl.Broken {
		file.addUnreadable(decl.Span)
		return
	}
	file.Runtimes, file.RuntimeSpan = chosen, decl.Span
}

// scriptName takes quotes around a name that is not a word.
func (p *parser) scriptName() (string, source.Span) {
	if t := p.peek(); t.kind == stringToken {
		return t.text[1 : len(t.text)-1], p.span(p.next())
	}
	var decl Decl
	p.name(&decl, "{")
	return decl.Name, decl.NameSpan
}

func (p *parser) scriptNames() (refs []Ref) {
	for more := true; more; more = p.accept(",") {
		if name, at := p.scriptName(); !p.failed {
			refs = append(refs, Ref{at, name})
		}
	}
	return refs
}

func joined(refs []Ref) string {
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.Name
	}
	return strings.Join(names, ", ")
}

// braces reads `{ ... }` with item, which sees the closing brace as the end of
// the text. If the block's extent is in doubt, so is what its assumptions
// govern: the whole file then gets a Broken one.
func (p *parser) braces(file *File, keyword token, decl *Decl, braces *source.Span, item func()) bool {
	opener := p.peek()
	p.expect("{")
	if p.failed {
		p.resume(keyword)
		file.addUnreadable(p.since(keyword.start))
		return false
	}
	outer := p.end
	var closed bool
	p.end, closed = p.closer(keyword)
	if keyword.text == "scenario" {
		p.markSteps()
	}
	for p.peek().kind != endToken {
		item()
	}
	p.end = outer
	if closed {
		p.next()
	} else {
		p.Add(source.Errorf(p.span(opener), CodeSyntax, "this block has no closing `}`; only `prop`, `find`, `assume`, `let`, `fn` and a scenario's steps go inside"))
		file.addUnreadable(p.span(opener))
	}
	decl.Span, *braces = p.since(keyword.start), p.since(opener.start)
	return true
}

// closer finds the `}` of the block just opened, or else where the block must
// end. When the braces do not pair up, indentation decides.
func (p *parser) closer(keyword token) (index int, closed bool) {
	depth, paired, outdented := 1, 0, 0
	indent := len(p.file.Indent(keyword.start))
	for index = p.at; index < p.end && !p.startsTopLevel(index); index++ {
		switch t := p.tokens[index]; t.text {
		case "{":
			depth++
		case "}":
			depth--
			if depth == 0 && paired == 0 {
				paired = index
			}
			if outdented == 0 && p.firstInLine(index) && len(p.file.Indent(t.start)) <= indent {
				outdented = index
			}
		}
	}
	switch {
	case depth != 0 && outdented > 0:
		return max(outdented, paired), true
	case paired > 0:
		return paired, true
	}
	return index, false
}

// startsTopLevel tells `for X` from a property that is named `for`.
func (p *parser) startsTopLevel(index int) bool {
	next := p.tokens[index+1]
	return slices.Contains(severalScriptKeywords, p.tokens[index].text) && (next.isName() && !isKeyword(next) || next.kind == stringToken)
}

// markSteps makes keywords of `vars` and `run`. A misspelled `run` is marked
// too, so that a broken line before it cannot swallow a step.
func (p *parser) markSteps() {
	for i := p.at; i < p.end; i++ {
		t, next := &p.tokens[i], p.tokens[i+1]
		t.opens = t.text == "run" || t.text == "vars"
		if t.kind == wordToken && !isKeyword(*t) && next.isName() && !isKeyword(next) && p.firstInLine(i) && !p.firstInLine(i+1) {
			_, near := source.Nearest(t.text, []string{"run"})
			t.opens = near || strings.EqualFold(t.text, "rnu") || strings.EqualFold(t.text, "urn")
		}
	}
}

func (p *parser) inScenario(scenario *Scenario) {
	keyword := p.peek()
	var decl Decl
	switch {
	case p.accept("vars"):
		p.vars(scenario)
		p.finish(&decl, keyword, "the next declaration")
	case keyword.text == "run" && p.ahead(1).text == "any" && p.ahead(2).text == "of":
		p.at += 3
		run := p.runAny()
		p.finish(&run.Decl, keyword, "`sharing` or the next declaration")
		scenario.Runs, decl = append(scenario.Runs, run), run.Decl
	case p.accept("run"):
		run := p.run()
		p.finish(&run.Decl, keyword, "`as`, `with` or the next declaration")
		scenario.Runs, decl = append(scenario.Runs, run), run.Decl
	default:
		// Text that is no declaration may have been a step.
		decl.Broken = !startsDeclaration(keyword) && intendedKeyword(keyword) == ""
		p.declaration(&scenario.Block)
	}
	scenario.Broken = scenario.Broken || decl.Broken
}

func (p *parser) vars(scenario *Scenario) {
	p.expect("{")
	for !p.failed && !p.accept("}") {
		t := p.peek()
		variable := &Var{Type: Type(t.text)}
		if t.text == "number" {
			variable.Type = Int
		} else if !slices.Contains(variableTypes, variable.Type) {
			p.expected("`account`, `asset`, `monetary`, `number`, `portion`, `string` or `}`")
		}
		p.next()
		p.variableName(&variable.Decl)
		variable.Span = p.since(t.start)
		scenario.Vars = append(scenario.Vars, variable)
		p.accept(",")
	}
}

func (p *parser) variableName(decl *Decl) {
	if t := p.peek(); t.kind == variableToken {
		decl.Name, decl.NameSpan = t.text[1:], p.span(p.next())
	} else {
		p.expected("a variable such as `$amount`")
	}
}

func (p *parser) run() *Run {
	run := &Run{}
	run.Script, run.ScriptSpan = p.scriptName()
	for {
		switch {
		case run.Name == "" && p.accept("as"):
			if p.peek().text == "with" {
				p.expected("a name")
			}
			p.valueName(&run.Decl, "with", "a step")
		case p.accept("with"):
			for more := true; more; more = p.accept(",") {
				argument, start := &Let{}, p.peek().start
				p.variableName(&argument.Decl)
				p.expect("=")
				argument.Value = p.formula()
				argument.Span = p.since(start)
				run.With = append(run.With, argument)
			}
		default:
			return run
		}
	}
}

func (p *parser) runAny() *Run {
	run := &Run{Any: p.scriptNames()}
	if !p.accept("up") {
		p.expected("`,` or `up to`")
	}
	p.expect("to")
	var err error
	if run.Times, err = strconv.Atoi(p.peek().text); err != nil || run.Times < 1 || run.Times > MaxOptionalSteps {
		p.expected("a number from 1 to " + strconv.Itoa(MaxOptionalSteps))
	}
	p.next()
	p.expect("times")
	for more := p.accept("sharing"); more; more = p.accept(",") {
		var variable Decl
		if p.variableName(&variable); !p.failed {
			run.Sharing = append(run.Sharing, Ref{variable.NameSpan, variable.Name})
		}
	}
	return run
}
