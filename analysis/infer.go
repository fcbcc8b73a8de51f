package analysis

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/infer"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// draftTime bounds the search for one script's properties.
const draftTime = 15 * time.Second

// Starter is a properties file in which every property is proved and none is vacuous.
type Starter struct {
	*source.File
	// Gaps say which scripts have no property, and why.
	Gaps []string
}

// Infer writes starter properties for the script or schema at a path.
func (e *Engine) Infer(ctx context.Context, path string) (*Starter, error) {
	if isProps(path) {
		return nil, fmt.Errorf("%s holds properties: name the script or schema instead", path)
	}
	file, err := readDisk(path)
	if err != nil {
		return nil, errors.New(cannotRead(path, err))
	}
	return e.infer(ctx, file)
}

// LacksProperties reports whether a document is a script or schema that has no errors and no properties yet.
func (s *Snapshot) LacksProperties() bool {
	for _, r := range involving(s.all, s.File.Path) {
		if report, loaded := r.report(); loaded && (report.Props != nil || report.Env == nil || source.HasErrors(report.Problems)) {
			return false
		}
	}
	return isScript(s.File.Path) || schema.IsPath(s.File.Path)
}

// Infer writes starter properties for the text that the editor has. It refuses if there is such a file already.
func (w *Workspace) Infer(ctx context.Context, snapshot *Snapshot) (*Starter, error) {
	w.mu.Lock()
	engine, existing := w.engine, reader(w.read).propsBeside(snapshot.File.Path)
	w.mu.Unlock()
	if len(existing) > 0 {
		return nil, fmt.Errorf("%s exists already", filepath.Base(existing[0]))
	}
	return engine.infer(ctx, snapshot.File)
}

// drafted is what is left of one script's draft.
type drafted struct {
	*infer.Draft
	name string
	// doubt is why the last property was taken out.
	doubt string
}

func (e *Engine) infer(ctx context.Context, file *source.File) (*Starter, error) {
	drafts, err := e.draft(ctx, file)
	if err != nil {
		return nil, err
	}
	// Only the text that is handed out counts, so it is proved as any other file is.
	for {
		starter := starterOf(file.Path, drafts)
		check := e.Load(Subject{Script: file, Props: starter.File})
		check.Prove(ctx, 0, func() {})
		report := check.Report()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err := errorsOf(report); err != nil {
			return nil, err
		}
		unproved := slices.DeleteFunc(report.Verdicts, func(v Verdict) bool { return v.Grade() == Passed && len(v.Warnings) == 0 })
		if len(unproved) == 0 {
			return starter, nil
		}
		for _, verdict := range unproved {
			if verdict.Grade() == Refused {
				return nil, errors.New(verdict.Reason)
			}
			d := drafts[slices.Index(check.units, verdict.unit)]
			d.doubt = verdict.Reason
			d.Properties = slices.DeleteFunc(d.Properties, func(p infer.Property) bool { return p.Name == verdict.Property.Name })
		}
	}
}

func errorsOf(report Report) error {
	if !source.HasErrors(report.Problems) {
		return nil
	}
	return errorsIn(report.Problems)
}

func (e *Engine) draft(ctx context.Context, file *source.File) (drafts []*drafted, err error) {
	check := e.Load(Subject{Script: file})
	if err := errorsOf(check.Report()); err != nil {
		return nil, err
	}
	if !e.searches.enter(ctx, 1) {
		return nil, ctx.Err()
	}
	defer e.searches.leave()
	var p *prover.Prover
	if p, err = e.start(&e.searches); err != nil {
		return nil, err
	}
	err = contain(func() {
		for _, u := range check.units {
			bounded, cancel := context.WithTimeout(ctx, draftTime)
			drafts = append(drafts, &drafted{Draft: infer.Script(bounded, u.open(p)), name: u.name})
			cancel()
		}
	})
	return drafts, err
}

// blockName quotes a template's name unless it is a word.
func blockName(name string) string {
	file, diagnostics := props.Parse(source.NewFile("", "for "+name+" {}"))
	if !source.HasErrors(diagnostics) && len(file.Fors) == 1 && file.Fors[0].Name == name {
		return name
	}
	return `"` + name + `"`
}

func starterOf(path string, drafts []*drafted) *Starter {
	starter := &Starter{}
	text := "// What the script does today, all proved. Keep what you meant, and fix what you did not.\n"
	if schema.IsPath(path) {
		text = strings.Replace(text, "the script", "each template", 1)
	}
	for _, d := range drafts {
		switch {
		case len(d.Properties) == 0:
			gap := strings.Join(strings.Fields(strings.TrimSuffix("Nothing could be proved of "+d.name+": "+d.doubt, ": ")), " ")
			starter.Gaps = append(starter.Gaps, gap)
			text += "\n// " + gap + ".\n"
		case schema.IsPath(path):
			text += "\nfor " + blockName(d.name) + " {\n" + d.String() + "}\n"
		default:
			text += "\n" + d.String()
		}
	}
	file := source.NewFile(path+propsExtension, text)
	edits, _ := props.Format(file) // A text that it cannot read is refused when it is proved.
	starter.File = file.Apply(edits)
	return starter
}
