package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// mending is other stored values for some leaves: one sample in place of their first values, and one of their second.
type mending [2]sample

// stored is valueOf for a state: nothing is write-only there, and what has been repaired stays so.
func (t *trial) stored(valueOf func(*field) cty.Value) func(*field) cty.Value {
	return func(f *field) cty.Value {
		switch value := valueOf(f); {
		case f.Terraform.WriteOnly:
			return cty.NullVal(f.valueType)
		case !isIn(t.repaired[0])(f):
			return value
		case value.RawEquals(first(f)):
			return t.repaired[0][f.path]
		}
		return t.repaired[1][f.path]
	}
}

// repair looks for other stored values of the invented leaves, with which something that failed works, and keeps them.
func (t *trial) repair(fields []*field, said string, works func() bool) bool {
	before := t.repaired
	for _, m := range t.mendings(where(fields, (*field).isInvented, (*field).isStored), said) {
		if t.repaired = (mending{before[0].with(m[0]), before[1].with(m[1])}); len(m[0]) > 0 && works() {
			return true
		}
	}
	t.repaired = before
	return false
}

// repairID is repair for a plan whose error quotes the invented id. It is tried once for a resource.
func (t *trial) repairID(failed change, works func() bool) bool {
	id := t.old.id()
	if id == nil || t.triedIDs || failed.Crashed || !quotes(failed.Said(), t.stored(first)(id)) {
		return false
	}
	t.triedIDs = true
	return t.repair([]*field{id}, failed.Said(), works)
}

var (
	// idTemplate matches the form of an id in an error, such as "{objectId}/{type}/{subId}".
	idTemplate = regexp.MustCompile(`(?:[\w/]*/)?\{\w+\}(?:[\w/:|,]+\{\w+\})+`)
	// idPart matches one of the parts that such a form leaves open.
	idPart = regexp.MustCompile(`\{\w+\}`)
	// plainWord matches a word of an error that could be one of those parts.
	plainWord = regexp.MustCompile(`[A-Za-z]{3,}`)
)

// repairIDByTemplate looks for an id of the form that a failing upgrade names, and keeps it. Each part gets a UUID.
// One part may have to be a fixed word, which the next error then has.
func (t *trial) repairIDByTemplate(upgrade func() outcome) bool {
	id, template := t.old.id(), idTemplate.FindString(upgrade().Said())
	if id == nil || !id.isInvented() || template == "" {
		return false
	}

	before := t.repaired
	tryWith := func(template string) outcome {
		for which, uuid := range uuids {
			t.repaired[which] = before[which].with(sample{id.path: cty.StringVal(idPart.ReplaceAllString(template, uuid))})
		}
		return upgrade()
	}
	withUUIDs := tryWith(template)
	if withUUIDs.ok() {
		return true
	}

	const mostWords = 40
	words := lists.WithoutRepeats(plainWord.FindAllString(withUUIDs.Said(), mostWords))
	for _, part := range idPart.FindAllString(template, -1) {
		for _, word := range words {
			if tryWith(strings.Replace(template, part, word, 1)).ok() {
				return true
			}
		}
	}
	t.repaired = before
	return false
}

// mendings lists what to try: the values that an error offers, then each form of text, and then the forms of the id alone.
func (t *trial) mendings(invented []*field, said string) (all []mending) {
	add := func(fields []*field, textsOf func(*field) []string) {
		m := mending{{}, {}}
		for _, f := range fields {
			if values := f.parse(textsOf(f)...); len(values) > 0 {
				m[0][f.path], m[1][f.path] = values[0], values[len(values)-1]
			}
		}
		all = append(all, m)
	}
	const mostOffers = 4
	for i := range mostOffers {
		add(invented, func(f *field) []string {
			offers := f.offeredIn(said)
			return offers[min(i, len(offers)):min(i+1, len(offers))]
		})
	}
	for i := range forms {
		add(invented, func(f *field) []string { pair := f.examples()[i%len(f.examples())]; return []string{pair[1], pair[0]} })
	}
	if id := t.old.id(); slices.Contains(invented, id) {
		for _, pair := range idForms() {
			add([]*field{id}, func(*field) []string { return pair[:] })
		}
	}
	return all
}

// idForms lists pairs of ids. Providers join several names into one, and split it again in upgraders and plans.
func idForms() (pairs [][2]string) {
	const mostParts = 4
	for parts := 2; parts <= mostParts; parts++ {
		for _, separator := range []string{"/", ":", ",", "|"} {
			join := func(word string) string { return strings.Join(slices.Repeat([]string{word}, parts), separator) }
			pairs = append(pairs, [2]string{join(placeholders[0]), join(placeholders[1])})
		}
	}
	for _, f := range forms[1:] {
		pairs = append(pairs, f.examples)
	}
	return pairs
}
