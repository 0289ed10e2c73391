package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// collectRelease starts a release from what a plan's range holds: its date, its written notes and its first-time
// contributors. It has no version and no schema entries yet. The fragment files that were read are returned with it.
func (w *Workspace) collectRelease(
	ctx context.Context, p *plan.Plan, chosen style.Style, uncommitted uncommittedFragments,
) (changelog.Release, []note.File, error) {
	date, err := w.releaseDate(ctx, p)
	if err != nil {
		return changelog.Release{}, nil, err
	}
	collected, err := w.collectNotes(ctx, p, chosen, uncommitted)
	if err != nil {
		return changelog.Release{}, nil, err
	}
	w.followReleasePlease(ctx, p, collected.ReleaseAs)

	r := changelog.Release{
		FormatVersion: changelog.FormatVersion,
		Date:          date.Format(time.DateOnly),
		Repository:    w.repository,
		Forge:         collected.Forge,
		Notes:         slices.Clone(collected.Notes),
		LeftOut:       collected.LeftOut,
	}
	w.markWaiting(ctx, r.Notes)
	leaveOut(&r, "excluded by .github/release.yml", chosen.Categories.Excludes)

	r.NewContributors, err = w.newContributors(ctx, chosen, collected.Pulls)
	if err != nil {
		return changelog.Release{}, nil, err
	}
	for _, support := range k8sversions.Supported(w.cfg.Kubernetes.Versions.Releases) {
		r.Kubernetes = append(r.Kubernetes, support.String())
	}
	return r, collected.Fragments, nil
}

// releaseDate returns the date that the request gives, or else that of the tagged commit, or else today's, in UTC.
func (w *Workspace) releaseDate(ctx context.Context, p *plan.Plan) (time.Time, error) {
	if w.Date != "" {
		date, err := time.Parse(time.DateOnly, w.Date)
		if err != nil {
			return date, fmt.Errorf("%q is not a date such as 2026-01-31", w.Date)
		}
		return date, nil
	}
	if !p.Tagged {
		return w.Now.UTC(), nil
	}
	commit, err := w.repo.CommitAt(ctx, p.Head)
	return commit.Committed.UTC(), err
}

// collectOptions returns the options with which package collect gathers the notes between two commits, filled in from
// the workspace's settings.
func (w *Workspace) collectOptions(from, to string) collect.Options {
	return collect.Options{From: from, To: to, Reader: w.Reader, Config: w.cfg, GitHub: w.GitHub, Changelog: w.Changelog}
}

// collectNotes reads the notes that people wrote in a plan's range, in fragments, pull requests and commits, and warns
// of whatever was not read. A fragment with a problem gives a warning if its text can still be used, and an error if it
// is unreadable, since the release would then lack its note.
func (w *Workspace) collectNotes(
	ctx context.Context, p *plan.Plan, chosen style.Style, uncommitted uncommittedFragments,
) (collect.Collected, error) {
	options := w.collectOptions(p.Start.Commit, p.Head)
	options.Released = p.ReleasedCommits()
	options.Lists = chosen.Lists
	options.WithWaiting = w.From == "" && !p.Tagged
	options.Uncommitted = uncommitted.consumed
	collected, err := collect.Collect(ctx, w.repo, options)
	if err != nil {
		return collected, err
	}

	var unreadable []string
	for _, problem := range collected.Problems {
		if problem.Unreadable {
			unreadable = append(unreadable, problem.String())
		} else {
			w.warn("%s", problem)
		}
	}
	if len(unreadable) > 0 {
		count := text.Count(len(unreadable), "fragment")
		return collected, fmt.Errorf("%s could not be read:\n%s", count, strings.Join(unreadable, "\n"))
	}

	w.Warnings = append(w.Warnings, collected.Warnings...)
	for _, file := range uncommitted.unread {
		w.warn("%s has changes that are not committed, and so were not read.", file.Path)
	}
	if len(w.cfg.Changelog.Exclude.Labels) > 0 && w.GitHub == nil {
		w.warn("changelog.exclude lists labels, and labels are read only with GITHUB_TOKEN.")
	}
	return collected, nil
}

// newContributors asks GitHub which of a release's pull requests are their authors' first, for the "New Contributors"
// list. Those that .github/release.yml excludes do not count. A token that may not search only costs a warning.
func (w *Workspace) newContributors(
	ctx context.Context, chosen style.Style, pulls []github.MergedPull,
) ([]changelog.Contributor, error) {
	pulls = lists.Reject(pulls, func(pull github.MergedPull) bool {
		return chosen.Categories.Excludes(note.Note{Authors: []string{pull.Author}, Labels: pull.Labels})
	})
	if len(pulls) == 0 {
		return nil, nil
	}

	firstPulls, err := w.GitHub.FirstPulls(ctx, pulls)
	if github.IsRefused(err) {
		w.warn("First-time contributors are not named, since the token may not search pull requests.")
	} else if err != nil {
		return nil, fmt.Errorf("looking for first-time contributors: %w; --offline works from git alone", err)
	}

	var contributors []changelog.Contributor
	for _, pull := range firstPulls {
		contributors = append(contributors, changelog.Contributor{Login: pull.Author, Number: pull.Number})
	}
	return contributors, nil
}
