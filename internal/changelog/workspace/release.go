package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Notes is a release, ready to print or to write.
type Notes struct {
	changelog.Release
	Style style.Style
	// AtHead says that the range ends at the commit that is checked out.
	AtHead bool
	// ByHand counts the entries under Unreleased that only the changelog has.
	ByHand int
	// Supersedes, unless it is the zero Tag, is a version that was prepared and never tagged. Its section becomes this release's.
	Supersedes versioning.Tag

	// uncompared says that the schemas are among the sources, and that none was found.
	uncompared bool
	// tagged says that the range ends at the version's tag.
	tagged bool
	// fragments are the files that were read for the release. toldElsewhere are their notes that another release lists.
	fragments     []note.File
	toldElsewhere []note.Note
}

// Notes makes the release that the request describes.
func (w *Workspace) Notes(ctx context.Context) (Notes, error) {
	question := w.Question()
	makePlan := plan.ForReport
	if !w.Reader.Uses(note.FromSchema) {
		makePlan = plan.ForVersion
	}
	uncommitted, err := w.uncommittedByTool(ctx)
	if err != nil {
		return Notes{}, err
	}
	// What is not committed cannot be part of a release that is tagged.
	question.Upcoming = question.Upcoming || slices.ContainsFunc(uncommitted.waiting, func(file note.File) bool { return file.Data != nil })
	p, err := makePlan(ctx, question)
	if err != nil {
		return Notes{}, err
	}
	return w.notesOf(ctx, p, uncommitted, WarnOfUntagged)
}

func (w *Workspace) notesOf(ctx context.Context, p *plan.Plan, uncommitted uncommittedFragments, untagged UntaggedBatches) (Notes, error) {
	chosen, err := w.style(ctx, p)
	if err != nil {
		return Notes{}, err
	}
	day, err := w.day(ctx, p)
	if err != nil {
		return Notes{}, err
	}
	gathered, err := w.gather(ctx, p, chosen, uncommitted)
	if err != nil {
		return Notes{}, err
	}
	r := changelog.Release{
		FormatVersion: changelog.FormatVersion, Date: day.Format(time.DateOnly),
		Repository: w.repository, Forge: gathered.Forge, Notes: slices.Clone(gathered.Notes), LeftOut: gathered.LeftOut,
	}
	w.markWaiting(ctx, r.Notes)
	leaveOut(&r, "excluded by .github/release.yml", chosen.Categories.Excludes)
	if r.NewContributors, err = w.newContributors(ctx, chosen, gathered.Pulls); err != nil {
		return Notes{}, err
	}
	for _, support := range k8sversions.Supported(w.cfg.Kubernetes.Versions.Releases) {
		r.Kubernetes = append(r.Kubernetes, support.String())
	}
	file, err := w.changelogAtEnd(ctx, p)
	if err != nil {
		return Notes{}, err
	}
	var shipped []note.Note
	if w.From == "" {
		leaveOutShipped(p, file, chosen, &r)
		shipped, err = w.settleLeftBehind(ctx, p, file, chosen, &r)
		if err != nil {
			return Notes{}, err
		}
	}
	batched, err := w.batched(p)
	if err != nil {
		return Notes{}, err
	}
	// What an earlier run wrote under Unreleased is no entry by hand.
	byHand, err := w.unreleased(ctx, p, file, w.withSchemaNotes(p, r))
	if err != nil {
		return Notes{}, err
	}
	// A higher version may end a waiver, so the schema's own notes come last.
	declare(p, slices.Concat(w.openBatched(p, batched, chosen, r), byHand), file.Sections())
	elsewhere := w.followBatched(p, batched, chosen, &r, untagged)
	r = w.withSchemaNotes(p, r, elsewhere...)
	w.Warnings = append(w.Warnings, p.Verdict.Warnings...)
	w.warnOfDefects(p)
	w.number(p, &r)
	unprinted, err := chosen.Unprinted(r)
	if err != nil {
		return Notes{}, err
	}
	for _, n := range unprinted {
		w.warn("The template does not print a note of the kind %q: %s", n.Kind, n.FirstLine())
	}
	checkedOut, _ := w.repo.Resolve(ctx, "HEAD") // An unborn HEAD is not the end of the range.
	return Notes{
		Release: r, Style: chosen, AtHead: checkedOut == p.Head, ByHand: len(byHand), tagged: p.Tagged,
		fragments: gathered.Fragments, toldElsewhere: slices.Concat(shipped, elsewhere),
		uncompared: w.Reader.Uses(note.FromSchema) && p.Start.Commit != "" && p.Comparison.IsEmpty() && !p.WarnsOfNoSchemas,
	}, nil
}

// warnOfDefects explains why a breaking finding has no entry, and needs no note.
func (w *Workspace) warnOfDefects(p *plan.Plan) {
	for _, defect := range p.Verdict.OpenDefects() {
		lead := defect.Lead()
		w.warn("%s has a defect (%s), which gets no release note. schemadiff check refuses every version until it is mended or waived.", policy.PlaceOf(*lead), lead.Rule)
	}
}

// withSchemaNotes adds an entry for what neither the release's notes nor those told elsewhere name.
func (w *Workspace) withSchemaNotes(p *plan.Plan, r changelog.Release, elsewhere ...note.Note) changelog.Release {
	if w.Reader.Uses(note.FromSchema) && !p.Comparison.IsEmpty() && p.Start.Commit != "" {
		r.Report = new(p.Report(""))
		r.Notes = slices.Concat(r.Notes, changelog.SchemaNotes(r.Report.Findings, slices.Concat(r.Notes, elsewhere)))
	}
	return r
}

func (w *Workspace) changelogAtEnd(ctx context.Context, p *plan.Plan) (*edit.File, error) {
	if w.To != "" {
		return parse(ctx, w.end(p), w.cfg.Changelog.Path())
	}
	onDisk, err := w.Changelog(ctx)
	return onDisk.File, err
}

// unreleased lists the entries that the range has put under Unreleased, and that the notes lack.
func (w *Workspace) unreleased(ctx context.Context, p *plan.Plan, file *edit.File, r changelog.Release) ([]note.Note, error) {
	section, _ := file.Section(nil)
	entries := r.OnlyIn(section.Body)
	if len(entries) == 0 {
		return nil, nil
	}
	before, err := p.Start.ReadFile(ctx, w.cfg.Changelog.Path())
	if earlier, parseErr := edit.Parse(before); parseErr == nil {
		section, _ = earlier.Section(nil)
		shipped := r.OnlyIn(section.Body)
		entries = slices.DeleteFunc(entries, func(entry note.Note) bool {
			return slices.ContainsFunc(shipped, func(old note.Note) bool { return old.Text == entry.Text })
		})
	}
	return entries, err
}

func (w *Workspace) day(ctx context.Context, p *plan.Plan) (time.Time, error) {
	if w.Date != "" {
		day, err := time.Parse(time.DateOnly, w.Date)
		if err != nil {
			return day, fmt.Errorf("%q is not a date such as 2026-01-31", w.Date)
		}
		return day, nil
	}
	if !p.Tagged {
		return w.Now.UTC(), nil
	}
	commit, err := w.repo.CommitAt(ctx, p.Head)
	return commit.Committed.UTC(), err
}

// gather reads the range's notes. A fault is only a warning while the note's text is kept.
func (w *Workspace) gather(ctx context.Context, p *plan.Plan, chosen style.Style, uncommitted uncommittedFragments) (collect.Collected, error) {
	gathered, err := collect.Collect(ctx, w.repo, collect.Options{
		From: p.Start.Commit, To: p.Head, Reader: w.Reader, Config: w.cfg, GitHub: w.GitHub, Lists: chosen.Lists,
		WithWaiting: w.Reader.KeepsChangie() && w.From == "" && !p.Tagged, Uncommitted: uncommitted.waiting, Changelog: w.cfg.Changelog.Path(),
	})
	if err != nil {
		return gathered, err
	}
	var unreadable []string
	for _, problem := range gathered.Problems {
		if problem.Unreadable {
			unreadable = append(unreadable, problem.String())
		} else {
			w.warn("%s", problem)
		}
	}
	if len(unreadable) > 0 {
		return gathered, fmt.Errorf("%s could not be read:\n%s", text.Count(len(unreadable), "fragment"), strings.Join(unreadable, "\n"))
	}
	w.Warnings = append(w.Warnings, gathered.Warnings...)
	for _, file := range uncommitted.unread {
		w.warn("%s has changes that are not committed, and so were not read.", file.Path)
	}
	if len(w.cfg.Changelog.Exclude.Labels) > 0 && w.GitHub == nil {
		w.warn("changelog.exclude lists labels, and labels are read only with GITHUB_TOKEN.")
	}
	return gathered, nil
}

func (w *Workspace) newContributors(ctx context.Context, chosen style.Style, pulls []github.MergedPull) ([]changelog.Contributor, error) {
	pulls = slices.DeleteFunc(slices.Clone(pulls), func(pull github.MergedPull) bool {
		return chosen.Categories.Excludes(note.Note{Authors: []string{pull.Author}, Labels: pull.Labels})
	})
	if len(pulls) == 0 {
		return nil, nil
	}
	first, err := w.GitHub.FirstPulls(ctx, pulls)
	if github.IsRefused(err) {
		w.warn("First-time contributors are not named, since the token may not search pull requests.")
	} else if err != nil {
		return nil, fmt.Errorf("looking for first-time contributors: %w; --offline works from git alone", err)
	}
	var contributors []changelog.Contributor
	for _, pull := range first {
		contributors = append(contributors, changelog.Contributor{Login: pull.Author, Number: pull.Number})
	}
	return contributors, nil
}
