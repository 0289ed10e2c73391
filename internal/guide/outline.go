package guide

import (
	"cmp"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// outline is what goes where in the guide.
type outline struct {
	// notes are the maintainers' notes that name no owner.
	notes []changelog.Announcement
	// shared are the topics with several owners, which are told once, ahead of the sections.
	shared   []*sharedTopic
	sections map[owner]*section
}

// sharedTopic is a topic with several owners, and so with a heading of its own.
type sharedTopic struct {
	topic
	// harmsState says that one of the topic's changes does, so that the topic goes ahead of the others.
	harmsState bool
	// link leads to the topic's heading. It is set when that is written.
	link string
}

// section is all that concerns one owner.
type section struct {
	owner owner
	// own holds the changes that no other owner shares.
	own    topic
	shared []*sharedTopic
	notes  []changelog.Announcement
	// usedBy lists the users of an owner that is a widely used type.
	usedBy []string
	// migration is nil unless the owner is a CRD whose new stored version differs from the old one.
	migration *finding.Migration
}

// outline decides what goes where in the guide. A topic that affects several resources or kinds is described once, as a
// shared topic. Every other change, and each maintainer's note that names a resource or kind, goes into the section for
// that owner.
func (g *Guide) outline() *outline {
	o := &outline{sections: map[owner]*section{}}

	changes := g.changes()
	for _, t := range topicsOf(changes) {
		o.addTopic(t)
	}
	for _, c := range changes {
		if c.owner.isType() {
			o.sectionFor(c.owner).usedBy = c.UsedBy
		}
	}
	for _, f := range g.Verdict.Findings {
		if f.Change.Migration != nil {
			o.sectionFor(owner{f.Schema, f.Subject}).migration = f.Change.Migration
		}
	}
	o.addNotes(g.Notes, newOwnerIndex(g.schemas))
	o.referSectionsToSharedTopics()

	slices.SortStableFunc(o.shared, func(a, b *sharedTopic) int {
		return cmp.Or(
			lists.TrueFirst(a.harmsState, b.harmsState),
			lists.TrueFirst(a.breaksWholeOwners(), b.breaksWholeOwners()),
		)
	})
	return o
}

// sectionFor is an owner's section, which is added if the outline has none yet.
func (o *outline) sectionFor(of owner) *section {
	if o.sections[of] == nil {
		o.sections[of] = &section{owner: of}
	}
	return o.sections[of]
}

// addTopic puts a topic into the guide's outline: in the section of the only resource or kind that it affects, or else
// among the shared topics, which are described once. If a shared change to a field affects only a few owners, each also
// gets a section that will link to it, so that readers find their resource in the table of contents.
func (o *outline) addTopic(t topic) {
	const mostReferringSections = 5

	owners := t.owners()
	// What Kubernetes itself changed has a heading of its own, so that it does not bury what the maintainers changed.
	if len(owners) == 1 && !t.isUpstream() {
		s := o.sectionFor(owners[0])
		s.own = append(s.own, t...)
		return
	}

	harmsState := slices.ContainsFunc(t, change.HarmsState)
	o.shared = append(o.shared, &sharedTopic{topic: t, harmsState: harmsState})
	if len(owners) > 1 && len(owners) <= mostReferringSections && !t[0].isToWholeOwner() {
		for _, one := range owners {
			o.sectionFor(one)
		}
	}
}

// addNotes puts each of the maintainers' notes into the guide's outline. A note that starts with the name of a resource
// or kind, as in "resource/acme_queue: …", goes into that one's section, and any other among the general notes.
func (o *outline) addNotes(notes []changelog.Announcement, owners ownerIndex) {
	for _, note := range notes {
		named, isKnown := owners.find(note.Subject)
		if !isKnown {
			o.notes = append(o.notes, note)
			continue
		}
		s := o.sectionFor(named)
		s.notes = append(s.notes, note)
	}
}

// referSectionsToSharedTopics gives each resource's or kind's section the list of shared topics that affect it, so that
// it can link to them. Those topics are described once, elsewhere in the guide. It adds no sections.
func (o *outline) referSectionsToSharedTopics() {
	for _, t := range o.shared {
		for _, one := range t.owners() {
			if s, hasSection := o.sections[one]; hasSection {
				s.shared = append(s.shared, t)
			}
		}
	}
}

// sortedSections lists the sections in the order in which they are written.
func (o *outline) sortedSections() []*section {
	return slices.SortedFunc(maps.Values(o.sections), func(a, b *section) int { return a.owner.compare(b.owner) })
}

// isEmpty reports whether there is neither a change nor a note to tell of.
func (o *outline) isEmpty() bool {
	return len(o.notes) == 0 && len(o.shared) == 0 && len(o.sections) == 0
}
