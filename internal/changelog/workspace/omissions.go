package workspace

import (
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

const reasonShipped = "an earlier release lists it"

// leaveOut removes from a release the notes for which applies returns true, and returns them. It records each in
// r.LeftOut with the reason, so that the user is told why it has no entry.
func leaveOut(r *changelog.Release, reason string, applies func(note.Note) bool) (removed []note.Note) {
	kept := r.Notes[:0]
	for _, n := range r.Notes {
		if applies(n) {
			r.LeftOut = append(r.LeftOut, changelog.LeftOut{What: changelog.NameOf(n), Reason: reason})
			removed = append(removed, n)
		} else {
			kept = append(kept, n)
		}
	}
	r.Notes = kept
	return removed
}

// leaveOutReleased removes from a release the notes that earlier releases have listed, so that no change is listed
// twice. It does nothing if the user has named the start of the range (w.From). It returns the removed notes whose
// changie fragments were never batched, since those files can be deleted.
func (w *Workspace) leaveOutReleased(
	ctx context.Context, p *plan.Plan, file *edit.File, chosen style.Style, r *changelog.Release,
) ([]note.Note, error) {
	if w.From != "" {
		return nil, nil
	}
	leaveOutShipped(p, file, chosen, r)
	return w.leaveOutOldFragments(ctx, p, file, chosen, r)
}

// leaveOutShipped removes from a release the notes of changie's fragments that were batched into an earlier release,
// under which the changelog lists them.
func leaveOutShipped(p *plan.Plan, file *edit.File, chosen style.Style, r *changelog.Release) {
	isInEarlierRelease := chosen.Finder(sectionsAfter(file, versioning.Tag{}, p), *r)
	leaveOut(r, reasonShipped, func(n note.Note) bool { return n.BatchedIn != "" && isInEarlierRelease(n) })
}

// Remarks returns sentences for the user about a release's notes: which changes got no entry and why, whether no schema
// was compared, and what raised the version.
func (n Notes) Remarks() []string {
	remarks := n.Omissions()
	if n.uncompared {
		remarks = append(remarks,
			"No schema was compared, so only written notes count. schemadiff init writes a config that can list one.")
	}
	if n.RaisedBy != "" {
		remarks = append(remarks, "The version is raised to "+n.Tag+" by "+n.RaisedBy+".")
	}
	return remarks
}

// Omissions tells the user which changes have no entry, in one sentence for each reason. For example:
// "Left out (an earlier release lists it): #12 and #15."
func (n Notes) Omissions() []string {
	const mostShown = 10

	var sentences []string
	for _, group := range lists.Groups(n.LeftOut, func(one changelog.LeftOut) string { return one.Reason }) {
		names := lists.Map(group, nameOfLeftOut)
		if len(names) > mostShown {
			rest := fmt.Sprintf("%d more, which relbot changelog --format json lists", len(names)-mostShown)
			names = append(names[:mostShown], rest)
		}
		sentences = append(sentences, "Left out ("+group[0].Reason+"): "+text.List(names, "and")+".")
	}
	return sentences
}

// nameOfLeftOut names a change that has no entry. A hash alone would not tell the user whether that is a loss.
func nameOfLeftOut(one changelog.LeftOut) string {
	if one.Subject == "" {
		return one.What
	}
	return one.What + ` "` + one.Subject + `"`
}
