package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// NoScript gives a spec with no declarations, in which any account and asset may be named.
func NoScript() *Spec {
	spec := newSpec(&Env{})
	spec.known.partial = true
	return spec
}

// ReadInvariant checks one that needs no other declaration. It gives nil if that has errors.
func ReadInvariant(name, formula string) *Invariant {
	file, problems := Parse(source.NewFile("", "invariant "+name+": "+formula))
	// A script with errors makes any account a known one.
	checked, more := CheckFile(file, []Subject{{}})
	if source.HasErrors(append(problems, more...)) {
		return nil
	}
	return checked.Empty.Invariants[0]
}

// Names lists those that a new invariant cannot have.
func (f *File) Names() (taken []string) {
	all := slices.Concat(namesOf(&f.Block), names(f.Invariants))
	for _, block := range f.Fors {
		all = append(all, namesOf(&block.Block)...)
	}
	for _, scenario := range f.Scenarios {
		all = append(all, namesOf(&scenario.Block)...)
	}
	for _, each := range all {
		taken = append(taken, each.Name)
	}
	return taken
}
