package diff

import (
	"cmp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// because gives the note a cause that its facts alone do not show. Waivers hold a hash of the parts, so those must not change.
func (n *note) because(parts ...string) *note {
	n.Cause = finding.CauseID(parts...)
	return n
}

// among makes the note one of all those that a statement is true of, and so makes one cause of them.
func (n *note) among(common finding.Statement) {
	n.Change.Common = &common
	n.because(common.Key())
}

// withItsVersion makes one cause of the kinds that leave an API version and live on in another.
func (n *note) withItsVersion(kind schema.GroupVersionKind) *note {
	if n.Change.Replacement == "" {
		return n
	}
	return n.because(string(n.Rule), kind.APIVersion())
}

// family is the same for a resource and for the function or data source that reads it, and for their types.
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

// followInputs gives an output whose presence changed the cause of the input, in its family, whose presence changed with it.
func (c *comparison) followInputs(walkers []*walker) {
	type edit struct {
		family, name string
		required     bool
	}
	causes := map[edit]string{}
	for _, direction := range []schema.Direction{schema.Input, schema.Output} {
		for _, w := range walkers {
			for _, n := range w.notes {
				if !n.onPresence || n.Direction != direction || n.Rule == finding.InputOptional {
					continue
				}
				if same := (edit{family(c.old, w.subject), finding.Stem(n.Path.Leaf()), n.nowRequired}); direction == schema.Input {
					causes[same] = n.Cause
				} else {
					n.Cause = cmp.Or(causes[same], n.Cause)
				}
			}
		}
	}
}
