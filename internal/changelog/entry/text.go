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
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// entriesFor writes the changelog entries for some topics, the most harmful first. Each topic gets one entry, except the
// topic of kind Enhancement. That holds all of the release's new inputs, and is split into several entries.
func (c *changes) entriesFor(topics []mention.Topic) []note.Note {
	var entries []note.Note
	for _, t := range worstFirst(topics) {
		if t.Kind == note.Enhancement && !t.IsUpstream() {
			entries = append(entries, c.entriesForInputs(t)...)
		} else {
			entries = append(entries, c.noteOf(t, c.describe(t)))
		}
	}
	return entries
}

// entriesForInputs writes the changelog entries for the topic that holds all of a release's new inputs. Subjects that
// gained the same inputs share one entry. The number of entries is limited, so in a large release the inputs that are
// left over ("scattered") are summarised in one last entry.
func (c *changes) entriesForInputs(all mention.Topic) []note.Note {
	topics, scattered := divideInputs(all)
	entries := lists.Map(topics, func(t mention.Topic) note.Note { return c.noteOf(t, c.phraseOf(t.Findings).AsNewInputs()) })
	if len(scattered) == 0 {
		return entries
	}

	// An input that was added to several subjects is one cause. To stay short, the last entry names only one of them.
	onePlaceEach := lists.Map(byCause(scattered), func(same []*finding.Finding) *finding.Finding { return same[0] })
	rest := mention.Topic{Kind: all.Kind, Findings: scattered}
	return append(entries, c.noteOf(rest, c.phraseOf(onePlaceEach).AsScatteredInputs()))
}

// noteOf wraps the Markdown of a topic's generated entry in a Note, so that it can be listed among contributors' notes.
// The note's type is the ID of the lead finding's rule, and its bump is the one that this finding needs. If the text
// starts with a prefix such as "`acme_queue`: ", that is recorded as the note's scope, which a style may move or format
// differently.
func (c *changes) noteOf(t mention.Topic, markdown string) note.Note {
	n := note.New(t.Kind, note.FromSchema, markdown)
	n.Type = string(t.Lead().Rule)
	n.Bump = policy.BumpFor(t.Lead())
	if t.Lead().IsOpenDefect() {
		n.Bump = versioning.BumpNone // No version makes it acceptable, so it must not raise one.
	}

	scope := c.phraseOf(t.Findings).Scope()
	if strings.HasPrefix(markdown, text.Code(scope)+": ") {
		n.Scope = scope
	}
	return n
}

// phraseOf returns the value with which package phrase writes one changelog entry for some findings. It is set up to
// name the fields of a renamed subject under the subject's new name.
func (c *changes) phraseOf(findings []*finding.Finding) phrase.Entry {
	return phrase.Entry{Findings: findings, PlaceOf: c.placeAfterUpgrade}
}

// describe returns the Markdown of a topic's changelog entry: what changed and where, and what users should do about it.
// It is not for the topic of new inputs, which entriesForInputs writes.
func (c *changes) describe(t mention.Topic) string {
	words := c.phraseOf(t.Findings)
	if t.IsUpstream() {
		return words.AsUpstream() // This sums up what Kubernetes changed in the types that CRDs embed.
	}

	whatNewRuleDemands := words.Demand()
	remedy := c.remedyFor(t.Lead())
	howStoredVersionsDiffer := words.Migrations()
	advice := phrase.JoinSentences(whatNewRuleDemands, remedy, howStoredVersionsDiffer)
	return c.changeFollowedBy(t, advice)
}

// changeFollowedBy returns the Markdown of a topic's changelog entry: what changed, which SDK languages a notice is
// limited to, and then remedy, the advice on what to do, which may be empty. An entry for new subjects, such as
// resources, only announces them.
func (c *changes) changeFollowedBy(t mention.Topic, remedy string) string {
	lead := t.Lead()
	addsSubjects := t.Kind == note.Feature && lead.Path.IsEmpty() && !c.isNewVersionOfKind(lead)
	if addsSubjects {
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

// isNewVersionOfKind reports whether a newly served Kubernetes kind is only a new API version of an existing one,
// judging by whether the release also changes or removes another version of it. The changelog should not announce
// batch/v1/CronJob as a new kind in the release that deprecates batch/v1beta1/CronJob.
func (c *changes) isNewVersionOfKind(added *finding.Finding) bool {
	return added.Subject.Kind == schema.KindKind && c.changedKinds[added.Subject.ShortName()]
}

// remedyFor returns advice, in Markdown, on what users should do about a finding. The advice can quote the schema's
// deprecation message, or suggest an addition of the same release as the replacement. It is empty for a new feature, and
// where the finding's own sentence already says what to do.
func (c *changes) remedyFor(f *finding.Finding) string {
	if kindOf(f) == note.Feature {
		return ""
	}
	warningOnOneLine := text.SingleSpaced(f.Change.Deprecation)
	return phrase.ToDo(f, phrase.Upgrading{Warning: note.Plain(warningOnOneLine), Successor: c.successorOf(f)})
}
