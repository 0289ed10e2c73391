package workspace

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/release/support"
	"github.com/schemarelease/schemarelease/internal/report/matrix"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// refreshSupportTables adds the edits that give the plan's release its row in each table of "schemadiff k8s support".
func (w *Workspace) refreshSupportTables(ctx context.Context, writing *Writing, p *plan.Plan) error {
	names, err := w.filesWithSupportTable(ctx, p)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := w.refreshSupportTable(ctx, writing, p, name); err != nil {
			return err
		}
	}
	return nil
}

// filesWithSupportTable lists the project's Markdown files that have a table of supported Kubernetes versions, between
// the markers of "schemadiff k8s support". Test fixtures and vendored files are skipped.
func (w *Workspace) filesWithSupportTable(ctx context.Context, p *plan.Plan) ([]string, error) {
	entries, err := p.End.Entries(ctx)
	if err != nil {
		return nil, err
	}
	finder := discover.NewFinder(w.repo)
	documents := lists.Filter(entries, func(entry git.Entry) bool {
		isMarkdown := !entry.Submodule && strings.EqualFold(path.Ext(entry.Path), ".md")
		return isMarkdown && w.cfg.Owns(entry.Path) && !finder.IsForeign(entry.Path)
	})
	contents, err := p.End.Read(ctx, documents)
	if err != nil {
		return nil, err
	}

	var names []string
	for i, document := range documents {
		if matrix.SupportBlock.IsIn(string(contents[i])) {
			names = append(names, document.Path)
		}
	}
	return names, nil
}

// refreshSupportTable adds to writing the edit that regenerates the table of supported Kubernetes versions in one file,
// with a row for the plan's release. The table keeps the layout that it has.
func (w *Workspace) refreshSupportTable(ctx context.Context, writing *Writing, p *plan.Plan, name string) error {
	return w.editText(ctx, writing, name, func(content string) (string, error) {
		document, err := matrix.SupportBlock.Parse(name, content)
		if err != nil {
			return "", err
		}
		layout, err := matrix.LayoutIn(document.Content)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}

		request := support.Request{Repo: w.repo, Options: p.Options(), Head: p.End, Upcoming: p.Version}
		table, err := matrix.BuildSupport(ctx, request, layout, document.Content)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		return document.With(table.BlockMarkdown()), nil
	})
}

// rangeNote returns the note that says which Kubernetes releases the plan's release installs on. If that cannot be told,
// it warns and returns none.
func (w *Workspace) rangeNote(ctx context.Context, p *plan.Plan) ([]note.Note, error) {
	row, err := support.RowOf(ctx, w.repo, p.End, p.Options())
	if err != nil {
		return nil, err
	}
	hasRange := row.From != 0 // From is the oldest Kubernetes in the range.
	if !hasRange {
		refusals := lists.Map(row.Reasons, func(reason support.Reason) text.Rich { return reason.Message.Capitalised() + "." })
		why := slices.Concat(row.NotChecked, refusals)
		w.warn("The notes state no range of Kubernetes versions. %s", text.JoinRich(why, " "))
		return nil, nil
	}

	sentence := fmt.Sprintf("This release installs on Kubernetes %s.", row.Range())
	if row.IsOfProvider {
		sentence = fmt.Sprintf("This release's kinds are served by Kubernetes %s.", row.Range())
	}
	if !row.Declared.Releases.IsEmpty() {
		sentence += fmt.Sprintf(" Supported versions: %s.", row.Declared)
	}

	n := note.New(note.Notice, note.FromSchema, sentence)
	n.Bump = versioning.BumpNone
	return []note.Note{n}, nil
}
