package mention

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// tellsOf reports whether a passage of a note announces a finding (the target), so that no entry has to be generated for
// it. The passage must name the finding's place or restate its rule's message, and its note must be of a suitable kind,
// such as a breaking-change note for a break.
func (p *passage) tellsOf(t target, changed *catalog) bool {
	return (p.names(t, changed) || p.restatesMessageOf(t)) && p.isOfKindFor(t)
}

// isOfKindFor reports whether the note that a passage belongs to is of a kind that can announce a finding (the target).
// t.kind is the kind of entry that the finding needs. A break needs a breaking-change note, so "Fix max_size" does not
// announce the removal of max_size. Any note can announce an addition.
func (p *passage) isOfKindFor(t target) bool {
	switch t.kind {
	case note.Breaking:
		return p.note.IsBreaking()
	case note.Notice:
		// A note from a title or a commit (a plain source) is only a Notice because it is a revert, which warns of nothing.
		isWrittenAsNotice := p.note.Kind == note.Notice && !p.note.Source.IsPlain()
		return p.note.IsBreaking() || isWrittenAsNotice || p.containsSentenceOf(t.Finding)
	case note.Deprecation:
		return p.note.Kind == note.Deprecation || strings.Contains(strings.ToLower(p.note.Text), "deprecat")
	}
	return true
}

// containsSentenceOf reports whether a passage of a note contains the wording that relbot would generate for a finding,
// such as "now defaults to 3". Not every changelog has a heading for notices, so under "Changed" only this wording shows
// that an entry is one. Only letters and digits are compared, so code spans and punctuation make no difference.
func (p *passage) containsSentenceOf(f *finding.Finding) bool {
	words := phrase.WordsOf(f)
	// Change is the wording for one place, and Common the wording for the cause as a whole.
	return p.spelling.holds(words.Change.String()) || p.spelling.holds(words.Common.String())
}

// names reports whether a passage of a note names the place of a finding (the target), whatever it says about it. A
// field may be written joined to its subject, as in acme_queue.max_size, or by itself, as in
// "acme_queue: Remove max_size". A note has to name a finding's place to count as announcing it.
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

// spellsAddition reports whether a passage of a note mentions the new input or subject that a finding (the target) adds,
// in any spelling, and is not about some other subject. Features are often announced in prose:
// "Let users set the keep days" announces a new keep_days in acme_queue. "acme_topic: Add keepDays" does not.
func (p *passage) spellsAddition(t target) bool {
	// t.addition is the new name in a form such as "keepdays". It is "", which no passage has, if the finding adds nothing.
	if !p.additions[t.addition] {
		return false
	}
	return len(p.subjects) == 0 || t.isField() && p.isAboutOwnerOf(t)
}

// namesWholeSubject reports whether a passage of a note is about a finding's subject itself, and not about a field in
// it. "Remove acme_old" announces that resource's removal, and "acme_old: Remove max_size" does not. A passage that
// names only a Kubernetes API version, such as "batch/v1 is gone", is about all kinds of that version.
func (p *passage) namesWholeSubject(t target) bool {
	subject := SubjectOf(t.Finding)
	if len(p.subjects) == 0 {
		return slices.ContainsFunc(p.versions, func(n name) bool { return isVersionOf(n, subject) && !p.hasFieldBeside(n, t) })
	}
	return p.anySubject(t.ownerKeys, func(n name) bool { return p.opensWith(n, subject) && !p.hasFieldBeside(n, t) })
}

// hasFieldBeside reports whether a passage of a note mentions a field in the same sentence as a subject's name, or in an
// earlier one. If so, the note is about that field, and does not announce a change to the whole subject.
//
// A field in a side remark, such as text in brackets, counts only if the subject is in one too. A word that the
// generated entry for the finding (t) would quote itself, such as the subject's new name, is not taken for a field.
func (p *passage) hasFieldBeside(subject name, t target) bool {
	return slices.ContainsFunc(p.fields, func(field name) bool {
		isInLaterSentence := field.sentence > subject.sentence
		isOnlyAnAside := field.isAside && !subject.isAside
		return !isInLaterSentence && !isOnlyAnAside && !t.quotedWords()[strings.ToLower(field.last())]
	})
}

// isNameOfField reports whether a name in a passage of a note refers to the field that a finding (the target) changed.
// The name must match the field's path, or the end of it. It must also belong to the right subject: either the name
// starts with that subject, as acme_queue.max_size does, or the passage is about that subject, or about none in
// particular.
func (p *passage) isNameOfField(n name, t target, changed *catalog) bool {
	// Without a subject beside it, the "name" of "The name of the binary changed" is only a word.
	if n.isPlain() && len(n.parts) == 1 && len(p.subjects) == 0 {
		return false
	}

	// A bare name is a path with no subject in front. What looks like a subject may really be the start of the field's path.
	isBare := !n.hasSubject() || endsWith(t.pathParts, n.parts)
	if isBare {
		return changed.isPathOf(n.parts, t) && p.isAboutOwnerOf(t)
	}
	return changed.isPathOf(n.parts[n.subjectParts:], t) && p.opensWithOwnerOf(n, t)
}

// isPathOf reports whether a field path that is written in a note refers to the field that a finding (the target)
// changed. The end of the path is enough, such as max_count for retry.max_count. The exception is a subject that also
// has a breaking change at exactly the written path, since the note then means that one.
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

// isAboutOwnerOf reports whether a field that a passage of a note mentions by itself, such as max_size, can be a field
// of a finding's subject. It can if the passage names an owner: that subject, its new name, or a user of the shared
// type. A passage that names no subject may be about any, unless it names only other Kubernetes API versions.
func (p *passage) isAboutOwnerOf(t target) bool {
	if len(p.subjects) == 0 {
		return p.allowsVersionOf(SubjectOf(t.Finding))
	}
	return p.anySubject(t.ownerKeys, func(n name) bool { return p.opensWithOwnerOf(n, t) })
}

// anySubject reports whether a passage of a note names a subject that passes a test. Only names that are just a subject
// count: acme_queue, but not acme_queue.max_size. For speed, only those indexed under one of the keys are tried.
func (p *passage) anySubject(keys []nameKey, test func(name) bool) bool {
	return slices.ContainsFunc(keys, func(key nameKey) bool { return slices.ContainsFunc(p.subjectsByKey[key], test) })
}

// opensWithOwnerOf reports whether a name in a note, such as acme_queue.max_size, starts with a subject under which the
// note may report a finding (the target). Those owners are the finding's subject, its new name, and the users of its
// shared type.
func (p *passage) opensWithOwnerOf(n name, t target) bool {
	return slices.ContainsFunc(t.owners, func(owner schema.Key) bool { return p.opensWith(n, owner) })
}

// opensWith reports whether a name in a passage of a note, such as acme_queue.max_size, starts with the given subject.
// Several subjects may share a name, as a resource and a data source do. The name then means all of them, unless the
// note narrows it with a prefix such as "resource/", words such as "data source", or a Kubernetes API version.
func (p *passage) opensWith(n name, subject schema.Key) bool {
	// n.subjectParts counts the leading parts of the name that are a subject's. The rest are a field's path.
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

// allowsKindOf reports whether a passage's note can be about a subject, given the kinds of Terraform subject that the
// note mentions in words (p.kinds). A resource and a data source often share a name, and
// "Remove the acme_old data source" does not announce the removal of the resource acme_old. A note that mentions no kind
// can be about any.
func (p *passage) allowsKindOf(subject schema.Key) bool {
	if len(p.kinds) == 0 || !slices.Contains(kindsThatShareNames, subject.Kind) {
		return true
	}
	return slices.Contains(p.kinds, subject.Kind)
}

// allowsVersionOf reports whether a passage of a note can be about a subject, given the Kubernetes API versions that it
// mentions. "CronJob v2alpha1 is gone" is not about batch/v1beta1/CronJob. It is true if the passage mentions no
// version, or if the subject is not a Kubernetes kind.
func (p *passage) allowsVersionOf(subject schema.Key) bool {
	if subject.Kind != schema.KindKind || len(p.versions) == 0 {
		return true
	}
	return slices.ContainsFunc(p.versions, func(version name) bool { return isVersionOf(version, subject) })
}

// isVersionOf reports whether an API version in a note, such as v1 or batch/v1, is the version of the given subject,
// such as batch/v1/CronJob. It is false for a subject that is not a Kubernetes kind.
func isVersionOf(version name, subject schema.Key) bool {
	return subject.Kind == schema.KindKind && fitsQualifiers(subject, version.parts)
}
