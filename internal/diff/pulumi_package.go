package diff

import (
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// newPackageWalker makes a walker whose subject is the Pulumi package as a whole.
func (c *comparison) newPackageWalker() *walker {
	return c.newWalker(schema.Key{Kind: schema.KindPackage, Name: c.old.Package.Name}, nil)
}

// reportPackageSettings adds the findings on what a Pulumi schema says of itself: its name, its modules and its import paths.
func (p *pulumiComparison) reportPackageSettings() {
	before, after := p.old.Package, p.new.Package
	w := p.newPackageWalker()

	if p.isPackageRenamed() {
		n := w.note(site{at: entryRoot.In("name")}, finding.PackageRenamed).as(finding.Renamed)
		n.to(finding.Name(after.Name)).replacedBy(after.Name)
	}
	if before.ModuleFormat != after.ModuleFormat {
		w.noteModuleFormatChanged()
	}
	w.compareImports()
	w.compareUnknownKeywords(site{}, before.Unknown, after.Unknown)

	p.addFindingsOf(w)
}

// noteModuleFormatChanged notes a new pattern for finding the module in a token, with the number
// of subjects that it moves to another module. Even one that moves none may do so with tokens that are added later.
func (w *walker) noteModuleFormatChanged() {
	before, after := w.old.Package, w.new.Package
	movedCount := 0
	for key := range w.old.Entries {
		isKept := key.Kind != schema.KindProvider && w.new.Entries[key] != nil
		if isKept && before.Module(key.Name) != after.Module(key.Name) {
			movedCount++
		}
	}

	s := site{element: finding.Setting, at: entryRoot.In("meta").In("moduleFormat")}
	n := w.note(s, finding.ModuleFormatChanged).to(finding.Count(movedCount)).withTexts(before.ModuleFormat, after.ModuleFormat)
	n.Path = finding.PathOf("meta", "moduleFormat")
}

// dependencyMove is one place that names another version of another package: a reference, or the list of dependencies.
type dependencyMove struct {
	// name is the other package's, and from and to are its versions.
	name, from, to string
	// entry and site say where the reference is. The entry is nil for the list of dependencies.
	entry *schema.Entry
	site  site
}

// reportDependencies adds one finding for each other package that the schema has moved to another version of.
// Hundreds of references may each name that version, so the walkers have only recorded them.
func (p *pulumiComparison) reportDependencies() {
	movesOf := map[string][]dependencyMove{}
	referenceCount := map[string]int{}
	for _, w := range p.walkers {
		for _, move := range w.dependencyMoves {
			movesOf[move.name] = append(movesOf[move.name], move)
			referenceCount[move.name]++
		}
	}

	for name, from := range p.old.Package.Dependencies {
		to := p.new.Package.Dependencies[name]
		if from != "" && to != "" && from != to {
			declared := dependencyMove{name: name, from: from, to: to, site: site{at: entryRoot.In("dependencies")}}
			movesOf[name] = append(movesOf[name], declared)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(movesOf)) {
		p.reportDependency(movesOf[name], referenceCount[name])
	}
}

// reportDependency adds the finding for one other package, given all the places that move to another version of it.
// The finding tells of the first incompatible move, or else of the first, and says how many references have moved.
func (p *pulumiComparison) reportDependency(moves []dependencyMove, referenceCount int) {
	shown := moves[0]
	rule := finding.DependencyBumped
	if at := slices.IndexFunc(moves, dependencyMove.isIncompatible); at >= 0 {
		shown = moves[at]
		rule = finding.DependencyIncompatible
	}

	w := p.newWalker(schema.Key{Kind: schema.KindDependency, Name: shown.name}, shown.entry)
	n := w.note(shown.site, rule).as(finding.DependencyMoved).from(finding.Word(shown.from)).to(finding.Word(shown.to))
	if referenceCount > 0 {
		n.remark(finding.Statement{Form: finding.InReferences, New: finding.Count(referenceCount)})
	}
	p.addFindingsOf(w)
}

// isIncompatible reports whether semantic versioning allows the other package to break its users between the two versions:
// the major differs or, below 1.0, the minor. Versions that cannot be read count as incompatible.
func (m dependencyMove) isIncompatible() bool {
	from, fromErr := semver.NewVersion(m.from)
	to, toErr := semver.NewVersion(m.to)
	switch {
	case fromErr != nil || toErr != nil:
		return true
	case from.Major() != to.Major():
		return true
	}
	return from.Major() == 0 && from.Minor() != to.Minor()
}
