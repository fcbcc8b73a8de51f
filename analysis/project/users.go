package project

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/source"
)

// changes says, of each script that some other file of its project may change before it is sent, where and how.
type changes map[ScriptID]string

// changesTo looks in some files of code for uses of the scripts that others export.
func (p *Projects) changesTo(holders []*Holder, code []string) changes {
	exporters := map[string][]*Holder{}
	for _, h := range holders {
		for _, each := range h.Scripts {
			for _, name := range each.Exports() {
				if each.File != nil && !slices.Contains(exporters[name], h) {
					exporters[name] = append(exporters[name], h)
				}
			}
		}
	}
	found := changes{}
	if len(exporters) == 0 {
		return found
	}
	look := Look{
		Key:     strings.Join(slices.Sorted(maps.Keys(exporters)), " "),
		Matches: func(_ string, text []byte) bool { return named(text, exporters) != nil },
	}
	for _, path := range code {
		// One that cannot be read is listed already.
		file, _ := p.Glance(path, look)
		if file == nil || p.isApart(path) {
			continue
		}
		for _, h := range named([]byte(file.Text), exporters) {
			for _, each := range h.Scripts {
				if h.Is(path) || !slices.ContainsFunc(each.Exports(), isTelling) && !mayImport(path, file.Text, h.Path) {
					continue
				}
				id := ScriptID{h.absolute, each.Name}
				if why := each.ChangeIn(path, file); why != nil && found[id] == "" {
					found[id] = "at " + why.Span.Location() + ", " + why.Message
				}
			}
		}
	}
	return found
}

// named gives the files that export some word of a text.
func named(text []byte, exporters map[string][]*Holder) (holders []*Holder) {
	var end int
	for start := 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && isInName[text[end]]; {
			end++
		}
		if end == start {
			continue
		}
		for _, h := range exporters[string(text[start:end])] {
			if !slices.Contains(holders, h) {
				holders = append(holders, h)
			}
		}
	}
	return holders
}

var isInName = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || c == '_' || c == '$' || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

// isTelling is false of one plain word, such as `execute`, which any library may export too.
func isTelling(name string) bool {
	return len(script.WordsOf(name)) > 1 || name == strings.ToUpper(name)
}

// mayImport reports whether a file is beside another, or names it or its folder.
func mayImport(path, text, exporter string) bool {
	folder := filepath.Dir(Absolute(exporter))
	stem, _, _ := strings.Cut(filepath.Base(exporter), ".")
	return filepath.Dir(Absolute(path)) == folder || strings.Contains(text, stem) ||
		strings.Contains(text, filepath.Base(folder))
}

// touch reports whether any of a file's scripts is among them.
func (c changes) touch(h *Holder) bool {
	return len(c) > 0 &&
		slices.ContainsFunc(h.Scripts, func(s Script) bool { return c[ScriptID{h.absolute, s.Name}] != "" })
}

// WithChanges gives a file's scripts with those unread that another file of the project may change.
func (p *Projects) WithChanges(path string, scripts []Script) []Script {
	if !slices.ContainsFunc(scripts, func(s Script) bool { return s.Exports() != nil }) {
		return scripts
	}
	p.grouping.Lock()
	defer p.grouping.Unlock()
	return p.contentsOf(p.projectOf(path)).changes.appliedTo(realPath(path), scripts)
}

func (c changes) appliedTo(absolute string, scripts []Script) (applied []Script) {
	for _, each := range scripts {
		if change := c[ScriptID{absolute, each.Name}]; change == "" || each.File == nil {
			applied = append(applied, each)
		} else if each.Variant.Index == 0 {
			each.File, each.Variant = nil, Variant{}
			each.Unread = new(source.Errorf(each.Span.Heading(), host.CodeUnread, "%s", change))
			applied = append(applied, each)
		}
	}
	return applied
}
