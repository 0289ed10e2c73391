package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A successor is what users should take in place of something that was removed or deprecated. Unlike a rename, it may
// work in another way, so the finding keeps its rule and only names it.

// StatedSuccessor is a successor that the maintainers have named. Its fields are those of an entry under "renames" in the config.
type StatedSuccessor struct {
	Subject, Path, To string
	Line              int
}

// LinkSuccessors names the successor in each of a result's findings on something removed or deprecated, where it finds
// one. For Terraform, it reads them from the provider's deprecation messages. Those that the maintainers state in
// configFile then overwrite these, and Terraform's remaining ones are guessed from what the same release adds. A
// removed field and its newly required successor become one cause.
//
// Call it after Compare, once a built provider has been asked for its deprecation messages.
func LinkSuccessors(before, after *schema.Schema, result *finding.Result, configFile string, stated []StatedSuccessor) {
	c := newComparison(before, after)
	l := linker{comparison: c, upgrade: NewUpgrade(before, after, result.Findings)}
	for i := range result.Findings {
		f := &result.Findings[i]
		switch {
		case f.Rule.Is(finding.Gone | finding.Deprecation):
			l.removedOrDeprecated = append(l.removedOrDeprecated, f)
		case f.Rule.Is(finding.Addition):
			l.added = append(l.added, f)
		}
	}

	if c.isFormat(schema.Terraform) {
		l.linkByMessages()
	}
	gaps := l.linkAsStated(configFile, stated)
	result.Gaps = append(result.Gaps, gaps...)
	if c.isFormat(schema.Terraform) {
		l.linkLikeFields()
		l.linkLikeSubjects()
	}
	l.joinCausesOfRequiredSuccessors()
}

// linker holds the findings among which successors are looked for.
type linker struct {
	*comparison
	upgrade *Upgrade
	// These are the findings on what may have a successor, and on what may be one.
	removedOrDeprecated, added []*finding.Finding
}

// linkAsStated names the successors that the config states. It returns a gap for each that the new schema lacks.
// An entry that is about no finding is passed over, since it may be for an earlier release.
func (l linker) linkAsStated(configFile string, stated []StatedSuccessor) []finding.Gap {
	type address struct{ subject, path string }
	// A resource and a data source may have the same address.
	addressOf := func(f *finding.Finding) address { return address{f.Subject.Name, f.Path.String()} }
	byAddress := lists.ByKey(l.removedOrDeprecated, addressOf)

	var gaps []finding.Gap
	for _, entry := range stated {
		findings := byAddress[address{entry.Subject, entry.Path}]
		isLinked := false
		for _, f := range findings {
			if name := l.existingSuccessor(f, entry.To); name != "" {
				f.Change.Replacement = name
				f.Change.IsReplacementStated = true
				isLinked = true
			}
		}
		if len(findings) > 0 && !isLinked {
			gaps = append(gaps, finding.SuccessorMissing{File: configFile, Line: entry.Line, Of: findings[0].Place, Name: entry.To})
		}
	}
	return gaps
}

// existingSuccessor looks up a proposed successor's name in the new schema. It returns the name as a report shows it,
// or "" if it names nothing there, or only the finding's own place. A field's successor may be a field beside it, which
// is shown without a path, a path from the subject's root, or another subject.
func (l linker) existingSuccessor(f *finding.Finding, name string) string {
	if !f.Path.IsEmpty() {
		parent := l.upgrade.Successor(f.Parent())
		// The name is tried from the object that held the field, and then from the subject's root.
		for _, from := range []finding.Path{parent.Path, {}} {
			at := finding.Place{Subject: parent.Subject, Path: from.Join(finding.ParsePath(name))}
			switch {
			case at.Path == f.Path || fieldAt(l.new, at, f.Role) == nil:
				continue
			case at.Path.Parent() == parent.Path:
				return at.Path.Leaf()
			}
			return at.Path.String()
		}
	}

	other := f.Subject
	other.Name = name
	// The other subject needs the part that the finding is about, such as its inputs or outputs, which Role names.
	// A finding on a whole subject may name no part, so there it is enough that the other subject exists.
	hasSamePart := l.new.Part(other, f.Role) != nil
	isOnWholeSubject := f.Path.IsEmpty()
	exists := hasSamePart || isOnWholeSubject && l.new.Find(other) != nil
	if other == f.Subject || !exists {
		return ""
	}
	return name
}

// linkByMessages gives the findings on what was removed or deprecated the deprecation messages from the providers'
// sources. If a message recommends exactly one thing that the new schema has, as "Use tenant instead" may, that becomes
// the successor.
func (l linker) linkByMessages() {
	for _, f := range l.removedOrDeprecated {
		f.Change.Deprecation = cmp.Or(f.Change.Deprecation, l.declaredMessage(f))

		deprecation := schema.DeprecatedBy(f.Change.Deprecation) // This only wraps the message.
		var recommended []string
		for _, word := range recommendedWords(deprecation) {
			name := declared.WithoutIndexes(word) // "rule.0.port" becomes "rule.port".
			recommended = append(recommended, l.existingSuccessor(f, name))
		}
		recommended = lists.Without(recommended, []string{""})
		switch {
		case len(recommended) == 1:
			f.Change.Replacement = recommended[0]
		case len(recommended) > 1:
			// Which one to take depends on the user. Changelogs and guides then quote the message.
			f.Change.Replacement = ""
		}
	}
}

// declaredMessage returns the deprecation message that a provider's source has for a finding's place, or "". It looks
// in the new release for a deprecation, and in the old one for a removal.
func (l linker) declaredMessage(f *finding.Finding) string {
	side, at := l.old, f.Place
	if f.Rule.Is(finding.Deprecation) {
		side, at = l.new, l.upgrade.Successor(f.Place)
	}
	subject := side.Declarations(at.Subject)
	if subject == nil {
		return ""
	}

	field := &subject.Body
	for _, name := range at.Path.Names() {
		field = field.Child(name)
	}
	return field.Deprecation
}

// unlinked lists the removals under a rule that have no successor yet.
func (l linker) unlinked(rule finding.RuleID) []*finding.Finding {
	return lists.Filter(ofRule(l.removedOrDeprecated, rule), func(f *finding.Finding) bool { return f.Change.Replacement == "" })
}

// linkLikeFields guesses the successors of removed Terraform attributes. A successor is a new attribute beside the old
// one that takes the same values, and whose name has the same words, or only adds or only drops some: tenant for
// tenant_id, and tls_enabled for enable_tls. A word that negates, as in no_proxy, rules it out.
func (l linker) linkLikeFields() {
	// Only fields that share a key are compared: those of one object whose names have a word in common.
	keys := func(f *finding.Finding) []string {
		parent := string(f.Subject.Kind) + " " + f.Parent().Address(finding.Bare) + " "
		return lists.Map(wordsOf(f.Path.Leaf()), func(word string) string { return parent + word })
	}
	isSuccessor := func(removal, addition *finding.Finding) bool {
		was, _ := l.upgrade.Fields(removal.Place, schema.Body)
		_, is := l.upgrade.Fields(addition.Place, schema.Body)
		oldWords, newWords := wordsOf(removal.Path.Leaf()), wordsOf(addition.Path.Leaf())
		dropped, added := lists.Without(oldWords, newWords), lists.Without(newWords, oldWords)
		hasLikeName := (len(dropped) == 0 || len(added) == 0) && !slices.ContainsFunc(slices.Concat(dropped, added), isNegation)
		return hasLikeName && was != nil && is != nil && takeSameValues(was, is)
	}

	removed := l.unlinked(finding.PropertyRemoved)
	m := matchByKeys(removed, l.added, keys, keys, isSuccessor)
	for _, f := range removed {
		if successor, isFound := m.onlyMatch(f); isFound {
			f.Change.Replacement = successor.Path.Leaf()
		}
	}
}

// negations are the stems of the words that turn a name into its opposite, as in no_proxy.
var negations = wordsOf("no_not_non_without_disable_disabled_skip_ignore_ignored_exclude_excluded_deny_denied_prevent")

// isNegation reports whether a word's stem turns a name into its opposite.
func isNegation(stem string) bool { return slices.Contains(negations, stem) }

// takeSameValues reports whether two Terraform fields are alike in their types, and in whether they can and must be set.
func takeSameValues(a, b *schema.Field) bool {
	objectA, objectB := a.Type.Innermost(), b.Type.Innermost()
	haveLikeFields := objectA.Shape != schema.Object || fieldsOverlap(objectA.Fields, objectB.Fields)
	return a.Type.IsWrittenLike(b.Type) && haveLikeFields && a.Required == b.Required && a.Terraform.ReadOnly == b.Terraform.ReadOnly
}

// wordsOf splits a Terraform name into words, and drops their endings so that two names can be compared. So
// "enable_rules" and "rule_enabled" have the same words.
func wordsOf(name string) []string {
	words := strings.FieldsFunc(strings.ReplaceAll(name, "enabled", "enable"), func(r rune) bool { return r == '_' })
	return lists.Map(words, finding.Stem)
}

// linkLikeSubjects guesses the successors of removed Terraform resources. A successor is a new resource that has the
// same fields, and a word of its name in common. That is weaker evidence than a rename needs, so the finding stays a
// removal.
func (l linker) linkLikeSubjects() {
	subjectOf := func(f *finding.Finding) schema.Key { return f.Subject }
	removals := l.unlinked(finding.ResourceRemoved)
	if len(removals) == 0 {
		return
	}
	// An outline has a subject's name and its top-level fields.
	removed := outlines(l.old, lists.Map(removals, subjectOf))
	added := outlines(l.new, lists.Map(ofRule(l.added, finding.ResourceAdded), subjectOf))

	// A resource with fewer than distinctiveFieldCount fields could match by chance, and so gets no fingerprint.
	fingerprint := func(o *outline) []string { return fieldsFingerprint(o.fields, distinctiveFieldCount) }
	// The first word is the provider's name.
	ownWords := func(o *outline) []string {
		_, rest, _ := strings.Cut(o.key.Name, "_")
		return wordsOf(rest)
	}
	isSuccessor := func(before, after *outline) bool {
		isSameSort := before.key.Kind == after.key.Kind && before.key.Provider == after.key.Provider
		isInNewName := func(word string) bool { return slices.Contains(ownWords(after), word) }
		return isSameSort && slices.ContainsFunc(ownWords(before), isInNewName)
	}

	m := matchByKeys(removed, added, fingerprint, fingerprint, isSuccessor)
	for i, before := range removed {
		if successor, isFound := m.onlyMatch(before); isFound {
			removals[i].Change.Replacement = successor.key.Name
		}
	}
}

// joinCausesOfRequiredSuccessors makes one cause of a removed field and its successor, where that is new and required.
// Whoever writes the new name has mended both.
func (l linker) joinCausesOfRequiredSuccessors() {
	removalBySuccessor := map[finding.Place]*finding.Finding{}
	for _, f := range ofRule(l.removedOrDeprecated, finding.PropertyRemoved) {
		if f.Change.Replacement != "" {
			removalBySuccessor[f.Parent().In(f.Change.Replacement)] = f
		}
	}
	for _, f := range ofRule(l.added, finding.RequiredInputAdded) {
		if removal := removalBySuccessor[f.Place]; removal != nil {
			f.JoinCause(removal.Cause)
		}
	}
}
