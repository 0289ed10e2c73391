//go:build e2e

package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// account matches what changed in an SDK with the findings on its schema. It works out
// the Go names by itself, so that it shares no mistake with the code that it checks.
type account struct {
	old *schema.Schema
	// alarms holds the findings above safe that concern Go, by each old subject that they are about or lead to.
	alarms    map[string][]*alarm
	confirmed map[*diff.Finding]bool
	named     []*diff.Finding
	// modulesMoved says that one finding tells of a change to every package.
	modulesMoved bool
	// plain holds the types that programs meet as plain values. It is filled when first needed.
	plain map[schema.Key]bool
}

// alarm is a finding as it bears on one subject. With no field, it is about all of that.
type alarm struct {
	*diff.Finding
	field string
	// passing says that the finding's path only leads to the subject, whose fields it cannot excuse.
	passing bool
}

func newAccount(old *schema.Schema, findings []diff.Finding) *account {
	a := &account{old: old, alarms: map[string][]*alarm{}, confirmed: map[*diff.Finding]bool{}}
	for i := range findings {
		finding := &findings[i]
		if finding.Severity == diff.Safe || len(finding.Languages) > 0 && !slices.Contains(finding.Languages, schema.Go) {
			continue
		}
		a.modulesMoved = a.modulesMoved || finding.Rule == diff.ModuleFormatChanged
		if len(finding.Languages) > 0 && finding.SubjectKind != schema.KindPackage {
			a.named = append(a.named, finding)
		}
		a.follow(finding, schema.Key{Kind: finding.SubjectKind, Name: finding.Subject}, finding.Path)
	}
	return a
}

// follow files a finding under each subject on its path, and under the types that the path's end leads to.
func (a *account) follow(finding *diff.Finding, key schema.Key, path string) {
	field, rest, _ := strings.Cut(path, ".")
	a.alarms[key.Name] = append(a.alarms[key.Name], &alarm{Finding: finding, field: field})
	for _, next := range a.typesBehind(key, field) {
		if rest != "" {
			a.follow(finding, next, rest)
		} else {
			a.spread(finding, next, map[schema.Key]bool{})
		}
	}
}

func (a *account) spread(finding *diff.Finding, key schema.Key, seen map[schema.Key]bool) {
	if !seen[key] {
		seen[key], a.alarms[key.Name] = true, append(a.alarms[key.Name], &alarm{Finding: finding, passing: true})
		for _, next := range a.typesBehind(key, "") {
			a.spread(finding, next, seen)
		}
	}
}

// typesBehind lists the types that a subject's field refers to or, without one, that any of it does.
func (a *account) typesBehind(key schema.Key, field string) (keys []schema.Key) {
	entry := a.old.Entries[key]
	if entry == nil {
		return nil
	}
	subject, err := entry.Subject()
	if err != nil {
		return nil
	}
	visit := func(name string) { keys = append(keys, schema.TypeKey(name)) }
	for _, part := range subject.Parts {
		if field == "" {
			part.Type.EachNamed(visit)
		} else if found := part.Type.Field(field); found != nil {
			found.Type.EachNamed(visit)
		}
	}
	return keys
}

// derived matches what the generator appends to a member's name.
var derived = regexp.MustCompile(`^(?:Type|Resource|Enum|Args|State|Result|Input|Output|Ptr|Array|Map|Exists)*$`)

// owners lists the old subjects that an exported name may come from.
func (a *account) owners(change incompatibility) (keys []schema.Key) {
	for key := range a.old.Entries {
		name, module := gogen.Title(key.Name[strings.LastIndexByte(key.Name, ':')+1:]), a.old.Package.Module(key.Name)
		if key.Kind == schema.KindProvider {
			name, module = "Provider", ""
		}
		if key.Kind == schema.KindProvider && change.pkg == "config" {
			keys = append(keys, key)
		}
		if owner, method, isMethod := strings.Cut(name, "/"); isMethod {
			name = owner + gogen.Title(method)
		}
		for _, spelling := range []string{name, "New" + name, "Get" + name, "Lookup" + strings.TrimPrefix(name, "Get")} {
			rest, starts := strings.CutPrefix(change.object, spelling)
			if starts && (derived.MatchString(rest) || a.isEnum(key)) && strings.EqualFold(module, change.pkg) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (a *account) isEnum(key schema.Key) bool {
	subject, err := a.old.Entries[key].Subject()
	return err == nil && key.Kind == schema.KindType && len(subject.Part(schema.Body).Enum) > 0
}

// reports says whether a finding tells of a change: one on that very field, on its subject as a whole,
// or, for a name that is gone, on a field that led to it.
func (a *account) reports(change incompatibility) (found bool) {
	if a.modulesMoved {
		return true
	}
	field := change.member
	if change.pkg == "config" && field == "" {
		field = strings.TrimPrefix(change.object, "Get")
	}
	for _, owner := range a.owners(change) {
		for _, alarm := range a.alarms[owner.Name] {
			switch {
			case alarm.passing && change.what == "removed" && (change.member == "" || strings.HasPrefix(change.member, "To")):
			case !alarm.passing && change.member == "Defaults" && alarm.Rule == diff.DefaultChanged: // The method goes with the last default.
			case !alarm.passing && (alarm.field == "" || gogen.Title(alarm.field) == strings.TrimSuffix(field, "_")):
			default:
				continue
			}
			found, a.confirmed[alarm.Finding] = true, true
		}
	}
	return found
}

// formerType is the SDK's own type in "changed from func() []Policy to …".
var formerType = regexp.MustCompile(`^changed from (?:func\(\) )?(?:\[\]|\*|map\[string\])*(?:` + sdkRoot + `/(\S+)\.)?(\w+) to `)

// followsItsType says whether a field changed because its type has another name, which a finding on that type tells of.
func (a *account) followsItsType(change incompatibility) bool {
	match := formerType.FindStringSubmatch(change.what)
	return match != nil && slices.ContainsFunc(a.owners(incompatibility{pkg: cmp.Or(match[1], change.pkg), object: match[2]}), func(owner schema.Key) bool {
		return slices.ContainsFunc(a.alarms[owner.Name], func(alarm *alarm) bool { return !alarm.passing && alarm.field == "" })
	})
}

// unconfirmed lists the findings that name Go among the SDKs that they break, and that no change bore out.
func (a *account) unconfirmed() []*diff.Finding {
	return slices.DeleteFunc(a.named, func(finding *diff.Finding) bool { return a.confirmed[finding] })
}
