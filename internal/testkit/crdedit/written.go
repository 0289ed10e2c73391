package crdedit

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// Written is an edit whose verdict is known.
type Written struct {
	Edit
	// Worst is the worst severity of its findings, or Safe if it has none.
	Worst finding.Severity
	// Refused, unless empty, is the object that has to be the evidence, without its apiVersion, kind and metadata.
	Refused string
}

// inSpec returns the schema of an object whose spec has some keywords, such as its properties.
func inSpec(keywords ...string) string {
	return "{type: object, properties: {spec: {type: object, " + strings.Join(keywords, ", ") + "}}}"
}

// fields returns the keyword that declares some fields.
func fields(declared ...string) string { return "properties: {" + strings.Join(declared, ", ") + "}" }

// rules returns the keyword for some CEL rules. It leaves out any that is empty.
func rules(expressions ...string) string {
	var listed []string
	for _, expression := range expressions {
		if expression != "" {
			listed = append(listed, fmt.Sprintf("{rule: %q}", expression))
		}
	}
	return "x-kubernetes-validations: [" + strings.Join(listed, ", ") + "]"
}

// ofRule returns an edit to a rule of the spec, whose other keywords stay. The old rule is empty for a new one.
func ofRule(name, keywords, before, after string) Edit {
	return Edit{Name: name, Old: inSpec(keywords, rules(before)), New: inSpec(keywords, rules(after))}
}

// ofField returns an edit to the keywords of the field spec.a.
func ofField(name, before, after string) Edit {
	return Edit{Name: name, Old: inSpec(fields("a: {" + before + "}")), New: inSpec(fields("a: {" + after + "}"))}
}

// These are the types that many edits use.
const (
	text   = "{type: string, maxLength: 20}"
	number = "{type: integer}"
	texts  = "{type: array, maxItems: 8, items: " + text + "}"
	// port is the keywords of an object with a required name and an optional number.
	port       = "type: object, required: [name], properties: {name: " + text + ", number: " + number + "}"
	ports      = "type: array, maxItems: 8, items: {" + port + "}"
	keyedPorts = ports + ", x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]"
	labels     = "{type: object, maxProperties: 8, additionalProperties: " + text + "}"
	quantity   = "x-kubernetes-int-or-string: true, maxLength: 20, anyOf: [{type: integer}, {type: string}]"
)

// AllWritten lists the edits whose verdicts are known.
func AllWritten() []Written {
	var all []Written
	for _, list := range [][]Written{toKeywords(), toRules(), toLists(), toUpdates(), toReadings(), toWholeSchemas()} {
		all = append(all, list...)
	}
	return all
}

// safe, breaking and undecided give an edit its verdict.
func safe(e Edit) Written { return Written{Edit: e, Worst: finding.Safe} }
func breaking(e Edit, refused string) Written {
	return Written{Edit: e, Worst: finding.Breaking, Refused: refused}
}
func undecided(e Edit) Written { return Written{Edit: e, Worst: finding.Risky} }

// toKeywords lists edits to patterns, limits and other keywords.
func toKeywords() []Written {
	return []Written{
		safe(ofField("a pattern gains a unit", `type: string, pattern: "^[0-9]+(s|m)$"`, `type: string, pattern: "^[0-9]+(s|m|h)$"`)),
		breaking(ofField("a pattern loses a unit", `type: string, pattern: "^[0-9]+(s|m)$"`, `type: string, pattern: "^[0-9]+s$"`), `{spec: {a: 1m}}`),
		breaking(ofField("a pattern gains anchors", `type: string, pattern: "[a-z]"`, `type: string, pattern: "^[a-z]+$"`), `{spec: {a: a1}}`),
		safe(ofField("a pattern loses only what is too long",
			`type: string, maxLength: 3, pattern: "^a*$"`, `type: string, maxLength: 3, pattern: "^a{0,3}$"`)),
		safe(ofField("a pattern loses only what the enum lacks",
			`type: string, enum: [a], pattern: "^[ab]$"`, `type: string, enum: [a], pattern: "^[ac]$"`)),
		safe(ofField("an enum spells out a pattern", `type: string, pattern: "^(on|off)$"`, `type: string, enum: ["on", "off"]`)),
		safe(ofField("a limit follows from a pattern", `type: string, pattern: "^(ab){1,3}$"`, `type: string, maxLength: 6, pattern: "^(ab){1,3}$"`)),
		breaking(ofField("a maximum is lowered", `type: integer, maximum: 10`, `type: integer, maximum: 5`), `{spec: {a: 6}}`),
		breaking(ofField("a bound on fractions becomes exclusive",
			`type: number, minimum: 0.5`, `type: number, minimum: 0.5, exclusiveMinimum: true`), `{spec: {a: 0.5}}`),
		breaking(ofField("a number has to be whole", `type: number`, `type: integer`), `{spec: {a: 0.5}}`),
		breaking(ofField("a number has to be even", `type: integer`, `type: integer, multipleOf: 2`), `{spec: {a: 1}}`),
		breaking(ofField("a format is added", `type: string`, `type: string, format: ipv4`), `{spec: {a: a}}`),
		safe(ofField("a limit follows from a format", `type: string, format: uuid`, `type: string, format: uuid, maxLength: 36`)),
		breaking(ofField("a URI is cut short", `type: string, format: uri`, `type: string, format: uri, maxLength: 21`),
			`{spec: {a: "https://example.com/aa"}}`),
		breaking(ofField("a long keyed list is cut short", strings.Replace(keyedPorts, "8", "64", 1), strings.Replace(keyedPorts, "8", "40", 1)), ""),
		breaking(ofField("a list gets keys", ports, keyedPorts), `{spec: {a: [{name: a}, {name: a}]}}`),
		safe(ofField("a set of an enum gets a limit",
			`type: array, x-kubernetes-list-type: set, items: {type: string, enum: [a, b]}`,
			`type: array, x-kubernetes-list-type: set, items: {type: string, enum: [a, b]}, maxItems: 2`)),
		safe(ofField("a pattern takes over from a rule on an int-or-string",
			quantity+", "+rules(`type(self) == string ? self.matches('^[1-9][0-9]*$') : type(self) == int`),
			quantity+`, pattern: "^[1-9][0-9]*$"`)),
		safe(Edit{
			Name: "a required field gains an alternative",
			Old:  inSpec("required: [a]", fields("a: "+text)),
			New:  inSpec("oneOf: [{required: [a]}, {required: [b]}]", fields("a: "+text, "b: "+text)),
		}),
		breaking(Edit{
			Name: "a required field gains an alternative that objects may have too",
			Old:  inSpec("required: [a]", fields("a: "+text, "b: "+text)),
			New:  inSpec("oneOf: [{required: [a]}, {required: [b]}]", fields("a: "+text, "b: "+text)),
		}, `{spec: {a: a, b: a}}`),
	}
}

// toRules lists edits to CEL rules about single values.
func toRules() []Written {
	two := fields("a: "+text, "b: "+text)
	timeout := "required: [a], " + fields("a: "+text)
	return []Written{
		breaking(ofRule("at most one becomes exactly one", two, "!(has(self.a) && has(self.b))", "has(self.a) != has(self.b)"), `{spec: {}}`),
		safe(ofRule("a choice is written as a sum", two,
			"has(self.a) != has(self.b)", "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) == 1")),
		safe(ofRule("a choice is written as a filter", two,
			"has(self.a) != has(self.b)", "[has(self.a), has(self.b)].filter(x, x).size() <= 1")),
		breaking(ofRule("a rule reads a field that may be left out", two, "", "self.a != 'x'"), `{spec: {}}`),
		safe(ofRule("a guard becomes an optional", two, "!has(self.a) || self.a != 'x'", "self.?a.orValue('') != 'x'")),
		breaking(ofRule("two numbers have to be in order", "required: [a, b], "+fields("a: "+number, "b: "+number),
			"self.a <= self.b", "self.a < self.b"), `{spec: {a: 1, b: 1}}`),
		safe(ofRule("two numbers may now be equal", "required: [a, b], "+fields("a: "+number, "b: "+number), "self.a < self.b", "self.b >= self.a")),
		safe(ofRule("a duration may be shorter", timeout, "duration(self.a) >= duration('1s')", "duration(self.a) >= duration('10ms')")),
		breaking(ofRule("a duration has to be longer", timeout, "duration(self.a) >= duration('1s')", "duration(self.a) >= duration('1m')"), ""),
		safe(ofRule("a rule that is not understood gains an alternative", timeout, "isIP(self.a)", "isIP(self.a) || self.a == 'none'")),
		breaking(ofRule("a rule forbids a word in any case", timeout, "", "self.a.lowerAscii() != 'host'"), `{spec: {a: host}}`),
		undecided(ofRule("one function takes over from another", timeout, "isCIDR(self.a)", "self.a.indexOf('/') > 0")),
	}
}

// toLists lists edits to CEL rules about lists and maps.
func toLists() []Written {
	words := "required: [a], " + fields("a: "+texts)
	list := "required: [a], " + fields("a: {"+ports+"}")
	keyed := "required: [a], " + fields("a: {"+keyedPorts+"}")
	table := "required: [a], " + fields("a: "+labels)
	const uniqueNames = "self.a.all(p, self.a.exists_one(q, q.name == p.name))"
	return []Written{
		safe(ofRule("a loop's list of values grows", words, "self.a.all(x, x in ['a'])", "self.a.all(word, word in ['a', 'b'])")),
		breaking(ofRule("a loop's list of values shrinks", words, "self.a.all(x, x in ['a', 'b'])", "self.a.all(x, x in ['a'])"), `{spec: {a: [b]}}`),
		safe(ofRule("all is written with exists", words, "self.a.all(x, x != 'a')", "!self.a.exists(x, x == 'a')")),
		breaking(ofRule("a wildcard has to stand alone", words, "", "!('*' in self.a && self.a.size() > 1)"), ""),
		breaking(ofRule("a filter may find fewer", words,
			"self.a.filter(x, x == 'a').size() <= 3", "self.a.filter(x, x == 'a').size() <= 2"), `{spec: {a: [a, a, a]}}`),
		safe(ofRule("a filter may find more", words, "self.a.filter(x, x == 'a').size() <= 1", "self.a.filter(x, x == 'a').size() <= 7")),
		breaking(ofRule("names have to be unique", list, "", uniqueNames), `{spec: {a: [{name: a}, {name: a}]}}`),
		safe(ofRule("the keys of a list were unique already", keyed, "", uniqueNames)),
		safe(ofRule("fewer items count as the same", list, uniqueNames,
			"self.a.all(p, self.a.exists_one(q, q.name == p.name && has(q.number) == has(p.number)))")),
		breaking(ofRule("the first item is singled out", words, "", "self.a.size() == 0 || self.a[0] != 'x'"), `{spec: {a: [x]}}`),
		safe(ofRule("the first item is like all others", words, "self.a.all(x, x != 'x')", "self.a.size() == 0 || self.a[0] != 'x'")),
		breaking(ofRule("a key is reserved", table, "", "!('x' in self.a)"), `{spec: {a: {x: a}}}`),
		safe(ofRule("a key was reserved already", table, "self.a.all(k, !k.startsWith('x'))", "!has(self.a.xyz)")),
	}
}

// toUpdates lists edits to rules that compare an object with the stored one.
func toUpdates() []Written {
	inner := func(own, ofNumber string) string {
		return inSpec(fields("a: {type: object, required: [size], " + rules(own) + ", " + fields("size: {type: integer, "+rules(ofNumber)+"}") + "}"))
	}
	keyed := func(rule string) string {
		return inSpec(fields("a: {" + strings.Replace(keyedPorts, "required:", rules(rule)+", required:", 1) + "}"))
	}
	const hardPattern = "type: string, maxLength: 50, pattern: 'a[ab]{40}$', "
	optional := "type: integer, x-kubernetes-validations: [{optionalOldSelf: true, rule: 'oldSelf.hasValue() || self > 0'}]"

	return []Written{
		breaking(ofField("a field becomes immutable", "type: string", "type: string, "+rules("self == oldSelf")), ""),
		safe(ofField("a field with one value becomes immutable", "type: string, enum: [a]", "type: string, enum: [a], "+rules("self == oldSelf"))),
		safe(ofField("an immutable field may grow", "type: integer, "+rules("self == oldSelf"), "type: integer, "+rules("self >= oldSelf"))),
		breaking(ofField("a rule holds for new objects only", "type: integer", optional), `{spec: {a: 0}}`),
		safe(Edit{Name: "immutability moves to the only field", Old: inner("self == oldSelf", ""), New: inner("", "self == oldSelf")}),
		safe(ofField("a field with a hard pattern may stay as it is or be emptied",
			hardPattern+rules("self == oldSelf"), hardPattern+rules("self == oldSelf || self == ''"))),
		safe(Edit{Name: "immutability moves to the whole object", Old: inner("", "self == oldSelf"), New: inner("self == oldSelf", "")}),
		breaking(Edit{Name: "the items of a keyed list become immutable", Old: keyed(""), New: keyed("self == oldSelf")}, ""),
		breaking(ofField("an immutable field has another default",
			"type: string, default: a, "+rules("self == oldSelf"), "type: string, default: b, "+rules("self == oldSelf")), `{spec: {}}`),
	}
}

// toReadings lists edits whose verdict depends on how the server reads a manifest.
func toReadings() []Written {
	positive := rules("self > 0")
	table := func(values, rule string) string {
		return "type: object, maxProperties: 4, additionalProperties: {type: string, maxLength: 4" + values + "}, " + rules(rule)
	}
	const noneEmpty = "self.all(k, self[k].size() > 0)"
	const embedded = "type: object, x-kubernetes-embedded-resource: true, properties: {size: {type: integer}}"
	const open = "x-kubernetes-preserve-unknown-fields: true"
	const set = "{type: array, maxItems: 4, x-kubernetes-list-type: set, items: " + text + "}"

	return []Written{
		breaking(ofField("an enum takes null, which it then refuses", "type: string, enum: [a]", "type: string, enum: [a], nullable: true"), `{spec: {a: null}}`),
		breaking(ofField("a map keeps a null that an unchanged rule reads", table("", noneEmpty), table(", nullable: true", noneEmpty)), `{spec: {a: {a: null}}}`),
		safe(ofField("an integer becomes a number under an unchanged rule", "type: integer, "+positive, "type: number, "+positive)),
		undecided(ofField("a rule counts characters where it counted bytes",
			"type: string, maxLength: 99, format: byte, "+rules("self.size() != 7"), "type: string, maxLength: 99, "+rules("self.size() != 7"))),
		breaking(ofField("a rule reads bytes that cannot be converted", "type: string, maxLength: 8, format: byte",
			"type: string, maxLength: 8, format: byte, "+rules("self == self")), `{spec: {a: +/+/}}`),
		breaking(ofField("an embedded object has metadata that it does not declare", embedded, embedded+", maxProperties: 3"), ""),
		breaking(ofField("an object needs more fields than can be counted", "type: object, "+fields("b: "+text),
			"type: object, minProperties: 9223372036854775807, "+fields("b: "+text)), ""),
		breaking(ofField("a field of any type gets a limit, where unknown ones were kept", "type: object, "+open,
			"type: object, "+open+", "+fields("b: {"+open+", maxLength: 2}")), `{spec: {a: {b: aaa}}}`),
		undecided(ofRule("a set and a list change sides", "required: [a, b], "+fields("a: "+set, "b: "+texts), "self.a == self.b", "self.b == self.a")),
		undecided(ofField("an example would be huge",
			"type: array, items: {type: array, minItems: 200, items: {type: array, minItems: 200, items: {type: string}}}",
			"type: array, items: {type: array, minItems: 200, items: {type: array, minItems: 200, items: {type: string}}}, "+rules("self.size() == 0"))),
		breaking(Edit{
			Name: "a rule that requires a field moves outwards, with the same exception",
			Old: inSpec("required: [a]", fields("mode: {type: string, default: x}",
				"a: {type: object, "+rules("self.mode == 'z' || has(self.b)")+", "+fields("b: "+text, "mode: {type: string, default: x}")+"}")),
			New: inSpec("required: [a]", rules("self.mode == 'z' || has(self.a.b)"), fields("mode: {type: string, default: x}",
				"a: {type: object, "+fields("b: "+text, "mode: {type: string, default: x}")+"}")),
		}, `{spec: {a: {mode: z}}}`),
	}
}

// toWholeSchemas lists edits whose verdict depends on something else in the schema, or on the server.
func toWholeSchemas() []Written {
	const readsSize = "self.size < 10"
	root := func(keywords string) string { return "{type: object, " + keywords + "}" }
	status := func(keywords string) string {
		return root(fields("status: {type: object, " + fields("phase: {type: string, "+keywords+"}") + "}"))
	}
	replicas := func(keywords string) string { return inSpec(fields("replicas: {type: integer, " + keywords + "}")) }

	return []Written{
		breaking(Edit{
			Name: "an unchanged rule loses the default that it reads",
			Old:  inSpec(fields("size: {type: integer, default: 1}"), rules(readsSize)),
			New:  inSpec(fields("size: "+number), rules(readsSize)),
		}, `{spec: {}}`),
		breaking(Edit{
			Name: "a new field's default is one field too many",
			Old:  inSpec("maxProperties: 1", fields("a: "+text)),
			New:  inSpec("maxProperties: 1", fields("a: "+text, "b: {type: integer, default: 1}")),
		}, `{spec: {a: a}}`),
		safe(Edit{
			Name: "a new rule is about a new field",
			Old:  inSpec(fields("a: {" + ports + "}")),
			New:  inSpec(fields("a: {"+ports+"}", "b: "+text), rules("has(self.b) ? has(self.a) : true")),
		}),
		breaking(Edit{
			Name: "a new rule is about a new field, where unknown ones were kept",
			Old:  inSpec("x-kubernetes-preserve-unknown-fields: true"),
			New:  inSpec("x-kubernetes-preserve-unknown-fields: true", fields("b: "+text), rules("!has(self.b)")),
		}, ""),
		safe(Edit{
			Name: "two required fields gain an alternative by a rule",
			Old:  inSpec("required: [a, b]", fields("a: "+text, "b: "+text)),
			New:  inSpec(fields("a: "+text, "b: "+text, "c: "+text), rules("has(self.c) || has(self.a) && has(self.b)")),
		}),
		safe(Edit{
			Name: "a rule further out forbade the value already",
			Old:  inSpec(fields("a: "+number), rules("!has(self.a) || self.a < 5")),
			New:  inSpec(fields("a: {type: integer, maximum: 4}"), rules("!has(self.a) || self.a < 5")),
		}),
		breaking(Edit{
			Name: "the refused object needs what other rules demand",
			Old:  inSpec(fields("a: "+number, "b: {type: string, pattern: '^v[0-9]$'}"), rules("has(self.a) == has(self.b)")),
			New:  inSpec(fields("a: {type: integer, maximum: 4}", "b: {type: string, pattern: '^v[0-9]$'}"), rules("has(self.a) == has(self.b)")),
		}, `{spec: {a: 5, b: v1}}`),
		safe(Edit{Name: "metadata is required", Old: root(fields("metadata: {type: object}")), New: root("required: [metadata], " + fields("metadata: {type: object}"))}),
		safe(Edit{Name: "a name may be as long as any", Old: root(rules()), New: root(rules("self.metadata.name.size() <= 253"))}),
		breaking(Edit{Name: "a name has to be short", Old: root(rules()), New: root(rules("self.metadata.name.size() <= 63"))}, `{}`),
		breaking(Edit{Name: "a status is limited", Old: status("maxLength: 9"), New: status("enum: [Ready]"), Subresources: "{status: {}}"}, `{status: {phase: a}}`),
		safe(Edit{
			Name: "scaled replicas cannot be negative", Old: replicas("maximum: 9"), New: replicas("maximum: 9, minimum: 0"),
			Subresources: "{scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}",
		}),
	}
}
