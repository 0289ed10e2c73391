package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Check is one run of the release gate over a repository's working tree.
type Check struct {
	Repo    git.Repo
	Options Options
	// Gate holds what the user asked for. Run fills in the baseline, the previous release and the line.
	Gate policy.Gate
	// Branch is the branch whose line applies, if it has one.
	Branch string
	// Base, when set, is the ref whose merge base with HEAD is compared with, in place of a release.
	Base         string
	FirstRelease bool
}

// Run answers whether the working tree may ship.
func (c Check) Run(ctx context.Context) (policy.Verdict, error) {
	working, err := Working(ctx, c.Repo)
	if err != nil {
		return policy.Verdict{}, err
	}
	if _, err := c.Repo.Resolve(ctx, "HEAD"); errors.Is(err, git.ErrUnknownRef) {
		return policy.Verdict{}, errors.New("the repository has no commit yet")
	}
	if c.Base != "" {
		return c.againstMergeBase(ctx, working)
	}
	baseline, err := FindBaseline(ctx, c.Repo, c.query())
	if err != nil {
		return policy.Verdict{}, err
	}
	if !c.Gate.Version.Exists() && baseline.AtHead.Exists() {
		if isRelease, err := c.isTheRelease(ctx, baseline, working); err != nil {
			return policy.Verdict{}, err
		} else if isRelease {
			return c.runForOwnTag(ctx, baseline.AtHead, working)
		}
	}
	return c.decide(ctx, baseline, baseline.Tree(c.Repo), working)
}

func (c Check) query() Query {
	return Query{Version: c.Gate.Version, Branch: c.Branch, TagPrefix: c.Options.Config.Release.TagPrefix, FirstRelease: c.FirstRelease}
}

// isTheRelease reports whether a tag on HEAD is the release to check, as it is right after tagging.
// It is the baseline instead when a schema has been edited since, or a release branch has just been cut from it.
func (c Check) isTheRelease(ctx context.Context, baseline Baseline, working Tree) (bool, error) {
	tagged, err := AtTag(ctx, c.Repo, baseline.AtHead.Name)
	if err != nil {
		return false, err
	}
	if baseline.Line != nil {
		if onTrunk, err := c.isOnTrunk(ctx, tagged.Commit()); err != nil || onTrunk {
			return false, err
		}
	}
	if changed, err := c.Repo.ChangedPaths(ctx); len(changed) == 0 {
		return true, err
	}
	edits, err := Compare(ctx, tagged, working, c.Options)
	return len(edits.Findings) == 0, err
}

// isOnTrunk reports whether a commit was made on the default branch, rather than merged into it later.
func (c Check) isOnTrunk(ctx context.Context, commit string) (bool, error) {
	for _, folder := range []string{"refs/heads/", "refs/remotes/" + cmp.Or(remoteOf(ctx, c.Repo), "origin") + "/"} {
		for _, trunk := range []string{"main", "master", "trunk", "develop", "HEAD"} {
			if on, err := c.Repo.IsOnMainLine(ctx, folder+trunk, commit); !errors.Is(err, git.ErrUnknownRef) && (on || err != nil) {
				return on, err
			}
		}
	}
	return false, nil
}

func (c Check) runForOwnTag(ctx context.Context, tag versioning.Tag, working Tree) (policy.Verdict, error) {
	c.Gate.Version = tag
	query := c.query()
	// HEAD's own tag shows that tags were fetched, unless a clone took only that one.
	query.FirstRelease = query.FirstRelease || remoteOf(ctx, c.Repo) == ""
	baseline, err := FindBaseline(ctx, c.Repo, query)
	if err != nil {
		return policy.Verdict{}, err
	}
	baseline.Reason = "HEAD is tagged " + tag.Name + "; " + baseline.Reason
	return c.decide(ctx, baseline, baseline.Tree(c.Repo), working)
}

func (c Check) againstMergeBase(ctx context.Context, working Tree) (policy.Verdict, error) {
	mergeBase, err := c.mergeBase(ctx)
	if err != nil {
		return policy.Verdict{}, err
	}
	if versioning.ParseLine(c.Branch) == nil {
		c.Branch = c.Base
	}
	baseline, err := FindBaseline(ctx, c.Repo, c.query())
	// Without a limit to enforce, the last release only serves to name the next one.
	if err != nil && (c.Gate.Version.Exists() || versioning.ParseLine(c.Branch) != nil || c.Options.Config.Release.DeprecatedFor > 0) {
		return policy.Verdict{}, err
	}
	baseline.Reason = "the merge base of HEAD and " + c.Base
	if c.Gate.Version.Exists() && baseline.Commit != "" && baseline.Commit != mergeBase {
		baseline.Warnings = append(baseline.Warnings, "What changed between "+baseline.Tag.Name+" and the merge base was not compared; leave out --base to check the whole release.")
	}
	return c.decide(ctx, baseline, commitTree{repo: c.Repo, name: mergeBase[:12], commit: mergeBase}, working)
}

func (c Check) mergeBase(ctx context.Context) (string, error) {
	remote := cmp.Or(remoteOf(ctx, c.Repo), "origin")
	base, err := c.Repo.Resolve(ctx, c.Base)
	if errors.Is(err, git.ErrUnknownRef) {
		// CI clones have the remote's branches, but no local ones.
		base, err = c.Repo.Resolve(ctx, "refs/remotes/"+remote+"/"+c.Base)
	}
	if errors.Is(err, git.ErrUnknownRef) {
		branch := strings.TrimPrefix(c.Base, remote+"/")
		return "", fmt.Errorf(`--base %s names no commit; if it is a branch, run "git fetch %s %s:refs/remotes/%[2]s/%[3]s"`, c.Base, remote, branch)
	} else if err != nil {
		return "", err
	}
	mergeBase, err := c.Repo.MergeBase(ctx, base, "HEAD")
	if !errors.Is(err, git.ErrNoMergeBase) {
		return mergeBase, err
	}
	if shallow, _ := c.Repo.IsShallow(ctx); shallow {
		return "", fmt.Errorf("this clone is shallow, so the merge base of HEAD and %s cannot be found; %s", c.Base, unshallowAdvice(ctx, c.Repo))
	}
	return "", fmt.Errorf("HEAD and %s have %w", c.Base, err)
}

func (c Check) decide(ctx context.Context, baseline Baseline, before, working Tree) (policy.Verdict, error) {
	if missed := baseline.PassedOver; c.Base == "" && missed.Exists() && c.patches(missed, baseline) {
		return policy.Verdict{}, fmt.Errorf("this release would patch %s, which is not reachable from HEAD, so what it breaks cannot be told; merge that tag, or branch from it", missed.Name)
	}
	comparison, err := Compare(ctx, before, working, c.Options)
	if err != nil {
		return policy.Verdict{}, err
	}
	gate := c.Gate
	gate.Previous, gate.Line, gate.BaselineReason, gate.Partial = baseline.Tag, baseline.Line, baseline.Reason, c.Base != ""
	if before != nil {
		gate.Baseline = before.Name()
	}
	if gate.Undeprecated, err = c.undeprecated(ctx, comparison.Findings, baseline.Earlier, working); err != nil {
		return policy.Verdict{}, err
	}
	title := "Compared " + text.Count(len(comparison.Schemas), "schema") + ": " + text.List(comparison.Schemas, "and") + "."
	verdict := policy.Decide(c.Options.Config, title, comparison.Result, gate)
	comparison.Warnings = append(comparison.Warnings, baseline.Warnings...)
	comparison.Annotate(&verdict)
	return verdict, nil
}

// patches reports whether the release continues the line of a tag, while its baseline is from an earlier line.
// Measured from there, a patch would be allowed the changes of a larger release.
func (c Check) patches(tag versioning.Tag, baseline Baseline) bool {
	sameLine := func(other versioning.Tag) bool {
		return other.Exists() && other.Version.Major() == tag.Version.Major() && other.Version.Minor() == tag.Version.Minor()
	}
	if c.Gate.Version.Exists() {
		return sameLine(c.Gate.Version) && !sameLine(baseline.Tag)
	}
	return baseline.Line != nil && baseline.Line.Holds(tag.Version) && (!baseline.Tag.Exists() || !baseline.Line.Holds(baseline.Tag.Version))
}

// undeprecated gives the test for removals that one of the last releases did not warn of,
// or nil when the config asks for no deprecations.
func (c Check) undeprecated(ctx context.Context, findings []diff.Finding, releases []versioning.Tag, working Tree) (func(diff.Finding) bool, error) {
	wanted := c.Options.Config.Release.DeprecatedFor
	if wanted == 0 {
		return nil, nil
	}
	warnedIn := map[policy.Place]uint{}
	options := c.Options
	options.AllowAbsent = true
	if wanted <= uint(len(releases)) && slices.ContainsFunc(findings, func(f diff.Finding) bool { return f.WasDeprecated }) {
		for _, release := range releases[uint(len(releases))-wanted:] {
			tree, err := AtTag(ctx, c.Repo, release.Name)
			if err != nil {
				return nil, err
			}
			since, err := Compare(ctx, tree, working, options)
			if err != nil {
				return nil, err
			}
			countWarnings(since.Findings, warnedIn)
		}
	}
	return func(finding diff.Finding) bool {
		return finding.Rule.Is(diff.Removal) && warnedIn[policy.PlaceOf(finding)] < wanted
	}, nil
}

// countWarnings counts one release for each place that it had deprecated.
func countWarnings(findings []diff.Finding, counts map[policy.Place]uint) {
	counted := map[policy.Place]bool{}
	for _, finding := range findings {
		if place := policy.PlaceOf(finding); finding.WasDeprecated && !counted[place] {
			counts[place], counted[place] = counts[place]+1, true
		}
	}
}
