package diff

import (
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func (c *comparison) packageWalker() *walker {
	return c.newWalker(schema.Key{Kind: schema.KindPackage, Name: c.old.Package.Name}, nil)
}

func (p *pulumiComparison) comparePackages() {
	before, after := p.old.Package, p.new.Package
	w := p.packageWalker()
	if before.Name != after.Name {
		w.note(site{at: top.In("name")}, finding.PackageRenamed).as(finding.Renamed).to(finding.Name(after.Name)).Change.Replacement = after.Name
	}
	if before.ModuleFormat != after.ModuleFormat {
		w.moduleFormats()
	}
	w.imports()
	w.unknown(site{}, before.Unknown, after.Unknown)
	p.result.Findings = append(p.result.Findings, w.findings()...)
	p.compareDependencies()
}

// moduleFormats reports a new format. One that happens to move nothing is still a trap for later tokens.
func (w *walker) moduleFormats() {
	moved := 0
	for key := range w.old.Entries {
		if key.Kind != schema.KindProvider && w.new.Entries[key] != nil && w.old.Package.Module(key.Name) != w.new.Package.Module(key.Name) {
			moved++
		}
	}
	n := w.note(site{element: finding.Setting, at: top.In("meta").In("moduleFormat")}, finding.ModuleFormatChanged).to(finding.Count(moved))
	n.Path = finding.PathOf("meta", "moduleFormat")
	n.Change.Before = w.old.Package.ModuleFormat
	n.Change.After = w.new.Package.ModuleFormat
}

// compareDependencies gives one finding for each package that references or the declared list move to another version.
func (p *pulumiComparison) compareDependencies() {
	moves, references := map[string][]dependencyMove{}, map[string]int{}
	for _, w := range p.walkers {
		for _, move := range w.moves {
			moves[move.name] = append(moves[move.name], move)
			references[move.name]++
		}
	}
	for name, from := range p.old.Package.Dependencies {
		if to := p.new.Package.Dependencies[name]; from != "" && to != "" && from != to {
			moves[name] = append(moves[name], dependencyMove{
				name: name, from: from, to: to, site: site{at: top.In("dependencies")},
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(moves)) {
		move, rule := moves[name][0], finding.DependencyBumped
		if at := slices.IndexFunc(moves[name], dependencyMove.isIncompatible); at >= 0 {
			move, rule = moves[name][at], finding.DependencyIncompatible
		}
		w := p.newWalker(schema.Key{Kind: schema.KindDependency, Name: name}, move.entry)
		n := w.note(move.site, rule).as(finding.DependencyMoved).from(finding.Word(move.from)).to(finding.Word(move.to))
		if references[name] > 0 {
			n.remark(finding.Statement{Form: finding.InReferences, New: finding.Count(references[name])})
		}
		p.result.Findings = append(p.result.Findings, w.findings()...)
	}
}

func (m dependencyMove) isIncompatible() bool {
	from, fromErr := semver.NewVersion(m.from)
	to, toErr := semver.NewVersion(m.to)
	return fromErr != nil || toErr != nil || from.Major() != to.Major() || from.Major() == 0 && from.Minor() != to.Minor()
}
