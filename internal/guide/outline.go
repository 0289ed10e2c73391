package guide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// owner is what users declare. One without a kind stands for the package as a whole.
type owner struct {
	schema string
	schema.Key
}

// address is the owner as the guide writes it.
func (o owner) address() string { return finding.Place{Subject: o.Key}.Address(finding.AsInCode) }

// change is a finding as the users of one owner meet it.
type change struct {
	*finding.Finding
	owner owner
	// upgrade is nil where the schema is only on one side.
	upgrade *diff.Upgrade
	// remedy is Markdown, and namesake a new field that may stand in for a removed one.
	remedy, namesake string
	// through is the way from the owner to the finding's type, and isAdrift says that there is none.
	through  finding.Path
	isAdrift bool
}

// path is the field's place in the owner.
func (c change) path() finding.Path { return c.through.Join(c.Path) }

// isWhole reports whether the change is to its owner as a whole.
func (c change) isWhole() bool { return c.Path.IsEmpty() && c.Subject == c.owner.Key }

// losesItsOwner reports whether the owner is gone, and not only renamed.
func (c change) losesItsOwner() bool {
	return c.isWhole() && c.Rule.Is(finding.Gone|finding.AboutStorage)
}

// topic is a change that several owners share, or a section's own changes.
type topic []change

func (t topic) owners() []owner { return lists.Distinct(t, func(c change) owner { return c.owner }) }

func (t topic) rank() int {
	if t[0].isWhole() && t[0].Severity == finding.Breaking {
		return 0
	}
	return 1
}

// section is all that concerns one owner.
type section struct {
	owner
	own    topic
	shared []topic
	notes  []changelog.Announcement
}

// outline is the guide's parts, in their order.
type outline struct {
	notes    []changelog.Announcement
	shared   []topic
	sections []*section
}

// The least number of owners whose like changes are told as one list, and the most that get a section only to point to a shared change.
const leastListed, mostPointers = 3, 5

func (g *Guide) outline() (o outline) {
	byOwner := map[owner]*section{}
	sectionOf := func(of owner) *section {
		if byOwner[of] == nil {
			byOwner[of] = &section{owner: of}
			o.sections = append(o.sections, byOwner[of])
		}
		return byOwner[of]
	}
	for _, t := range topics(g.changes()) {
		switch owners := t.owners(); {
		case len(owners) == 1:
			sectionOf(owners[0]).own = append(sectionOf(owners[0]).own, t...)
		case len(owners) <= mostPointers && !t[0].isWhole():
			for _, one := range owners {
				sectionOf(one)
			}
			fallthrough
		default:
			o.shared = append(o.shared, t)
		}
	}
	ownerNamed := g.ownerFinder()
	for _, n := range g.Notes {
		if named, isKnown := ownerNamed(n.Subject); isKnown {
			sectionOf(named).notes = append(sectionOf(named).notes, n)
		} else {
			o.notes = append(o.notes, n)
		}
	}
	for _, t := range o.shared {
		for _, one := range t.owners() {
			if s := byOwner[one]; s != nil {
				s.shared = append(s.shared, t)
			}
		}
	}
	// What is gone as a whole comes first.
	slices.SortStableFunc(o.shared, func(a, b topic) int { return cmp.Compare(a.rank(), b.rank()) })
	slices.SortFunc(o.sections, func(a, b *section) int {
		return cmp.Or(cmp.Compare(chapterOf(a.Kind), chapterOf(b.Kind)), a.Compare(b.Key), cmp.Compare(a.schema, b.schema))
	})
	return o
}

// topics gives one topic to each cause, to the causes of one rule in the same owners, and to what befalls many owners as a whole.
func topics(changes []change) (all []topic) {
	wholes := map[finding.RuleID]int{}
	for _, c := range changes {
		if c.isWhole() {
			wholes[c.Rule]++
		}
	}
	causes := lists.Groups(changes, func(c change) string {
		if c.isWhole() && wholes[c.Rule] >= leastListed {
			return string(c.Rule)
		}
		return c.Cause
	})
	for _, alike := range lists.Groups(causes, func(cause []change) string {
		owners := slices.SortedFunc(slices.Values(topic(cause).owners()), func(a, b owner) int { return a.Compare(b.Key) })
		return fmt.Sprint(cause[0].Rule, cause[0].isWhole(), owners)
	}) {
		t := slices.Concat(alike...)
		// A resource stands for its data source.
		slices.SortStableFunc(t, func(a, b change) int { return cmp.Compare(chapterOf(a.owner.Kind), chapterOf(b.owner.Kind)) })
		all = append(all, t)
	}
	return all
}

// changes lists the breaking and risky findings, worst first. One in a shared type is there for each of its users.
func (g *Guide) changes() (changes []change) {
	upgrades, adviser := map[string]*diff.Upgrade{}, entry.NewAdviser(g.Verdict.Findings)
	for name, sides := range g.sides {
		own := slices.DeleteFunc(slices.Clone(g.Verdict.Findings), func(f finding.Finding) bool { return f.Schema != name })
		upgrades[name] = diff.NewUpgrade(sides[0], sides[1], own)
	}
	for i := range g.Verdict.Findings {
		f := &g.Verdict.Findings[i]
		if f.Severity == finding.Safe {
			continue
		}
		c := change{Finding: f, owner: owner{f.Schema, f.Subject}, upgrade: upgrades[f.Schema], remedy: adviser.Remedy(f), namesake: adviser.Namesake(f)}
		switch c.remedy = cmp.Or(c.fieldsLeftBehind(), c.remedy); {
		case f.Subject.Kind == schema.KindType && len(f.UsedBy) > 0 && c.upgrade != nil:
			changes = append(changes, c.inItsUsers()...)
		case chapterOf(f.Subject.Kind) == 0:
			c.owner = owner{}
			fallthrough
		default:
			changes = append(changes, c)
		}
	}
	return changes
}

// inItsUsers is a change to a shared type, for those who use the type in the change's direction or else for all who use it.
func (c change) inItsUsers() []change {
	var reached, adrift []change
	for _, user := range c.UsedBy {
		c.owner.Key = keyNamed(c.upgrade.Old, user, "")
		if c.through = finding.PathOf(wayTo(c.upgrade.Old, c.owner.Key, c.Finding)...); !c.through.IsEmpty() {
			reached = append(reached, c)
		} else {
			adrift = append(adrift, c)
			adrift[len(adrift)-1].isAdrift = true
		}
	}
	if reached == nil {
		return adrift
	}
	return reached
}

// keyNamed finds a subject by its name, and by its kind if that is given. It gives the zero Key for none.
func keyNamed(side *schema.Schema, name string, kind schema.SubjectKind) schema.Key {
	for _, candidate := range []schema.SubjectKind{schema.KindResource, schema.KindFunction, schema.KindProvider, schema.KindKind} {
		if key := (schema.Key{Kind: cmp.Or(kind, candidate), Name: name}); side.Part(key, schema.Inputs) != nil || side.Entries[key] != nil {
			return key
		}
	}
	return schema.Key{}
}

// ownerFinder gives the search for the owner that a note names.
func (g *Guide) ownerFinder() func(subject schema.Key) (owner, bool) {
	// A Terraform subject's key has its provider too, which notes leave out.
	inDumps := map[owner]schema.Key{}
	for name, sides := range g.sides {
		if sides[0].Format != schema.Terraform {
			continue
		}
		for _, key := range slices.Backward(sides[0].Keys()) {
			if inDumps[owner{name, schema.Key{Kind: key.Kind, Name: key.Name}}] = key; key.Kind == schema.KindProvider {
				inDumps[owner{name, schema.Key{Name: "provider"}}] = key
			}
		}
	}
	return func(subject schema.Key) (owner, bool) {
		for _, name := range slices.Sorted(maps.Keys(g.sides)) {
			if key := cmp.Or(
				keyNamed(g.sides[name][0], subject.Name, subject.Kind),
				inDumps[owner{name, schema.Key{Name: subject.Name}}],
				inDumps[owner{name, schema.Key{Kind: cmp.Or(subject.Kind, schema.KindResource), Name: subject.Name}}],
			); key.Name != "" {
				return owner{name, key}, true
			}
		}
		return owner{}, false
	}
}

// wayTo is the shortest path from a subject to a finding's type, or nil.
func wayTo(side *schema.Schema, from schema.Key, f *finding.Finding) []string {
	type stop struct {
		path []string
		t    *schema.Type
	}
	var queue []stop
	if f.Direction != schema.Output {
		queue = append(queue, stop{nil, side.Part(from, schema.Inputs)})
	}
	if f.Direction != schema.Input {
		queue = append(queue, stop{nil, side.Part(from, schema.Outputs)})
	}
	for seen := (map[*schema.Type]bool{}); len(queue) > 0; queue = queue[1:] {
		if queue[0].t == nil {
			continue
		}
		for _, field := range queue[0].t.Fields {
			path, isFound := append(slices.Clip(queue[0].path), field.Name), false
			field.Type.EachNamed(func(name string) {
				if body := side.Part(schema.TypeKey(name), schema.Body); !seen[body] {
					seen[body], queue = true, append(queue, stop{path, body})
				}
				isFound = isFound || name == f.Subject.Name
			})
			if isFound {
				return path
			}
		}
	}
	return nil
}

// chapters lists the guide's chapters. The first takes the kinds that no other has.
var chapters = []struct {
	title string
	kinds []schema.SubjectKind
}{
	{"General changes", nil},
	{"Provider configuration", []schema.SubjectKind{schema.KindProvider}},
	{"Resources", []schema.SubjectKind{schema.KindResource}},
	{"Data sources", []schema.SubjectKind{schema.KindDataSource}},
	{"Functions", []schema.SubjectKind{schema.KindFunction}},
	{"Kinds", []schema.SubjectKind{schema.KindKind, schema.KindCRD}},
	{"Other parts of the provider", []schema.SubjectKind{schema.KindEphemeralResource, schema.KindListResource, schema.KindAction, schema.KindStateStore, schema.KindIdentity}},
}

func chapterOf(kind schema.SubjectKind) int {
	for i, chapter := range chapters {
		if slices.Contains(chapter.kinds, kind) {
			return i
		}
	}
	return 0
}
