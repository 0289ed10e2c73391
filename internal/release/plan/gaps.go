package plan

import (
	"context"
	"errors"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
)

// maySkip reports whether a schema that failed with err may be listed as not compared, in place of failing the run. It
// may in a review of past releases, which nobody can fix. It also may if the schema is only out of reach: its command
// would run untrusted code, is not to be run, or has no clone to run in. Nothing is skipped once the run is interrupted.
func (c *comparer) maySkip(ctx context.Context, err error) bool {
	if ctx.Err() != nil {
		return false
	}
	return c.reviewsPast() || errors.Is(err, errCommandSkipped) || errors.Is(err, tree.ErrUntrusted) || errors.Is(err, tree.ErrNoClone)
}

// noteSkipped records that a schema was not compared, and why.
func (c *comparer) noteSkipped(p *pair, err error) {
	c.Skipped = append(c.Skipped, text.Richf("The schema `%s` was not compared: %v.", p.name, err))
}

// noteUnrenderedChart records that a search found a Helm chart whose CRDs would have to be rendered first.
func (c *comparer) noteUnrenderedChart(in *tree.Tree, chart discover.Source) {
	c.noteUnlistedNotCompared(text.Richf(
		"%s has CRDs only as templates, in `%s`, so they were not compared there. A command in the config can render them.",
		in, chart.Path))
}

// noteUnreadableMove records that a search found the other place of a schema that moved, and could not load it.
func (c *comparer) noteUnreadableMove(err error) {
	c.noteUnlistedNotCompared(text.Richf("A schema seems to have moved, and was not compared: %v.", err))
}

// noteUnlistedNotCompared records a sentence about a schema that the config does not list, that a search found, and that
// could not be compared. Normally that is a warning. A review of past releases finds its schemas by such searches, so
// there it marks the release as not fully compared.
func (c *comparer) noteUnlistedNotCompared(sentence text.Rich) {
	if c.reviewsPast() {
		c.Skipped = append(c.Skipped, sentence)
	} else {
		c.Warnings = append(c.Warnings, sentence)
	}
}

// noteOtherProjects lists as not checked the config's projects that were not chosen, if there are any.
func (c *comparer) noteOtherProjects() {
	if others := c.Config.Unchosen; len(others) > 0 {
		c.notChecked(finding.OtherProjects{Checked: c.Config.Project.Name, Others: others})
	}
}

// noteUnreadSubmodule lists as not checked a submodule that the clone lacks, and that both sides pin to one commit.
func (c *comparer) noteUnreadSubmodule(path string) {
	c.notChecked(finding.SubmoduleUnread{Path: path})
}

// noteUnsearchedFolder lists as not checked a submodule or a link that the search for schemas did not enter.
func (c *comparer) noteUnsearchedFolder(path string) {
	c.notChecked(finding.FolderUnsearched{Path: path})
}

// notChecked adds to the report's list of what was not checked.
func (c *comparer) notChecked(gap finding.Gap) { c.Gaps = append(c.Gaps, gap) }

// warn adds a sentence to the comparison's warnings. The format is as for text.Richf.
func (c *comparer) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, text.Richf(format, args...))
}
