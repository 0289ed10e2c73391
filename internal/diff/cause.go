package diff

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// causeID is the ID of the edit that the parts describe. Waivers hold it, so how it is made must not change.
func causeID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// EnsureCause gives a finding that no comparison has attributed the cause that its rule and its words imply.
func (f *Finding) EnsureCause() {
	if f.Cause != "" {
		return
	}
	words, name := f.Words(), ""
	switch {
	case f.Rule.Is(AboutManifests):
		// Each place in a user's files is an edit of its own.
		name = fmt.Sprint(f.Subject, f.Path, f.File, f.Line)
	case f.Rule.Is(AnyName):
	case f.Path == "":
		name = f.Subject
	default:
		name = stem(Leaf(f.Path))
	}
	if words.Qualifier == alphaQualifier {
		words.Qualifier = ""
	}
	f.Cause = causeID(string(f.Rule), name, words.Qualifier, words.Change, f.Before, f.After)
}

// because gives the note a cause that its words do not show.
func (n *note) because(parts ...string) *note {
	n.Cause = causeID(parts...)
	return n
}

// among is because for a cause that needs a sentence of its own.
func (n *note) among(format string, args ...any) {
	n.Wording.Common = fmt.Sprintf(format, args...)
	n.because(n.Wording.Common)
}

// withItsVersion makes one cause of the kinds that leave an API version and live on in another.
func (n *note) withItsVersion(kind schema.GroupVersionKind) *note {
	if n.Replacement == "" {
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
				if !n.onPresence || n.Direction != direction || n.Rule == InputOptional {
					continue
				}
				if same := (edit{family(c.old, w.subject), stem(Leaf(n.Path)), n.nowRequired}); direction == schema.Input {
					causes[same] = n.Cause
				} else {
					n.Cause = cmp.Or(causes[same], n.Cause)
				}
			}
		}
	}
}
