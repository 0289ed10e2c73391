package entry

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// entriesFor makes an entry for each topic, and several for the topic of new inputs. The worst come first.
func (c *changes) entriesFor(topics []mention.Topic) []note.Note {
	var entries []note.Note
	for _, t := range worstFirst(topics) {
		if t.Kind == note.Enhancement {
			entries = append(entries, c.entriesForInputs(t)...)
		} else {
			entries = append(entries, c.noteOf(t, c.describe(t)))
		}
	}
	return entries
}

// entriesForInputs makes the entries for a release's new inputs: one for each set of subjects that gained the same ones,
// and a last for whatever a large release has beyond those.
func (c *changes) entriesForInputs(all mention.Topic) []note.Note {
	topics, scattered := divideInputs(all)
	entries := lists.Map(topics, func(t mention.Topic) note.Note { return c.noteOf(t, c.phraseOf(t.Findings).AsNewInputs()) })
	if len(scattered) == 0 {
		return entries
	}

	// The last entry gives one place of each input, which is enough to tell of it.
	onePlaceEach := lists.Map(byCause(scattered), func(same []*finding.Finding) *finding.Finding { return same[0] })
	rest := mention.Topic{Kind: all.Kind, Findings: scattered}
	return append(entries, c.noteOf(rest, c.phraseOf(onePlaceEach).AsScatteredInputs()))
}

// noteOf makes the note for a topic whose entry has been worded. Its type is the ID of the lead finding's rule.
// It has a scope only if the entry opens with one, since a style may move that scope, or set it in another form.
func (c *changes) noteOf(t mention.Topic, markdown string) note.Note {
	n := note.New(t.Kind, note.FromSchema, markdown)
	n.Type = string(t.Lead().Rule)
	n.Bump = policy.BumpFor(t.Lead())

	scope := c.phraseOf(t.Findings).Scope()
	if strings.HasPrefix(markdown, text.Code(scope)+": ") {
		n.Scope = scope
	}
	return n
}

// phraseOf hands findings to package phrase to be worded as one entry, with each field of a renamed subject under the new name.
func (c *changes) phraseOf(findings []*finding.Finding) phrase.Entry {
	return phrase.Entry{Findings: findings, PlaceOf: c.placeAfterUpgrade}
}

// describe words the entry for any topic but that of new inputs, as Markdown: what changed and where, and what to do about it.
func (c *changes) describe(t mention.Topic) string { return c.describeWith(t, c.remedyFor(t.Lead())) }

// describeWith words a topic's entry with a given remedy, which is Markdown and may be empty.
func (c *changes) describeWith(t mention.Topic, remedy string) string {
	lead := t.Lead()
	if t.Kind == note.Feature && lead.Path.IsEmpty() && !c.isNewVersionOfKind(lead) {
		return c.phraseOf(t.Findings).AsNewSubjects()
	}

	sentences := []string{c.phraseOf(t.Findings).AsChanges()}
	if only := phrase.OnlyLanguages(t.Findings); only != "" && t.Kind == note.Notice {
		sentences = append(sentences, only)
	}
	if remedy != "" {
		sentences = append(sentences, remedy)
	}
	return strings.Join(sentences, " ")
}

// isNewVersionOfKind reports whether a Kubernetes kind that is newly served has another version that changed or went.
// batch/v1/CronJob is not announced as a new kind by the release that deprecates batch/v1beta1/CronJob.
func (c *changes) isNewVersionOfKind(added *finding.Finding) bool {
	return added.Subject.Kind == schema.KindKind && c.changedKinds[added.Subject.ShortName()]
}

// remedyFor tells users what to do about a finding, as Markdown. It is empty for a feature,
// and where the finding's own sentence has said what to do.
func (c *changes) remedyFor(f *finding.Finding) string {
	if kindOf(f) == note.Feature {
		return ""
	}
	warningOnOneLine := strings.Join(strings.Fields(f.Change.Deprecation), " ")
	return phrase.ToDo(f, phrase.Upgrading{Warning: note.Plain(warningOnOneLine), Successor: c.successorOf(f)})
}
