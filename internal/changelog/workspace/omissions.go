package workspace

import (
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

const reasonShipped = "an earlier release lists it"

func leaveOut(r *changelog.Release, reason string, applies func(note.Note) bool) (left []note.Note) {
	r.Notes = slices.DeleteFunc(r.Notes, func(n note.Note) bool {
		if !applies(n) {
			return false
		}
		r.LeftOut = append(r.LeftOut, changelog.LeftOut{What: changelog.NameOf(n), Reason: reason})
		left = append(left, n)
		return true
	})
	return left
}

// leaveOutShipped drops what the changelog has under another release: a title that a patch on
// another branch lists, and a fragment of changie's that has been batched into one.
func leaveOutShipped(p *plan.Plan, file *edit.File, chosen style.Style, r *changelog.Release) {
	var earlier, patches string
	for _, section := range file.Sections() {
		if section.Version == nil {
			continue
		}
		switch version := p.Version.With(section.Version); {
		case !p.Previous.Before(version):
			earlier += section.Body + "\n\n"
		case version.SharesLine(p.Previous.LaterPatch.Tag) && version.Before(p.Version) && !isUpcoming(p, version):
			patches += section.Body + "\n\n"
		}
	}
	isPatched, isEarlier := changelog.ListedIn(patches), chosen.Finder(earlier, *r)
	leaveOut(r, reasonShipped, func(n note.Note) bool {
		return n.Source.IsPlain() && n.Kind != note.Breaking && isPatched(n) || n.BatchedIn != "" && isEarlier(n)
	})
}

// Remarks are sentences on what has no entry, and on what has set the version.
func (n Notes) Remarks() []string {
	remarks := n.Omissions()
	if n.uncompared {
		remarks = append(remarks, "No schema was compared, so only written notes count. schemadiff init writes a config that can list one.")
	}
	if n.RaisedBy != "" {
		remarks = append(remarks, "The version is raised to "+n.Tag+" by "+n.RaisedBy+".")
	}
	return remarks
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
			names = append(names[:shown], fmt.Sprintf("%d more, which relbot changelog --format json lists", len(names)-shown))
		}
		sentences = append(sentences, "Left out ("+reason+"): "+text.List(names, "and")+".")
	}
	return sentences
}
