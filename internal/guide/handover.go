package guide

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// handover is how users carry the state of a resource over to the type that takes the place of its own.
type handover int

const (
	// noHandover is for any other change, and for a resource whose state follows by itself or cannot follow at all.
	noHandover handover = iota
	byMovedBlock
	// perhapsByMovedBlock is for a provider that was not asked whether it takes the move, or gave no clear answer.
	perhapsByMovedBlock
	byImport
	byAlias
)

// handoverOf returns how users keep a deployed resource when a finding says that another type takes the place of its
// own: by a Pulumi alias, a Terraform moved block or an import. It returns noHandover for any other finding.
func handoverOf(f *finding.Finding) handover {
	isReplaced := f.Path.IsEmpty() && f.Rule.Is(finding.Gone|finding.Rename) && f.Change.Replacement != ""
	switch {
	case !isReplaced || f.Subject.Kind != schema.KindResource:
		return noHandover
	case f.HasRemark(finding.WithoutAlias), f.Format() == schema.Pulumi && f.Change.IsReplacementStated:
		// Maintainers state a successor in the config where the schema has no alias for it, so users have to add one.
		return byAlias
	case f.Format() != schema.Terraform:
		return noHandover
	case f.HasRemark(finding.StateMoves):
		return byMovedBlock
	case f.HasRemark(finding.StateStays):
		return byImport
	}
	return perhapsByMovedBlock
}

// needsAlias reports whether the example is of a renamed Pulumi resource that is recreated unless its user adds an alias.
func (p *sketchPair) needsAlias() bool {
	return slices.ContainsFunc(p.upgrade.findingsOn[p.before.key], func(f finding.Finding) bool { return handoverOf(&f) == byAlias })
}

// adviceOnState tells users how to keep their deployed resources, for those in the topic whose type is replaced by
// another. It returns a paragraph of Markdown for each way to do so, such as a moved block or an import. The topic's
// example shows only one resource, so users of the others depend on these.
func (t topic) adviceOnState() []string {
	wayOf := func(c change) handover { return handoverOf(c.Finding) }
	replaced := lists.Reject(t, func(c change) bool { return wayOf(c) == noHandover })
	byWay := lists.Groups(replaced, wayOf)

	var paragraphs []string
	for _, alike := range byWay {
		first := alike[0]
		move := phrase.StateMove{From: first.Subject.Name + "." + placeholder, To: first.Change.Replacement + "." + placeholder}
		if len(byWay) > 1 {
			// With several paragraphs, each has to name the resources that it is for.
			move.Only = lists.Distinct(alike, func(c change) string { return c.Subject.Name })
		}

		switch wayOf(first) {
		case byMovedBlock:
			paragraphs = append(paragraphs, move.ByMovedBlock())
		case perhapsByMovedBlock:
			paragraphs = append(paragraphs, move.PerhapsByMovedBlock())
		case byImport:
			paragraphs = append(paragraphs, move.ByImport())
		case byAlias:
			paragraphs = append(paragraphs, move.ByAlias())
		}
	}
	return paragraphs
}
