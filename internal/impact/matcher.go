package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// matcher finds the places where an upgrade's changes meet what a user's files do. Its judge methods each hold
// changes against one thing in the files, and end in a hit, in leaving the change undecided, or in nothing.
type matcher struct {
	*diff.Upgrade

	// changes are the findings that can concern a user: those that are not safe, and deprecations.
	changes []*finding.Finding
	// changesAt has them by their place, and changesInside by the place that holds theirs.
	changesAt, changesInside map[finding.Place][]*finding.Finding
	// changesReaching has them by the name of each subject whose users they reach:
	// their own subject and, for a change to a shared type, each subject that uses the type.
	changesReaching map[string][]*finding.Finding

	hits []hit
	// undecided says, of a change that may concern the user, why the files cannot tell. A hit elsewhere overrules it.
	undecided map[*finding.Finding]finding.Indecision
}

// newMatcher indexes those findings of a comparison that can concern a user. The matcher points into the given list.
func newMatcher(before, after *schema.Schema, findings []finding.Finding) *matcher {
	m := &matcher{
		Upgrade:         diff.NewUpgrade(before, after, findings),
		changesAt:       map[finding.Place][]*finding.Finding{},
		changesInside:   map[finding.Place][]*finding.Finding{},
		changesReaching: map[string][]*finding.Finding{},
		undecided:       map[*finding.Finding]finding.Indecision{},
	}
	for i := range findings {
		change := &findings[i]
		if change.Severity != finding.Safe || change.Rule.Is(finding.Deprecation) {
			m.index(change)
		}
	}
	return m
}

// index adds a change to the matcher's list, and to each map by which an object or a read looks its changes up.
func (m *matcher) index(change *finding.Finding) {
	m.changes = append(m.changes, change)
	m.changesAt[change.Place] = append(m.changesAt[change.Place], change)

	if !change.Path.IsEmpty() {
		parent := change.Parent()
		m.changesInside[parent] = append(m.changesInside[parent], change)
	}

	m.changesReaching[change.Subject.Name] = append(m.changesReaching[change.Subject.Name], change)
	for _, subject := range change.UsedBy {
		m.changesReaching[subject] = append(m.changesReaching[subject], change)
	}
}

// hasFormat reports whether the schemas that are compared have the given format.
func (m *matcher) hasFormat(format schema.Format) bool { return m.Old.Format == format }

// isOnEitherSide reports whether the old or the new schema has an object's subject. It asks
// for the subject's type too, since a Kubernetes kind is no entry by itself, but part of a CRD's.
func (m *matcher) isOnEitherSide(object *usage.Object) bool {
	if m.Old.Entries[object.Key] != nil || m.New.Entries[object.Key] != nil {
		return true
	}
	return m.Old.Part(object.Key, object.Role) != nil || m.New.Part(object.Key, object.Role) != nil
}

// match holds the changes against every object and every read in the user's files, going by the schemas alone.
func (m *matcher) match(files *usage.Usage) {
	inCode := identitiesOf(lists.Filter(files.Objects, (*usage.Object).IsInCode))
	inState := identitiesOf(lists.Filter(files.Objects, (*usage.Object).IsInState))
	general := lists.Filter(m.changes, reachesOtherSubjects)

	for _, object := range files.Objects {
		identity := identityOf(object)
		for _, change := range slices.Concat(m.changesToWhole(object), general) {
			m.judgeWholeObject(change, object, inState[identity])
		}

		// Where both were given, the code tells all that state could of the fields, and more.
		isToldByCode := object.IsInState() && inCode[identity]
		if object.Arguments == nil || isToldByCode {
			continue
		}
		m.judgeArguments(object)
		if object.IsInState() {
			m.leaveUndecidedWithoutCode(object, general)
		}
	}

	m.judgeUnconfiguredProviders(files.Objects)
	for _, read := range files.Reads {
		m.judgeRead(read)
	}
}

// objectIdentity is the same for a resource's code and for its state.
type objectIdentity struct {
	key  schema.Key
	name string
}

// identityOf returns what pairs an object in code with its instances in state.
func identityOf(object *usage.Object) objectIdentity {
	return objectIdentity{key: object.Key, name: object.Name}
}

// identitiesOf returns the set of the objects' identities, by which to ask whether a resource is among them.
func identitiesOf(objects []*usage.Object) map[objectIdentity]bool {
	identities := map[objectIdentity]bool{}
	for _, object := range objects {
		identities[identityOf(object)] = true
	}
	return identities
}

// changesToWhole lists the changes to an object's subject that are judged without looking at its arguments. Those are
// the changes to the subject itself. The arguments of a Terraform function are not read, so its parameters' changes count too.
func (m *matcher) changesToWhole(object *usage.Object) []*finding.Finding {
	if object.Arguments != nil {
		return m.changesAt[finding.Place{Subject: object.Key}]
	}
	return lists.Filter(m.changesReaching[object.Key.Name], func(change *finding.Finding) bool {
		return change.Subject == object.Key
	})
}

// reachesOtherSubjects reports whether a change can hit an object of another subject than its own, and so has to be held
// against every object. A resource that loses an alias is such a change: it hits what is stored under the alias.
func reachesOtherSubjects(change *finding.Finding) bool {
	return isToWholeProvider(change) || criterionOf(change) == finding.ByAlias
}

// isToWholeProvider reports whether a change is to a package, a provider or a schema as a whole, and so to all that is in it.
func isToWholeProvider(change *finding.Finding) bool {
	switch change.Subject.Kind {
	case schema.KindPackage, schema.KindDependency, schema.KindSchema:
		return true
	case schema.KindProvider:
		// Any other change to a provider is to its own block, and not to its resources.
		return change.Path.IsEmpty() && change.Change.Form == finding.Removed
	}
	return false
}

// criterionOf returns the fact about a user's value or state that decides whether a change concerns that user.
func criterionOf(change *finding.Finding) finding.Criterion { return change.Rule.Row().DecidedBy }

// affectsReadableCode reports whether a change can affect code of a sort that is read here.
// That is false only of a change that breaks some of Pulumi's SDKs, and leaves Pulumi YAML alone.
func affectsReadableCode(change *finding.Finding) bool {
	return change.AffectsEverySDK() || slices.Contains(change.Languages, schema.YAML)
}

// affectsLanguageOf reports whether a change is known to affect the language that an object was written in.
// A Pulumi stack does not say what its program is written in, so only a change to every SDK is known to affect that.
func affectsLanguageOf(change *finding.Finding, object *usage.Object) bool {
	if object.IsInState() {
		return change.AffectsEverySDK()
	}
	return affectsReadableCode(change)
}

// findOrAddChange returns the finding of a rule at a place, for the hit that an engine's answer has shown there.
// If the comparison of the schemas made no such finding, it makes one whose statement has the given form.
func (m *matcher) findOrAddChange(
	rule finding.RuleID, at finding.Place, element finding.Element, form finding.Form,
) *finding.Finding {
	if known := m.findChange(rule, at); known != nil {
		return known
	}

	direction := schema.Input
	if at.Path.IsEmpty() {
		direction = schema.NoDirection
	}
	change := finding.New(rule, at, element, direction, finding.Change{Statement: finding.Statement{Form: form}})
	change.EnsureCause()
	m.changesAt[at] = append(m.changesAt[at], &change)
	return &change
}

// findChange returns the finding of a rule at a place, or nil if there is none.
func (m *matcher) findChange(rule finding.RuleID, at finding.Place) *finding.Finding {
	for _, change := range m.changesAt[at] {
		if change.Rule == rule {
			return change
		}
	}
	return nil
}
