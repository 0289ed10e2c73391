package diff

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// subjectRules are the rules for a subject that comes, goes or changes its name.
type subjectRules struct{ added, removed, renamed finding.RuleID }

// rulesFor returns the rules for adding, removing and renaming one kind of Pulumi or Terraform subject. Data sources
// and other kinds without specific rules use those of resources.
func rulesFor(kind schema.SubjectKind) subjectRules {
	switch kind {
	case schema.KindFunction:
		return subjectRules{finding.FunctionAdded, finding.FunctionRemoved, finding.FunctionRenamed}
	case schema.KindType:
		return subjectRules{finding.TypeAdded, finding.TypeRemoved, finding.TypeRenamed}
	case schema.KindProvider:
		return subjectRules{finding.ProviderAdded, finding.ProviderRemoved, finding.ResourceRenamed}
	case schema.KindSchema:
		// This is a section of a Terraform dump that the loader does not know.
		return subjectRules{finding.UnexplainedChange, finding.UnexplainedChange, finding.UnexplainedChange}
	}
	return subjectRules{finding.ResourceAdded, finding.ResourceRemoved, finding.ResourceRenamed}
}

// checkNewEntry returns a walker that has decoded an entry of the new side, only so that a malformed one fails the comparison.
func (c *comparison) checkNewEntry(key schema.Key) *walker {
	w := c.newWalker(key, c.new.Entries[key])
	w.decodeUncached(w.entry)
	return w
}

// walkAdded returns a walker with the finding on a Pulumi or Terraform subject which only the new side has.
func (c *comparison) walkAdded(key schema.Key) *walker {
	w := c.checkNewEntry(key)
	w.note(wholeSubject, rulesFor(key.Kind).added).as(finding.Added).because("added", resourceFamily(c.new, key))
	return w
}

// walkRemoved returns a walker with the finding on a Pulumi or Terraform subject that only the old side has, including
// a replacement if one is known. Named types that were removed along with the subject get no separate findings.
func (c *comparison) walkRemoved(key schema.Key) *walker {
	w := c.newWalker(key, c.old.Entries[key])
	subject := w.decode(w.entry)
	for _, part := range subject.Parts {
		w.suppressRemovalOfTypesIn(part.Type)
	}

	replacement := w.replacementSubject(key, subject.Deprecation)
	d := w.noteRemoval(wholeSubject, rulesFor(key.Kind).removed, subject.Deprecation, replacement)
	d.as(finding.Removed).inOldFile().because("removed", resourceFamily(c.old, key))
	return w
}

// beginPair starts the walk of a subject that both sides have, perhaps under different names. It decodes both versions and
// compares what Pulumi and Terraform have in common: the name, the deprecation and unknown keywords.
// The caller compares the rest, unless the walker has an error.
func (c *comparison) beginPair(key schema.Key) (w *walker, before, after *schema.Subject) {
	newKey := cmp.Or(c.renamed[key], key)
	w = c.newWalker(key, c.new.Entries[newKey])
	if c.isRenamed(key) {
		w.noteNewKey(newKey)
	}

	before = w.decodeUncached(c.old.Entries[key])
	after = w.decodeUncached(w.entry)
	if w.err != nil {
		return w, before, after
	}

	if before.Deprecation.Is != after.Deprecation.Is {
		w.compareDeprecations(wholeSubject, before.Deprecation, after.Deprecation, w.replacementSubject(key, after.Deprecation))
	}
	w.compareUnknownKeywords(wholeSubject, before.Unknown, after.Unknown)
	return w, before, after
}

// noteNewKey notes that the walker's subject has a different name on the new side. It reports nothing if only the
// Pulumi package was renamed, a harmless finding if the token changed in a way that the SDKs do not show, and otherwise
// a rename.
func (w *walker) noteNewKey(newKey schema.Key) {
	switch {
	case w.differOnlyInPackage(w.subject, newKey):
		// The finding on the package's new name stands for all its members.
	case w.isRespelt(w.subject):
		d := w.note(wholeSubject, finding.TokenRespelt).to(finding.Name(newKey.Name))
		d.sharingCause(finding.Statement{Form: finding.TokensRespelt})
	default:
		w.noteSubjectRenamed(newKey)
	}
}

// noteSubjectRenamed notes that users have to call the walker's subject by a new name. All the subjects of a moved
// Pulumi module share one cause. So do a resource and the data source or function that reads it, if they were renamed
// together.
func (w *walker) noteSubjectRenamed(newKey schema.Key) {
	oldKey := w.subject
	before := w.decode(w.old.Entries[oldKey])
	after := w.decode(w.entry)

	d := w.note(wholeSubject, rulesFor(oldKey.Kind).renamed).as(finding.Renamed).to(finding.Name(newKey.Name)).replacedBy(newKey.Name)
	d.Change.WasDeprecated = before.Deprecation.Is

	// An alias lets Pulumi find the resource in state, but not across a change between a component and a custom resource.
	isPulumiResource := w.isFormat(schema.Pulumi) && oldKey.Kind == schema.KindResource
	if isPulumiResource && before.Resource.Component == after.Resource.Component {
		d.remarkOnAlias(oldKey.Name, after.Resource)
	}
	// Terraform has no aliases. It recreates a resource under its new type, unless the user moves the state.
	if w.isFormat(schema.Terraform) && oldKey.Kind == schema.KindResource {
		d.Change.LosesState = true
	}

	if move := w.moveBetween(oldKey, newKey); move != noMove {
		d.sharingCause(finding.Statement{Form: finding.ModuleMoved, Old: finding.Name(move.from), New: finding.Name(move.to)})
	} else {
		d.because("renamed", resourceFamily(w.old, oldKey), resourceFamily(w.new, newKey))
	}
}

// remarkOnAlias adds to a Pulumi resource's rename whether it has its old token as an alias. Without one, an upgrade replaces it.
func (d *draft) remarkOnAlias(oldToken string, renamed schema.Resource) {
	if slices.Contains(renamed.Aliases, oldToken) {
		d.remark(finding.Statement{Form: finding.WithAlias})
		return
	}
	d.remark(finding.Statement{Form: finding.WithoutAlias})
	d.Change.LosesState = true
}

// comparePart compares one part of two versions of a subject, such as their inputs or their outputs. s.role says which
// part. A missing part counts as an object without fields, so that its fields are reported as added or removed.
func (w *walker) comparePart(s site, before, after *schema.Subject) {
	was := partOrEmpty(before, s.role)
	is := partOrEmpty(after, s.role)
	w.compareTypes(s.withTypes(was, is), was, is)
}

// partOrEmpty returns the type of one part of a subject, such as its inputs. For a missing part it returns an object
// without fields, so that it can be compared like any other.
func partOrEmpty(subject *schema.Subject, role schema.Role) *schema.Type {
	if part := subject.Part(role); part != nil {
		return part
	}
	return schema.NewObject(nil)
}
