package guide

import (
	"bytes"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The limits of a search for lost fields. Thousands of kinds may share one web of
// definitions, and each would otherwise search all of it. A Pod has about a thousand fields.
const (
	mostLostFields   = 50
	mostSharedFields = 2000
)

// inAPIVersion is the key of a Kubernetes kind under another apiVersion: batch/v1/CronJob for batch/v1beta1/CronJob.
func inAPIVersion(kind schema.Key, apiVersion string) schema.Key {
	kind.Name = apiVersion + "/" + kind.ShortName()
	return kind
}

// warningOfLostFields returns advice for a change that removes a Kubernetes kind's API version in favour of another: a
// sentence that names the fields which a manifest would lose if only its apiVersion were changed. It returns "" if
// there are no such fields, and for any other change.
func (c change) warningOfLostFields() string {
	if c.Subject.Kind != schema.KindKind || !c.removesOwner() || c.Change.Replacement == "" || c.upgrade == nil {
		return ""
	}

	successor := inAPIVersion(c.Subject, c.Change.Replacement)
	search := lostFieldSearch{
		before:   c.upgrade.Old,
		after:    c.upgrade.New,
		isEdited: c.upgrade.editedTypes(),
		compared: map[[2]*schema.Type]bool{},
	}
	search.compare(finding.Path{}, search.before.Part(c.Subject, schema.Body), search.after.Part(successor, schema.Body), 0)
	return phrase.LostFields(search.lost, search.isIncomplete)
}

// editedTypes returns the names of the types whose definitions differ in any byte between the two sides, and of the
// types that refer to those at any depth. The search for fields that a newer API version lacks can skip all other
// types. To be fast, it decodes no definition.
func (p schemaPair) editedTypes() map[string]bool {
	var edited []string
	holders := map[string][]string{}
	for key, was := range p.before.Entries {
		if key.Kind != schema.KindType {
			continue
		}
		if is := p.after.Entries[key]; is == nil || !bytes.Equal(was.Value.Raw, is.Value.Raw) {
			edited = append(edited, key.Name)
		}
		for _, held := range p.before.Mentions(was) {
			holders[held.Name] = append(holders[held.Name], key.Name)
		}
	}
	return withTheirHolders(edited, holders)
}

// lostFieldSearch walks two versions of a kind side by side, to find the fields that only the old one has.
type lostFieldSearch struct {
	before, after *schema.Schema
	// isEdited has the names of the types in which, or below which, anything differs between the sides.
	isEdited map[string]bool
	// compared has the pairs of objects that were entered, so that a type which holds itself ends the walk.
	compared map[[2]*schema.Type]bool
	// sharedFields counts the fields that were looked at in named definitions, which other kinds may use too.
	sharedFields int

	// lost has the dotted paths of the fields that were found.
	lost []string
	// isIncomplete says that a limit kept some fields from being looked at.
	isIncomplete bool
}

// compare walks the types at one path of a Kubernetes kind's old and new API version, and adds to s.lost each field, at
// any depth, that only the old one has. depth is the length of the path. It skips a new object without declared fields,
// which is taken to accept anything, and the status, which users do not write. If it reaches a limit on its work, it
// sets s.isIncomplete.
func (s *lostFieldSearch) compare(path finding.Path, oldType, newType *schema.Type, depth int) {
	was := s.before.Inner(oldType)
	is := s.after.Inner(newType)
	if len(is.Fields) == 0 || s.compared[[2]*schema.Type{was, is}] {
		return
	}
	s.compared[[2]*schema.Type{was, is}] = true

	isShared := oldType != nil && oldType.Innermost().Shape == schema.Named
	for _, field := range was.Fields {
		if depth == longestPath || len(s.lost) == mostLostFields || s.sharedFields > mostSharedFields {
			s.isIncomplete = true
			return
		}
		if isShared {
			s.sharedFields++
		}
		if depth == 0 && field.Name == "status" {
			continue
		}

		kept := is.Field(field.Name)
		if kept == nil {
			s.lost = append(s.lost, path.Child(field.Name).String())
		} else if s.mayLoseFields(field.Type, kept.Type) {
			s.compare(path.Child(field.Name), field.Type, kept.Type, depth+1)
		}
	}
}

// mayLoseFields reports whether a field's type in a kind's new API version might lack fields that its type in the old
// one has, so that the search has to descend into it. The two versions mostly share their definitions, such as
// ObjectMeta, and a shared one that was not edited loses nothing. A scalar is not descended into.
func (s *lostFieldSearch) mayLoseFields(oldType, newType *schema.Type) bool {
	was := oldType.Innermost()
	is := newType.Innermost()
	if was.Shape == schema.Named && is.Shape == schema.Named && was.Ref.Name == is.Ref.Name {
		return s.isEdited[was.Ref.Name]
	}
	return !is.IsScalar()
}
