package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// span is the range of commits that a run covers.
type span struct {
	// from is empty before a first release.
	from, fromName string
	to             string
	atHead         bool
	// version is the one that was asked for, or that to is tagged with. previous is the release before it.
	version, previous versioning.Tag
	// tagged says that to carries the version's tag.
	tagged bool
	line   *versioning.Line
}

func (w *Workspace) wantsUnreleased() bool { return strings.EqualFold(w.Version, "unreleased") }

// findSpan settles the range. When the end is already tagged and ownTag is set, the range is that release's.
func (w *Workspace) findSpan(ctx context.Context, ownTag bool) (s span, err error) {
	if w.Version != "" && !w.wantsUnreleased() {
		if s.version, err = versioning.ParseVersion(w.Version); err != nil {
			return s, err
		}
	}
	if s.to, err = w.repo.Resolve(ctx, cmp.Or(w.To, "HEAD")); err != nil {
		return s, err
	}
	head, _ := w.repo.Resolve(ctx, "HEAD") // An unborn HEAD is not the end of the range.
	s.atHead = head == s.to
	if w.Base != "" {
		s.fromName = w.Base
		s.from, err = w.mergeBase(ctx, s.to)
		return s, err
	}
	baseline, err := w.baseline(ctx, s.version, ownTag)
	if err != nil && w.From == "" {
		return s, err
	}
	s.from, s.fromName, s.previous, s.line = baseline.Commit, baseline.Tag.Name, baseline.Tag, baseline.Line
	if tag := baseline.AtHead; tag.Exists() && ownTag && (!s.version.Exists() || s.version.Version.Equal(tag.Version)) {
		s.version, s.tagged = tag, true
	}
	if w.From == "" {
		w.Warnings = append(w.Warnings, baseline.Warnings...)
		return s, nil
	}
	if tag, ok := versioning.ParseTag(w.From); ok && !s.previous.Exists() {
		s.previous = tag
	}
	if s.from, err = w.repo.Resolve(ctx, w.From); err != nil {
		return s, err
	}
	s.fromName = w.From
	return s, w.checkRange(ctx, s)
}

func (w *Workspace) baseline(ctx context.Context, version versioning.Tag, ownTag bool) (plan.Baseline, error) {
	query := plan.Query{Head: w.To, Version: version, TagPrefix: w.cfg.Release.TagPrefix, Branch: w.To, FirstRelease: w.FirstRelease || w.From != ""}
	if tag, ok := versioning.ParseTag(strings.TrimPrefix(w.To, "refs/tags/")); ok {
		query.TagPrefix = cmp.Or(query.TagPrefix, tag.Prefix)
	}
	if w.To == "" {
		var err error
		if query.Branch, err = plan.CurrentBranch(ctx, w.repo, w.Getenv); err != nil {
			return plan.Baseline{}, err
		}
	}
	baseline, err := collect.Previous(ctx, w.repo, query)
	if err == nil && ownTag && !version.Exists() && baseline.AtHead.Exists() {
		// Tags are evidently there, so none before this one means a first release.
		query.Version, query.FirstRelease = baseline.AtHead, true
		baseline, err = collect.Previous(ctx, w.repo, query)
	}
	if errors.Is(err, plan.ErrNoBaseline) {
		err = fmt.Errorf("%w, or pass --from REF or --first-release", err)
	}
	return baseline, err
}

const fetchAdvice = `run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0"`

func (w *Workspace) mergeBase(ctx context.Context, to string) (string, error) {
	base, err := w.repo.Resolve(ctx, w.Base)
	if err != nil {
		return "", err
	}
	from, err := w.repo.MergeBase(ctx, base, to)
	if shallow, _ := w.repo.IsShallow(ctx); shallow && errors.Is(err, git.ErrNoMergeBase) {
		return "", fmt.Errorf("this clone is too shallow to show where the branch left %s; %s", w.Base, fetchAdvice)
	} else if err != nil {
		return "", fmt.Errorf("%s and %s: %w", w.Base, cmp.Or(w.To, "HEAD"), err)
	}
	return from, nil
}

func (w *Workspace) checkRange(ctx context.Context, s span) error {
	if cut, err := w.repo.IsCutOff(ctx, s.from, s.to); err != nil {
		return err
	} else if cut {
		return fmt.Errorf("this clone is shallow, so commits since %s are missing; %s", w.From, fetchAdvice)
	}
	switch base, _ := w.repo.MergeBase(ctx, s.from, s.to); base {
	case s.from:
	case s.to:
		return fmt.Errorf("--from %s comes after %s", w.From, cmp.Or(w.To, "HEAD"))
	default:
		w.warn("%s is not an ancestor of %s, so what only it has looks removed.", w.From, cmp.Or(w.To, "HEAD"))
	}
	return nil
}

// previousRef names the start of the range in a compare link, where "HEAD~3" would mean something else.
func (s span) previousRef() string {
	if _, isTag := versioning.ParseTag(s.fromName); isTag || s.from == "" {
		return strings.TrimPrefix(s.fromName, "refs/tags/")
	}
	return changelog.ShortHash(s.from)
}

// compareSchemas is the span's schema diff, and nil when there is nothing to compare. A nil after is the span's end.
func (w *Workspace) compareSchemas(ctx context.Context, s span, after plan.Tree) (*policy.Verdict, error) {
	if s.from == "" {
		return nil, nil
	}
	before, err := plan.AtRef(ctx, w.repo, s.from)
	if err == nil && after == nil {
		after, err = plan.AtRef(ctx, w.repo, s.to)
	}
	if err != nil {
		return nil, err
	}
	comparison, err := plan.Compare(ctx, named{before, s.fromName}, after, plan.Options{Config: w.cfg, Getenv: w.Getenv, Log: w.Log, AllowAbsent: !s.atHead})
	if errors.Is(err, plan.ErrNoSchemas) || err == nil && len(comparison.Schemas)+len(comparison.Skipped) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if len(comparison.Skipped) > 0 {
		return nil, errors.New(strings.Join(comparison.Skipped, " "))
	}
	w.Warnings = append(w.Warnings, comparison.Warnings...)
	return new(comparison.Judge("", w.cfg, policy.Options{Now: w.Now, Version: s.version.Version})), nil
}

// named is a commit's tree under the name that the user knows it by.
type named struct {
	plan.Buildable
	name string
}

func (n named) Name() string { return n.name }
