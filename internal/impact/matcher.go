package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tffix"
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
	// changesForUsersOf has them by the name of each subject whose users they reach:
	// their own subject and, for a change to a shared type, each subject that uses the type.
	changesForUsersOf map[string][]*finding.Finding
	// formerKeys has the old key of each renamed subject, by its new one.
	formerKeys map[schema.Key]schema.Key

	// evaluated is what the expressions of a Terraform configuration do with the changed resources.
	evaluated []tfconfig.Read
	// inOldShape has those of them that need a field in the shape that it had.
	inOldShape []tffix.OldShapeRead
	// isMigratedIn has the folders in which some former block is already written as an attribute.
	isMigratedIn map[string]bool

	hits []hit
	// undecided says, of a change that may concern the user, why the files cannot tell. A hit elsewhere overrules it.
	undecided map[*finding.Finding]finding.Indecision
	// undecidedAt has the place in the user's code that gives such a reason, where one place does.
	undecidedAt map[reasonForChange]usage.Site
}

// newMatcher returns a matcher, which finds the hits of an upgrade's findings in a user's files. It indexes the findings
// that can concern a user: the breaking and risky ones, and deprecations. It keeps pointers into the given slice.
func newMatcher(before, after *schema.Schema, findings []finding.Finding) *matcher {
	m := &matcher{
		Upgrade:           diff.NewUpgrade(before, after, findings),
		changesAt:         map[finding.Place][]*finding.Finding{},
		changesInside:     map[finding.Place][]*finding.Finding{},
		changesForUsersOf: map[string][]*finding.Finding{},
		formerKeys:        map[schema.Key]schema.Key{},
		isMigratedIn:      map[string]bool{},
		undecidedAt:       map[reasonForChange]usage.Site{},
		undecided:         map[*finding.Finding]finding.Indecision{},
	}
	for i := range findings {
		change := &findings[i]
		if change.Severity != finding.Safe || change.Rule.Is(finding.Deprecation) {
			m.index(change)
		}
	}
	return m
}

// index adds a schema change to the matcher's lookup tables, so that each of the user's objects is checked only against
// the changes near it. The change is listed by its place, by the parent of its place, and by the name of its subject and
// of each subject that uses its shared type.
func (m *matcher) index(change *finding.Finding) {
	m.changes = append(m.changes, change)
	m.changesAt[change.Place] = append(m.changesAt[change.Place], change)

	if !change.Path.IsEmpty() {
		parent := change.Parent()
		m.changesInside[parent] = append(m.changesInside[parent], change)
	} else if change.NewName() != "" {
		m.formerKeys[m.Successor(change.Place).Subject] = change.Subject
	}

	m.changesForUsersOf[change.Subject.Name] = append(m.changesForUsersOf[change.Subject.Name], change)
	for _, subject := range change.UsedBy {
		m.changesForUsersOf[subject] = append(m.changesForUsersOf[subject], change)
	}
}

// hasFormat reports whether the schemas that are compared have the given format.
func (m *matcher) hasFormat(format schema.Format) bool { return m.Old.Format == format }

// isOnEitherSide reports whether a user's object is of a subject that the old or the new schema declares. If no object
// is, the report warns that the files do not use this schema. A Kubernetes kind has no entry of its own, being part of a
// CRD's, so it is found through Part.
func (m *matcher) isOnEitherSide(object *usage.Object) bool {
	if m.Old.Entries[object.Key] != nil || m.New.Entries[object.Key] != nil {
		return true
	}
	return m.Old.Part(object.Key, object.Role) != nil || m.New.Part(object.Key, object.Role) != nil
}

// match finds the hits that follow from the schemas alone, before any engine is asked. It checks each of the
// user's objects against the changes to its subject and then against those to its fields, and then checks each
// expression that reads a field.
func (m *matcher) match(files *usage.Usage) {
	inCode := identitiesOf(lists.Filter(files.Objects, (*usage.Object).IsInCode))
	inState := identitiesOf(lists.Filter(files.Objects, (*usage.Object).IsInState))
	// These changes, such as a renamed package, can hit an object of any subject.
	general := lists.Filter(m.changes, reachesOtherSubjects)

	for _, object := range files.Objects {
		identity := identityOf(object)
		for _, change := range slices.Concat(m.changesToWhole(object), general) {
			m.judgeWholeObject(change, object, inState[identity])
		}

		// If the user gave both a resource's code and its state, the fields are checked only in the code,
		// which shows more exactly what is set.
		hasCodeToo := object.IsInState() && (inCode[identity] || object.Stored.MovedTo != "")
		if object.Arguments == nil || hasCodeToo {
			continue
		}
		m.judgeArguments(m.underFormerName(object))
		if object.IsInState() {
			m.leaveUndecidedWithoutCode(object, general)
		}
	}

	m.judgeUnconfiguredProviders(files.Objects)
	for _, read := range files.Reads {
		m.judgeRead(read)
	}
}

// underFormerName handles code that already uses the new name of a renamed resource. It returns a copy of the object
// with the old name, under which the changes to its fields are listed, so that those are still checked. It returns any
// other object, and any in state, as it is.
func (m *matcher) underFormerName(object *usage.Object) *usage.Object {
	former, isRenamed := m.formerKeys[object.Key]
	if !isRenamed || object.IsInState() {
		return object
	}
	asBefore := *object
	asBefore.Key = former
	return &asBefore
}

// objectIdentity is the same for a resource's code and for its state.
type objectIdentity struct {
	key           schema.Key
	project, name string
}

// identityOf returns what pairs an object in code with its instances in state.
func identityOf(object *usage.Object) objectIdentity {
	return objectIdentity{key: object.Key, project: object.Project, name: object.Name}
}

// identitiesOf returns the set of the objects' identities, by which to ask whether a resource is among them.
func identitiesOf(objects []*usage.Object) map[objectIdentity]bool {
	identities := map[objectIdentity]bool{}
	for _, object := range objects {
		identities[identityOf(object)] = true
	}
	return identities
}

// changesToWhole returns the changes to check against an object as a whole, without looking at its arguments, such as the
// removal of its resource type. A call of a Terraform function has nil Arguments, since they are not read, so for it the
// changes to its parameters are included too.
func (m *matcher) changesToWhole(object *usage.Object) []*finding.Finding {
	if object.Arguments != nil {
		return m.changesAt[finding.Place{Subject: object.Key}]
	}
	return lists.Filter(m.changesForUsersOf[object.Key.Name], func(change *finding.Finding) bool {
		return change.Subject == object.Key
	})
}

// reachesOtherSubjects reports whether a change can hit objects of other subjects than its own, so that every object has
// to be checked against it. A change to a whole provider can. So can a resource's loss of an alias, which hits whatever
// is stored under the alias's token.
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

// criterionOf returns the test, named in the change's rule, that decides whether the change concerns a user. For a
// removed enum value, for example, it is ByEnum: is the user's value still in the list?
func criterionOf(change *finding.Finding) finding.Criterion { return change.Rule.Row().DecidedBy }

// affectsReadableCode reports whether a change can affect code in a language that this package reads: Terraform,
// Kubernetes manifests or Pulumi YAML. It is false only for a change that is limited to other Pulumi SDKs, such as Go's.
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

// findOrAddChange returns the finding of a rule at a place, and creates it, with the given element and form of statement,
// if the schema comparison made none. Every hit needs a finding to be listed under, and an engine may refuse a user's
// object for a reason that the schemas do not show.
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
