package engine

import (
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/source"
)

// Result is one thing that a run has to say: a *Problem, a *Listed script, a *Finding, a *Verdict,
// an *Assumption, a *Guarantee, a *Condition or an *Undecided question.
type Result interface {
	// Counts gives what it adds to the exit code.
	Counts() Grade
	// Diagnostics are its squiggles, if it needs attention.
	Diagnostics() []source.Diagnostic
}

// Results are those of proving a subject, or of auditing a ledger. A baseline marks them, and each format renders them.
type Results struct {
	// Path is that of the scripts, or the name of the ledger.
	Path string
	List []Result
	// Ledger is nil unless they are an audit's.
	Ledger *project.Ledger
	// Files are those that were checked, and Coverage says where the lack of a fault means that there is none.
	Files    []string
	Coverage Coverage

	// These are for a subject. Accounts and Assets are those of all its scripts, with repeats.
	Subject          project.Subject
	Runtimes         []props.Runtime
	Accounts, Assets []*props.Expr
	Survey           prover.Survey

	// These are for a ledger. Families are its accounts by shape, as "@orders:*:escrow".
	Families []string
	Flows    []audit.Flow
	// Elsewhere counts the results that are about files which were not asked for.
	Elsewhere int
	// InTests counts the scripts of the tests and fixtures that the run left out.
	InTests int
	// Transient says that another try may decide more.
	Transient bool
}

// All gives the results of one kind, in order.
func All[Kind Result](r *Results) (all []Kind) {
	for _, each := range r.List {
		if result, ok := each.(Kind); ok {
			all = append(all, result)
		}
	}
	return all
}

// With adds some problems.
func (r *Results) With(problems ...source.Diagnostic) *Results {
	for _, problem := range problems {
		r.List = append(r.List, &Problem{problem})
	}
	return r
}

// Listing gives results that only list some scripts.
func Listing(entries []*project.Entry) *Results {
	results := &Results{}
	for _, entry := range entries {
		results.List = append(results.List, new(listing(entry, entry.Name)))
	}
	return results
}

// Grade is the worst that applies.
func (r *Results) Grade() (grade Grade) {
	for _, each := range r.List {
		grade = max(grade, each.Counts())
	}
	return grade
}

// Diagnostics gives those of all the results.
func (r *Results) Diagnostics() (diagnostics []source.Diagnostic) {
	for _, each := range r.List {
		diagnostics = append(diagnostics, each.Diagnostics()...)
	}
	return diagnostics
}

// Errors are the problems that refuse some input.
func (r *Results) Errors() (errors source.BadInput) {
	for _, problem := range All[*Problem](r) {
		if problem.Severity == source.Error {
			errors = append(errors, problem.Diagnostic)
		}
	}
	return errors
}

// Copy gives results that can be marked while these stay as they are.
func (r *Results) Copy() *Results {
	copied := *r
	copied.List = slices.Clone(r.List)
	for i, each := range copied.List {
		switch result := each.(type) {
		case *Listed:
			copied.List[i] = new(*result)
		case *Finding:
			copied.List[i] = new(*result)
		case *Verdict:
			copied.List[i] = new(*result)
		case *Guarantee:
			copied.List[i] = new(*result)
		case *Undecided:
			copied.List[i] = new(*result)
		}
	}
	return &copied
}

// Show leaves out what is about other files than some. What is assumed stays: the scripts, guarantees and conditions.
func (r *Results) Show(isShown func(path string) bool) {
	r.Files = slices.DeleteFunc(slices.Clone(r.Files), func(path string) bool { return !isShown(path) })
	r.List = slices.DeleteFunc(r.List, func(each Result) bool {
		var at source.Span
		switch result := each.(type) {
		case *Problem:
			at = result.Span
		case *Finding:
			at = result.Span
		case *Undecided:
			if result.Members != nil {
				at = result.Span
			}
		}
		isElsewhere := at.File != nil && !isShown(at.File.Path)
		if isElsewhere {
			r.Elsewhere++
		}
		return isElsewhere
	})
}

// Problem is about the texts or the assumptions.
type Problem struct{ source.Diagnostic }

// CodeNothingToCheck is that of the warning that a run had no properties to prove, or no ledger to audit.
const CodeNothingToCheck = "no-properties"

// Counts is Refused for an error.
func (p *Problem) Counts() Grade {
	if p.Severity == source.Error {
		return Refused
	} else if p.Code == CodeNothingToCheck {
		return Inconclusive
	}
	return Passed
}

// Diagnostics gives the problem itself.
func (p *Problem) Diagnostics() []source.Diagnostic { return []source.Diagnostic{p.Diagnostic} }

// CodeUnread is that of the warning on a script that was not read.
const CodeUnread = "unread"

// Listed is a script of the inventory, with what became of it.
type Listed struct {
	Name   string
	Status project.Status
	// Span is in the real file, and Reason says why the script is not read.
	Span   source.Span
	Reason string
	// Texts has one for each variant, and none for what a file's errors may hide.
	Texts []project.Script
	// IsExample marks one that reaches no ledger. HasError says that a problem reports the reason already.
	IsExample, HasError bool
	Standing
	id project.ScriptID
}

func listing(entry *project.Entry, name string) Listed {
	return Listed{
		Name:   name,
		Status: entry.Status,
		Span:   entry.Span,
		Reason: entry.Reason,
		Texts:  entry.Texts,
		id:     entry.ID(),
	}
}

// Identity is the same wherever one run lists the script.
func (l *Listed) Identity() project.ScriptID { return l.id }

// IsGap reports whether the script was not read, and may reach a ledger.
func (l *Listed) IsGap() bool { return l.Status == project.Unread && !l.IsExample }

// Counts is Inconclusive for a gap that is not accepted.
func (l *Listed) Counts() Grade {
	if l.IsGap() && !l.Accepted {
		return Inconclusive
	}
	return Passed
}

// Diagnostics has a warning for a gap, and a note for an example that was not read.
func (l *Listed) Diagnostics() []source.Diagnostic {
	if l.Status != project.Unread || l.HasError {
		return nil
	}
	d := source.Diagnostic{
		Span:     l.Span.Heading(),
		Severity: source.Warning,
		Code:     CodeUnread,
		Message:  l.Name + " is not read: " + l.Reason,
	}
	if l.IsExample {
		d.Severity = source.Information
	}
	return []source.Diagnostic{l.quieted(d)}
}

// Guarantee is an invariant that was inferred, and proved of the scripts that were read.
type Guarantee struct {
	audit.Guarantee
	// Assumes are what it takes for granted.
	Assumes []string
	// Read counts the scripts that it was proved of.
	Read int
	Standing
	whole project.Whole
}

// Holds reports whether it is true of the ledger, which needs every script to have been read.
func (g *Guarantee) Holds() bool { return g.whole.Holds() }

// Sentence says what holds, and if that is not known of the ledger, for which scripts.
func (g *Guarantee) Sentence() string {
	if g.Holds() {
		return g.Says
	}
	return withoutStop(g.Says) + ": this " + holdsFor(g.Read) + "."
}

// Counts is Inconclusive unless it holds, or all that was not read is accepted.
func (g *Guarantee) Counts() Grade {
	if g.Holds() || g.Accepted {
		return Passed
	}
	return Inconclusive
}

// Diagnostics has none: the scripts that were not read have theirs.
func (*Guarantee) Diagnostics() []source.Diagnostic { return nil }

// Assumption is one that valid verdicts rest on, or that an audit looked for faults under. Nothing checks it.
type Assumption struct {
	source.Span
	Formula string
	// Verdicts names those verdicts, or else Scripts those that were audited.
	Verdicts, Scripts []string
}

// Counts is Passed.
func (*Assumption) Counts() Grade { return Passed }

// Diagnostics has none.
func (*Assumption) Diagnostics() []source.Diagnostic { return nil }

// Condition is one that callers must ensure.
type Condition struct{ audit.Condition }

// Counts is Passed.
func (*Condition) Counts() Grade { return Passed }

// Diagnostics has none: its finding has one.
func (*Condition) Diagnostics() []source.Diagnostic { return nil }

// Undecided is a question that an audit left open.
type Undecided struct {
	audit.Question
	// Members has its script, or is nil if it is about the whole ledger.
	Members Scripts
	Standing
}

// Counts is Inconclusive unless it is accepted.
func (u *Undecided) Counts() Grade {
	if u.Accepted {
		return Passed
	}
	return Inconclusive
}

// Diagnostics has a warning.
func (u *Undecided) Diagnostics() []source.Diagnostic {
	return []source.Diagnostic{u.quieted(doubt(u.Span.Heading().Outer(), u.Sentence))}
}
