package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Releases reads the tags of the config's project. A prefix in named chooses others.
func Releases(ctx context.Context, history versioning.History, options Options, named versioning.Tag) (*versioning.Releases, error) {
	return history.Releases(ctx, cmp.Or(named.Prefix, options.Config.Release.TagPrefix), options.Config.Project == nil)
}

// findPrevious settles the release before a commit. end is the files to be released, or nil when a tag on the commit is not in question.
func (p *Plan) findPrevious(ctx context.Context, commit string, end *tree.Tree) error {
	r := p.request
	headTag, _ := versioning.ParseVersion(r.Head) // Most refs are no version.
	releases, err := Releases(ctx, r.History, r.Options, cmp.Or(r.Version, headTag))
	if err != nil {
		return err
	}
	query := versioning.Query{Head: commit, HeadName: cmp.Or(r.Base, r.Head, "HEAD"), Version: r.Version, Branch: r.Branch, FirstRelease: r.FirstRelease || r.From != ""}
	own := releases.At(commit)
	if named := releases.Find(headTag); named.Commit == commit {
		own = named
	}
	if own.Exists() && end != nil && !r.Version.Exists() && !r.Upcoming {
		if isRelease, err := p.isTheRelease(ctx, own, end); err != nil {
			return err
		} else if isRelease {
			// Only the gate has to doubt that a clone with a tag has the others.
			query.Version, query.FirstRelease = own.Tag, query.FirstRelease || r.Purpose != ForGate
			p.gate.Version, p.reason = own.Tag, query.HeadName+" is tagged "+own.Name+"; "
		}
	}
	if p.Previous, err = releases.Before(ctx, query); err != nil {
		return err
	}
	p.reason += p.Previous.Reason
	p.Tagged = query.Version.Exists() && releases.Find(query.Version).Commit == p.Head
	// A branch that goes on from a release which no trunk has keeps an old line, whatever its name.
	if r.Config.Release.Next != "" && p.Previous.Commit != "" && !p.Previous.Elsewhere {
		p.gate.OffTrunk, err = r.History.LeadsOffTrunk(ctx, p.Previous.Commit)
	}
	return err
}

// isTheRelease reports whether a tag on the head is the release in question, as it is right after tagging.
// It is the baseline instead when a schema has been edited since, or a release branch has just been cut from it.
func (p *Plan) isTheRelease(ctx context.Context, own versioning.Release, end *tree.Tree) (bool, error) {
	r := p.request
	if versioning.ParseLine(r.Branch) != nil {
		if onTrunk, err := r.History.IsOnTrunk(ctx, own.Commit); err != nil || onTrunk {
			return false, err
		}
	}
	if !r.Uncommitted {
		return true, nil
	}
	if changed, err := r.History.Repo.ChangedPaths(ctx); len(changed) == 0 {
		return true, err
	}
	edits, err := Compare(ctx, p.treeOf(own), end, r.Options)
	return len(edits.Findings) == 0, err
}

func (p *Plan) treeOf(release versioning.Release) *tree.Tree {
	return tree.At(p.request.History.Repo, release.Commit, release.Name)
}

func (p *Plan) startAtRelease(ctx context.Context, end *tree.Tree) error {
	p.PreviousErr = p.findPrevious(ctx, p.Head, end)
	switch {
	case p.request.From != "":
		return p.startAtRef(ctx)
	case p.Previous.Exists():
		p.Start = p.treeOf(p.Previous.Release)
	}
	return p.PreviousErr
}

func (p *Plan) startAtRef(ctx context.Context) error {
	r, headName := p.request, cmp.Or(p.request.Head, "HEAD")
	from, err := r.History.Repo.Resolve(ctx, r.From)
	if err != nil {
		return err
	}
	if tag, ok := versioning.ParseTag(r.From); ok && !p.Previous.Exists() {
		p.Previous.Tag = tag
	}
	p.Start, p.Previous.Warnings = tree.At(r.History.Repo, from, r.From), nil
	if err := r.History.RequireCommits(ctx, from, p.Head, "the commits since "+r.From); err != nil {
		return err
	}
	switch fork, _ := r.History.MergeBase(ctx, from, p.Head); fork {
	case from:
	case p.Head:
		return fmt.Errorf("--from %s comes after %s", r.From, headName)
	default:
		p.warnings = append(p.warnings, fmt.Sprintf("%s is not an ancestor of %s, so what only it has looks removed.", r.From, headName))
	}
	return nil
}

// startAtMergeBase numbers a branch's changes after the last release of the branch that they are for.
func (p *Plan) startAtMergeBase(ctx context.Context) error {
	r, headName := &p.request, cmp.Or(p.request.Head, "HEAD")
	base, err := r.History.ResolveBase(ctx, r.Base)
	if err != nil {
		return err
	}
	fork, err := r.History.MergeBase(ctx, base, p.Head)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", headName, r.Base, err)
	}
	if versioning.ParseLine(r.Branch) == nil {
		r.Branch = r.Base
	}
	p.PreviousErr = p.findPrevious(ctx, base, nil)
	p.Start, p.reason = tree.At(r.History.Repo, fork, fork[:12]), "the merge base of "+headName+" and "+r.Base
	if r.Version.Exists() && p.Previous.Exists() && p.Previous.Commit != fork && r.Purpose == ForGate {
		p.warnings = append(p.warnings, "What changed between "+p.Previous.Name+" and the merge base was not compared; leave out --base to check the whole release.")
	}
	// Without a limit to enforce, the last release only serves to name the next one.
	if r.Purpose == ForGate && (r.Version.Exists() || versioning.ParseLine(r.Branch) != nil || r.Config.Release.DeprecatedFor > 0) {
		return p.PreviousErr
	}
	return nil
}

// Between lists the releases that users can stop at on their way from the start to the end, lowest first.
func (p *Plan) Between(ctx context.Context) ([]versioning.Release, error) {
	releases, err := Releases(ctx, p.request.History, p.request.Options, p.Version)
	if err != nil {
		return nil, err
	}
	from, startsAtRelease := versioning.ParseTag(p.Start.Name)
	return slices.DeleteFunc(slices.Clone(releases.All), func(release versioning.Release) bool {
		if release.IsPrerelease() || release.Commit == p.Head || p.Version.Exists() && !release.Before(p.Version) {
			return true
		} else if startsAtRelease {
			return !from.Before(release.Tag)
		}
		fork, _ := p.request.History.MergeBase(ctx, p.Start.Commit, release.Commit)
		return fork != p.Start.Commit || release.Commit == p.Start.Commit
	}), nil
}
