package diff

import (
	"cmp"
	"iter"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// because sets the finding's cause to a hash of parts, instead of the default that its rule, place and facts give.
// Findings with equal parts share a cause, even in different subjects. For example, this makes a removed resource and
// its removed data source count as one edit:
//
//	d.because("removed", resourceFamily(side, key))
//
// Waivers hold a hash of the parts, so those must not change.
func (d *draft) because(parts ...string) *draft {
	d.Cause = finding.CauseID(parts...)
	return d
}

// sharingCause groups this finding into one cause with all others that are given the same statement, and keeps the
// statement as the description of that cause. For example, fifty findings of renamed resources may share the statement
// that their module moved.
func (d *draft) sharingCause(common finding.Statement) {
	d.Change.Common = &common
	d.because(common.Key())
}

// sharingCauseOfVersion groups the finding on a removed Kubernetes kind into one cause with the other kinds that were
// removed from the same API version, since dropping a version is one edit. That applies only if another version still
// serves the kind. A kind with no replacement is a separate loss, and keeps a separate cause.
func (d *draft) sharingCauseOfVersion(kind schema.GroupVersionKind) *draft {
	if d.Change.Replacement == "" {
		return d
	}
	return d.because(string(d.Rule), kind.APIVersion())
}

// resourceFamily returns a key that is the same for a resource and for the data source or function that reads it. Maintainers
// edit those together, so the key is used to group their findings into one cause. In Terraform they have the same name.
// In Pulumi, acme:storage/queue:Queue and acme:storage/getQueue:getQueue both give "storage queue".
func resourceFamily(side *schema.Schema, key schema.Key) string {
	if side.Format != schema.Pulumi {
		return key.Provider + " " + key.Name
	}

	name := memberName(key)
	if key.Kind != schema.KindResource {
		name = strings.TrimPrefix(name, "get")
	}
	return moduleOf(side, key) + " " + normalisedName(name)
}

// presenceEdit is a property that became required, or optional, somewhere in a family of Pulumi subjects.
type presenceEdit struct {
	family, propertyStem string
	presence             presenceChange
}

// shareCausesOfPresence makes one cause of a Pulumi input and an output of the same name that both became required, or
// both optional, in a resource or in the function that reads it. For example, if Queue starts to require the input
// "size" and getQueue starts to always return it, that is one edit. The output's finding takes the input's cause.
func (c *comparison) shareCausesOfPresence(walkers []*walker) {
	causeOfInput := map[presenceEdit]string{}
	for edit, input := range c.presenceEdits(walkers, schema.Input) {
		causeOfInput[edit] = input.Cause
	}
	for edit, output := range c.presenceEdits(walkers, schema.Output) {
		output.Cause = cmp.Or(causeOfInput[edit], output.Cause)
	}
}

// presenceEdits yields the draft findings on Pulumi properties that became required or optional in the given direction.
// Each comes with a key that is equal for the same edit to a resource and to the function that reads it, so that the
// caller can give them one cause. Findings of the rule input-optional are skipped: they are harmless, and a breaking
// change should not take their cause.
func (c *comparison) presenceEdits(walkers []*walker, direction schema.Direction) iter.Seq2[presenceEdit, *draft] {
	return func(yield func(presenceEdit, *draft) bool) {
		for _, w := range walkers {
			for _, d := range w.drafts {
				if d.presence == noPresenceChange || d.Direction != direction || d.Rule == finding.InputOptional {
					continue
				}
				edit := presenceEdit{
					family:       resourceFamily(c.old, w.subject),
					propertyStem: finding.Stem(d.Path.Leaf()),
					presence:     d.presence,
				}
				if !yield(edit, d) {
					return
				}
			}
		}
	}
}
