package impact

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// newObjections returns the API server's objections to an object, meaning its errors and dropped fields, that the upgrade
// causes: those in after that were not in before. A reworded objection is not new if it has the same kind and path, as
// when a limit that the object already broke has moved. Each old objection cancels at most one new one.
func newObjections(after, before []schema.Objection) []schema.Objection {
	// The server goes through an object's fields in random order, which must not show in a report.
	after = slices.SortedFunc(slices.Values(after), compareObjections)

	after, before = cancelPairs(after, before, func(a, b schema.Objection) bool { return a == b })
	after, before = cancelPairs(after, before, func(a, b schema.Objection) bool { return a.Path == b.Path && a.Kind == b.Kind })

	// If all of spec.tls was lost before the upgrade, the loss of spec.tls.key is nothing new.
	// Nor does that loss matter if spec.tls is now refused for its type.
	return lists.Reject(after, func(objection schema.Objection) bool {
		return objection.Kind == schema.Pruned && (isInside(objection, before, schema.Pruned) || isInside(objection, after, schema.Mistyped))
	})
}

// compareObjections orders the API server's objections by their place, and those at one place by their kind and their words.
func compareObjections(a, b schema.Objection) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Answer, b.Answer))
}

// cancelPairs removes matching pairs from the API server's objections after and before an upgrade, and returns what is
// left of each list. Each objection in after is paired with the first unpaired one in before that isSame accepts.
func cancelPairs(
	after, before []schema.Objection, isSame func(a, b schema.Objection) bool,
) (restOfAfter, restOfBefore []schema.Objection) {
	restOfBefore = slices.Clone(before)
	for _, objection := range after {
		partner := slices.IndexFunc(restOfBefore, func(old schema.Objection) bool { return isSame(old, objection) })
		if partner < 0 {
			restOfAfter = append(restOfAfter, objection)
		} else {
			restOfBefore = slices.Delete(restOfBefore, partner, partner+1)
		}
	}
	return restOfAfter, restOfBefore
}

// isInside reports whether an objection is to a part of a value against which one of the others, of the given kind, is raised.
func isInside(objection schema.Objection, others []schema.Objection, kind schema.ObjectionKind) bool {
	return slices.ContainsFunc(others, func(outer schema.Objection) bool {
		return outer.Kind == kind && (strings.HasPrefix(objection.Path, outer.Path+".") || strings.HasPrefix(objection.Path, outer.Path+"["))
	})
}

// pathPunctuation stands between the keys of a path as the API server writes it: spec.ports[0].name.
const pathPunctuation = ".[]"

// locate resolves a path from one of the API server's errors, such as spec.ports[0].name, in a user's object. It returns
// the deepest value on the path that the object has, which gives the hit its line. It also returns the path as findings
// write it, without list indexes and map keys (spec.ports.name), for which it needs the object's type.
func locate(serverPath string, object *usage.Value, objectType *schema.Type) (*usage.Value, finding.Path) {
	var path finding.Path
	part := object
	partType := objectType

	rest := strings.TrimLeft(serverPath, ".[")
	for rest != "" {
		key, _, _ := strings.Cut(rest, ".")
		if name, member := memberAtStartOf(rest, part); member != nil {
			key = name
			part = member
		}
		rest = strings.TrimLeft(rest[len(key):], pathPunctuation)

		if partType.Elem != nil {
			partType = partType.Elem
			continue
		}
		path = path.Child(key)
		if field := partType.Field(key); field != nil {
			partType = field.Type
		}
	}
	return part, path
}

// memberAtStartOf returns the member of an object or the item of a list that a path from the API server begins with, or nil.
// The server does not escape the dots in a key such as "app.kubernetes.io/name", so the longest key that fits is taken.
func memberAtStartOf(serverPath string, holder *usage.Value) (key string, member *usage.Value) {
	for end := len(serverPath); end > 0; end = strings.LastIndexAny(serverPath[:end], pathPunctuation) {
		key = serverPath[:end]
		if member := holder.Members[key]; member != nil {
			return key, member
		}
		if position, err := strconv.Atoi(key); err == nil && position >= 0 && position < len(holder.Items) {
			return key, holder.Items[position]
		}
	}
	return "", nil
}

// explanation is a change that may be why the API server raises an objection.
type explanation struct {
	change *finding.Finding
	// depth is the number of names in the path of the changed field.
	depth int
	// isQuoted says that the server's answer quotes what the change brought in.
	isQuoted bool
	// rank is the position of the change's rule among those that can lead to such an objection, the likeliest first.
	rank int
}

// compareExplanations orders the explanations of one objection, the best first:
// the change to the innermost field, then one that the server's answer quotes, and then that of the likeliest rule.
func compareExplanations(a, b explanation) int {
	return cmp.Or(
		cmp.Compare(b.depth, a.depth),
		lists.TrueFirst(a.isQuoted, b.isQuoted),
		cmp.Compare(a.rank, b.rank),
	)
}

// bestExplanation returns the schema change that most likely causes one of the API server's objections to a user's
// object, or nil if none can. The server only says what is wrong with the object, so this is a heuristic for which
// change to list the hit under. A candidate has a rule that can cause this kind of objection, and is at the field
// or at one of its parents.
func (m *matcher) bestExplanation(objection schema.Objection, at finding.Place) *finding.Finding {
	rules := finding.RulesBehind(objection.Kind)

	var explanations []explanation
	for _, change := range m.changesForUsersOf[at.Subject.Name] {
		rank := slices.Index(rules, change.Rule)
		if rank < 0 {
			continue
		}

		// The server asks for a missing field by its new name. All its other objections are to what the object has.
		changed := change.Path
		if objection.Kind == schema.Missing {
			changed = m.Successor(change.Place).Path
		}

		// A CEL rule on an object may require a field deep inside it, and the rule's message then names that field.
		isNamedInside := changed.IsWithin(at.Path) && strings.Contains(objection.Answer, change.Path.Leaf())
		if at.Path.IsWithin(changed) || isNamedInside {
			explanations = append(explanations, explanation{
				change: change, depth: len(changed.Names()), isQuoted: quotesChange(objection.Answer, change), rank: rank,
			})
		}
	}

	if len(explanations) == 0 {
		return nil
	}
	return slices.MinFunc(explanations, compareExplanations).change
}

// quotesChange reports whether the API server's error message contains the value that a change introduced, which suggests
// that this change caused the error. The value is a new limit, as "should be less than or equal to 5" contains a maximum
// of 5, or else a new pattern, or a CEL rule or its message.
func quotesChange(answer string, change *finding.Finding) bool {
	limit, isToLimit := change.Change.New.(finding.Limit)
	if !isToLimit {
		quoted := cmp.Or(change.Change.RuleMessage, change.Change.After)
		return quoted != "" && strings.Contains(answer, quoted)
	}

	return slices.ContainsFunc(strings.Fields(answer), func(word string) bool {
		number, err := strconv.ParseFloat(word, 64)
		return err == nil && number == limit.Value
	})
}
