package props

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/source"
)

// Subject is a script that a file is about. The lone script beside the file
// has no Name, and goes by its Alias. Env is nil if the script has errors.
type Subject struct {
	Name, Alias string
	Env         *Env
	// Variant counts from 1 among the texts of one script, which are consecutive subjects of one name.
	// It is 0 if the script has one text.
	Variant int
	// IsNeighbour marks a script that only shares the file's ledger. It must keep the invariants, and
	// blocks can name it, but the file's rules and its assumptions about callers were not written for it.
	IsNeighbour bool
}

func (s Subject) title() string { return cmp.Or(s.Name, s.Alias) }

// Checked is a whole file. A spec is nil if nothing in it can be proved.
type Checked struct {
	// Scripts follows the subjects. Scenarios follows those of the file, with a spec for each combination
	// of the variants that one runs. Variants and combinations are all nil or none, and agree on what is Broken.
	Scripts, Scenarios []*Spec
	// Empty is about no script. It has the file's fns, lets and invariants, and
	// the assumptions that name no variable, outcome or state of the ledger.
	Empty *Spec
}

// fileChecker holds the state of one CheckFile.
type fileChecker struct {
	report
	file     *File
	subjects []Subject
	clashing clashes
	known    *vocabulary
	// asSteps has each subject's spec with its `for` assumptions alone.
	asSteps []*Spec
	shared  sharedDecls
}

// CheckFile checks a file for each of its scripts and scenarios.
func CheckFile(file *File, scripts []Subject) (*Checked, []source.Diagnostic) {
	f := &fileChecker{file: file, subjects: scripts, clashing: clashes{}, asSteps: make([]*Spec, len(scripts))}
	f.shared = newSharedDecls(file)
	checked := &Checked{Scripts: make([]*Spec, len(scripts))}
	for _, variants := range f.scripts() {
		for _, i := range variants {
			checked.Scripts[i] = f.variantSpec(i, variants)
		}
	}
	f.known = f.vocabulary(checked.Scripts)
	f.known.several = len(f.scripts()) > 1
	f.known.partial = f.known.partial || file.Inferred || slices.ContainsFunc(file.Scripts, func(s *Import) bool { return s.Broken })
	blocks := f.forBlocks()
	f.uniqueNames(blocks)

	checked.Empty = f.emptyLedger()
	var groups [][]*Spec
	for _, variants := range f.scripts() {
		first := variants[0]
		specs := checked.Scripts[first : first+len(variants)]
		groups = append(groups, specs)
		if specs[0] == nil || !f.ownsName(first) {
			clear(specs)
			continue
		}
		for _, i := range variants {
			f.script(i, checked.Scripts[i], &blocks[first])
		}
	}
	var scenarios [][]*Spec
	for _, scenario := range file.Scenarios {
		scenarios = append(scenarios, f.scenario(scenario))
	}

	stopped := f.reportShared(slices.Contains(slices.Concat(scenarios...), nil))
	provable := func(spec *Spec) *Spec {
		if stopped || spec == nil || slices.ContainsFunc(spec.Assumptions, func(a *Assumption) bool { return a.Broken }) {
			return nil
		}
		return spec
	}
	checked.Empty = provable(checked.Empty)
	for _, specs := range append(groups, scenarios...) {
		for i, spec := range specs {
			specs[i] = provable(spec)
		}
		allOrNone(specs)
	}
	checked.Scenarios = slices.Concat(scenarios...)
	return checked, f.sorted()
}

// vocabulary still looks for typos if it is only a neighbour that could not be read.
func (f *fileChecker) vocabulary(specs []*Spec) *vocabulary {
	var own []*Spec
	for i, spec := range specs {
		if spec != nil || !f.subjects[i].IsNeighbour {
			own = append(own, spec)
		}
	}
	known := vocabularyOf(own...)
	if len(own) < len(specs) {
		known.holds[Account], known.holds[Asset] = true, true
	}
	return known
}

func (f *fileChecker) checkerFor(spec *Spec) *checker {
	spec.known = f.known
	return &checker{spec: spec, clashing: f.clashing}
}

// addOnce leaves out the faults that another variant or combination has reported.
func (f *fileChecker) addOnce(diagnostics ...source.Diagnostic) {
	earlier := f.Diagnostics
	for _, d := range diagnostics {
		if !slices.ContainsFunc(earlier, func(e source.Diagnostic) bool { return e.Span == d.Span && e.Code == d.Code }) {
			f.Add(d)
		}
	}
}

func (f *fileChecker) script(index int, spec *Spec, block *Block) {
	c := f.checkerFor(spec)
	title := f.subjects[index].title()
	if f.subjects[index].IsNeighbour {
		f.inheritUniversal(c, block)
	} else {
		f.inherit(c, block, title)
		f.shared.note(title, c.aside(func() { c.properties(f.file.Properties) }))
	}
	inherited := len(spec.Assumptions)
	c.declare(block)
	var own []source.Diagnostic
	for _, d := range c.Diagnostics {
		if f.file.Shares(d.Span) {
			f.shared.note(title, []source.Diagnostic{d})
		} else {
			own = append(own, d)
		}
	}
	f.addOnce(own...)
	asStep := *spec
	asStep.Assumptions = slices.Clone(spec.Assumptions[inherited:])
	f.asSteps[index] = &asStep
	// They come first, so that a contradiction is shown at an assumption that somebody wrote.
	for _, shape := range spec.Shapes {
		for _, each := range []*Spec{spec, &asStep} {
			each.Assumptions = append([]*Assumption{{Formula: shape}}, each.Assumptions...)
		}
	}
}

// Shares reports whether a place is in a block that is for several scripts.
func (f *File) Shares(at source.Span) bool {
	return slices.ContainsFunc(f.Fors, func(b *For) bool { return len(b.Scripts) > 1 && b.File == at.File && b.Covers(at.Start) })
}

// subject finds a script by name, as its first variant. It gives -1 if there is none.
func (f *fileChecker) subject(name string, at source.Span) int {
	if i := f.find(name); i >= 0 || slices.ContainsFunc(f.file.Scripts, func(s *Import) bool { return s.Name == name }) {
		return i
	}
	var titles []string
	for i, script := range f.subjects {
		if script.title() != "" && !f.isLaterVariant(i) {
			titles = append(titles, script.title())
		}
	}
	d := source.Errorf(at, CodeUnknownScript, "there is no script `%s`", name)
	if len(titles) > 0 {
		d.Message += " (there is " + listing(titles, ", ") + ")"
	}
	f.Add(didYouMean(d, f.nearest(name, func() []string { return titles })))
	return -1
}

// subjectsOf finds the scripts of a list. It leaves out any that is unknown or repeated.
func (f *fileChecker) subjectsOf(refs []Ref) (indexes []int) {
	for _, ref := range refs {
		if i := f.subject(ref.Name, ref.Span); slices.Contains(indexes, i) {
			f.Add(source.Errorf(ref.Span, CodeDuplicateName, "`%s` is in this list already", ref.Name))
		} else if i >= 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (f *fileChecker) find(name string) int {
	if i := slices.IndexFunc(f.subjects, func(s Subject) bool { return s.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(f.subjects, func(s Subject) bool { return Spells(name, s.title()) })
}

// forBlocks merges the `for` blocks of each subject.
func (f *fileChecker) forBlocks() []Block {
	blocks := make([]Block, len(f.subjects))
	for _, each := range f.file.Fors {
		for _, i := range f.subjectsOf(each.Scripts) {
			b := &blocks[i]
			b.Lets, b.Fns = append(b.Lets, each.Lets...), append(b.Fns, each.Fns...)
			b.Assumptions, b.Properties = append(b.Assumptions, each.Assumptions...), append(b.Properties, each.Properties...)
		}
	}
	return blocks
}

// uniqueNames keeps apart the names that formulas use, and those that results get.
func (f *fileChecker) uniqueNames(fors []Block) {
	file := f.file
	within := func(lists ...[]name) { f.clashing.within(&f.report, lists...) }
	invariants := names(file.Invariants)
	within(namesOf(&file.Block), invariants)
	within(names(file.Scripts), names(file.Scenarios))
	var blocks []*Block
	for i := range fors {
		blocks = append(blocks, &fors[i])
		if len(fors[i].Properties) > 0 {
			within(names(file.Properties), invariants, names(fors[i].Properties))
		}
	}
	for _, scenario := range file.Scenarios {
		blocks = append(blocks, &scenario.Block)
		if scenario.Name == EmptyLedger || slices.ContainsFunc(f.subjects, func(s Subject) bool { return s.Name == scenario.Name }) && !f.clashing[&scenario.Decl] {
			f.Add(source.Errorf(scenario.NameSpan, CodeDuplicateName, "results already go by the name `%s`; give the scenario another", scenario.Name))
			f.clashing[&scenario.Decl] = true
		}
	}
	fns := names(file.Fns)
	for _, block := range blocks {
		fns = append(fns, names(block.Fns)...)
		within(namesOf(block))
		within(names(file.Assumptions), names(block.Assumptions))
		within(names(file.Fns), invariants, names(block.Lets))
	}
	within(fns, invariants, names(file.Lets))
}

// ownsName refuses a script whose results would share their names with others.
func (f *fileChecker) ownsName(index int) bool {
	name := f.subjects[index].Name
	repeated := name != "" && f.find(name) != index
	if !repeated && name != EmptyLedger {
		return true
	}
	at := f.file.Source.Span(0, 0)
	for _, imported := range f.file.Scripts {
		if imported.Name == name {
			at = imported.NameSpan
		}
	}
	if repeated {
		f.Add(source.Errorf(at, CodeDuplicateName, "`%s` is already declared", name))
	} else {
		f.Add(source.Errorf(at, CodeReservedName, "`%s` names the results about the empty ledger, so it cannot name a script", name))
	}
	return false
}
