package diff

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// walker compares one subject with its counterpart on the other side, and notes each change that it meets.
// The package's comment follows one walk from the subject down to a note.
type walker struct {
	*comparison
	// subject is the one that the findings are about. After a rename it has the old name.
	subject schema.Key
	// entry is the one whose lines the findings point at. Nil stands for the new side as a whole.
	entry *schema.Entry
	// path has the names of the fields that lead from the subject to where the walker is.
	path  []string
	notes []*note
	// err is the first failure to decode an entry. The walk goes on, and the driver then fails.
	err error

	// usedBy names the resources, functions or kinds that use the subject, when it is a shared type.
	usedBy []string
	// qualifier, unless nil, tells the subject from others of its name in every finding.
	qualifier *finding.Statement
	// isAlpha says that only alpha API versions have the subject.
	isAlpha bool

	// The next five concern other subjects too, so the walker leaves them for the driver.

	// reachedTypes names the types that both sides refer to at the same place. The walker has not looked into them.
	reachedTypes []string
	// explainedTypes names the old types whose removal one of the walker's findings would account for.
	explainedTypes []string
	// typeRenames has the types that a field refers to by a new name.
	typeRenames []namePair
	// dependencyMoves has the references that name another version of another package.
	dependencyMoves []dependencyMove
	// replacementMarks has the notes on properties that newly say that the provider replaces their resource.
	replacementMarks []*note

	// retypedInState lists the paths whose values Terraform's state stores in another way.
	retypedInState []string
	// fieldsByLooseName is the cache of fieldsNamedLike.
	fieldsByLooseName map[*schema.Type]map[string][]*schema.Field
}

// namePair is an earlier name and a later one, of a type or of a CRD's version.
type namePair struct{ old, new string }

// newWalker makes a walker whose findings are about a subject, and point at the lines of an entry.
func (c *comparison) newWalker(subject schema.Key, entry *schema.Entry) *walker {
	return &walker{comparison: c, subject: subject, entry: entry}
}

// decode gives an entry's subject, which the entry keeps for later callers. A malformed entry gives an empty
// subject, and the walker keeps the error.
func (w *walker) decode(entry *schema.Entry) *schema.Subject {
	return w.subjectOrEmpty(entry.Subject())
}

// decodeUncached is decode for an entry that nothing is likely to need again. Not keeping its subject saves memory.
func (w *walker) decodeUncached(entry *schema.Entry) *schema.Subject {
	return w.subjectOrEmpty(entry.Decode(entry))
}

// subjectOrEmpty takes the outcome of decoding an entry. After a failure it keeps the error for the driver,
// and gives an empty subject, so that the steps of a walk need no error handling.
func (w *walker) subjectOrEmpty(subject *schema.Subject, err error) *schema.Subject {
	if err != nil {
		w.err = cmp.Or(w.err, err)
		return &schema.Subject{}
	}
	return subject
}

// within runs visit with a field's name added to the walker's path, so that the notes it makes are about that field.
func (w *walker) within(name string, visit func()) {
	w.path = append(w.path, name)
	visit()
	w.path = w.path[:len(w.path)-1]
}

// explainTypesIn records that the named types which an old type refers to need no finding of their own if they are gone.
// When a property is removed along with its type, users are told only of the property.
func (w *walker) explainTypesIn(t *schema.Type) {
	t.EachNamed(func(name string) { w.explainedTypes = append(w.explainedTypes, name) })
}

// inAlpha qualifies the changes that only alpha versions have.
var inAlpha = &finding.Statement{Form: finding.InAlpha}

// markAlpha makes all the walker's findings say that only alpha API versions are affected.
func (w *walker) markAlpha() {
	w.isAlpha = true
	w.qualifier = inAlpha
}
