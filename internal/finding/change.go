package finding

import (
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Change is what happened at a finding's place.
type Change struct {
	Statement
	// Remarks follow from the statement, or add to it: that a renamed resource has an alias, for example.
	Remarks []Statement
	// Qualifier, unless nil, tells the place from others of its name: that it is in an alpha version, for example.
	Qualifier *Statement
	// Common, unless nil, is true of the cause as a whole, where the statements of its findings all differ:
	// each says that one resource was renamed, and Common that their module moved.
	Common *Statement

	// Before and After hold a long text that was edited, such as a pattern or a CEL rule.
	Before, After string
	// RuleMessage is what a new or edited CEL rule tells those whom it refuses. It is empty if the rule has no fixed message.
	RuleMessage string
	// Migration, unless nil, says how a CRD's new stored version differs from the old one. Only changelogs and guides ask for it.
	Migration *Migration

	// Replacement is what to use instead of something that was removed, renamed or deprecated.
	Replacement string
	// IsReplacementStated says that the config names the replacement under "renames", so that it is no guess.
	IsReplacementStated bool
	// Deprecation is the schema's own deprecation message.
	Deprecation string
	// WasDeprecated says that what was removed had been deprecated on the old side.
	WasDeprecated bool
	// Unannounced says that the schema could have deprecated what it removed, and had not.
	Unannounced bool
	// LosesState says that this change harms state although its rule need not, as a rename without an alias does.
	LosesState bool
	// WasUnchecked says that a Terraform attribute which is now validated took any value before.
	WasUnchecked bool
}

// Migration is what users have to mind when they move their manifests from one version of a CRD to another.
type Migration struct {
	From, To string
	// Differences is never empty. They are not among the release's findings, and count for nothing.
	Differences []*Finding
}

// Statement is one thing that is true of a change, as a form and the facts that fill it in:
//
//	Statement{Form: LimitLowered, About: Name("maximum"), Old: Limit{Value: 10}, New: Limit{Value: 5}}
type Statement struct {
	// Form is empty for what the finding's rule usually finds, which the rule's row words.
	Form Form
	// About is the aspect of the place that changed, where the form leaves that open.
	About Fact
	// Old and New are nil where a side has no such thing.
	Old, New Fact
}

// Fill replaces the slots {about}, {old} and {new} in a template with a statement's facts, each formatted by write. The
// slot {s} becomes a plural "s" if the new fact, or else the old one, is plural. For example, "lost the value{s} {old}"
// may become "lost the values a and b". Both sentences and keys are made this way.
func Fill[Text ~string](s Statement, template string, write func(Fact) Text) Text {
	var filled Text
	for {
		before, rest, hasSlot := strings.Cut(template, "{")
		filled += Text(before)
		if !hasSlot {
			return filled
		}

		slot, after, _ := strings.Cut(rest, "}")
		switch slot {
		case "about":
			filled += write(s.About)
		case "old":
			filled += write(s.Old)
		case "new":
			filled += write(s.New)
		case "s":
			if isPlural(s.New) || s.New == nil && isPlural(s.Old) {
				filled += "s"
			}
		default:
			panic("a template has the unknown slot {" + slot + "}")
		}
		template = after
	}
}

// isPlural reports whether a noun that goes with the fact takes a plural ending.
func isPlural(fact Fact) bool {
	switch fact := fact.(type) {
	case Names:
		return len(fact) > 1
	case Values:
		return len(fact) > 1
	case Count:
		return fact != 1
	}
	return false
}

// Quoted returns the names and values that a finding's sentence mentions, such as a new name or a default. The changelog
// check uses them to recognise the words of a note that describes the finding. For a finding from a saved report, they
// are the code spans of its saved words.
func (f *Finding) Quoted() []string {
	if f.Saved != nil {
		return slices.Concat(f.Saved.Qualifier.Code(), f.Saved.Change.Code(), f.Saved.Common.Code())
	}

	statements := append([]Statement{f.Change.Statement}, f.Change.Remarks...)
	for _, optional := range []*Statement{f.Change.Qualifier, f.Change.Common} {
		if optional != nil {
			statements = append(statements, *optional)
		}
	}

	var quoted []string
	for _, statement := range statements {
		quoted = slices.Concat(quoted, quotedIn(statement.About), quotedIn(statement.Old), quotedIn(statement.New))
	}
	return quoted
}

// quotedIn lists the names and values in a fact. Numbers and terms of the format have none.
func quotedIn(fact Fact) []string {
	switch fact := fact.(type) {
	case Name:
		return []string{string(fact)}
	case Reworded:
		return []string{fact.Name}
	case Value:
		return []string{string(fact)}
	case Names:
		return fact
	case Values:
		return fact
	case Choices:
		return fact.Values
	case Paths:
		return fact.Dotted
	case Target:
		return []string{fact.Name, fact.Package}
	case Type:
		var names []string
		fact.EachNamed(func(name string) { names = append(names, name) })
		return names
	}
	return nil
}

// HasRemark reports whether the finding has a remark of a certain form. A remark is a further statement about the
// change, such as StateMoves, which says that the provider moves a removed resource's state to its successor.
func (f *Finding) HasRemark(form Form) bool {
	return slices.ContainsFunc(f.Change.Remarks, func(remark Statement) bool { return remark.Form == form })
}

// IsUpstream reports whether Kubernetes itself made the change, to a type that a CRD embeds.
func (f *Finding) IsUpstream() bool { return f.Upstream != "" }

// IsToldAsCommon reports whether a report describes the finding's cause with one sentence that all its findings share,
// such as "the module moved, with an alias", in place of each finding's own sentence and remarks. An upstream change
// never is: its shared "follows Kubernetes 1.31" does not say what changed, and only heads the findings' own sentences.
func (f *Finding) IsToldAsCommon() bool {
	switch {
	case f.IsUpstream():
		return false
	case f.Saved != nil:
		// A finding from a saved report has only its words, and no statements.
		return f.Saved.Common.String() != ""
	}
	return f.Change.Common != nil
}

// Instead returns the replacement for something that was removed or deprecated, which a sentence appends as "; use NAME".
// It returns "" if there is none, or if the sentence already names it, as that of a rename does.
func (f *Finding) Instead() string {
	switch {
	case f.Saved != nil:
		return f.Saved.Instead
	case f.Rule.Is(Removal|Gone|Deprecation) && !f.Rule.Is(Rename):
		return f.Change.Replacement
	}
	return ""
}

// Fact is a value in a statement. It has one of the types below.
type Fact interface{ implementsFact() }

// The facts that are one name or value.
type (
	// Name is an identifier, or another scrap of code: a field, a token, an API version.
	Name string
	// Reworded is a scrap of code that people now read otherwise than the Key which released cause IDs hold.
	Reworded struct{ Key, Name string }
	// Word is a value of the schema that a sentence does not set as code: a version, a release, or a nesting mode.
	Word string
	// Value is canonical JSON, such as a default.
	Value string
	// Count is a whole number, such as a state version.
	Count uint64
	// Duration is a length of time, such as a timeout.
	Duration time.Duration
	// Limit is a bound on a number or a length. An exclusive one does not admit its own value.
	Limit struct {
		Value       float64
		IsExclusive bool
	}
	// Type is the whole type of a field.
	Type struct{ *schema.Type }
	// Label tells one of a user's Kubernetes objects from the others.
	Label struct {
		// Name is the object's namespace/name, and Template the Helm template that rendered it. Either may be empty.
		Name, Template string
		// Via is as in Hit.
		Via text.Rich
	}
	// Target is what a reference leads to, where its name alone would not tell it from another.
	Target schema.Reference
)

// The facts that are lists.
type (
	// Names lists identifiers.
	Names []string
	// Values lists values in canonical JSON, such as those of an enum.
	Values []string
	// Choices is Values for a list that is told whole, however long it is. IsAny says that one of them is meant.
	Choices struct {
		Values []string
		IsAny  bool
	}
	// Languages lists Pulumi SDKs.
	Languages []schema.Language
	// Paths lists the fields that a provider's answer depends on.
	Paths struct {
		Dotted []string
		// IsAny says that they are alternatives, of which one is enough.
		IsAny bool
		// Shown, unless 0, is how many of them matter enough to be named.
		Shown int
	}
)

// These empty methods mark the types that are a Fact, so that no other value can be put into a statement.
func (Name) implementsFact()      {}
func (Reworded) implementsFact()  {}
func (Term) implementsFact()      {}
func (Word) implementsFact()      {}
func (Value) implementsFact()     {}
func (Count) implementsFact()     {}
func (Duration) implementsFact()  {}
func (Limit) implementsFact()     {}
func (Type) implementsFact()      {}
func (Label) implementsFact()     {}
func (Target) implementsFact()    {}
func (Names) implementsFact()     {}
func (Values) implementsFact()    {}
func (Choices) implementsFact()   {}
func (Languages) implementsFact() {}
func (Paths) implementsFact()     {}

// DefaultChange returns the statement that a field's default was added, removed or replaced. before and after are the
// defaults as JSON, and "" means no default.
func DefaultChange(before, after string) Statement {
	switch {
	case before == "":
		return Statement{Form: DefaultAdded, New: Value(after)}
	case after == "":
		return Statement{Form: DefaultRemoved, Old: Value(before)}
	}
	return Statement{Form: DefaultReplaced, Old: Value(before), New: Value(after)}
}

// Retyping returns the statement that a field's type changed from before to after. If both refer to named types with the
// same short name, that would read "from Rule to Rule". The statement then holds what does differ: their full tokens, or
// else their kinds and packages.
func Retyping(form Form, before, after *schema.Type) Statement {
	was := before.Innermost().Ref
	is := after.Innermost().Ref
	switch {
	case was == nil || is == nil || keyOfType(before) != keyOfType(after):
		return Statement{Form: form, Old: Type{before}, New: Type{after}}
	case was.Name != is.Name:
		return Statement{Form: form, Old: Name(was.Name), New: Name(is.Name)}
	}
	return Statement{Form: form, Old: Target(*was), New: Target(*is)}
}

// Saved is what a saved report has in place of a finding's statements: the sentence that it was written with.
type Saved struct {
	// Message is the whole sentence. The oldest reports have none of the parts below.
	Message string

	Noun, Name                string
	Qualifier, Change, Common text.Rich
	Instead                   string

	IsDefect bool
}
