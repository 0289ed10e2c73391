package guide

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// example is one small piece of a user's code, as it is before the upgrade and as it has to be afterwards.
type example struct {
	language, before, after string
	// formerAfter is the "after" that earlier releases of relbot wrote from the new schema alone. It is never shown.
	// Stored guides hold its hash, by which an update knows an example that people have edited or deleted.
	formerAfter string
}

// exampleOf returns code before and after the upgrade that illustrates a topic's changes. It uses the first of the
// affected resources or kinds for which an example can be written, and returns nil if there is none.
func exampleOf(t topic) *example {
	editable := lists.Map(lists.Filter(t, change.needsCodeEdit), change.forExample)
	withPaths := lists.Reject(editable, func(c change) bool { return c.lacksPath })

	for _, ofOneOwner := range lists.Groups(withPaths, func(c change) owner { return c.owner }) {
		if e := shortExample(ofOneOwner); e != nil {
			return e
		}
	}
	return nil
}

// needsCodeEdit reports whether a change forces users to edit their HCL or YAML, and so deserves an example in the
// guide. That excludes changes that are not breaking, that break only SDK code, that are in parts which a declaration
// does not set (status, and the inputs for lookups), that are broken references in the schema, or that Terraform
// converts by itself.
func (c change) needsCodeEdit() bool {
	// No edit is known for a break that only a proof shows. Its item has the refused object instead.
	if c.Severity != finding.Breaking || c.IsBreakingByProof() || c.upgrade == nil {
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

// shortExample returns a before-and-after example for the changes of one resource or kind that is short enough to read.
// It starts with the first six changes, and drops them from the end until the code fits. If it never does, the one with
// the fewest changes is returned. The result is nil if no edit can be shown.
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

// writeExample returns a user's code before and after the given changes, which are all to one resource or kind. It
// returns nil if such code cannot be written, or would be the same on both sides.
func writeExample(changes []change) *example {
	format := changes[0].upgrade.Old.Format
	write, language := writerFor(format, changes[0].owner.Kind)
	if write == nil {
		return nil
	}
	pair := sketchChanges(changes)
	if pair == nil {
		return nil
	}

	e := &example{language: language, before: write(pair.before), formerAfter: write(pair.after)}
	switch {
	case format == schema.Terraform:
		e.after = pair.upgradedHCL()
	case pair.needsAlias():
		pair.after.alias = pair.before.key.Name
		e.after = write(pair.after)
	default:
		e.after = e.formerAfter
	}
	if e.before == e.after {
		return nil
	}
	return e
}

// writerFor returns the function that renders an example's model (a sketch) as HCL, a Pulumi YAML program or a
// Kubernetes manifest, whichever declares a subject of this format and kind. It also returns the language for the
// Markdown code fence. The function is nil for a kind that has no examples.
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
