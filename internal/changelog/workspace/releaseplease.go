package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/releaseplease"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// releasePleasePackage is release-please's package for the project that is being released, or nil if there is none.
func (w *Workspace) releasePleasePackage() *releaseplease.Package {
	return w.ReleasePlease.PackageFor(w.cfg.Project)
}

// followReleasePlease gives a plan the version that Release-As asks for, and warns of the settings of release-please
// that relbot does not follow. footer is the newest Release-As footer of the range.
func (w *Workspace) followReleasePlease(ctx context.Context, p *plan.Plan, footer releaseplease.Request) {
	// release-please's GitHub app has a settings file of its own, which may exist without the tool's configuration.
	w.warnOfAppSettings(ctx)
	if w.ReleasePlease == nil {
		return
	}
	w.warnOfPackagesWithoutProject()
	pkg := w.releasePleasePackage()
	if pkg == nil {
		return
	}
	w.warnOfUnfollowed(w.ReleasePlease.File, pkg.Unfollowed(w.situationOf(ctx, p)))

	// The setting comes first, as in release-please. Once one of them has fixed the version, the other has no say.
	for _, request := range []releaseplease.Request{pkg.ReleaseAs, footer} {
		if request.Exists() && !p.HasFixedVersion() {
			w.followRequest(p, request)
		}
	}
}

// followRequest sets a plan's version to the one that a Release-As footer or release-please's setting release-as asks
// for, or warns that it cannot. A request for a pre-release that is already tagged is ignored.
func (w *Workspace) followRequest(p *plan.Plan, request releaseplease.Request) {
	version, err := request.Version()
	if err != nil {
		w.warn("The version is not set by %s, since %v.", request.Origin, err)
		return
	}
	// A pre-release is no baseline, so the commit that asked for it stays in the range after its wish was met.
	if version.IsPrerelease() && p.Previous.Releases.Find(version).Exists() {
		return
	}
	p.Fix(version, request.Origin)
}

// EarlyBumps says how far notes raise a plan's version before 1.0: whether a break leads to 1.0.0, and whether a
// feature makes only a patch release. release-please's settings decide that, if it is used. Otherwise neither is so.
func (w *Workspace) EarlyBumps(p *plan.Plan) versioning.EarlyBumps {
	pkg := w.releasePleasePackage()
	if pkg == nil {
		return versioning.EarlyBumps{}
	}
	early := pkg.EarlyBumps
	// If the config plans the next release, say as 0.9.0, schemadiff check tells users that their breaks will ship in
	// that one. A breaking note must then not lead to 1.0.0.
	if p.Verdict.Release.Planned {
		early.BreakIsMajor = false
	}
	return early
}

// warnOfMinorForSchemas warns if release-please's settings for versions before 1.0 ask for a patch where the schemas
// need a minor release. The schemas win, since schemadiff check would otherwise refuse the release. declared is the
// bump that the notes need. It has to be called before the notes raise the version, since the warning names the one
// that the schemas need.
func (w *Workspace) warnOfMinorForSchemas(p *plan.Plan, declared versioning.Bump) {
	rulesBefore1 := w.EarlyBumps(p)
	bumpOfFeature := rulesBefore1.Apply(versioning.BumpMinor, p.Previous.Version)
	featureIsPatch := bumpOfFeature == versioning.BumpPatch
	// Where even a feature makes only a patch, nothing but a breaking note asks for more.
	asksForPatch := featureIsPatch && declared != versioning.BumpMajor
	if asksForPatch && !p.HasFixedVersion() && p.Verdict.Bump.Exceeds(versioning.BumpPatch) {
		w.warn("%s has bump-patch-for-minor-pre-major, but the schema changes need %s, as schemadiff check shows.",
			w.ReleasePlease.File, p.Version.Name)
	}
}

// warnOfFirstMajor warns if a breaking note has raised a 0.x version to 1.0.0, as release-please does unless
// bump-minor-pre-major is set. schemadiff check reads neither notes nor that setting, so it advises a minor release for
// the same break, and the user has to choose.
func (w *Workspace) warnOfFirstMajor(p *plan.Plan) {
	isEarly := p.Previous.Exists() && p.Previous.Version.Major() == 0 && !p.Previous.IsPrerelease()
	if !isEarly || !w.EarlyBumps(p).BreakIsMajor || p.HasFixedVersion() || p.Bump != versioning.BumpMajor {
		return
	}
	w.warn("%s lacks bump-minor-pre-major, so a declared break leads to %s and not to %s. Set release.next to the one you mean.",
		w.ReleasePlease.File, p.Version.Name, p.Previous.Tag.Next(versioning.BumpMinor).Name)
}

// raiseVersionForManifest raises a plan's version if release-please's manifest has a version that is above the previous
// release and has no tag. If that version has a section in the changelog, or is one bump after the previous release, it
// was prepared for this release, which takes it. Otherwise it was released by other means, and this release is numbered
// after it, with a warning. declared is the bump that the notes need.
func (w *Workspace) raiseVersionForManifest(p *plan.Plan, sections []edit.Section, declared versioning.Bump) {
	pkg := w.releasePleasePackage()
	// The manifest was read from the working tree, so it says nothing about a range that ends elsewhere.
	if pkg == nil || pkg.Manifest == nil || w.To != "" || p.HasFixedVersion() {
		return
	}
	recorded := pkg.Manifest.Version
	if !isUpcoming(p, recorded) {
		return
	}

	hasSection := slices.ContainsFunc(sections, func(section edit.Section) bool {
		return section.Version != nil && recorded.Version.Equal(section.Version)
	})
	raiseTo := func(version versioning.Tag) {
		withTagPrefix := p.Previous.Spell(version)
		cause := pkg.Manifest.Path   // Messages name this as what asked for the version.
		p.Open(withTagPrefix, cause) // This raises the plan's version, and never lowers it.
	}
	if hasSection || recorded.IsOneStepAfter(p.Previous.Tag) {
		raiseTo(recorded)
		return
	}

	w.warn("%s has %s, which has no tag, so the notes and the schemas are not compared with that release.",
		pkg.Manifest.Path, recorded.Number())
	// Any of the changes may have come after that release, so the step from it has to be enough for them all.
	const largestAllowed = versioning.BumpMajor // No limit is set, so the leniency for patch releases does not apply.
	forSchemas := policy.Needs(w.cfg, p.Verdict.Findings, recorded, largestAllowed)
	forNotes := w.EarlyBumps(p).Apply(declared, recorded.Version) // Before 1.0, a note may take a smaller step.
	next := recorded.After(versioning.Larger(forSchemas, forNotes))
	raiseTo(next)
}

// situationOf gathers the facts that decide which of release-please's settings would change a plan's release.
func (w *Workspace) situationOf(ctx context.Context, p *plan.Plan) releaseplease.Situation {
	return releaseplease.Situation{
		IsFirst:    !p.Previous.Exists(),
		TagPrefix:  p.Previous.Prefix,
		Repository: w.repository,
		// A commit is among the release's if the end of the range descends from it, and the start does not.
		HasCommit: func(hash string) bool {
			commit, err := w.repo.Resolve(ctx, hash)
			if err != nil || !w.repo.Reaches(ctx, p.Head, commit) {
				return false
			}
			return p.Start.Commit == "" || !w.repo.Reaches(ctx, p.Start.Commit, commit)
		},
		Excludes: func(folder string) bool {
			return !w.cfg.Owns(folder) || w.cfg.Changelog.Exclude.HasPath(folder)
		},
	}
}

// warnOfPackagesWithoutProject warns if release-please releases some folders as packages of their own, while relbot's
// config lists no projects. relbot then releases the whole repository as one, which is probably not what the user
// wants.
func (w *Workspace) warnOfPackagesWithoutProject() {
	const mostShown = 10

	folders := lists.Map(w.ReleasePlease.Packages, func(pkg *releaseplease.Package) string { return pkg.Folder })
	folders = lists.Without(folders, []string{"."})
	switch {
	case len(w.cfg.Projects) > 0 || len(folders) == 0:
	case len(w.ReleasePlease.Packages) == 1:
		w.warn("%s releases only %s, but relbot counts the changes outside it too until %s lists projects.",
			w.ReleasePlease.File, folders[0], w.cfg.Name())
	default:
		w.warn("%s releases %s separately, but relbot releases the repository as a whole until %s lists projects.",
			w.ReleasePlease.File, text.Some(folders, mostShown), w.cfg.Name())
	}
}

// WarnOfPullRequestSettings warns of release-please's settings for the release pull request, such as its title and
// labels. relbot writes that pull request in its own way, and follows none of them.
func (w *Workspace) WarnOfPullRequestSettings() {
	if pkg := w.releasePleasePackage(); pkg != nil {
		w.warnOfUnfollowed(w.ReleasePlease.File, pkg.UnfollowedInPullRequest())
	}
}

// warnOfAppSettings warns that relbot does not follow the settings of release-please's GitHub app, if the repository
// has any. Since none is followed, a file that cannot be read is only a warning too.
func (w *Workspace) warnOfAppSettings(ctx context.Context) {
	settings, err := releaseplease.UnfollowedOfApp(ctx, w.root, w.ReleasePlease)
	if err != nil {
		w.warn("relbot does not follow %s, and could not read it: %v.", releaseplease.AppFile, err)
	}
	w.warnOfUnfollowed(releaseplease.AppFile, settings)
}

// warnOfUnfollowed names the settings in one of release-please's files, if there are any, that relbot does not follow.
func (w *Workspace) warnOfUnfollowed(file string, settings []string) {
	if len(settings) > 0 {
		w.warn("relbot does not follow %s in %s, so its result may differ from release-please's.",
			text.List(settings, "and"), file)
	}
}
