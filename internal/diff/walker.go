package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// walker compares one subject with its counterpart, and notes each change it meets.
// What concerns other subjects too is left in its fields for the driver.
type walker struct {
	*comparison
	subject schema.Key
	// entry is the one that findings point into. Nil stands for the new side as a whole.
	entry *schema.Entry
	path  []string
	notes []*note
	err   error
	// usedBy lists who reaches the subject, when it is a shared type.
	usedBy []string
	// qualifier follows the name in every message: "(alpha)".
	qualifier string
	alpha     bool

	// reached names the types that both sides refer to at the same place.
	reached []string
	// explained names the old types whose loss a breaking finding already accounts for.
	explained   []string
	typeRenames []typePair
	moves       []dependencyMove
	// declared holds the notes on replacement marks that only describe what the provider does.
	declared []*note
	// retypedInState lists the paths whose values are stored differently in Terraform state.
	retypedInState []string
	// siblings indexes the fields of the objects in which a deprecation was looked up.
	siblings map[*schema.Type]map[string][]*schema.Field
}

type typePair struct{ old, new string }

func (c *comparison) newWalker(subject schema.Key, entry *schema.Entry) *walker {
	return &walker{comparison: c, subject: subject, entry: entry}
}

// decode is the entry's subject. After a failure it is empty, and the walker keeps the error.
func (w *walker) decode(entry *schema.Entry) *schema.Subject {
	return w.settle(entry.Subject())
}

// decodeOnce is decode for an entry that nothing is likely to need again, and so is not kept.
func (w *walker) decodeOnce(entry *schema.Entry) *schema.Subject {
	return w.settle(entry.Decode(entry))
}

func (w *walker) settle(subject *schema.Subject, err error) *schema.Subject {
	if err != nil {
		w.err = cmp.Or(w.err, err)
		return &schema.Subject{}
	}
	return subject
}

// site is the setting of the place that a walker has come to.
type site struct {
	at        *document.Place
	direction schema.Direction
	role      schema.Role
	// noun is what messages call the place. Empty means that the format and direction decide.
	noun string
	// before and after are the whole types of the field, which messages quote.
	before, after *schema.Type
	// absorbing says that a finding further out covers the renaming of the types inside.
	absorbing bool
	// use is what a Pulumi program does with the place.
	use use
	// entered is not nil inside another entry, where lines stay those of the field that led there.
	entered map[[2]*schema.Type]bool
}

func (s site) pointingAt(at *document.Place) site {
	if s.entered == nil && at != nil {
		s.at = at
	}
	return s
}

// note is a change seen in one part of a subject. Notes on the same change merge into one finding.
type note struct {
	Finding
	site site
	// onPresence puts the note among those on whether a field is there, whatever its rule. nowRequired says which way that went.
	onPresence, nowRequired bool
	// retypedIn lists the SDKs in which code stops compiling, though the rule may find that every value fits.
	retypedIn []schema.Language
}

func (w *walker) note(s site, rule RuleID, format string, args ...any) *note {
	n := &note{Finding: Finding{Rule: rule, Path: strings.Join(w.path, "."), Direction: s.direction, Role: s.role}, site: s}
	n.Wording.Change = fmt.Sprintf(format, args...)
	n.Severity = rule.Row().Severity(s.direction)
	n.site.before, n.site.after, n.site.entered = nil, nil, nil // Or the note would keep them in memory.
	w.notes = append(w.notes, n)
	return n
}

// within runs visit with one more name on the path.
func (w *walker) within(name string, visit func()) {
	w.path = append(w.path, name)
	visit()
	w.path = w.path[:len(w.path)-1]
}

// explain records that the types inside t may vanish without a finding of their own.
func (w *walker) explain(t *schema.Type) {
	t.EachNamed(func(name string) { w.explained = append(w.explained, name) })
}

// aspect is what a note is about. Of the notes on one aspect of one path, the worst stands for all.
func (n *note) aspect() string {
	if n.onPresence {
		return "presence"
	}
	switch n.Rule {
	case PropertyAdded, RequiredInputAdded, ReplacingInputAdded, InputRequired, InputOptional, OutputRequired, OutputOptional:
		return "presence"
	case TypeChanged, TypeWidened, TypeNarrowed, SDKTypeChanged, CardinalityChanged:
		return "type"
	case PropertyRemoved, PropertyRenamed, Deprecated:
		return string(n.Rule)
	case CRDRefused:
		// Each refusal is a finding, or a waiver for the first would hide the second. Those of cost share a cause, and are one.
		return string(n.Rule) + n.Wording.Change + cmp.Or(n.Cause, n.Evidence.Answer)
	}
	return string(n.Rule) + n.Wording.Predicate() + n.Before + n.After
}

// absorb merges other, a later note on the same aspect, into n.
func (n *note) absorb(other *note) {
	switch {
	case other.site.role == schema.StateInputs && n.site.role != schema.StateInputs && (n.Rule == other.Rule || n.Rule == OutputRequired):
		// State inputs mirror the outputs, and make nothing an input.
	case n.Rule == other.Rule:
		n.Direction = n.Direction.With(other.Direction)
		n.Severity = n.Rule.Row().Severity(n.Direction)
		n.Languages, n.retypedIn = EitherLanguages(n.Languages, other.Languages), lists.Union(n.retypedIn, other.retypedIn...)
	case other.Rule == OutputOptional && (n.Rule == InputOptional || n.Rule == SDKTypeChanged):
		*n = *other
		n.Wording.Change += ", as the input is no longer required"
	case !n.Severity.AtLeast(other.Severity):
		*n = *other
	}
}

func (w *walker) findings() []Finding {
	if len(w.notes) == 0 {
		return nil
	}
	type identity struct {
		path, aspect string
		listInput    bool
	}
	var merged []*note
	first := map[identity]*note{}
	for _, n := range w.notes {
		id := identity{n.Path, n.aspect(), n.site.role == schema.ListInputs}
		if earlier := first[id]; earlier != nil {
			earlier.absorb(n)
			continue
		}
		first[id], merged = n, append(merged, n)
	}
	inValue, inAnnex := w.locators()
	findings := make([]Finding, 0, len(merged))
	for _, n := range merged {
		n.judgeBySDKs()
		finding, locator := n.Finding, inValue
		if n.site.role == schema.Config {
			locator = inAnnex
		}
		finding.SubjectKind, finding.Subject, finding.Provider, finding.Alpha = w.subject.Kind, w.subject.Name, w.subject.Provider, w.alpha
		finding.Status = w.is(schema.CRD) && w.subject.Kind != schema.KindCRD && strings.HasPrefix(n.Path+".", "status.")
		finding.UsedBy = slices.Clip(w.usedBy)
		n.Wording.Noun, n.Wording.Name, n.Wording.Qualifier = w.noun(n), cmp.Or(n.Path, w.subject.Name), w.qualifier
		finding.Word(n.Wording)
		finding.EnsureCause()
		if finding.File, finding.Line = locator.Find(n.site.at).Position(); finding.Line == 0 {
			finding.File, finding.Line = w.new.Root.Position()
			finding.InOld = false
		}
		findings = append(findings, finding)
	}
	return findings
}

func (w *walker) locators() (inValue, inAnnex *document.Locator) {
	if w.entry == nil {
		return w.new.Root.Locator(), nil
	}
	return document.NewLocator(w.entry.Value), document.NewLocator(w.entry.Annex)
}

var roleNouns = map[schema.Role]string{schema.StateInputs: "state input", schema.ListInputs: "list input", schema.Config: "config variable"}

func (w *walker) noun(n *note) string {
	switch {
	case n.site.noun != "":
		return n.site.noun
	case n.Path == "":
		return w.subject.Kind.Noun()
	case w.isKubernetes():
		return "field"
	case roleNouns[n.site.role] != "":
		return roleNouns[n.site.role]
	case n.Direction == schema.Input, n.Direction == schema.Output:
		return string(n.Direction)
	}
	return "property"
}
