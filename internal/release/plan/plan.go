// Package plan gives the one answer about a release: which release came before it, what has changed
// in the repository's schemas since, what is waived, and which version comes next. Commands only present it.
package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Request asks about a release. Its zero values are the defaults.
type Request struct {
	Options
	History versioning.History
	// Head is the ref to be released: by default HEAD. Uncommitted takes the working tree for its files.
	Head        string
	Uncommitted bool
	// From is a ref to start at, in place of the previous release. Base starts where Head left a ref.
	From, Base string
	// Branch is the branch whose rules apply: by default Head, or the current one.
	Branch string
	// Version is the one to be released: by default the tag on Head, or else the next.
	Version versioning.Tag
	// Upcoming asks about what follows a tag on Head, and not about that release.
	Upcoming bool
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool
	Judging      policy.Options
	Purpose      Purpose
	// SchemasOptional has the gate warn of a repository without any schema, and not fail.
	SchemasOptional bool
	// Pull, unless nil, is a pull request that has been compared already. It takes the place of Head, From and Base.
	Pull *Pull
}

// Purpose says how much depends on an answer.
type Purpose int

const (
	// ForReport fails on a schema that cannot be read, and does without any.
	ForReport Purpose = iota
	// ForGate needs a schema, and holds the changes to the version's limit and to release.deprecatedFor.
	ForGate
	// ForNumber only wants the version, so a schema that cannot be read costs a warning.
	ForNumber
)

// Pull is what a pull request changes.
type Pull struct {
	// Base is the commit that it is to be merged into, and empty when that is not known.
	Base string
	// OffTrunk says that the base branch is known to be no trunk.
	OffTrunk bool
	Comparison
}

// Plan is the answer.
type Plan struct {
	// Previous is the release that this one is numbered after.
	Previous versioning.Baseline
	// PreviousErr says why that is not known, where the request could do without.
	PreviousErr error
	// Start is the files that the changes begin from. It has no commit before a first release.
	Start *tree.Tree
	// Head is the commit that they end at, and End its files or the working tree. A Pull has neither.
	Head string
	End  *tree.Tree
	// Version is the one that was asked about, or Head's own, or else the next, spelt as its tag would be.
	// It is the zero Tag when none can be told. Tagged says that Head has that tag already.
	Version versioning.Tag
	Tagged  bool
	// Bump is what the findings need or, if that is more, what notes have declared. RaisedBy says which note did.
	Bump     versioning.Bump
	RaisedBy string
	// Verdict has the findings with their waivers settled, and the gate's decision.
	Verdict    policy.Verdict
	Comparison Comparison

	request  Request
	gate     policy.Gate
	reason   string
	warnings []string
}

// Make works out the plan.
func Make(ctx context.Context, request Request) (*Plan, error) {
	p := &Plan{request: request, Start: tree.Empty(), Bump: versioning.BumpNone}
	p.request.Finder, p.request.built = discover.NewFinder(request.History.Repo), newBuilds()
	defer p.request.built.remove()
	p.gate = policy.Gate{Options: request.Judging, Version: request.Version, Partial: request.Base != "" || request.Pull != nil, Unlimited: request.Purpose != ForGate}
	if request.Pull == nil {
		if err := p.compare(ctx); err != nil {
			return nil, err
		}
	} else if p.Comparison = request.Pull.Comparison; request.Pull.Base != "" {
		p.request.FirstRelease, p.gate.OffTrunk = true, request.Pull.OffTrunk
		p.PreviousErr = p.findPrevious(ctx, request.Pull.Base, nil)
		p.Previous.Warnings = nil
	}
	p.Previous.Line = versioning.ParseLine(p.request.Branch)
	p.gate.Previous = p.Previous
	p.gate.SeveralSchemas = len(p.Comparison.Schemas) > 1
	p.decide()
	return p, nil
}

// compare finds both ends of the range, and what differs between them.
func (p *Plan) compare(ctx context.Context) (err error) {
	r, repo := &p.request, p.request.History.Repo
	if p.End, err = p.findEnd(ctx); err != nil {
		return err
	}
	end := p.End
	if unowned := RequireProjects(ctx, end, r.Config); unowned != nil {
		if r.Purpose == ForGate {
			return unowned
		}
		p.warnings = append(p.warnings, text.Capitalised(unowned.Error())+".")
	}
	if r.Base != "" {
		err = p.startAtMergeBase(ctx)
	} else {
		err = p.startAtRelease(ctx, end)
	}
	if err != nil || p.Start.Commit == "" && r.Purpose != ForGate {
		return err
	}
	if checkedOut, _ := repo.Resolve(ctx, "HEAD"); checkedOut != p.Head {
		r.AllowAbsent = true
	}
	switch p.Comparison, err = Compare(ctx, p.Start, end, r.Options); {
	case err != nil && r.Purpose == ForNumber && ctx.Err() == nil:
		p.warnings = append(p.warnings, fmt.Sprintf("The schemas were not compared, so the version may be too low: %v.", err))
		return nil
	case err != nil:
		return err
	case r.Purpose != ForGate:
		if patch := p.Previous.LaterPatch; patch.Exists() && !p.Previous.Elsewhere && r.From == "" && r.Base == "" {
			p.warnings = append(p.warnings, patch.Name+" is a later release, made on another branch, so these changes may repeat some of its own.")
		}
		if err := p.addBreaksSinceLaterPatch(ctx, end); err != nil {
			p.warnings = append(p.warnings, err.Error()+".")
		}
		return nil
	case p.Comparison.IsEmpty() && r.SchemasOptional:
		p.warnings = append(p.warnings, "Only the written notes count, since "+NoSchemas(ctx, end, r.Options).Error()+".")
		return nil
	case p.Comparison.IsEmpty():
		return NoSchemas(ctx, end, r.Options)
	}
	if err := p.addBreaksSinceLaterPatch(ctx, end); err != nil {
		return err
	}
	p.gate.Undeprecated, err = p.undeprecated(ctx, end)
	return err
}

func (p *Plan) findEnd(ctx context.Context) (end *tree.Tree, err error) {
	r, repo := &p.request, p.request.History.Repo
	if p.Head, err = repo.Resolve(ctx, cmp.Or(r.Head, "HEAD")); errors.Is(err, git.ErrUnknownRef) && r.Head == "" {
		return nil, errors.New("the repository has no commit yet")
	} else if err != nil {
		return nil, err
	}
	if r.Branch == "" && r.Head != "HEAD" {
		r.Branch = r.Head
	}
	if r.Branch == "" {
		if r.Branch, err = r.History.CurrentBranch(ctx, r.Getenv); err != nil {
			return nil, err
		}
	}
	if r.Uncommitted {
		return tree.Working(ctx, repo)
	}
	return tree.At(repo, p.Head, strings.TrimPrefix(cmp.Or(r.Head, "HEAD"), "refs/tags/")), nil
}

// decide settles the waivers, the bump and the version.
func (p *Plan) decide() {
	title := "Compared " + text.Count(len(p.Comparison.Schemas), "schema") + ": " + text.List(p.Comparison.Schemas, "and") + "."
	verdict, next := policy.Decide(p.request.Config, title, p.Comparison.Result, p.gate)
	if verdict.Release.BaselineReason = p.reason; p.Start.Commit != "" {
		verdict.Release.Baseline = p.Start.Name
	}
	verdict.Warnings = slices.Concat(p.Comparison.Warnings, p.Previous.Warnings, p.warnings, verdict.Warnings)
	verdict.Skip(p.Comparison.Skipped)
	p.Verdict, p.Version, p.Bump = verdict, cmp.Or(p.gate.Version, next), versioning.Larger(p.Bump, verdict.Bump)
	if p.Tagged {
		p.Version = p.Previous.Releases.Find(p.Version).Tag
	} else if p.Version.Exists() && p.Version.Prefix == "" {
		p.Version = p.Previous.Spell(p.Version)
	}
}

// Options are those that the plan's schemas were compared with.
func (p *Plan) Options() Options {
	options := p.request.Options
	options.built, options.Inspect = nil, nil
	return options
}

// Gated reports whether the plan was made for the gate, whose warnings then tell of what was not compared.
func (p *Plan) Gated() bool { return p.request.Purpose == ForGate }

// Repo is the plan's repository.
func (p *Plan) Repo() git.Repo { return p.request.History.Repo }

// Report is the verdict under another title, without the gate's decision.
func (p *Plan) Report(title string) policy.Verdict {
	report := p.Verdict
	report.Title, report.Release = title, nil
	return report
}

// NoSchemas is the error for a tree in which no schema is listed or in a usual place. It says what init would find.
func NoSchemas(ctx context.Context, in *tree.Tree, options Options) error {
	if project := options.Config.Project; project != nil {
		return fmt.Errorf("no schema was found in %s, the paths of the project %s; list its schemas in the config", text.List(project.Paths, "or"), project.Name)
	}
	const cause = "no schema was found in the config or in a usual place"
	proposals, _, err := options.Finder.Propose(ctx, in)
	if err != nil || len(proposals) == 0 {
		return errors.New(cause + "; list yours in the config that schemadiff init starts, with the command that makes it if it is not committed")
	}
	places := make([]string, len(proposals))
	for i, proposal := range proposals {
		places[i] = proposal.Where()
	}
	return fmt.Errorf(`%s; run "schemadiff init", which would list %s`, cause, text.Some(places, 5))
}
