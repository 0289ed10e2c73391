package guide

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// example is one small piece of a user's code, as it is before the upgrade and as it has to be afterwards.
type example struct{ language, before, after string }

// exampleOf shows a topic's changes in the first of its owners for which that can be done. It is nil if there is none.
func exampleOf(t topic) *example {
	editable := lists.Map(lists.Filter(t, change.callsForEdit), change.forExample)
	withPaths := lists.Reject(editable, func(c change) bool { return c.lacksPath })

	for _, ofOneOwner := range lists.Groups(withPaths, func(c change) owner { return c.owner }) {
		if e := shortExample(ofOneOwner); e != nil {
			return e
		}
	}
	return nil
}

// callsForEdit reports whether a change breaks what users declare in HCL or YAML, which is all that an example shows.
func (c change) callsForEdit() bool {
	if c.Severity != finding.Breaking || c.upgrade == nil {
		return false
	}
	onlyBreaksSDKs := c.Audience() == finding.WhoCompiles || c.Languages != nil
	isNotDeclared := c.Status || c.Role == schema.StateInputs || c.Role == schema.ListInputs
	return !onlyBreaksSDKs && !isNotDeclared && c.Rule != finding.ReferenceBroken && !c.isConvertedByTerraform()
}

// isConvertedByTerraform reports whether the change turns a number or a boolean into a string, which Terraform does by itself.
func (c change) isConvertedByTerraform() bool {
	if c.upgrade.Old.Format != schema.Terraform || c.Rule != finding.TypeChanged {
		return false
	}
	was, is := c.upgrade.Fields(c.Place, schema.Inputs)
	return was != nil && is != nil && was.Type.IsScalar() && is.Type.Shape == schema.String
}

// shortExample shows the first few changes of one owner, and fewer of them until the example
// is short. If none is short, it gives the shortest. It is nil where no edit can be shown.
func shortExample(changes []change) *example {
	const mostChanges, mostLines = 6, 30

	var shortest *example
	for count := min(len(changes), mostChanges); count > 0; count-- {
		e := writeExample(changes[:count])
		if e == nil {
			continue
		}
		shortest = e
		if strings.Count(e.before, "\n") <= mostLines {
			break
		}
	}
	return shortest
}

// writeExample shows all the given changes of one owner. It is nil where the code would be the same on both sides, or cannot be written.
func writeExample(changes []change) *example {
	write, language := writerFor(changes[0].upgrade.Old.Format, changes[0].owner.Kind)
	if write == nil {
		return nil
	}
	pair := sketchChanges(changes)
	if pair == nil {
		return nil
	}

	e := &example{language: language, before: write(pair.before), after: write(pair.after)}
	if e.before == e.after {
		return nil
	}
	return e
}

// writerFor gives the function that writes a sketch in the language in which users declare
// subjects of a kind, and that language's name in Markdown. The function is nil for a kind that has no examples.
func writerFor(format schema.Format, kind schema.SubjectKind) (write func(*sketch) string, language string) {
	switch {
	case format == schema.Terraform && hclBlockTypes[kind] != "":
		return (*sketch).asHCL, "hcl"
	case format == schema.Pulumi && kind != "":
		return (*sketch).asPulumiYAML, "yaml"
	case kind == schema.KindKind:
		return (*sketch).asManifest, "yaml"
	}
	return nil, ""
}
