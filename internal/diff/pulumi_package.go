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
		d := w.note(site{at: entryRoot.In("name")}, finding.PackageRenamed).as(finding.Renamed)
		d.to(finding.Name(after.Name)).replacedBy(after.Name)
	}
	if before.ModuleFormat != after.ModuleFormat {
		w.noteModuleFormatChanged()
	}
	w.compareImports()
	w.compareUnknownKeywords(wholeSubject, before.Unknown, after.Unknown)

	p.addFindingsOf(w)
}

// noteModuleFormatChanged notes a change to a Pulumi schema's moduleFormat, the regular expression that extracts the
// SDK module from a token, and counts the subjects that end up in another module. It is reported even if that count is
// zero, since it may affect tokens that are added later.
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
	d := w.note(s, finding.ModuleFormatChanged).to(finding.Count(movedCount)).withTexts(before.ModuleFormat, after.ModuleFormat)
	d.Path = finding.PathOf("meta", "moduleFormat")
}

// dependencyMove is one place that names another version of another package: a reference, or the list of dependencies.
type dependencyMove struct {
	// name is the other package's, and from and to are its versions.
	name, from, to string
	// entry and site say where the reference is. The entry is nil for the list of dependencies.
	entry *schema.Entry
	site  site
}

// reportDependencies adds one finding for each Pulumi package that the schema depends on at a different version than
// before. A version appears in the "dependencies" list and in every reference to that package's types. There may be
// hundreds of those, so the walkers only record them, and they are summed up here.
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

// reportDependency adds the finding for one Pulumi dependency whose version changed. moves has every place where the
// version differs, and referenceCount is how many of those are references to its types or resources. The finding shows
// the first incompatible change of version, or the first of all if each is compatible.
func (p *pulumiComparison) reportDependency(moves []dependencyMove, referenceCount int) {
	shown := moves[0]
	rule := finding.DependencyBumped
	if at := slices.IndexFunc(moves, dependencyMove.isIncompatible); at >= 0 {
		shown = moves[at]
		rule = finding.DependencyIncompatible
	}

	w := p.newWalker(schema.Key{Kind: schema.KindDependency, Name: shown.name}, shown.entry)
	d := w.note(shown.site, rule).as(finding.DependencyMoved).from(finding.Word(shown.from)).to(finding.Word(shown.to))
	if referenceCount > 0 {
		d.remark(finding.Statement{Form: finding.InReferences, New: finding.Count(referenceCount)})
	}
	p.addFindingsOf(w)
}

// isIncompatible reports whether semantic versioning allows breaking changes between a dependency's old and new
// versions: the major version differs or, below 1.0, the minor one. Versions that cannot be parsed count as
// incompatible.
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
