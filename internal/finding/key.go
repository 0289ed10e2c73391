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

// CauseID is the ID of the edit that the parts describe.
func CauseID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// EnsureCause gives a finding that has no cause yet the one that its rule and its facts imply.
// The same change to fields of the same name is then one cause, in however many subjects it is made.
func (f *Finding) EnsureCause() {
	if f.Cause != "" {
		return
	}

	qualifier := f.QualifierKey()
	if qualifier == string(InAlpha) {
		// One edit reaches an alpha version and a stable one alike.
		qualifier = ""
	}
	f.Cause = CauseID(string(f.Rule), f.placeKey(), qualifier, f.ChangeKey(), f.Change.Before, f.Change.After)
}

// placeKey is as much of a finding's place as tells its cause from others with the same change.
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
	// A key takes a dot inside a name for the start of another name.
	return Stem(ParsePath(f.Path.String()).Leaf())
}

// RetypingCause is the cause of a change from one type to another. It leaves out the rule, which differs between
// inputs and outputs, and the lists around both types, since a list of a type changes when the type does.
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

// ChangeKey is the same for findings whose statements and remarks are the same, wherever they are.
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

// usualKey is the key of a statement without a form, which tells of what the finding's rule usually finds.
func (f *Finding) usualKey() string {
	if template, isReleased := releasedKeys[f.Rule]; isReleased {
		return Fill(f.Change.Statement, template, keyOfFact)
	}
	return Fill(f.Change.Statement, string(f.Rule)+"\x00{about}\x00{old}\x00{new}", keyOfFact)
}

// CommonKey is the same for findings that have the same common statement, and empty for one that has none.
func (f *Finding) CommonKey() string {
	switch {
	case f.Saved != nil:
		return f.Saved.Common.String()
	case f.Change.Common == nil:
		return ""
	}

	key := f.Change.Common.Key()
	for _, remark := range f.Change.Remarks {
		key += remark.Key()
	}
	return key
}

// QualifierKey is the key of the finding's qualifier, or "" if it has none.
func (f *Finding) QualifierKey() string {
	switch {
	case f.Saved != nil:
		return f.Saved.Qualifier.String()
	case f.Change.Qualifier == nil:
		return ""
	}
	return f.Change.Qualifier.Key()
}

// Signature stands for all that a finding's sentence tells, however that is worded.
// It orders findings that are otherwise equal, and the bot records it for the breaks that a label accepts.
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

// IsLong reports whether a key holds only the beginning of the value, so that the change needs the whole in Before or After.
func (v Value) IsLong() bool { return utf8.RuneCountInString(string(v)) > longestValue }

// keyOfFact is a fact as part of a key. Long values and lists are cut, so only their beginnings tell them apart.
func keyOfFact(fact Fact) string {
	const mostItems = 8
	switch fact := fact.(type) {
	case nil:
		return "none"
	case Value:
		return text.Brief(string(fact), longestValue)
	case Names:
		return text.Some(fact, mostItems)
	case Values:
		return text.Some(fact, mostItems)
	case Paths:
		return keyOfPaths(fact)
	case Languages:
		return text.List(lists.Map(fact, schema.Language.Name), "and")
	case Limit:
		return keyOfLimit(fact)
	case Type:
		return keyOfType(fact.Type).String()
	case Label:
		return text.Rich(fact).String()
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

// keyOfKind is a kind of subject as part of a key. It looks like the kind's noun, which may be reworded while this may not.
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

// keyOfType tells types apart by their shapes and by the names of what they refer to, but not by the fields of objects.
func keyOfType(t *schema.Type) typeKey {
	members := lists.Map(t.Members, func(member *schema.Type) string { return keyOfType(member).String() })
	switch {
	case t.Ref != nil:
		return typeKey{rest: t.Ref.ShortName()}
	case t.Shape == schema.Union && len(members) > 0:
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
