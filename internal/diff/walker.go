package diff

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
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
	// qualifier, unless nil, tells the subject from others of its name in every finding.
	qualifier *finding.Statement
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
	// element is the sort of thing at the place. Where it is not set, the format and the direction decide.
	element finding.Element
	// before and after are the whole types of the field, which findings hold.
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
