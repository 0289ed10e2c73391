package matrix

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/support"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// SupportLayout holds the flags that shape the table of a project's releases. A document keeps them in a comment above
// the table, so that relbot can refresh it in the same shape.
type SupportLayout struct {
	// Tags is the range of releases as the user wrote it, or "" for the last patch of each recent line.
	Tags string `json:"tags,omitzero"`
	// Grid asks for a column for each Kubernetes release, in place of ranges.
	Grid bool `json:"grid,omitzero"`
	// Versions are the columns of the grid. Empty leaves them to the rows.
	Versions kuberelease.Releases `json:"versions,omitzero"`
}

var (
	// layoutComment matches the comment that holds a layout, and captures its JSON.
	layoutComment = lazyregexp.New(`(?m)^<!-- layout: (\{.*\}) -->\r?$`)
	// rowName matches the first cell of a table's row, and captures the release that it names.
	rowName = lazyregexp.New("(?m)^\\| *`([^`]+)` *\\|")
)

// BuildSupport makes the table of the Kubernetes versions that each of a project's releases installs on. earlier is the
// table in a document that this one is to replace, or "". The names of its rows are passed on, since one of them may be
// a version that has been prepared and is not yet tagged.
func BuildSupport(ctx context.Context, request support.Request, layout SupportLayout, earlier string) (Support, error) {
	if layout.Tags != "" {
		tags, err := history.ParseRange(layout.Tags)
		if err != nil {
			return Support{}, err
		}
		request.Tags = &tags
	}
	for _, match := range rowName.FindAllStringSubmatch(earlier, -1) {
		request.Listed = append(request.Listed, match[1])
	}

	rows, err := support.Rows(ctx, request)
	return Support{Rows: rows, Layout: layout}, err
}

// LayoutIn returns the layout with which a document's block was made.
func LayoutIn(block string) (SupportLayout, error) {
	var layout SupportLayout
	match := layoutComment.FindStringSubmatch(block)
	if match == nil {
		return layout, nil
	}
	if err := json.Unmarshal([]byte(match[1]), &layout); err != nil {
		return layout, fmt.Errorf("the comment on the table's layout cannot be read; "+
			"run schemadiff k8s support --update again: %w", err)
	}
	return layout, nil
}

// BlockMarkdown is the table as a document such as a README keeps it. It has no line numbers, which most edits to a CRD
// would move. Any layout but the default is recorded in a comment above it.
func (s Support) BlockMarkdown() string {
	s.Rows = lists.Map(s.Rows, forReaders) // This calls the working tree "unreleased", and hides the texts of errors.

	const withLineNumbers = false
	table := s.markdown(withLineNumbers)
	if s.Layout == (SupportLayout{}) {
		return table
	}
	// The escaping keeps a tag's name from ending the comment. A layout always encodes.
	layout, _ := json.Marshal(s.Layout, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	return fmt.Sprintf("<!-- layout: %s -->\n\n%s", layout, table)
}

// forReaders returns a row of the table as it is kept in a document such as a README. Its readers have no working tree,
// so that row is called "unreleased". An error's text gives way to a fixed sentence, since it is of no use to them and
// may differ from one machine to the next.
func forReaders(row support.Row) support.Row {
	if row.Name == support.HeadName {
		row.Name = "unreleased"
	}
	if !row.IsKnown() {
		row.NotChecked = []text.Rich{"What it ships could not be found, or could not be read."}
	}
	return row
}
