package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// subjectRules are the rules for a subject that comes, goes or changes its name.
type subjectRules struct{ added, removed, renamed finding.RuleID }

func rulesFor(kind schema.SubjectKind) subjectRules {
	switch kind {
	case schema.KindFunction:
		return subjectRules{finding.FunctionAdded, finding.FunctionRemoved, finding.FunctionRenamed}
	case schema.KindType:
		return subjectRules{finding.TypeAdded, finding.TypeRemoved, finding.TypeRenamed}
	case schema.KindProvider:
		return subjectRules{finding.ProviderAdded, finding.ProviderRemoved, finding.ResourceRenamed}
	case schema.KindSchema:
		return subjectRules{finding.UnexplainedChange, finding.UnexplainedChange, finding.UnexplainedChange}
	}
	return subjectRules{finding.ResourceAdded, finding.ResourceRemoved, finding.ResourceRenamed}
}

func (c *comparison) subjectAdded(key schema.Key) *walker {
	w := c.newWalker(key, c.new.Entries[key])
	w.decodeOnce(w.entry)
	w.note(site{}, rulesFor(key.Kind).added).as(finding.Added).because("added", family(c.new, key))
	return w
}

func (c *comparison) subjectRemoved(key schema.Key) *walker {
	w := c.newWalker(key, c.old.Entries[key])
	subject := w.decode(w.entry)
	for _, part := range subject.Parts {
		w.explain(part.Type)
	}
	w.noteRemoval(site{}, rulesFor(key.Kind).removed, subject.Deprecation, w.replacementFor(key, subject.Deprecation)).as(finding.Removed).
		because("removed", family(c.old, key)).InOld = true
	return w
}

// walkPair compares what Pulumi's and Terraform's subjects have in common, and leaves the rest to the format.
func (c *comparison) walkPair(key schema.Key, rest func(w *walker, before, after *schema.Subject, renamed bool)) *walker {
	w, renamed := c.pairWalker(key)
	before, after := w.decodeOnce(c.old.Entries[key]), w.decodeOnce(w.entry)
	if w.err != nil {
		return w
	}
	if before.Deprecation.Is != after.Deprecation.Is {
		w.deprecation(site{}, before.Deprecation, after.Deprecation, w.replacementFor(w.subject, after.Deprecation))
	}
	w.unknown(site{}, before.Unknown, after.Unknown)
	rest(w, before, after, renamed)
	return w
}

// part compares a subject's two types in one role. A missing one counts as an object without fields.
func (w *walker) part(s site, before, after *schema.Subject) {
	s.before, s.after = before.Part(s.role), after.Part(s.role)
	if s.before == nil {
		s.before = schema.NewObject(nil)
	}
	if s.after == nil {
		s.after = schema.NewObject(nil)
	}
	w.types(s, s.before, s.after)
}

var versionSuffix = regexp.MustCompile(`_v\d+$`)

// replacementFor names the subject of the new side that a deprecation message recommends,
// or else a twin such as kubernetes_service_v1 that is not deprecated itself.
func (w *walker) replacementFor(key schema.Key, warning schema.Deprecation) string {
	usable := func(name string) bool {
		entry := w.new.Entries[schema.Key{Kind: key.Kind, Name: name, Provider: key.Provider}]
		return entry != nil && name != key.Name && !w.decode(entry).Deprecation.Is
	}
	if name := recommended(warning, func(word string) string {
		// Bridged providers write tokens as "pkg.module/name.Name", in any case.
		for _, name := range w.namesLike(key, word) {
			if usable(name) {
				return name
			}
		}
		return ""
	}); name != "" || !w.is(schema.Terraform) {
		return name
	}
	for _, suffix := range []string{"_v1", "_v2", "_v3"} {
		for _, name := range w.namesLike(key, key.Name+suffix) {
			if !versionSuffix.MatchString(key.Name) && usable(name) {
				return name
			}
		}
	}
	return ""
}

var punctuation = strings.NewReplacer("_", "", ":", "", ".", "", "/", "")

func letters(name string) string { return strings.ToLower(punctuation.Replace(name)) }

// namesLike lists the new subjects of key's kind whose names differ from name only in case and punctuation.
func (c *comparison) namesLike(key schema.Key, name string) []string {
	return c.namesByLetters()[schema.Key{Kind: key.Kind, Name: letters(name), Provider: key.Provider}]
}

func indexByLetters(side *schema.Schema) map[schema.Key][]string {
	names := map[schema.Key][]string{}
	for _, key := range side.Keys() {
		spelling := schema.Key{Kind: key.Kind, Name: letters(key.Name), Provider: key.Provider}
		names[spelling] = append(names[spelling], key.Name)
	}
	return names
}

// pairWalker starts on a subject that both sides have, and notes its new name if it has one.
func (c *comparison) pairWalker(key schema.Key) (w *walker, renamed bool) {
	newKey, renamed := c.renamed[key]
	if !renamed {
		return c.newWalker(key, c.new.Entries[key]), false
	}
	w = c.newWalker(key, c.new.Entries[newKey])
	if c.samePackageMember(key, newKey) {
		return w, true
	}
	if c.respelt[key.Name] == newKey.Name {
		w.note(site{}, finding.TokenRespelt).to(finding.Name(newKey.Name)).among(finding.Statement{Form: finding.TokensRespelt})
		return w, false
	}
	before, after := w.decode(c.old.Entries[key]), w.decode(w.entry)
	n := w.note(site{}, rulesFor(key.Kind).renamed).as(finding.Renamed).to(finding.Name(newKey.Name))
	switch {
	case !c.is(schema.Pulumi) || key.Kind != schema.KindResource, before.Resource.Component != after.Resource.Component:
	case slices.Contains(after.Resource.Aliases, key.Name):
		n.remark(finding.Statement{Form: finding.WithAlias})
	default:
		n.remark(finding.Statement{Form: finding.WithoutAlias})
	}
	n.Change.Replacement, n.Change.WasDeprecated = newKey.Name, before.Deprecation.Is
	if move := c.moveBetween(key, newKey); move != (moduleMove{}) {
		n.among(finding.Statement{Form: finding.ModuleMoved, Old: finding.Name(move.from), New: finding.Name(move.to)})
	} else {
		n.because("renamed", family(c.old, key), family(c.new, newKey))
	}
	return w, true
}

// referrer is an entry of the new side, and all that it refers to.
type referrer struct {
	key              schema.Key
	targets, missing []schema.Key
}

func (c *comparison) referrers(keys []schema.Key) []referrer {
	return inParallel(keys, func(key schema.Key) referrer {
		r := referrer{key: key, targets: c.new.Mentions(c.new.Entries[key])}
		for _, target := range r.targets {
			if c.new.Entries[target] == nil {
				r.missing = append(r.missing, target)
			}
		}
		return r
	})
}

// brokenReferences reports each target that the new side lacks. It passes over those that were missing before, and returns the ones that it reported.
func (c *comparison) brokenReferences(referrers []referrer) map[schema.Key]bool {
	wasMissing, users := map[schema.Key]bool{}, map[schema.Key][]schema.Key{}
	for _, r := range referrers {
		for _, target := range lists.Without(r.missing, nil) {
			users[target] = append(users[target], r.key)
		}
		if before := c.old.Entries[r.key]; r.missing != nil && before != nil {
			for _, target := range lists.Without(r.missing, lists.Without(r.missing, c.old.Mentions(before))) {
				wasMissing[target] = wasMissing[target] || c.old.Entries[target] == nil
			}
		}
	}
	broken := map[schema.Key]bool{}
	for target, keys := range users {
		if wasMissing[target] || target.Kind != schema.KindType && c.old.Entries[target] != nil {
			continue
		}
		slices.SortFunc(keys, schema.Key.Compare)
		w := c.newWalker(target, c.new.Entries[keys[0]])
		for _, key := range keys {
			w.usedBy = append(w.usedBy, key.Name)
		}
		w.note(site{}, finding.ReferenceBroken)
		c.result.Findings, broken[target] = append(c.result.Findings, w.findings()...), true
	}
	return broken
}
