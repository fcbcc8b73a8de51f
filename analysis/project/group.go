package project

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// LedgersOf gives the ledgers that a subject's scripts belong to. An example is a ledger of its own, with no
// guarantees.
func (p *Projects) LedgersOf(subject Subject) (ledgers []*Ledger) {
	p.grouping.Lock()
	defer p.grouping.Unlock()
	ledgers = p.ledgersOf(subject)
	for _, l := range ledgers {
		if l.Subjects == nil {
			l.Subjects = p.subjectsOf(l)
		}
	}
	// What belongs to none stands alone, if only to have its errors reported.
	if subject.Script != nil && !slices.ContainsFunc(ledgers, func(l *Ledger) bool { return l.Has(subject.Main) }) ||
		len(ledgers) == 0 {
		alone := Alone(subject)
		alone.IsExample = true
		return append(ledgers, alone)
	}
	return ledgers
}

// Surrounded gives a subject with its Ledger, if it has invariants. Nothing else depends on the other scripts.
func (p *Projects) Surrounded(subject Subject) Subject {
	if !subject.HasInvariants() {
		return subject
	}
	return p.InLedger(subject)
}

// InLedger gives a subject with its Ledger, which has all the scripts of the ledgers that its own belong to.
func (p *Projects) InLedger(subject Subject) Subject {
	p.grouping.Lock()
	defer p.grouping.Unlock()
	return p.surrounded(subject)
}

func (p *Projects) surrounded(subject Subject) Subject {
	ledgers := p.ledgersOf(subject)
	if h := p.holder(subject.Main); subject.holder == nil {
		subject.holder = h
	}
	subject.Ledger = joined(subject, ledgers)
	return subject
}

func (p *Projects) ledgersOf(subject Subject) []*Ledger {
	if isStandardInput(subject.Main) {
		return nil
	}
	own := p.projectOf(subject.Main)
	paths := []string{subject.Main}
	for _, imported := range subject.Imports {
		paths = append(paths, imported.Path)
	}
	// The user has asked for these, so they count even where a walk passes over them.
	var named []*Holder
	for _, path := range paths {
		if h := p.holder(path); h != nil && KindOf(path) != IRFile && (h.isSchema() || !p.isApart(path)) {
			named = append(named, h)
		}
	}
	if named == nil {
		return nil
	}
	walked, key := p.contentsOf(own), ""
	outside := slices.DeleteFunc(slices.Clone(named), func(h *Holder) bool { return slices.Contains(walked.holders, h) })
	for _, h := range outside {
		key += h.absolute + "\x00"
	}
	// So do the accounts that its invariants name, though the walk did not meet its properties beside it.
	spokenOf := map[string][]account{}
	if subject.HasInvariants() && !walked.hasPropertiesOf(subject) {
		spokenOf[named[0].absolute] = accountsNamedIn(subject.Props)
		key += fmt.Sprint(spokenOf)
	}
	if own.ledgers[key] == nil {
		own.ledgers[key] = p.group(own, outside, spokenOf)
	}
	return slices.DeleteFunc(slices.Clone(own.ledgers[key]), func(l *Ledger) bool {
		return !slices.ContainsFunc(named, func(h *Holder) bool { return l.has(h.absolute) })
	})
}

func (c *contents) hasPropertiesOf(subject Subject) bool {
	path := Absolute(subject.Props.Path)
	isSame := func(other string) bool { return filepath.Base(other) == filepath.Base(path) && Absolute(other) == path }
	return MainOf(path) == Absolute(subject.Main) && slices.ContainsFunc(c.properties, isSame)
}

// subjectsOf reads each of a ledger's files with its own properties, and then those that only bring its scripts in.
func (p *Projects) subjectsOf(l *Ledger) (subjects []Subject) {
	for _, h := range l.members {
		subjects = append(subjects, p.Subjects(h.Path)...)
	}
	for _, properties := range l.importers {
		if !l.Has(MainOf(properties)) {
			subjects = append(subjects, p.Subject(MainOf(properties), properties))
		}
	}
	for i, subject := range subjects {
		if subject.HasInvariants() {
			subjects[i] = p.surrounded(subject)
		}
	}
	return subjects
}

// grouping is the work of sorting a project's files into ledgers.
type grouping struct {
	*project
	// loose files are grouped by their accounts. The others are each a schema, or in a ledger that the settings name.
	loose []*Holder
	fixed []*Ledger
	// named has the accounts that each file's invariants speak of, and links the files that one properties file is about.
	named map[string][]account
	links map[string][]*Holder
}

func (p *Projects) group(own *project, outside []*Holder, named map[string][]account) []*Ledger {
	walked := p.contentsOf(own)
	g := &grouping{project: own, named: named, links: map[string][]*Holder{}}
	for _, path := range walked.properties {
		outside = append(outside, g.readLinks(p, path)...)
	}
	// Of two paths to one file, the one that the user gave is kept.
	all, excluded := slices.Concat(outside, walked.holders), slices.Clone(walked.excluded)
	for _, h := range outside {
		if p.projectOf(h.Path) != own {
			// A script from another project comes with those that it has around it there.
			home := p.contentsOf(p.projectOf(h.Path))
			all, excluded = append(all, home.holders...), append(excluded, home.excluded...)
		}
	}
	all = slices.DeleteFunc(byPath(all), func(h *Holder) bool { return !h.isSchema() && p.isApart(h.Path) })
	excluded = slices.DeleteFunc(byPath(excluded), func(h *Holder) bool {
		return slices.Contains(all, h) || p.isApart(h.Path)
	})

	g.separate(all)
	ledgers := g.ledgers()
	strays := slices.DeleteFunc(all, func(h *Holder) bool {
		// A schema is a ledger of its own, so what it hides matters only to the loose files that might join it.
		isOwnLedger := h.isSchema() && (p.isApart(h.Path) || len(ledgers) == len(g.fixed) && !h.hasLooseScripts())
		return isOwnLedger || own.config.ledgersOf(h.Path) != nil || !h.hasGaps() && !walked.changes.touch(h)
	})
	importers := slices.Sorted(maps.Keys(g.links))
	for i, l := range ledgers {
		for _, h := range strays {
			if !slices.Contains(l.members, h) && (i >= len(g.fixed) || !h.isSchema() || h.hasLooseScripts()) {
				l.strays = append(l.strays, h)
			}
		}
		for _, path := range importers {
			if slices.ContainsFunc(g.links[path], func(h *Holder) bool { return l.has(h.absolute) }) {
				l.importers = append(l.importers, path)
			}
		}
		l.root, l.excluded, l.changes = own.root, excluded, walked.changes
	}
	return ledgers
}

func byPath(holders []*Holder) []*Holder {
	slices.SortStableFunc(holders, func(a, b *Holder) int { return cmp.Compare(a.absolute, b.absolute) })
	return slices.CompactFunc(holders, func(a, b *Holder) bool { return a.absolute == b.absolute })
}

// readLinks notes what a properties file ties together, and gives the files that it brings in.
func (g *grouping) readLinks(p *Projects, path string) (imported []*Holder) {
	file, err := p.Read(path)
	if err != nil || IsMSBuild(file) {
		return nil // It is reported with its script.
	}
	for _, declaration := range DeclaredScripts(file) {
		if at := ImportPath(filepath.Dir(path), declaration); mayHoldByName(at) {
			if h := p.holder(at); h != nil {
				imported = append(imported, h)
			}
		}
	}
	about := slices.Clone(imported)
	if h := p.holder(MainOf(path)); h != nil {
		about = append(about, h)
	}
	if imported != nil {
		g.links[path] = about
	}
	if about != nil && hasInvariants(file) {
		g.named[about[0].absolute] = append(g.named[about[0].absolute], accountsNamedIn(file)...)
	}
	return imported
}

func (g *grouping) separate(holders []*Holder) {
	byName := map[string]*Ledger{}
	for _, h := range holders {
		names := g.config.ledgersOf(h.Path)
		for _, name := range names {
			if byName[name] == nil {
				byName[name] = &Ledger{Name: name, anchor: name}
				g.fixed = append(g.fixed, byName[name])
			}
			byName[name].members = append(byName[name].members, h)
		}
		if names == nil && h.isSchema() {
			g.fixed = append(g.fixed, &Ledger{Name: h.Path, anchor: h.absolute, members: []*Holder{h}})
		} else if names == nil {
			g.loose = append(g.loose, h)
		}
	}
}

// ledgers gives the fixed ones, with the loose files that join them, and then one for each other set of loose files.
func (g *grouping) ledgers() []*Ledger {
	if g.loose == nil {
		return g.fixed
	}
	leader := make([]int, len(g.loose))
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for ; leader[i] != i; i = leader[i] {
			leader[i] = leader[leader[i]]
		}
		return i
	}
	joins := map[[2]int]bool{}
	g.connect(func(loose, other int) {
		if other >= len(g.loose) {
			joins[[2]int{loose, other - len(g.loose)}] = true
		} else {
			a, b := find(loose), find(other)
			leader[max(a, b)] = min(a, b)
		}
	})
	homes := map[int][]*Ledger{}
	for join := range joins {
		if set, l := find(join[0]), g.fixed[join[1]]; !slices.Contains(homes[set], l) {
			homes[set] = append(homes[set], l)
		}
	}
	var others []*Ledger
	for i, h := range g.loose {
		if homes[find(i)] == nil {
			homes[find(i)] = []*Ledger{{}}
			others = append(others, homes[find(i)]...)
		}
		for _, l := range homes[find(i)] {
			l.members = append(l.members, h)
		}
	}
	nameByFolder(others)
	return slices.Concat(g.fixed, others)
}

// connect gives meet a loose file, and another or a fixed ledger. The ledgers are numbered after the files.
func (g *grouping) connect(meet func(loose, other int)) {
	owned, owners := make([][]account, len(g.loose)+len(g.fixed)), map[string][]int{}
	own := func(owner int, h *Holder) {
		owned[owner] = append(append(owned[owner], h.scan().accounts...), g.named[h.absolute]...)
		owners[h.absolute] = append(owners[h.absolute], owner)
	}
	for i, h := range g.loose {
		own(i, h)
	}
	for i, l := range g.fixed {
		for _, h := range l.members {
			own(len(g.loose)+i, h)
		}
	}
	sharing(owned, len(g.loose), meet)
	for _, linked := range g.links {
		var all []int
		for _, h := range linked {
			all = append(all, owners[h.absolute]...)
		}
		for _, other := range all {
			if first := slices.Min(all); first < len(g.loose) {
				meet(first, other)
			}
		}
	}
}

// nameByFolder names each ledger after the folder that holds its files, or if that would not tell it apart, after the
// first.
func nameByFolder(ledgers []*Ledger) {
	taken := map[string]int{}
	for _, l := range ledgers {
		l.Name = l.members[0].Path
		for _, h := range l.members[1:] {
			for !IsBelow(l.Name, h.Path) && Absolute(l.Name) != Absolute(filepath.Join(l.Name, "..")) {
				l.Name = filepath.Join(l.Name, "..")
			}
		}
		taken[l.Name]++
	}
	for _, l := range ledgers {
		if taken[l.Name] > 1 {
			l.Name = fmt.Sprintf("%s and %d more", l.members[0].Path, len(l.members)-1)
		}
	}
}

// hasGaps reports whether a file has a script that is skipped, or that is not known to do only what it seems to.
func (h *Holder) hasGaps() bool {
	return h.IsPartial() || slices.ContainsFunc(h.Scripts, func(s Script) bool { return s.File == nil }) ||
		len(h.scan().faults) > 0
}

// hasLooseScripts reports whether a schema's file has scripts besides its templates.
func (h *Holder) hasLooseScripts() bool {
	return slices.ContainsFunc(h.Scripts, func(s Script) bool { return s.template == nil })
}

func hasInvariants(properties *source.File) bool {
	// Most files are spared a second parse.
	return properties != nil && strings.Contains(properties.Text, "invariant") &&
		len(parseProperties(properties).Invariants) > 0
}
