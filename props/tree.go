package props

import "github.com/numprove/numprove/source"

// File is a parsed .props file. After errors it holds what could be read.
type File struct {
	Source *source.File
	Block
	Scripts []*Import
	// Runtimes is nil if the file chooses none.
	Runtimes    []Runtime
	RuntimeSpan source.Span
	Fors        []*For
	Scenarios   []*Scenario
	// Invariants have their formula as Value.
	Invariants []*Let
	Comments   []source.Span
	// Inferred says that no literal is a typo, even one that no script names.
	Inferred bool
}

// Import is `script Name = "Path"`. A Broken one has no path to load.
type Import struct {
	Decl
	Path     string
	PathSpan source.Span
}

// For holds the declarations about each of some scripts. Its Name lists them, for people.
type For struct {
	Decl
	Block
	Scripts []Ref
	// Braces runs from `{` to `}`.
	Braces source.Span
}

// Scenario is a sequence of runs. It is Broken if its steps are in doubt.
type Scenario struct {
	Decl
	Block
	// Braces runs from `{` to `}`.
	Braces source.Span
	// FromEmpty says that all balances start at 0.
	FromEmpty bool
	Vars      []*Var
	Runs      []*Run
}

// Var is `Type $Name` in a scenario's `vars`.
type Var struct {
	Decl
	Type Type
}

// Run is `run Script as Name with ...`. Its Name may be empty.
type Run struct {
	Decl
	Script     string
	ScriptSpan source.Span
	// With has one entry for each `$Name = Value`.
	With []*Let
	// Any is set for `run any of Any up to Times times sharing Sharing`, which has nothing else.
	Any, Sharing []Ref
	Times        int

	// when is the condition of a step that stands for part of such a run, and subject the index of what it runs.
	when    *Expr
	subject int
}

// Block holds declarations, each list in source order.
type Block struct {
	Lets        []*Let
	Fns         []*Fn
	Assumptions []*Assumption
	Properties  []*Property
}

// Decl is what all declarations share. Span runs from the keyword to the last token.
type Decl struct {
	source.Span
	Name     string
	NameSpan source.Span
	// Broken is set when the declaration, or a let or fn that it uses, has an error.
	Broken bool
}

// Let names an expression.
type Let struct {
	Decl
	Value *Expr
	// Except are the scripts that an invariant leaves out.
	Except []Ref
}

// Ref is a name that stands for something declared elsewhere.
type Ref struct {
	source.Span
	Name string
}

// Fn is a function known only through assumptions.
type Fn struct {
	Decl
	Params []Type
	Result Type
	// Body, over Binders, is set only on a copy that the prover has defined.
	Binders []*Binder
	Body    *Expr
}

// Assumption restricts the inputs. Its Name may be empty.
type Assumption struct {
	Decl
	Formula *Expr
}

// Property is a `prop`, or with Find a `find`.
type Property struct {
	Decl
	Find    bool
	Formula *Expr
	// By covers `by { ... }`, and is nowhere if there is none. Once checked,
	// Asserts share the Binders of Formula's outermost foralls.
	By      source.Span
	Asserts []*Assert
}

// Assert is one step of a `by` block.
type Assert struct {
	source.Span
	Formula *Expr
}
