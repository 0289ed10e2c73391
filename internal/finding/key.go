package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file turns a finding's facts into keys, which identify it from one run and one release to the next.
// Users' waivers and the bot's comments hold hashes of them, so nothing here may change what it gives.
// Nobody reads a key. The words that people read are in package phrase.

// CauseID hashes the parts that describe an edit into a short ID, which all of the edit's findings share. Users' waivers
// hold these IDs, so the hash must never change.
func CauseID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// EnsureCause sets the finding's cause ID, if it has none, to a hash of its rule, its field's name and its
// facts. The subject is left out for a field, so the same change to a field of the same name is one cause
// in however many subjects it is made.
func (f *Finding) EnsureCause() {
	if f.Cause != "" {
		return
	}

	qualifier := f.QualifierKey()
	if qualifier == string(InAlpha) {
		// The mark "(alpha)" is ignored, so that the same edit in an alpha and a stable version is one cause.
		qualifier = ""
	}
	f.Cause = CauseID(string(f.Rule), f.placeKey(), qualifier, f.ChangeKey(), f.Change.Before, f.Change.After)
}

// placeKey returns the part of a finding's place that goes into its cause ID. For a field that is only the stem of its
// own name, so that the same edit to "tag" and "tags" in many subjects is one cause. For a whole subject it is the
// subject's name. A rule marked AnyName ignores names altogether.
func (f *Finding) placeKey() string {
	switch {
	case f.Rule.Is(AboutManifests):
		// Each place in a user's files is an edit of its own.
		return fmt.Sprint(f.Subject.Name, f.Path.String(), f.File, f.Line)
	case f.Rule.Is(AnyName):
		return ""
	case f.Path.IsEmpty():
		return f.Subject.Name
	}
	// Reparsing splits a name that contains dots, as in "app.kubernetes.io/name". Released IDs depend on that.
	return Stem(ParsePath(f.Path.String()).Leaf())
}

// RetypingCause returns the cause ID for a change of type, so that all the fields that went from one type to the same
// other are one cause. The ID leaves out the rule, which differs between inputs and outputs. It also leaves out lists
// around both types: "list of A" to "list of B" is the same cause as A to B.
func RetypingCause(retyping Statement) string {
	was, isType := retyping.Old.(Type)
	is, _ := retyping.New.(Type)
	if !isType {
		return CauseID("retyped", keyOfFact(retyping.Old), keyOfFact(retyping.New))
	}

	before := keyOfType(was.Type)
	after := keyOfType(is.Type)
	shared := min(before.lists, after.lists)
	before.lists -= shared
	after.lists -= shared
	return CauseID("retyped", before.String(), after.String())
}

// ChangeKey returns a string that identifies what changed, regardless of where and of how it is worded. It is part of the
// cause ID, and findings with equal keys can share one sentence. It covers the statement and its remarks, which are added
// clauses such as ", after being deprecated". A finding from a saved report has only its words, so those serve.
func (f *Finding) ChangeKey() string {
	if f.Saved != nil {
		return f.Saved.Change.String()
	}

	key := f.usualKey()
	if f.Change.Form != "" {
		key = f.Change.Key()
	}
	for _, remark := range f.Change.Remarks {
		key += remark.Key()
	}
	return key
}

// usualKey returns the key of a finding whose statement has no form, which means that it is the one change that its rule
// normally finds. Older rules have a frozen template in releasedKeys, since users' waivers depend on it. For newer rules
// the key is the rule's ID and the facts.
func (f *Finding) usualKey() string {
	if template, isReleased := releasedKeys[f.Rule]; isReleased {
		return Fill(f.Change.Statement, template, keyOfFact)
	}
	return Fill(f.Change.Statement, string(f.Rule)+"\x00{about}\x00{old}\x00{new}", keyOfFact)
}

// CommonKey returns the key of the finding's common statement, or "" if it has none. A common statement describes a whole
// cause whose findings each say something different: each renames one resource, say, and the common statement is that
// their module moved. Findings with equal keys can share that one sentence.
func (f *Finding) CommonKey() string {
	switch {
	case f.Saved != nil:
		return f.Saved.Common.String()
	case f.Change.Common == nil:
		return ""
	}

	key := f.Change.Common.Key()
	if !f.IsToldAsCommon() {
		return key
	}
	for _, remark := range f.Change.Remarks {
		key += remark.Key()
	}
	return key
}

// QualifierKey returns a string that identifies the finding's qualifier regardless of its wording, or "" if it has none.
// A qualifier tells a place from others of the same name, as "(alpha)" or "(provider aws)" does.
func (f *Finding) QualifierKey() string {
	switch {
	case f.Saved != nil:
		return f.Saved.Qualifier.String()
	case f.Change.Qualifier == nil:
		return ""
	}
	return f.Change.Qualifier.Key()
}

// Signature returns a string that holds all the facts in a finding's sentence. It reads like that sentence, but is
// frozen, and stays the same when messages are reworded. Sort uses it to break ties, and the bot records it to remember
// which breaks a pull request's label has accepted.
func (f *Finding) Signature() string {
	if f.Saved != nil {
		return f.Saved.Message
	}

	element := string(f.Element)
	if f.Element == WholeSubject {
		element = keyOfKind(f.Subject.Kind)
	}
	signature := element + " " + f.Name() + " "
	if qualifier := f.QualifierKey(); qualifier != "" {
		signature += qualifier + " "
	}
	signature += f.ChangeKey()
	if f.Change.Unannounced {
		signature += ", and had not been deprecated"
	}
	if instead := f.Instead(); instead != "" {
		signature += "; use " + instead
	}
	return signature
}

// Key is the statement's form, filled in with the keys of its facts.
func (s Statement) Key() string { return Fill(s, string(s.Form), keyOfFact) }

// longestValue is how many characters of a value go into a key.
const longestValue = 80

// IsLong reports whether a value is too long to go into a cause's key whole. Two such values could then give the same
// cause ID, so the caller must also store them in the change's Before and After, which are hashed in full.
func (v Value) IsLong() bool { return utf8.RuneCountInString(string(v)) > longestValue }

// keyOfFact formats a fact for a statement's key, from which cause IDs are hashed. Users' waivers hold those IDs, so the
// result must never change. Long values and lists are cut to their beginnings.
func keyOfFact(fact Fact) string {
	const mostItems = 8
	switch fact := fact.(type) {
	case nil:
		return "none"
	case Reworded:
		return fact.Key
	case Value:
		return text.Brief(string(fact), longestValue)
	case Names:
		return text.Some(fact, mostItems)
	case Values:
		return text.Some(fact, mostItems)
	case Choices:
		return strings.Join(fact.Values, " ")
	case Paths:
		return keyOfPaths(fact)
	case Languages:
		return text.List(lists.Map(fact, schema.Language.Name), "and")
	case Limit:
		return keyOfLimit(fact)
	case Type:
		return keyOfType(fact.Type).String()
	case Label:
		return keyOfLabel(fact)
	case Target:
		return keyOfTarget(fact)
	}
	return fmt.Sprint(fact)
}

// keyOfPaths is a list of fields as part of a key: "a and b", or "a or b" for alternatives.
func keyOfPaths(paths Paths) string {
	switch {
	case paths.Shown > 0:
		return text.Some(paths.Dotted, paths.Shown)
	case paths.IsAny:
		return text.List(paths.Dotted, "or")
	}
	return text.List(paths.Dotted, "and")
}

// keyOfLabel is a user's object as part of a key: its quoted name, and the template and the record that it comes from.
func keyOfLabel(label Label) string {
	key := "(no name)"
	if label.Name != "" {
		key = strconv.Quote(label.Name)
	}
	if label.Template != "" {
		key += " from " + label.Template
	}
	if label.Via != "" {
		key += " in " + label.Via.String()
	}
	return key
}

// keyOfLimit is a bound as part of a key: "10", or "10 (exclusive)".
func keyOfLimit(limit Limit) string {
	key := strconv.FormatFloat(limit.Value, 'f', -1, 64)
	if limit.IsExclusive {
		key += " (exclusive)"
	}
	return key
}

// keyOfTarget is what a reference leads to as part of a key: its kind, its name and any package.
func keyOfTarget(target Target) string {
	key := "the " + keyOfKind(target.Kind) + " " + target.Name
	if target.Package != "" {
		key += " of " + target.Package
	}
	return key
}

// keyOfKind formats a kind of subject for a key, as in "data source". It does not call kind.Noun, which looks the same,
// since that may be reworded and keys are frozen.
func keyOfKind(kind schema.SubjectKind) string {
	if kind == schema.KindCRD {
		return "CRD"
	}
	return strings.ReplaceAll(string(kind), "-", " ")
}

// typeKey is the key of a type, with the lists that it begins with counted apart from the rest.
type typeKey struct {
	lists int
	rest  string
}

// String is the whole key, with "list of " once for each list.
func (k typeKey) String() string { return strings.Repeat("list of ", k.lists) + k.rest }

var shapeKeys = map[schema.Shape]string{
	schema.Any: "any", schema.String: "string", schema.Integer: "integer", schema.Number: "number",
	schema.Boolean: "boolean", schema.Set: "set", schema.Map: "map", schema.Object: "object",
}

// keyOfType formats a type for a statement's key, as in "list of map of string". Named types appear by their short names,
// and the fields of objects are left out. The leading "list of"s are returned as a count, so that RetypingCause can drop
// those that two types share. The result is hashed into cause IDs, and must never change.
func keyOfType(t *schema.Type) typeKey {
	members := lists.Map(t.Members, func(member *schema.Type) string { return keyOfType(member).String() })
	switch {
	case t.Ref != nil:
		return typeKey{rest: t.Ref.ShortName()}
	case t.Shape == schema.Union && len(members) > 0:
		// A union's text begins with that of its first member, so that member's lists are the leading ones.
		first := keyOfType(t.Members[0])
		members[0] = first.rest
		return typeKey{first.lists, strings.Join(members, " or ")}
	case t.Shape == schema.Tuple:
		return typeKey{rest: "tuple of (" + strings.Join(members, ", ") + ")"}
	case t.Elem == nil:
		return typeKey{rest: shapeKeys[t.Shape]}
	}

	element := keyOfType(t.Elem)
	if t.Elem.Shape == schema.Union {
		element = typeKey{rest: "(" + element.String() + ")"}
	}
	if t.Shape == schema.List {
		return typeKey{element.lists + 1, element.rest}
	}
	return typeKey{rest: shapeKeys[t.Shape] + " of " + element.String()}
}
