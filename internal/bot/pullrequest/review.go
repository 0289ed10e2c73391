package pullrequest

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/compare"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

const title = "Schema changes in this pull request"

// review is all that there is to say about a pull request.
type review struct {
	verdict  policy.Verdict
	failOn   policy.FailOn
	settings config.GitHub
	// lastRelease is the zero Tag when none is known.
	lastRelease versioning.Tag
	// line is nil unless the base is a release branch.
	line          *versioning.Line
	configChanges []string
	// notes is nil when the changelog was not checked.
	notes      *changelog.Result
	acceptance acceptance
	// unverified says that a fork's own code wrote the findings.
	unverified bool
}

func (v review) passed() bool {
	verdict := v.verdict
	if v.acceptance == accepted {
		verdict.Findings = nil
	}
	gateClosed := verdict.Release != nil && !verdict.Release.Passed && v.failOn != policy.FailNever
	return !verdict.Fails(v.failOn) && !gateClosed && !v.lacksRequiredNotes()
}

func (v review) lacksRequiredNotes() bool {
	return v.settings.RequireNotes && v.notes != nil && !v.notes.Passed()
}

// acceptable picks the findings that the accepting label is about.
func (v review) acceptable() policy.FailOn {
	if v.failOn == policy.FailNever {
		return policy.FailOnBreaking
	}
	return v.failOn
}

// nextVersion is the least release that could hold the pull request, or the zero Tag.
func (v review) nextVersion() versioning.Tag {
	if !v.lastRelease.Exists() || v.verdict.Bump == versioning.BumpNone || v.verdict.Inspection {
		return versioning.Tag{}
	}
	return v.lastRelease.Next(v.verdict.Bump)
}

func (r *run) review(ctx context.Context) (review, error) {
	if err := r.readRepository(ctx); err != nil {
		return review{}, err
	}
	v := review{
		failOn: r.FailOn, settings: r.cfg.GitHub, line: versioning.ParseLine(r.pull.BaseRef),
		unverified: r.Report != "" && r.privileged && r.fromFork(),
	}
	judging := policy.Options{Now: r.Now, FailOn: r.FailOn}
	if v.lastRelease = r.lastRelease(ctx, v.line); v.lastRelease.Exists() {
		judging.Version = v.lastRelease.Next(versioning.BumpPatch).Version
	}
	var added []config.Waiver
	v.configChanges, added = r.configChanges(ctx)
	// The other waivers are there for the breaks of earlier pull requests.
	judging.Expects = func(waiver config.Waiver) bool {
		return !waiver.Rule.Is(diff.AboutManifests) && slices.ContainsFunc(added, func(other config.Waiver) bool { return other.String() == waiver.String() })
	}
	var err error
	if v.verdict, err = r.judge(ctx, judging); err != nil {
		return review{}, err
	}
	v.verdict.Bump = v.verdict.Bump.From(v.lastRelease.Version)
	return v, nil
}

// readRepository finds the two sides and the config. With findings from elsewhere, the sides
// serve only the changelog check and the list of config changes, so the run can do without.
func (r *run) readRepository(ctx context.Context) (err error) {
	if !r.overridden() {
		if r.sides, err = r.findSides(ctx); err != nil {
			return err
		}
	}
	if r.cfg, err = r.readConfig(ctx); err != nil {
		return err
	}
	required := r.cfg.GitHub.RequireNotes
	if r.overridden() && r.pull.BaseSHA != "" && (r.clone.Head != "" || r.privileged || required) {
		if r.sides, err = r.findSides(ctx); err != nil && !required {
			r.Step.Warn("The changelog and the config's changes were not checked: " + err.Error())
			return nil
		}
	}
	return err
}

func (r *run) judge(ctx context.Context, judging policy.Options) (policy.Verdict, error) {
	if r.privileged {
		if err := r.refuseUnsafeSources(); err != nil {
			return policy.Verdict{}, err
		}
	}
	switch {
	case r.Report != "":
		return r.readReport(ctx, judging)
	case r.Old != "":
		result, err := compare.Sources(ctx, r.Sources, r.Old, r.New)
		return policy.Judge(r.cfg, title+".", result, judging), err
	}
	comparison, err := plan.Compare(ctx, r.sides.before, r.sides.current, plan.Options{
		Config: r.cfg, Untrusted: r.untrusted(), Getenv: r.Step.Getenv, Log: r.Step.Log,
	})
	compared := title + "."
	if len(comparison.Schemas) > 0 {
		compared = title + ", from comparing " + text.List(comparison.Schemas, "and") + "."
	}
	return comparison.Judge(compared, r.cfg, judging), err
}

// lastRelease is the highest release, or the highest that a release branch's line can follow.
func (r *run) lastRelease(ctx context.Context, line *versioning.Line) versioning.Tag {
	if !r.sides.known() {
		return versioning.Tag{}
	}
	names, err := r.clone.Tags(ctx)
	var releases []versioning.Tag
	if err == nil {
		releases, err = plan.Releases(names, r.cfg.Release.TagPrefix)
	}
	if err != nil {
		r.Step.Warn("The next version is not known: " + err.Error())
	}
	for _, tag := range slices.Backward(releases) {
		if !tag.IsPrerelease() && (line == nil || line.Holds(tag.Version) || tag.Version.LessThan(line.First())) {
			return tag
		}
	}
	return versioning.Tag{}
}
