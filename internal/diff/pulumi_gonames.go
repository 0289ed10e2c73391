package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Pulumi's Go generator hands out names to resources, then to types, then to functions, and a member
// whose name is taken gets another. It cannot be linked, so its method is restated here, and e2e holds the two together.

var (
	goPrefixes = []string{"Get", "Lookup", "New", "Create"}
	goSuffixes = []string{"Args", "Array", "Enum", "Input", "Map", "Output", "Res", "Resource", "Result", "State", "Typ", "Type"}
	goOrder    = []schema.SubjectKind{schema.KindResource, schema.KindType, schema.KindFunction}
)

// goRoot is a member's name without all that the generator may add. Only members with one root can clash.
func goRoot(key schema.Key) string {
	root := text.Capitalised(memberName(key))
	for was := ""; was != root; {
		was = root
		for _, prefix := range goPrefixes {
			root = strings.TrimPrefix(root, prefix)
		}
		for _, suffix := range goSuffixes {
			root = strings.TrimSuffix(root, suffix)
		}
	}
	return root
}

// goNames reports the members that stay, and are called otherwise in Go because others came or went.
func (c *comparison) goNames(cameOrWent []schema.Key) []*walker {
	roots := map[string]bool{}
	for _, key := range cameOrWent {
		roots[goRoot(key)] = true
	}
	if len(roots) == 0 {
		return nil
	}
	before, after := goNamesIn(c.old, roots), goNamesIn(c.new, roots)
	var walkers []*walker
	for _, key := range slices.SortedFunc(maps.Keys(before), schema.Key.Compare) {
		was, is := before[key], after[key]
		if c.new.Entries[key] == nil || was.name == is.name {
			continue
		}
		rival := is.yieldsTo
		reason := finding.Statement{Form: finding.GoNameTaken, About: finding.Word(rival.Kind), New: finding.Name(memberName(rival))}
		if rival == (schema.Key{}) {
			rival = was.yieldsTo
			reason = finding.Statement{Form: finding.GoNameFreed, About: finding.Word(rival.Kind), Old: finding.Name(memberName(rival))}
		}
		w := c.newWalker(key, c.new.Entries[key])
		n := w.note(site{}, finding.GoNameChanged).from(finding.Name(was.name)).to(finding.Name(is.name)).remark(reason)
		n.in(schema.Go).because(string(finding.GoNameChanged), rival.Name)
		n.Change.Replacement = is.name
		walkers = append(walkers, w)
	}
	return walkers
}

// goName is a member's name in Go. If that is not its own, yieldsTo took it first.
type goName struct {
	name     string
	yieldsTo schema.Key
}

// goNamesIn names the members that have one of the roots, and that may clash with another.
func goNamesIn(side *schema.Schema, roots map[string]bool) map[schema.Key]goName {
	rivals := map[[2]string][]schema.Key{}
	for key := range side.Entries {
		if root := goRoot(key); roots[root] && key.Kind != schema.KindProvider {
			scope := [2]string{strings.ToLower(moduleOf(side, key)), root}
			rivals[scope] = append(rivals[scope], key)
		}
	}
	names := map[schema.Key]goName{}
	for _, keys := range rivals {
		if len(keys) == 1 {
			names[keys[0]] = goName{name: text.Capitalised(memberName(keys[0]))}
			continue
		}
		slices.SortFunc(keys, func(a, b schema.Key) int {
			return cmp.Or(slices.Index(goOrder, a.Kind)-slices.Index(goOrder, b.Kind), a.Compare(b))
		})
		owners := map[string]schema.Key{}
		for _, key := range keys {
			// A malformed entry is reported when it is walked.
			if subject, err := side.Entries[key].Subject(); err == nil {
				names[key] = claimGoName(side, key, subject, owners)
			}
		}
	}
	return names
}

// claimGoName takes the first choice whose identifiers are all free, or else the last.
func claimGoName(side *schema.Schema, key schema.Key, subject *schema.Subject, owners map[string]schema.Key) (claimed goName) {
	choices, patterns := goChoices(side, key, subject)
	for _, claimed.name = range choices {
		at := slices.IndexFunc(patterns, func(pattern string) bool { return owners[fmt.Sprintf(pattern, claimed.name)] != schema.Key{} })
		if at < 0 || len(choices) == 1 {
			break
		}
		claimed.yieldsTo = cmp.Or(claimed.yieldsTo, owners[fmt.Sprintf(patterns[at], claimed.name)])
	}
	for _, pattern := range patterns {
		owners[fmt.Sprintf(pattern, claimed.name)] = key
	}
	return claimed
}

// goChoices lists the names that a member may get, best first, and the identifiers that are made from its name.
func goChoices(side *schema.Schema, key schema.Key, subject *schema.Subject) (choices, patterns []string) {
	name := text.Capitalised(memberName(key))
	switch key.Kind {
	case schema.KindResource:
		patterns = []string{"%s", "%sInput", "%sOutput", "%sArgs", "New%s"}
		if !subject.Resource.Component {
			patterns = append(patterns, "%sState", "Get%s")
		}
		if side.Package.GoContainers {
			patterns = append(patterns, "%sArray", "%sMap")
		}
		return []string{name, name + "Resource", name + "Res"}, patterns
	case schema.KindType:
		if choices = []string{name, name + "Type", name + "Typ"}; len(subject.Part(schema.Body).Enum) > 0 {
			choices = []string{name, name + "Enum"}
		}
		return choices, []string{"%s", "%sInput", "%sOutput"}
	}
	choices = []string{name}
	if rest, ok := strings.CutPrefix(name, "Get"); ok {
		choices = append(choices, "Lookup"+rest)
	} else if rest, ok := strings.CutPrefix(name, "New"); ok {
		choices = append(choices, "Create"+rest)
	}
	return choices, []string{"%s", "%sArgs", "%sResult"}
}
