package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/text"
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
}

// Notes makes the release that the request describes.
func (w *Workspace) Notes(ctx context.Context) (Notes, error) {
	chosen, err := w.style()
	if err != nil {
		return Notes{}, err
	}
	s, err := w.findSpan(ctx, !w.wantsUnreleased())
	if err != nil {
		return Notes{}, err
	}
	day, err := w.day(ctx, s)
	if err != nil {
		return Notes{}, err
	}
	gathered, err := w.gather(ctx, s, chosen)
	if err != nil {
		return Notes{}, err
	}
	r := changelog.Release{
		FormatVersion: changelog.FormatVersion, PreviousTag: s.previousRef(), Date: day.Format(time.DateOnly),
		Repository: w.repository, Notes: gathered.Notes, LeftOut: gathered.LeftOut,
	}
	r.Bump = changelog.BumpOf(r.Notes)
	exclude(&r, chosen.Categories)
	if err := w.addSchemaNotes(ctx, s, &r); err != nil {
		return Notes{}, err
	}
	if r.NewContributors, err = w.newContributors(ctx, chosen, gathered.Pulls); err != nil {
		return Notes{}, err
	}
	for _, support := range k8sversions.Supported(w.cfg.Kubernetes.Versions.Releases) {
		r.Kubernetes = append(r.Kubernetes, support.String())
	}
	file, err := w.changelogAt(ctx, s)
	if err != nil {
		return Notes{}, err
	}
	byHand, err := w.unreleased(ctx, s, file, r)
	if err != nil {
		return Notes{}, err
	}
	if bump := changelog.BumpOf(byHand); bump.Exceeds(r.Bump) {
		r.Bump = bump
	}
	if err := w.number(ctx, s, file.Sections(), &r); err != nil {
		return Notes{}, err
	}
	unprinted, err := chosen.Unprinted(r)
	for _, n := range unprinted {
		w.warn("The template does not print a note of the kind %q: %s", n.Kind, n.FirstLine())
	}
	return Notes{Release: r, Style: chosen, AtHead: s.atHead, ByHand: len(byHand)}, err
}

// unreleased lists the entries that the range has put under Unreleased, and that the notes lack.
func (w *Workspace) unreleased(ctx context.Context, s span, file *edit.File, r changelog.Release) ([]note.Note, error) {
	section, _ := file.Section(nil)
	entries := r.OnlyIn(section.Body)
	if len(entries) == 0 {
		return nil, nil
	}
	before, err := w.fileAt(ctx, s.from, w.cfg.Changelog.Path())
	if earlier, parseErr := edit.Parse(before); parseErr == nil {
		section, _ = earlier.Section(nil)
		shipped := r.OnlyIn(section.Body)
		entries = slices.DeleteFunc(entries, func(entry note.Note) bool {
			return slices.ContainsFunc(shipped, func(old note.Note) bool { return old.Text == entry.Text })
		})
	}
	return entries, err
}

// changelogAt is the changelog at the end of the range: the one on disk, unless the request names the end.
func (w *Workspace) changelogAt(ctx context.Context, s span) (*edit.File, error) {
	if w.To == "" {
		onDisk, err := w.Changelog()
		return onDisk.File, err
	}
	path := w.cfg.Changelog.Path()
	raw, err := w.fileAt(ctx, s.to, path)
	if err != nil {
		return nil, err
	}
	file, err := edit.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func (w *Workspace) day(ctx context.Context, s span) (time.Time, error) {
	if w.Date != "" {
		day, err := time.Parse(time.DateOnly, w.Date)
		if err != nil {
			return day, fmt.Errorf("%q is not a date such as 2026-01-31", w.Date)
		}
		return day, nil
	}
	if !s.tagged {
		return w.Now.UTC(), nil
	}
	commit, err := w.repo.CommitAt(ctx, s.to)
	return commit.Committed.UTC(), err
}

// gather reads the range's notes. A fault is only a warning while the note's text is kept.
func (w *Workspace) gather(ctx context.Context, s span, chosen style.Style) (collect.Collected, error) {
	gathered, err := collect.Collect(ctx, w.repo, collect.Options{
		From: s.from, To: s.to, Reader: w.Reader, GitHub: w.GitHub, WithChores: chosen.Name == style.GitHub,
		Changelog: w.cfg.Changelog.Path(),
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
	if w.To != "" {
		return gathered, nil
	}
	uncommitted, err := w.uncommitted(ctx)
	for _, file := range uncommitted {
		w.warn("%s has changes that are not committed, and so were not read.", file.Path)
	}
	return gathered, err
}

func exclude(r *changelog.Release, categories style.Categories) {
	r.Notes = slices.DeleteFunc(r.Notes, func(n note.Note) bool {
		if !categories.Excludes(n) {
			return false
		}
		what := n.FirstLine()
		if len(n.Numbers) > 0 {
			what = fmt.Sprintf("#%d", n.Numbers[0])
		}
		r.LeftOut = append(r.LeftOut, changelog.LeftOut{What: what, Reason: "excluded by .github/release.yml"})
		return true
	})
}

func (w *Workspace) addSchemaNotes(ctx context.Context, s span, r *changelog.Release) (err error) {
	if !w.Reader.Uses(note.FromSchema) {
		return nil
	}
	if r.Report, err = w.compareSchemas(ctx, s, nil); r.Report == nil {
		return err
	}
	r.Notes = append(r.Notes, changelog.SchemaNotes(r.Report.Findings, r.Notes)...)
	if r.Report.Bump.Exceeds(r.Bump) {
		r.Bump = r.Report.Bump
	}
	return nil
}

func (w *Workspace) newContributors(ctx context.Context, chosen style.Style, pulls []github.MergedPull) ([]changelog.Contributor, error) {
	pulls = slices.DeleteFunc(slices.Clone(pulls), func(pull github.MergedPull) bool {
		return chosen.Categories.Excludes(note.Note{Authors: []string{pull.Author}, Labels: pull.Labels})
	})
	if len(pulls) == 0 {
		return nil, nil
	}
	first, err := w.GitHub.FirstPulls(ctx, pulls)
	if err != nil {
		return nil, fmt.Errorf("looking for first-time contributors: %w; --offline works from git alone", err)
	}
	var contributors []changelog.Contributor
	for _, pull := range first {
		contributors = append(contributors, changelog.Contributor{Login: pull.Author, Number: pull.Number})
	}
	return contributors, nil
}

// Body is a tag's notes without their heading: its section of the changelog at that tag, or else generated ones.
func Body(ctx context.Context, request Request) (body string, warnings []string, err error) {
	w, err := Open(ctx, request)
	if err != nil {
		return "", nil, err
	}
	to, err := w.repo.Resolve(ctx, cmp.Or(w.To, "HEAD"))
	if err != nil {
		return "", nil, err
	}
	version, err := versioning.ParseVersion(w.Version)
	if err != nil {
		return "", nil, err
	}
	file, err := w.changelogAt(ctx, span{to: to})
	if err != nil {
		return "", nil, err
	}
	if section, _ := file.Section(version.Version); section.Body != "" {
		return section.Body + "\n", nil, nil
	}
	notes, err := w.Notes(ctx)
	if err != nil {
		return "", nil, err
	}
	switch unreleased, _ := file.Section(nil); {
	case notes.ByHand > 0:
		// The entries under Unreleased at a tag are that release's, whatever version their heading plans.
		if file, err = edit.Parse([]byte("## Unreleased\n\n" + unreleased.Body + "\n")); err == nil {
			_, err = notes.Style.Write(file, notes.Release, true)
			section, _ := file.Section(version.Version)
			body = section.Body + "\n"
		}
	case notes.Style.Name == style.GitHub && notes.Style.Template == nil:
		body, err = notes.Style.Render(notes.Release)
	default:
		_, body, err = notes.Style.Section(notes.Release)
	}
	return body, append(w.Warnings, notes.Omissions()...), err
}

// Omissions words what has no entry, a sentence for each reason.
func (n Notes) Omissions() []string {
	const shown = 10
	var reasons, sentences []string
	byReason := map[string][]string{}
	for _, one := range n.LeftOut {
		if byReason[one.Reason] == nil {
			reasons = append(reasons, one.Reason)
		}
		byReason[one.Reason] = append(byReason[one.Reason], one.What)
	}
	for _, reason := range reasons {
		names := byReason[reason]
		if len(names) > shown {
			names = append(names[:shown], fmt.Sprintf("%d more, which --format json lists", len(names)-shown))
		}
		sentences = append(sentences, "Left out ("+reason+"): "+text.List(names, "and")+".")
	}
	return sentences
}
