package entry

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// changes is all the findings of a release, indexed. The entry for one finding depends on the others:
// a field that was removed is not also called deprecated, and a new field may be offered in its place.
type changes struct {
	// findings is a copy of the caller's, in which each has its cause.
	findings []finding.Finding

	// gone is the set of places that were removed or renamed.
	gone map[finding.Place]bool
	// replacements is the set of fields that a finding names as the replacement of another.
	replacements map[finding.Place]bool
	// renames has the new name of each subject that was renamed.
	renames map[schema.Key]schema.Key
	// additions has the new subjects and optional fields, among which a successor of what was removed is looked for.
	additions map[additionKey][]*finding.Finding
	// changedKinds is the set of Kubernetes kinds, such as CronJob, of which an existing version has changed or gone.
	changedKinds map[string]bool
}

// newChanges indexes a copy of a release's findings, for writing their changelog entries. The index is needed because
// one finding's entry depends on the others: a removed field is not also called deprecated, and a new field may be
// suggested in its place.
func newChanges(findings []finding.Finding) *changes {
	c := &changes{
		findings:     slices.Clone(findings),
		gone:         map[finding.Place]bool{},
		replacements: map[finding.Place]bool{},
		renames:      mention.Renames(findings),
		additions:    map[additionKey][]*finding.Finding{},
		changedKinds: map[string]bool{},
	}
	for i := range c.findings {
		c.findings[i].EnsureCause()
		c.index(&c.findings[i])
	}
	return c
}

// index adds one finding to the lookup tables that are consulted when other findings' changelog entries are written.
// They record which places were removed or renamed, which Kubernetes kinds changed, what was added (a possible successor
// of something removed), and which fields are named as the replacement of another.
func (c *changes) index(f *finding.Finding) {
	place := mention.PlaceOf(f)
	if f.Rule.Is(finding.Gone | finding.Rename) {
		c.gone[place] = true
	}
	isKubernetesKind := f.Subject.Kind == schema.KindKind
	if isKubernetesKind && !f.Rule.Is(finding.Feature) {
		c.changedKinds[f.Subject.ShortName()] = true
	}

	switch {
	case f.Rule.Is(finding.Feature | finding.Optional):
		key := additionKeyOf(place)
		c.additions[key] = append(c.additions[key], f)
	case f.Change.Replacement != "" && !f.Path.IsEmpty():
		c.replacements[place.Parent().In(f.Change.Replacement)] = true
	}
}

// placeAfterUpgrade returns the place that a finding's changelog entry should name. For a field of a subject that this
// release renames, that is the field under the subject's new name, where users will find it. A change to the subject
// itself keeps the old name, since its entry has to say what was renamed.
func (c *changes) placeAfterUpgrade(f *finding.Finding) finding.Place {
	place := mention.PlaceOf(f)
	if renamed, ok := c.renames[place.Subject]; ok && !f.Path.IsEmpty() {
		place.Subject = renamed
	}
	return place
}
