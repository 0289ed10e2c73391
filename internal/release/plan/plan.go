// Package plan gives the one answer about a release: which release came before it, what has changed
// in the repository's schemas since, what is waived, and which version comes next. Commands only present it.
//
// Each use of a plan has a function that makes it: ForReport, ForVersion, ForGate, ForGateWithOptionalSchemas
// and ForPull. Compare is the step that they share, which compares all the schemas of two trees.
package plan

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Request says which release to plan. Its zero values are the defaults. Making a plan does not change it.
type Request struct {
	Options
	History versioning.History
	// Head is the ref to be released: by default HEAD.
	Head string
	// Uncommitted takes the files of the working tree in place of those of Head.
	Uncommitted bool
	// From is a ref to start at, in place of the previous release.
	From string
	// Base is a ref whose merge base with Head is the start, in place of the previous release.
	Base string
	// Branch is the branch whose rules apply: by default Head, or the current one.
	Branch string
	// Version is the one to be released: by default the tag on Head, or else the next.
	Version versioning.Tag
	// Upcoming asks about what follows a tag on Head, and not about that release.
	Upcoming bool
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool
	// Judging says on which day, and how strictly, the findings are judged.
	Judging policy.Options
}

// headName is the ref to be released, as the user would write it.
func (r Request) headName() string { return cmp.Or(r.Head, "HEAD") }

// startsAtPreviousRelease reports whether the comparison starts at the previous release, as it does unless --from or
// --base names another start.
func (r Request) startsAtPreviousRelease() bool { return r.From == "" && r.Base == "" }

// Plan is what is known of a release: its range of commits, its findings and its version.
type Plan struct {
	// Previous is the release that this one is numbered after.
	Previous versioning.Baseline
	// PreviousErr says why that is not known, where the request could do without.
	PreviousErr error
	// Start is the files that the changes begin from. It has no commit before a first release.
	Start *tree.Tree
	// Head is the commit that they end at, and End its files or the working tree. A pull request's plan has neither.
	Head string
	End  *tree.Tree
	// Version is the one that was asked about, or Head's own, or else the next, written as its tag would be.
	// It is the zero Tag when none can be told. Tagged says that Head has that tag already.
	Version versioning.Tag
	Tagged  bool
	// Bump is what the findings need or, if that is more, what notes have declared. RaisedBy says which note did.
	Bump     versioning.Bump
	RaisedBy string
	// Verdict has the findings with their waivers applied, and the gate's decision.
	Verdict    policy.Verdict
	Comparison Comparison
	// WarnsOfNoSchemas says that the verdict's warnings already tell that no schema was found.
	WarnsOfNoSchemas bool

	request Request
	// builds is shared by all the comparisons that go into the plan.
	builds *builds
	// branch is the one whose rules apply, with the request's default filled in.
	branch string
	// gate is the question that policy.Decide is asked.
	gate policy.Gate
	// inLaterPatch are the findings between the previous release and the last of its later patches.
	inLaterPatch []finding.Finding
	// fixedBy names what has asked Fix for the version, if anything has.
	fixedBy string
	// startReason tells the user why the range starts where it does.
	startReason string
	warnings    []text.Rich
}

// finish is the last step in making any plan. It tells the gate the previous release and the line that the branch ships,
// if it is a release branch, and then has the verdict and the version worked out.
func (p *Plan) finish() *Plan {
	p.Previous.Line = versioning.ParseLine(p.branch)
	p.gate.Previous = p.Previous
	p.gate.SeveralSchemas = len(p.Comparison.Schemas) > 1
	p.decide()
	return p
}

// decide applies the config to the findings, and sets the plan's verdict, bump and version. It runs again whenever a note
// raises the version, since a waiver may expire at the higher version.
func (p *Plan) decide() {
	schemas := p.Comparison.Schemas
	title := text.Richf("Compared %s: %s.", text.Count(len(schemas), "schema"), text.List(text.EachAsCode(schemas), "and"))
	verdict, next, warnings := p.askGate(title)

	verdict.Release.BaselineReason = p.startReason
	if p.request.startsAtPreviousRelease() && p.isMinorForOtherBranch(next, verdict.Bump) {
		verdict.Release.BaselineReason += "; its line is patched on another branch, so the next version is a minor one"
	}
	if p.Start.Commit != "" {
		verdict.Release.Baseline = p.Start.Name
	}
	aboutTags := lists.Map(p.Previous.Warnings, text.Plain)
	verdict.Warnings = slices.Concat(warnings, aboutTags, p.warnings, verdict.Warnings)
	verdict.Skip(p.Comparison.Skipped)

	p.Verdict = verdict
	p.Bump = versioning.Larger(p.Bump, verdict.Bump)
	p.Version = p.asTag(cmp.Or(p.gate.Version, next))
}

// askGate decides whether the release may ship, and returns the verdict, the next version and the comparison's
// warnings. title heads the verdict.
//
// A Pulumi Go SDK's module path has to fit the major version, but unless a version is given, only the verdict tells
// which comes next. So it first judges without a version, and then checks the SDKs against the one that results. A pull
// request (OneBranch) is no release, and a refused release may yet get another version, so those get only a reminder.
func (p *Plan) askGate(title text.Rich) (verdict policy.Verdict, next versioning.Tag, warnings []text.Rich) {
	// AsRelease adds the Go SDKs' defects under a version, which is the zero Tag unless one was given.
	comparison := p.Comparison.AsRelease(p.startVersion(), p.gate.Version)
	verdict, next = policy.Decide(p.request.Config, title, comparison.Result, p.gate)
	if p.gate.Version.Exists() {
		return verdict, next, comparison.Warnings
	}
	if p.gate.OneBranch || !verdict.Release.Passed {
		return verdict, next, slices.Concat(comparison.Warnings, p.Comparison.goSDKReminders(next, verdict.Bump))
	}

	asNext := p.Comparison.AsRelease(p.startVersion(), next)
	hasMoreDefects := len(asNext.Findings) > len(comparison.Findings) // The two differ only in those defects.
	if hasMoreDefects {
		verdict, next = policy.Decide(p.request.Config, title, asNext.Result, p.gate)
	}
	return verdict, next, asNext.Warnings
}

// startVersion returns the version of the plan's old side, against which that side's Go SDKs are checked. It is the
// revision that the user asked to start from, if that names a version, and otherwise the previous release.
func (p *Plan) startVersion() versioning.Tag {
	if tag, isTag := versioning.ParseTag(p.request.From); isTag {
		return tag
	}
	return p.Previous.Tag
}

// asTag writes the release's version as its tag is written, or would be. In a repository
// whose tags look like sdk/v4.0.0, the version 4.1.0 becomes sdk/v4.1.0.
func (p *Plan) asTag(version versioning.Tag) versioning.Tag {
	if p.Tagged {
		return p.Previous.Releases.Find(version).Tag
	}
	if version.Exists() && version.Prefix == "" {
		return p.Previous.Spell(version)
	}
	return version
}

// warn adds a sentence to the warnings that the verdict will have. The format is as for text.Richf.
func (p *Plan) warn(format string, args ...any) {
	p.warnings = append(p.warnings, text.Richf(format, args...))
}

// Options are the request's options, for a caller that compares more releases of the same repository.
// They leave out Inspect, which is only meant to see the plan's own range.
func (p *Plan) Options() Options {
	options := p.request.Options
	options.Inspect = nil
	return options
}

// Repo is the plan's repository.
func (p *Plan) Repo() git.Repo { return p.request.History.Repo }

// Report returns the plan's verdict with another title and without the gate's decision. It is for changelogs, guides and
// comments, which list the changes and do not say whether they may ship.
func (p *Plan) Report(title text.Rich) policy.Verdict {
	report := p.Verdict
	report.Title = title
	report.Release = nil
	return report
}
