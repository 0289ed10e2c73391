package crdedit

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// Generator makes random edits, and random objects to try them on. All have the same few fields, which take the same few
// values, so that a rule and an object often meet.
type Generator struct{ *rand.Rand }

// NewGenerator returns a generator that makes the same things for the same seed.
func NewGenerator(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 0))} }

// oneOf picks one of some choices.
func oneOf[T any](g Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// fieldChoices has, for each field of the spec, the schemas that it may have.
var fieldChoices = map[string][]string{
	"a": {
		text, "{type: string, enum: [a, b, ab]}", "{type: string, enum: [a, b], default: a}", "{type: string, maxLength: 1, nullable: true}",
		"{type: string, maxLength: 20, pattern: '^a'}", "{type: string, maxLength: 20, pattern: '^[ab]+$'}", "{type: string, maxLength: 20, default: b}",
	},
	"b": {text, "{type: string, maxLength: 20, minLength: 2}"},
	"i": {number, "{type: integer, minimum: 0}", "{type: integer, minimum: 1, maximum: 3}", "{type: integer, default: 2}"},
	"j": {number, "{type: integer, enum: [0, 2]}"},
	"f": {"{type: boolean}", "{type: boolean, default: true}"},
	"q": {"{" + quantity + "}"},
	"words": {
		texts, "{type: array, maxItems: 2, items: " + text + "}", "{type: array, maxItems: 8, minItems: 1, items: " + text + "}",
		"{type: array, maxItems: 8, x-kubernetes-list-type: set, items: " + text + "}", "{type: array, maxItems: 8, default: [a], items: " + text + "}",
	},
	"ports":  {"{" + ports + "}", "{" + keyedPorts + "}"},
	"labels": {labels},
	"inner":  {"{" + port + "}", "{" + port + ", default: {name: a}}"},
}

// choiceKeywords are keywords that the spec may have beside its rules.
var choiceKeywords = []string{
	"required: [a, i]", "required: [a, b, i, j, f, words, ports, labels]", "required: [words, ports, labels]",
	"oneOf: [{required: [a]}, {required: [b]}]", "anyOf: [{required: [a]}, {required: [i]}]", "not: {required: [f, b]}",
	"anyOf: [{properties: {i: {minimum: 2}}}, {properties: {a: {enum: [a]}}}]", "minProperties: 2", "maxProperties: 4", "description: none",
}

// Edit returns a random edit. It changes a rule, and sometimes a field or a keyword too.
func (g Generator) Edit() Edit {
	before := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(fieldChoices)) {
		before[name] = oneOf(g, fieldChoices[name]...)
	}
	after := maps.Clone(before)
	if g.IntN(3) == 0 {
		name := oneOf(g, slices.Sorted(maps.Keys(fieldChoices))...)
		after[name] = oneOf(g, fieldChoices[name]...)
	}

	oldKeyword := oneOf(g, choiceKeywords...)
	newKeyword := oneOf(g, oldKeyword, oldKeyword, oldKeyword, oldKeyword, oneOf(g, choiceKeywords...))
	oldRule := g.condition(2)
	newRule := g.edited(oldRule)
	keptRule := oneOf(g, "", "", g.condition(1).String())
	if keptRule == oldRule.String() || keptRule == newRule.String() {
		keptRule = "" // A CRD cannot be applied with the same rule twice.
	}

	edit := Edit{
		Old: inSpec(declare(before), oldKeyword, rules(oldRule.String(), keptRule)),
		New: inSpec(declare(after), newKeyword, rules(newRule.String(), keptRule)),
	}
	edit.Name = fmt.Sprintf("from %s to %s", oldRule, newRule)
	return edit
}

// declare returns the keyword that declares some fields, given their schemas by name.
func declare(schemas map[string]string) string {
	var declared []string
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		declared = append(declared, name+": "+schemas[name])
	}
	return fields(declared...)
}

// expression is a part of a CEL rule, which can be drawn anew.
type expression struct {
	// template has a %s for each operand.
	template string
	operands []expression
	// another draws an expression that can take this one's place.
	another func() expression
}

func (e expression) String() string {
	operands := make([]any, len(e.operands))
	for i, operand := range e.operands {
		operands[i] = operand.String()
	}
	return fmt.Sprintf(e.template, operands...)
}

// edited returns an expression in which one part has been drawn anew.
func (g Generator) edited(e expression) expression {
	if len(e.operands) == 0 || g.IntN(6) == 0 {
		return e.another()
	}
	at := g.IntN(len(e.operands))
	e.operands = slices.Clone(e.operands)
	e.operands[at] = g.edited(e.operands[at])
	return e
}

// from draws one of some templates, and an operand for each of the placeholders in it, such as TEXT.
func (g Generator) from(depth int, templates ...string) expression {
	drawn := expression{another: func() expression { return g.from(depth, templates...) }}
	for _, word := range strings.Fields(oneOf(g, templates...)) {
		if draw := g.operandFor(word, depth); draw != nil {
			drawn.operands = append(drawn.operands, draw())
			word = "%s"
		}
		drawn.template += word + " "
	}
	return drawn
}

// operandFor returns what draws the operand for a placeholder, or nil if the word is none.
func (g Generator) operandFor(word string, depth int) func() expression {
	templates := map[string][]string{
		"TEXT":   {"'a'", "'b'", "'ab'", "''"},
		"NUMBER": {"0", "1", "2", "3"},
		"ORDER":  {"<", "<=", ">", ">=", "==", "!="},
		"EQUALS": {"==", "!="},
		"JOIN":   {"&&", "||"},
		"LOOP":   {"all", "exists", "exists_one"},
		"FIELD":  {"self.a", "self.b", "self.i", "self.f", "self.words", "self.inner", "self.inner.number", "self.labels.a"},
		"OF_X": {
			"x EQUALS TEXT", "x.size() ORDER NUMBER", "x.startsWith( TEXT )", "x in [ TEXT , TEXT ]", "x EQUALS self.a",
			"self.words. LOOP (y, y EQUALS x)", "( x EQUALS TEXT JOIN x.size() ORDER NUMBER )", "self.ports. LOOP (q, q.name EQUALS x)",
		},
		"OF_P": {
			"p.name EQUALS TEXT", "has(p.number)", "p.number ORDER NUMBER", "(!has(p.number) || p.number ORDER self.i)",
			"self.ports. LOOP (q, q.name EQUALS p.name)", "self.ports. LOOP (q, q.name EQUALS p.name JOIN has(q.number) EQUALS has(p.number))",
		},
	}
	switch {
	case word == "RULE":
		return func() expression { return g.condition(depth - 1) }
	case templates[word] != nil:
		return func() expression { return g.from(depth, templates[word]...) }
	}
	return nil
}

// tests are the conditions that hold no other.
var tests = []string{
	"has( FIELD )", "!has( FIELD )", "self.f", "self.a EQUALS TEXT", "self.a EQUALS self.b", "self.a in [ TEXT , TEXT ]",
	"self.?b.orValue( TEXT ) EQUALS TEXT", "self.b.size() ORDER NUMBER", "self.b.endsWith( TEXT )", "self.a.upperAscii() EQUALS 'A'",
	"self.i ORDER NUMBER", "self.i ORDER self.j", "self.i + self.j ORDER NUMBER", "self.?inner.number.orValue( NUMBER ) ORDER NUMBER",
	"(type(self.q) == string ? self.q EQUALS TEXT : self.q ORDER NUMBER )", "self.q ORDER NUMBER",
	"[has( FIELD ), has( FIELD ), has( FIELD )].filter(x, x).size() ORDER NUMBER",
	"self.words.size() ORDER NUMBER", "TEXT in self.words", "self.words[ NUMBER ] EQUALS TEXT", "self.words. LOOP (x, OF_X )",
	"self.words.filter(x, OF_X ).size() ORDER NUMBER", "self.ports. LOOP (p, OF_P )", "self.ports.filter(p, OF_P ). LOOP (p, OF_P )",
	"self.ports.map(p, p.name). LOOP (x, OF_X )", "self.labels. LOOP (x, OF_X )", "TEXT in self.labels", "self.labels[ TEXT ] EQUALS TEXT",
	"self.labels. LOOP (x, self.labels[x] EQUALS TEXT )",
	"self.i ORDER oldSelf.i", "self.inner EQUALS oldSelf.inner", "self.words EQUALS oldSelf.words", "oldSelf.words. LOOP (x, x in self.words)",
}

// condition draws a condition, with operators nested up to a depth.
func (g Generator) condition(depth int) expression {
	if depth <= 0 || g.IntN(3) == 0 {
		return g.from(depth, tests...)
	}
	return g.from(depth, "( RULE JOIN RULE )", "( RULE || RULE )", "!( RULE )", "(( RULE ) ? RULE : RULE )", "(!has( FIELD ) || RULE )")
}

// spec returns a random spec, which may or may not fit a schema.
func (g Generator) spec() map[string]any {
	word := func() any { return oneOf(g, "a", "a", "b", "ab", "", "ba", "aaab") }
	count := func() any { return int64(g.IntN(6) - 1) }
	port := func() any {
		return oneOf(g, map[string]any{"name": word()}, map[string]any{"name": word(), "number": count()})
	}
	listOf := func(item func() any) []any {
		list := make([]any, oneOf(g, 0, 1, 1, 2, 2, 3, 4, 7))
		for i := range list {
			list[i] = item()
		}
		return list
	}
	labels := map[string]any{}
	for _, key := range listOf(word) {
		labels[key.(string)] = word()
	}

	spec := map[string]any{
		"a": word(), "b": word(), "i": count(), "j": count(), "f": g.IntN(2) == 0, "q": oneOf(g, word(), count()),
		"words": listOf(word), "ports": listOf(port), "labels": labels, "inner": port(),
	}
	leftOut := oneOf(g, 0.05, 0.3, 0.7)
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		if g.Float64() < leftOut {
			delete(spec, name)
		}
	}
	return spec
}

// SpecNear returns a copy of a spec in which a few fields have been drawn anew, or a random spec for nil.
// One near a valid spec is far more likely to be valid too.
func (g Generator) SpecNear(spec map[string]any) map[string]any {
	fresh := g.spec()
	if spec == nil {
		return fresh
	}

	near := maps.Clone(spec)
	for range 1 + g.IntN(3) {
		name := oneOf(g, slices.Sorted(maps.Keys(fieldChoices))...)
		delete(near, name)
		if value, isSet := fresh[name]; isSet {
			near[name] = value
		}
	}
	return near
}
