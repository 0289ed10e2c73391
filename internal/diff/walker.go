package diff

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// walker compares one subject with its counterpart on the other side, and notes each change that it meets.
// The package's comment follows one walk from the subject down to a finding.
type walker struct {
	*comparison
	// subject is the one that the findings are about. After a rename it has the old name.
	subject schema.Key
	// entry is the one whose lines the findings point at. Nil stands for the new side as a whole.
	entry *schema.Entry
	// path has the names of the fields that lead from the subject to where the walker is.
	path   []string
	drafts []*draft
	// err is the first failure to decode an entry. The walk goes on, and the driver then fails.
	err error

	// usedBy names the resources, functions or kinds that use the subject, when it is a shared type.
	usedBy []string
	// qualifier, unless nil, tells the subject from others of its name in every finding.
	qualifier *finding.Statement
	// isAlpha says that only alpha API versions have the subject.
	isAlpha bool
	// release is set where the subject is a version of a CRD that both sides have.
	release *release

	// The next five concern other subjects too, so the walker leaves them for the driver.

	// reachedTypes names the types that both sides refer to at the same place. The walker has not looked into them.
	reachedTypes []string
	// explainedTypes names the old types whose removal one of the walker's findings would account for.
	explainedTypes []string
	// typeRenames has the types that a field refers to by a new name.
	typeRenames []namePair
	// dependencyMoves has the references that name another version of another package.
	dependencyMoves []dependencyMove
	// replacementMarks has the drafts on properties that newly say that the provider replaces their resource.
	replacementMarks []*draft

	// These are the declarations of the subject in two Terraform providers' sources. Either is nil where it is not known.
	oldDeclarations, newDeclarations *declared.Subject
	// isUpgraded says that a state upgrader runs on the way from the old release to the new.
	isUpgraded bool
	// retypedInState lists the paths whose values Terraform's state stores in another way.
	retypedInState []string
	// fieldsByLooseName is the cache of fieldsNamedLike.
	fieldsByLooseName map[*schema.Type]map[string][]*schema.Field
}

// namePair is an earlier name and a later one, of a type or of a CRD's version.
type namePair struct{ old, new string }

// newWalker returns a walker for one subject. Its findings show the file and lines of entry, or of the new schema's
// root if entry is nil.
func (c *comparison) newWalker(subject schema.Key, entry *schema.Entry) *walker {
	return &walker{comparison: c, subject: subject, entry: entry}
}

// decode returns the decoded form of an entry, which the entry caches. If the entry is malformed, it records the error
// in the walker and returns an empty subject, so that callers need no error handling.
func (w *walker) decode(entry *schema.Entry) *schema.Subject {
	return w.subjectOrEmpty(entry.Subject())
}

// decodeUncached decodes an entry like decode, but does not cache the result. That saves memory for an entry that is
// unlikely to be needed again.
func (w *walker) decodeUncached(entry *schema.Entry) *schema.Subject {
	return w.subjectOrEmpty(entry.Decode(entry))
}

// subjectOrEmpty returns the result of decoding an entry. If decoding failed, it records the walker's first error for
// the driver to return, and returns an empty subject, so that the steps of a walk need no error handling.
func (w *walker) subjectOrEmpty(subject *schema.Subject, err error) *schema.Subject {
	if err != nil {
		w.err = cmp.Or(w.err, err)
		return &schema.Subject{}
	}
	return subject
}

// within calls visit with a field's name appended to the walker's path, so that the findings noted meanwhile are about
// that field.
func (w *walker) within(name string, visit func()) {
	w.path = append(w.path, name)
	visit()
	w.path = w.path[:len(w.path)-1]
}

// suppressRemovalOfTypesIn records that the named types which an old type refers to need no separate finding if they were
// removed. For example, when a property is removed along with its type, users are told only of the property.
func (w *walker) suppressRemovalOfTypesIn(t *schema.Type) {
	t.EachNamed(func(name string) { w.explainedTypes = append(w.explainedTypes, name) })
}

// inAlpha qualifies the changes that only alpha versions have.
var inAlpha = &finding.Statement{Form: finding.InAlpha}

// markAlpha makes all the walker's findings say that only alpha API versions are affected.
func (w *walker) markAlpha() {
	w.isAlpha = true
	w.qualifier = inAlpha
}
