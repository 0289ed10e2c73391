package diff

import (
	"cmp"
	"iter"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// because names the note's cause, in place of the one that its rule, place and facts would give. Notes with the same
// parts share a cause, whichever walkers made them. A removed resource and its removed data source are one cause so:
//
//	n.because("removed", family(side, key))
//
// Waivers hold a hash of the parts, so those must not change.
func (n *note) because(parts ...string) *note {
	n.Cause = finding.CauseID(parts...)
	return n
}

// sharingCause makes one cause of all the notes that a statement is true of, and keeps the statement to describe it.
// Fifty notes may each say that a resource was renamed, and share the statement that their module moved.
func (n *note) sharingCause(common finding.Statement) {
	n.Change.Common = &common
	n.because(common.Key())
}

// sharingCauseOfVersion makes one cause of all the kinds that leave an API version and live on in another, since dropping
// that version is one edit. A kind that has no replacement is a loss of its own, and keeps its own cause.
func (n *note) sharingCauseOfVersion(kind schema.GroupVersionKind) *note {
	if n.Change.Replacement == "" {
		return n
	}
	return n.because(string(n.Rule), kind.APIVersion())
}

// family is a key that a resource shares with the data source or function that reads it, and with their types.
// Maintainers edit those together. In Terraform they have one name. In Pulumi,
// acme:storage/queue:Queue and acme:storage/getQueue:getQueue both give "storage queue".
func family(side *schema.Schema, key schema.Key) string {
	if side.Format != schema.Pulumi {
		return key.Provider + " " + key.Name
	}

	name := memberName(key)
	if key.Kind != schema.KindResource {
		name = strings.TrimPrefix(name, "get")
	}
	return moduleOf(side, key) + " " + letters(name)
}

// presenceEdit is a property that became required, or optional, somewhere in a family of Pulumi subjects.
type presenceEdit struct {
	family, propertyStem string
	presence             presenceChange
}

// shareCausesOfPresence gives an output that became required or optional the cause of the input of its name that changed
// the same way in its family. When Queue requires the input "size" and getQueue always returns it, that is one edit.
func (c *comparison) shareCausesOfPresence(walkers []*walker) {
	causeOfInput := map[presenceEdit]string{}
	for edit, input := range c.presenceEdits(walkers, schema.Input) {
		causeOfInput[edit] = input.Cause
	}
	for edit, output := range c.presenceEdits(walkers, schema.Output) {
		output.Cause = cmp.Or(causeOfInput[edit], output.Cause)
	}
}

// presenceEdits yields the notes on inputs, or on outputs, that became required or optional, each with the edit that it shows.
// It leaves out the rule input-optional, which hurts nobody and so lends its cause to nothing.
func (c *comparison) presenceEdits(walkers []*walker, direction schema.Direction) iter.Seq2[presenceEdit, *note] {
	return func(yield func(presenceEdit, *note) bool) {
		for _, w := range walkers {
			for _, n := range w.notes {
				if n.presence == noPresenceChange || n.Direction != direction || n.Rule == finding.InputOptional {
					continue
				}
				edit := presenceEdit{
					family:       family(c.old, w.subject),
					propertyStem: finding.Stem(n.Path.Leaf()),
					presence:     n.presence,
				}
				if !yield(edit, n) {
					return
				}
			}
		}
	}
}
