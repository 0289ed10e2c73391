package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/draft"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// notesCheck is what came of holding a pull request's findings against the release notes that it brings.
type notesCheck struct {
	// result is nil when the changelog was not checked.
	result *changelog.Result
	// drafter is set only if a note is missing.
	drafter draft.Drafter
	// missingEntry, unless empty, is Markdown that asks for the note that github.requireEntry wants.
	missingEntry string
	// warning, unless empty, says why the changelog could not be checked.
	warning text.Rich
}

// failed reports whether the changelog was checked, and a note is missing or malformed.
func (n notesCheck) failed() bool { return n.result != nil && !n.result.Passed() }

// requiresNotesCheck reports whether the config lets a pull request fail for its release notes.
func requiresNotesCheck(settings config.GitHub) bool {
	return settings.RequireNotes || settings.RequireEntry
}

// checkNotes checks that the pull request's release notes mention its breaking changes. It checks nothing if the pull
// request's commits were not found. If the check cannot be made, that is an error when the config requires notes, and
// otherwise only a warning in the result.
func (r *run) checkNotes(ctx context.Context, changes []finding.Finding, pull github.Pull) (notesCheck, error) {
	if !r.sides.known() {
		return notesCheck{}, nil
	}
	check, err := r.matchNotes(ctx, changes, pull)
	if err != nil && !requiresNotesCheck(r.cfg.GitHub) {
		return notesCheck{warning: text.Richf("The changelog was not checked: %v.", err)}, nil
	}
	return check, err
}

// matchNotes reads the pull request's release notes and matches them with its changes. It drafts the notes
// that are missing, and asks for one if github.requireEntry is set and the pull request has none at all.
func (r *run) matchNotes(ctx context.Context, changes []finding.Finding, pull github.Pull) (notesCheck, error) {
	setup, err := r.readSetup(ctx)
	if err != nil {
		return notesCheck{}, err
	}
	cfg, reader := r.cfg, setup.Reader
	written, err := r.readNotes(ctx, setup, pull)
	if err != nil {
		return notesCheck{}, err
	}

	result := written.Check(reader, changes)
	check := notesCheck{result: &result}
	if len(result.Missing) > 0 {
		check.drafter = r.drafterFor(ctx, setup, pull)
	}

	touchesProject := cfg.Project == nil || slices.ContainsFunc(written.Files, cfg.Owns)
	if r.cfg.GitHub.RequireEntry && touchesProject && written.LacksNote(reader, cfg.Changelog.Exclude) {
		check.missingEntry = howToAddNote(setup, pull.Number)
	}
	return check, nil
}

// readSetup finds out how the repository keeps its release notes, such as in fragments or with changie. It reads the
// files as the pull request leaves them, since the pull request may itself change that.
func (r *run) readSetup(ctx context.Context) (changelog.Setup, error) {
	// The nil gives changie's templates no environment variables, since the templates may come from a fork.
	changie, err := changelog.ReadChangie(ctx, r.sides.after, nil)
	if err != nil {
		return changelog.Setup{}, err
	}
	entries, err := r.sides.after.Entries(ctx)
	if err != nil {
		return changelog.Setup{}, err
	}
	repo := locate.Repository{Files: r.sides.after, Entries: entries, Clone: r.clone.Repo}
	return changelog.ReadSetup(ctx, r.cfg, repo, changie)
}

// howToAddNote returns the Markdown message for a pull request that has no release note, although the config requires
// one. It lists the ways of adding a note that this repository accepts. number is the pull request's.
func howToAddNote(setup changelog.Setup, number int) string {
	reader := setup.Reader
	way := "add an entry to the changelog"
	if setup.AsksForFragments() {
		way = fmt.Sprintf("commit the fragment that `relbot changelog new --type TYPE --body TEXT %d` writes", number)
	} else if reader.Uses(note.FromBody) {
		way += ", or a `release-note` block to the description"
	}
	if reader.Uses(note.FromConventional) {
		way += ", or give the title a type such as `fix:`"
	}
	return "This pull request has no release note. To give it one, " + way +
		". If users need none, add the label `skip-changelog`."
}

// readNotes collects every part of a pull request that can hold a release note, for the changelog check: its title and
// description, the fragments that it adds or edits, and the entries that it adds to the changelog. It also lists the
// files that the pull request touches, which decide whether it needs a note.
func (r *run) readNotes(ctx context.Context, setup changelog.Setup, pull github.Pull) (changelog.Pull, error) {
	before, beforeErr := r.sides.before.Entries(ctx)
	after, afterErr := r.sides.after.Entries(ctx)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return changelog.Pull{}, err
	}
	addedOrEdited := tree.FilesNotIn(after, before)
	removedOrEdited := tree.FilesNotIn(before, after)

	written := changelog.Pull{
		Body:   pull.Body,
		Change: changelog.Change{Title: pull.Title, Authors: []string{pull.Author}, Labels: pull.Labels},
	}
	for _, file := range slices.Concat(addedOrEdited, removedOrEdited) {
		written.Files = append(written.Files, file.Path)
	}

	noteFiles := lists.Filter(addedOrEdited, func(file git.Entry) bool {
		return !file.Symlink && (setup.Reader.IsFragment(file.Path) || setup.Changelog.Holds(file.Path))
	})
	contents, err := r.sides.after.Read(ctx, noteFiles)
	if err != nil {
		return changelog.Pull{}, err
	}
	for i, file := range noteFiles {
		if !setup.Changelog.Holds(file.Path) {
			written.Fragments = append(written.Fragments, note.File{Path: file.Path, Data: contents[i]})
			continue
		}
		byHand, err := r.entriesAddedByHand(ctx, file.Path, contents[i])
		if err != nil {
			return changelog.Pull{}, err
		}
		written.ByHand = append(written.ByHand, byHand...)
	}
	return written, nil
}

// entriesAddedByHand returns the entries that the pull request adds directly to the changelog, which count as its
// release notes. edited is the content of the changelog with the pull request applied.
func (r *run) entriesAddedByHand(ctx context.Context, changelogPath string, edited []byte) ([]note.Note, error) {
	original, err := r.sides.before.ReadFile(ctx, changelogPath)
	if err != nil {
		return nil, err
	}
	// The original may have a merge conflict, since that can be what the pull request mends.
	before, err := edit.Parse(original)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", changelogPath, err)
	}
	after, err := changelog.ParseFile(changelogPath, edited)
	if err != nil {
		return nil, err
	}
	return changelog.AddedByHand(before, after), nil
}
