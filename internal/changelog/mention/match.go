package mention

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// tellsOf reports whether a passage tells of a target: it names the target's place, in a note of the right kind.
func (p *passage) tellsOf(t target, changed *catalog) bool {
	return p.names(t, changed) && p.isOfKindFor(t)
}

// isOfKindFor reports whether the passage's note is of a kind that can announce the target. A break needs a
// breaking-change note, so "Fix max_size" does not announce the removal of max_size. Any note can announce an addition.
func (p *passage) isOfKindFor(t target) bool {
	switch t.kind {
	case note.Breaking:
		return p.note.IsBreaking()
	case note.Notice:
		// A title or a commit gets this kind by reverting something, and not because its author meant to warn users.
		isWrittenAsNotice := p.note.Kind == note.Notice && !p.note.Source.IsPlain()
		return p.note.IsBreaking() || isWrittenAsNotice || p.repeatsSentenceOf(t.Finding)
	case note.Deprecation:
		return p.note.Kind == note.Deprecation || strings.Contains(strings.ToLower(p.note.Text), "deprecat")
	}
	return true
}

// repeatsSentenceOf reports whether the passage holds what an entry would say of a finding, such as "now defaults to 3".
// Not every changelog has a heading for notices, and under "Changed" only its words show that an entry is one.
// The words are compared as a whole, by their letters and digits, so code spans and punctuation make no difference.
func (p *passage) repeatsSentenceOf(f *finding.Finding) bool {
	words := phrase.WordsOf(f)
	return p.spelling.holds(words.Change.String()) || p.spelling.holds(words.Common.String())
}

// names reports whether the passage names the place of a target, whatever it says of it.
func (p *passage) names(t target, changed *catalog) bool {
	if p.spellsAddition(t) {
		return true
	}
	if !t.isField() {
		return p.namesWholeSubject(t)
	}

	isTheField := func(n name) bool { return p.isNameOfField(n, t, changed) }
	isJoinedToOwner := slices.ContainsFunc(t.ownerKeys, func(owner nameKey) bool {
		return slices.ContainsFunc(p.joinedFields[fieldKey{owner, t.fieldName()}], isTheField)
	})
	return isJoinedToOwner || slices.ContainsFunc(p.bareFields[t.fieldName()], isTheField)
}

// spellsAddition reports whether the passage has the name of a new input or subject in any spelling, and is not about some
// other subject. "Let users set the keep days" tells of a new keep_days in acme_queue, and "acme_topic: Add keepDays" does not.
func (p *passage) spellsAddition(t target) bool {
	if !p.additions[t.addition] {
		return false
	}
	return len(p.subjects) == 0 || t.isField() && p.isAboutOwnerOf(t)
}

// namesWholeSubject reports whether the passage is about the target's subject itself, and not about a field in it.
// "Remove acme_old" is, and "acme_old: Remove max_size" is not. With no subject, "batch/v1 is gone" is about all of its kinds.
func (p *passage) namesWholeSubject(t target) bool {
	subject := SubjectOf(t.Finding)
	if len(p.subjects) == 0 {
		return slices.ContainsFunc(p.versions, func(n name) bool { return isVersionOf(n, subject) && !p.hasFieldBeside(n, t) })
	}
	return p.anySubject(t.ownerKeys, func(n name) bool { return p.opensWith(n, subject) && !p.hasFieldBeside(n, t) })
}

// hasFieldBeside reports whether the passage mentions a field in the sentence of a subject's name, or before it.
// A field in an aside counts only if the subject is in one too. A word that the target's own entry would quote, such as
// the subject's new name, does not count at all.
func (p *passage) hasFieldBeside(subject name, t target) bool {
	return slices.ContainsFunc(p.fields, func(field name) bool {
		isInLaterSentence := field.sentence > subject.sentence
		isOnlyAnAside := field.isAside && !subject.isAside
		return !isInLaterSentence && !isOnlyAnAside && !t.quotedWords()[strings.ToLower(field.last())]
	})
}

// isNameOfField reports whether a name in the passage stands for the target's field: it is the end of the field's path,
// and it is joined to one of the field's owners, or stands in a passage that is about one.
func (p *passage) isNameOfField(n name, t target, changed *catalog) bool {
	// Without a subject beside it, the "name" of "The name of the binary changed" is only a word.
	if n.isPlain() && len(n.parts) == 1 && len(p.subjects) == 0 {
		return false
	}

	// What seemed to be a subject at the start of the name may be a part of the path.
	isBare := !n.hasSubject() || endsWith(t.pathParts, n.parts)
	if isBare {
		return changed.isPathOf(n.parts, t) && p.isAboutOwnerOf(t)
	}
	return changed.isPathOf(n.parts[n.subjectParts:], t) && p.opensWithOwnerOf(n, t)
}

// isPathOf reports whether a path, as a note writes it, stands for the target's. Its end is enough, such as max_count for
// retry.max_count, unless the subject has another break with just that path.
func (c *catalog) isPathOf(written []string, t target) bool {
	if len(written) == 0 {
		return false
	}
	if len(written) < len(t.pathParts) {
		other := finding.Place{Subject: SubjectOf(t.Finding), Path: finding.PathOf(written...)}
		return endsWith(t.pathParts, written) && !c.breaks[other]
	}

	// People reach a shared type through whichever field holds it, so policy.maxAge stands for the maxAge of a type.
	if t.Subject.Kind == schema.KindType {
		return endsWith(written, t.pathParts)
	}
	return slices.Equal(written, t.pathParts)
}

// isAboutOwnerOf reports whether a field that stands by itself in the passage can belong to one of the target's owners.
// It can if the passage names such an owner. A passage that names no subject is about all, unless an API version narrows it.
func (p *passage) isAboutOwnerOf(t target) bool {
	if len(p.subjects) == 0 {
		return p.allowsVersionOf(SubjectOf(t.Finding))
	}
	return p.anySubject(t.ownerKeys, func(n name) bool { return p.opensWithOwnerOf(n, t) })
}

// anySubject reports whether a test accepts any name in the passage that is a subject's alone, and has one of the keys.
func (p *passage) anySubject(keys []nameKey, test func(name) bool) bool {
	return slices.ContainsFunc(keys, func(key nameKey) bool { return slices.ContainsFunc(p.subjectsByKey[key], test) })
}

// opensWithOwnerOf reports whether a name in the passage begins with any of the subjects that a note may give for the target.
func (p *passage) opensWithOwnerOf(n name, t target) bool {
	return slices.ContainsFunc(t.owners, func(owner schema.Key) bool { return p.opensWith(n, owner) })
}

// opensWith reports whether a name in the passage begins with a given subject. Where several subjects have that name,
// it means all of them, unless a prefix, the note's words or an API version in the passage narrow it.
func (p *passage) opensWith(n name, subject schema.Key) bool {
	if !n.hasSubject() || !isNamedBy(subject, n.parts[:n.subjectParts]) {
		return false
	}
	// A prefix, as in resource/acme_queue, counts for more than the words elsewhere in the note.
	hasPrefix := n.subjectParts > 1
	return (hasPrefix || p.allowsKindOf(subject)) && p.allowsVersionOf(subject)
}

// kindsThatShareNames are the kinds of Terraform subject of which several often have one name.
var kindsThatShareNames = []schema.SubjectKind{
	schema.KindResource, schema.KindDataSource, schema.KindEphemeralResource, schema.KindListResource,
}

// allowsKindOf is false where the note's words speak only of other kinds than the subject's:
// "Remove the acme_old data source" does not tell of the resource acme_old.
func (p *passage) allowsKindOf(subject schema.Key) bool {
	if len(p.kinds) == 0 || !slices.Contains(kindsThatShareNames, subject.Kind) {
		return true
	}
	return slices.Contains(p.kinds, subject.Kind)
}

// allowsVersionOf is false where the subject is a Kubernetes kind, and the passage has only other API versions than its own:
// "CronJob v2alpha1 is gone" does not tell of batch/v1beta1/CronJob.
func (p *passage) allowsVersionOf(subject schema.Key) bool {
	if subject.Kind != schema.KindKind || len(p.versions) == 0 {
		return true
	}
	return slices.ContainsFunc(p.versions, func(version name) bool { return isVersionOf(version, subject) })
}

// isVersionOf reports whether an API version in a note, such as v1 or batch/v1, is that of a Kubernetes kind.
func isVersionOf(version name, subject schema.Key) bool {
	return subject.Kind == schema.KindKind && fitsQualifiers(subject, version.parts)
}
