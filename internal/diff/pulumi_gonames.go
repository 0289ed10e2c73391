package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Pulumi's Go generator hands out names to resources, then to types, then to functions, and one whose name is taken gets
// another. So adding the resource Queue turns the type Queue into QueueType, and the function GetQueue into LookupQueue.
// The generator cannot be linked, so its method is restated here, and an end-to-end test holds the two together.

var (
	// goPrefixes and goSuffixes are all that the generator may add to a name.
	goPrefixes = []string{"Get", "Lookup", "New", "Create"}
	goSuffixes = []string{"Args", "Array", "Enum", "Input", "Map", "Output", "Res", "Resource", "Result", "State", "Typ", "Type"}
	// goNamingOrder is the order in which the generator hands out names.
	goNamingOrder = []schema.SubjectKind{schema.KindResource, schema.KindType, schema.KindFunction}
)

// walkGoNames finds the Pulumi subjects whose name in the Go SDK changes only because another subject was added or
// removed, and returns a walker with the finding for each. For example, adding the resource Queue makes the generator
// rename the type Queue to QueueType, which breaks Go programs.
func (c *comparison) walkGoNames(addedOrRemoved []schema.Key) []*walker {
	if len(addedOrRemoved) == 0 {
		return nil
	}
	// Only names that are equal without the generator's prefixes and suffixes can clash.
	roots := map[string]bool{}
	for _, key := range addedOrRemoved {
		roots[goRoot(key)] = true
	}

	before, after := goNamesIn(c.old, roots), goNamesIn(c.new, roots)
	var walkers []*walker
	for _, key := range sortedKeys(before) {
		entry := c.new.Entries[key]
		if entry != nil && before[key].name != after[key].name {
			w := c.newWalker(key, entry)
			w.noteGoNameChanged(before[key], after[key])
			walkers = append(walkers, w)
		}
	}
	return walkers
}

// noteGoNameChanged notes that a subject has a new name in Pulumi's Go SDK, with the reason: another subject has taken
// its preferred name, or has stopped using it. All the renames that one such subject brings about share a cause.
func (w *walker) noteGoNameChanged(was, is goName) {
	holder := is.takenBy
	reason := finding.Statement{Form: finding.GoNameTaken, About: finding.Word(holder.Kind), New: finding.Name(memberName(holder))}
	hasPreferredName := holder == schema.Key{}
	if hasPreferredName {
		holder = was.takenBy
		reason = finding.Statement{Form: finding.GoNameFreed, About: finding.Word(holder.Kind), Old: finding.Name(memberName(holder))}
	}

	d := w.note(wholeSubject, finding.GoNameChanged).from(finding.Name(was.name)).to(finding.Name(is.name)).remark(reason)
	d.replacedBy(is.name).inSDKs(schema.Go).because(string(finding.GoNameChanged), holder.Name)
}

// goRoot returns a Pulumi subject's name without the prefixes and suffixes that the Go SDK generator may add: Queue for
// getQueueResult. Only subjects with the same root can clash in the Go SDK, so no others need to be decoded.
func goRoot(key schema.Key) string {
	root := preferredGoName(key)
	for {
		trimmed := root
		for _, prefix := range goPrefixes {
			trimmed = strings.TrimPrefix(trimmed, prefix)
		}
		for _, suffix := range goSuffixes {
			trimmed = strings.TrimSuffix(trimmed, suffix)
		}

		if trimmed == root {
			return root
		}
		root = trimmed
	}
}

// preferredGoName returns the name that a subject gets in Go when nothing clashes with it: GetQueue for acme:index:getQueue.
func preferredGoName(key schema.Key) string { return text.Capitalised(memberName(key)) }

// goName is a subject's name in the Go SDK.
type goName struct {
	name string
	// takenBy is the subject that holds the preferred name, and zero if this one got it.
	takenBy schema.Key
}

// goNamesIn returns the names that Pulumi's Go SDK generator gives to one side's subjects. The generator renames a
// subject whose name clashes with another's, so this replays its choices in its order. To save time it covers only the
// subjects whose goRoot, the name without generated prefixes and suffixes, is in roots.
func goNamesIn(side *schema.Schema, roots map[string]bool) map[schema.Key]goName {
	// Each module is a Go package, so names clash only within one.
	type scope struct{ goPackage, root string }
	mayClash := map[scope][]schema.Key{}
	for key := range side.Entries {
		root := goRoot(key)
		if roots[root] && key.Kind != schema.KindProvider {
			in := scope{goPackage: strings.ToLower(moduleOf(side, key)), root: root}
			mayClash[in] = append(mayClash[in], key)
		}
	}

	names := map[schema.Key]goName{}
	for _, keys := range mayClash {
		if len(keys) == 1 {
			names[keys[0]] = goName{name: preferredGoName(keys[0])}
			continue
		}

		slices.SortFunc(keys, compareGoNamingOrder)
		taken := goIdentifiers{}
		for _, key := range keys {
			// A malformed entry is reported when it is walked.
			if subject := side.Find(key); subject != nil {
				names[key] = taken.claim(key, goNameChoices(key, subject), goIdentifierPatterns(side, key, subject))
			}
		}
	}
	return names
}

// compareGoNamingOrder orders subjects as the Go generator names them: resources, types, functions, and each sort by token.
func compareGoNamingOrder(a, b schema.Key) int {
	return cmp.Or(cmp.Compare(slices.Index(goNamingOrder, a.Kind), slices.Index(goNamingOrder, b.Kind)), a.Compare(b))
}

// goIdentifiers maps the identifiers that are taken in one Go package to the subjects that they belong to.
type goIdentifiers map[string]schema.Key

// claim picks a subject's name as Pulumi's Go SDK generator does, and marks that name's identifiers as taken. choices
// are the names to try in order, such as Queue and QueueType, and patterns make the identifiers for a name, such as
// "%sArgs". It picks the first choice whose identifiers are all free, or else the last. If the preferred name was
// refused, the result also says which subject had taken it.
func (taken goIdentifiers) claim(key schema.Key, choices, patterns []string) goName {
	var claimed goName
	for _, choice := range choices {
		claimed.name = choice
		holder, isTaken := taken.holderOfAny(choice, patterns)
		if !isTaken || len(choices) == 1 {
			break
		}
		claimed.takenBy = cmp.Or(claimed.takenBy, holder)
	}

	for _, pattern := range patterns {
		taken[fmt.Sprintf(pattern, claimed.name)] = key
	}
	return claimed
}

// holderOfAny reports whether a name would clash in Pulumi's Go SDK, and with which subject. The patterns, such as
// "%sArgs", make the identifiers that the SDK would declare for the name, and it clashes if any of them is taken.
func (taken goIdentifiers) holderOfAny(name string, patterns []string) (schema.Key, bool) {
	for _, pattern := range patterns {
		if holder, isTaken := taken[fmt.Sprintf(pattern, name)]; isTaken {
			return holder, true
		}
	}
	return schema.Key{}, false
}

// goNameChoices returns the names that Pulumi's Go SDK generator tries for a subject, best first. It moves to the next
// when a name clashes with another subject's: the type Queue becomes QueueType, and the function GetQueue becomes
// LookupQueue.
func goNameChoices(key schema.Key, subject *schema.Subject) []string {
	name := preferredGoName(key)
	switch {
	case key.Kind == schema.KindResource:
		return []string{name, name + "Resource", name + "Res"}
	case key.Kind == schema.KindType && len(subject.Part(schema.Body).Enum) > 0:
		return []string{name, name + "Enum"}
	case key.Kind == schema.KindType:
		return []string{name, name + "Type", name + "Typ"}
	}

	if rest, isGetter := strings.CutPrefix(name, "Get"); isGetter {
		return []string{name, "Lookup" + rest}
	}
	if rest, isMaker := strings.CutPrefix(name, "New"); isMaker {
		return []string{name, "Create" + rest}
	}
	return []string{name}
}

// goIdentifierPatterns lists the identifiers that the Go SDK declares for a subject, with %s in the place of its name.
// If another subject has taken any of them, Pulumi's generator gives this subject a different name.
func goIdentifierPatterns(side *schema.Schema, key schema.Key, subject *schema.Subject) []string {
	switch key.Kind {
	case schema.KindType:
		return []string{"%s", "%sInput", "%sOutput"}
	case schema.KindFunction:
		return []string{"%s", "%sArgs", "%sResult"}
	}

	patterns := []string{"%s", "%sInput", "%sOutput", "%sArgs", "New%s"}
	if !subject.Resource.Component {
		patterns = append(patterns, "%sState", "Get%s")
	}
	if side.Package.GoContainers {
		patterns = append(patterns, "%sArray", "%sMap")
	}
	return patterns
}
