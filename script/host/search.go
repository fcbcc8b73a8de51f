package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// search sorts the strings of a program into scripts.
type search struct {
	*code
	found     []*candidate
	seen      map[expr]bool
	isVisited map[*variable]bool
}

// scripts gives all in the code that looks like Numscript.
func (c *code) scripts() []*candidate {
	s := &search{code: c, seen: map[expr]bool{}, isVisited: map[*variable]bool{}}
	for i := range c.tokens {
		if t := c.tokens[i].text; t != nil && t.hasWords() && !c.isProse(i) {
			root, _ := c.grow(one(i))
			s.visit(root)
		}
	}
	// A string that no script accounts for is in one that could not be worked out.
	accounted := map[int]bool{}
	for _, each := range s.found {
		for _, t := range each.texts {
			for _, i := range t.from {
				accounted[i] = true
			}
		}
	}
	for i := range c.tokens {
		if t := c.tokens[i].text; t != nil && !accounted[i] && t.hasMark() && !c.isProse(i) {
			if root, _ := c.grow(one(i)); !c.isOnlyShown(root) {
				s.add(&candidate{root: one(i), isPiece: true, unread: inPieces(t.span)})
			}
		}
	}
	slices.SortStableFunc(s.found, func(a, b *candidate) int { return a.span.Start - b.span.Start })
	c.name(s.found)
	return s.merged()
}

// isProse is true of a docstring.
func (c *code) isProse(i int) bool {
	return c.isPython && c.at(i).parent < 0 && (i == 1 || c.breaks(i)) && (c.breaks(i+1) || c.at(i+1).File == nil) ||
		c.at(i-1).is("@doc", "@moduledoc")
}

// visit takes a whole text. One that is put in a variable is what that holds wherever it is read.
func (s *search) visit(root expr) {
	if s.seen[root] {
		return
	}
	s.seen[root] = true
	v := s.assignee(root)
	switch {
	case v == nil || !s.isUnderstood || v.reads == nil && len(v.writes) == 1 || s.isScriptConstant(v):
		s.read(&candidate{root: root}, []expr{root}, []expr{root})
	case len(v.writes) == 1 && s.textsOfName(v.reads[0]) == nil:
		s.read(&candidate{root: root}, []expr{root}, []expr{root})
	case !s.isVisited[v]:
		s.isVisited[v] = true
		s.visitVariable(v, root)
	}
}

func (s *search) visitVariable(v *variable, root expr) {
	found := &candidate{root: root, isBuilt: len(v.writes) > 1}
	var values, exits []expr
	for _, w := range v.writes {
		if !w.value.isEmpty() {
			found.parts = append(found.parts, w.value)
		}
	}
	hasMark := slices.ContainsFunc(found.parts, func(e expr) bool {
		return slices.ContainsFunc(s.texts(e), (*text).hasMark)
	})
	for _, read := range v.reads {
		whole, isJoined := s.grow(one(read))
		isIn := func(t *text) bool { return slices.Contains(t.from, read) }
		switch {
		case s.isOnlyShown(whole) || s.isOnlyTested(whole) || s.assignee(whole) == v && s.isWrittenIn(one(read)):
		case hasMark && !slices.ContainsFunc(s.texts(whole), isIn):
			found.unread = cmp.Or(
				found.unread,
				unread(s.span(one(read)), "the text of `%s` is not plain here: a loop or other code "+
					"builds or changes it. Write each script out whole, "+
					"with Numscript variables for what varies", v.name),
			)
			found.blamed = read
		case isJoined:
			s.visit(whole)
		default:
			values, exits = append(values, one(read)), append(exits, one(read))
		}
	}
	if found.unread != nil {
		found.isPiece = !slices.ContainsFunc(s.texts(root), (*text).isScript)
		s.add(found)
		return
	}
	// Other files see what a variable at the top holds in the end.
	if v.owner == nil && len(v.writes) > 1 {
		found.texts = s.textsAfterWrites(v, len(s.tokens))
	}
	if values == nil && len(v.writes) == 1 && s.isOnlyLookedAt(v) {
		values = []expr{root}
	}
	s.read(found, values, exits)
}

func (c *code) isOnlyTested(e expr) bool {
	return c.at(e.first-1).compares() || c.at(e.end).compares() ||
		c.at(e.end).isDot() && queries[c.at(e.end+1).spelling] ||
		c.at(e.end).is("?") && c.at(e.end).partner > 0 || c.at(e.first-1).is("if", "!", "not") ||
		c.endsHeader(e.end) && c.at(e.first-1).is("(")
}

func (s *search) isOnlyLookedAt(v *variable) bool {
	return !slices.ContainsFunc(v.reads, func(read int) bool {
		whole, _ := s.grow(one(read))
		return !s.isOnlyShown(whole) && !s.isOnlyTested(whole)
	})
}

// read makes a script of the texts of some values, if all that is done with them from some expressions on is safe.
func (s *search) read(found *candidate, values, exits []expr) {
	for _, e := range values {
		found.texts = append(found.texts, s.texts(e)...)
	}
	if !slices.ContainsFunc(found.texts, (*text).hasMark) {
		return
	}
	// A branch that gives nothing, or a value from elsewhere, is no text of this script.
	found.texts = slices.DeleteFunc(slices.Clone(found.texts), (*text).isForeign)
	found.texts = distinct(mapped(found.texts, (*text).unwrap))
	if found.isPiece = !slices.ContainsFunc(found.texts, (*text).isScript); s.isOnlyShown(found.root) &&
		(found.isPiece || s.isSought(found.root)) {
		return
	}
	f := &flow{code: s.code, seen: map[visit]bool{}, fillers: map[string][]expr{}}
	f.notation = found.prepare(s.language)
	f.texts = found.texts
	for _, e := range exits {
		f.follow(e, nil)
	}
	if found.exports = f.exports; !f.unsafe.isEmpty() && !found.isPiece {
		found.unread, found.blamed = changedAt(s.span(f.unsafe)), f.unsafe.first
	}
	for _, t := range found.texts {
		s.describe(t, f.fillers)
	}
	s.add(found)
}

// isSought is true of the text that a test looks for in another.
func (c *code) isSought(e expr) bool { return queries[c.at(c.at(e.first).parent-1).spelling] }

func changedAt(use source.Span) *source.Diagnostic {
	return unread(use, "the code may change the script here, so its text is not known: "+
		"pass it on as it is written, with Numscript variables for what varies")
}

func inPieces(at source.Span) *source.Diagnostic {
	return unread(at, "this looks like part of a script, whose whole text is not known: "+
		"write the script out in one string, with Numscript variables for what varies")
}

func (s *search) add(found *candidate) {
	found.span = s.span(found.root)
	for _, e := range append(found.parts, found.root) {
		for i := e.first; i < e.end; i++ {
			if t := s.at(i).text; t != nil && found.unread == nil || t != nil && e == found.root {
				found.span.Start, found.span.End = min(found.span.Start, t.span.Start), max(found.span.End, t.span.End)
			}
		}
	}
	s.found = append(s.found, found)
}

// home gives the function or the statement at the top that a token is in.
func (c *code) home(i int) int {
	home := -1
	for f := c.functionAt(i); f != nil; f = c.functionAt(f.whole.first - 1) {
		if home = f.whole.first; f.name > 0 || c.at(home-1).File == nil {
			return c.outside(home)
		}
		i = home
	}
	if !c.isUnderstood && home < 0 {
		return 0
	}
	for i = c.outside(i); c.at(i).parent >= 0 && !c.isDeclarationGroup(c.at(i).parent); {
		i = c.at(i).parent
	}
	return c.statementStart(i)
}

// merged makes one entry of the pieces of a script, and gives each hole a hash of the code that may feed it.
func (s *search) merged() (kept []*candidate) {
	var omitted []expr
	for _, each := range s.found {
		if each.check(); each.unread == nil {
			omitted = append(omitted, each.root)
			omitted = append(omitted, slices.DeleteFunc(each.parts, func(e expr) bool { return s.texts(e) == nil })...)
		}
	}
	homes, around := map[int]*candidate{}, ""
	for _, isPiece := range []bool{false, true} {
		for _, each := range s.found {
			if each.isPiece != isPiece {
				continue
			} else if each.unread == nil {
				if around == "" && slices.ContainsFunc(each.texts, func(t *text) bool { return t.holes != nil }) {
					around = s.digestWithout(omitted)
				}
				each.around, kept = around, append(kept, each)
				continue
			}
			home := s.home(each.root.first)
			other := homes[home]
			if other == nil || !isPiece && other.nameSpan != each.nameSpan &&
				(other.blamed == 0 || s.home(other.blamed) != home || each.blamed > 0) {
				other, kept = each, append(kept, each)
			}
			if homes[home] = other; each.blamed > 0 {
				homes[s.home(each.blamed)] = other
			}
		}
	}
	s.noteCode(homes)
	slices.SortStableFunc(kept, func(a, b *candidate) int { return a.span.Start - b.span.Start })
	return kept
}

// noteCode takes the unread script that each home has a part in.
func (s *search) noteCode(homes map[int]*candidate) {
	if len(homes) == 0 {
		return
	}
	words := map[*candidate][]string{}
	for i := range s.tokens {
		if owner := homes[s.home(i)]; owner != nil {
			words[owner] = append(words[owner], strings.Fields(s.at(i).Text())...)
		}
	}
	for owner, all := range words {
		owner.code = digest(strings.Join(all, " "))
	}
}

// ChangeIn gives the first use in a file that may change a script which another file exports, or nil.
// It goes by the names alone, so it is for a file that may import them.
func ChangeIn(path string, file *source.File, of Script) *source.Diagnostic {
	l := languageOf(path, file.Text)
	if l.isData || len(file.Text) > MaxFileSize || of.found == nil {
		return nil
	}
	tokens, _ := l.tokensOf(file)
	f := &flow{
		code:     newCode(l, file, tokens),
		texts:    of.found.texts,
		notation: of.found.notation,
		seen:     map[visit]bool{},
		fillers:  map[string][]expr{},
	}
	for _, export := range of.Exports {
		f.fields(export.Name, export.path)
		for _, i := range f.uses[export.Name] {
			switch v := f.variableAt(i); {
			case f.at(i+1).is("as") && f.isImported(one(i)):
				f.named(i+2, export.path, false)
			case v == nil || export.Name == "default" || f.isDeclaration(i):
			case v.owner == nil && !slices.ContainsFunc(v.writes, func(w write) bool { return w.sign == "=" }):
				f.named(i, export.path, false)
			}
		}
	}
	if f.unsafe.isEmpty() {
		for _, t := range mapped(f.texts, func(t *text) { t.forgetCode() }) {
			f.describe(t, f.fillers)
			if _, problem := t.slots(); problem != nil {
				return problem
			}
		}
		return nil
	}
	return changedAt(f.span(f.unsafe))
}
