// Package datedcrd has a small CRD for each feature that only some Kubernetes releases take. The unit tests hold the scan
// to the releases that are written here, and the end-to-end tests hold it to real servers.
package datedcrd

import (
	"fmt"
	"strconv"
)

// Case is a CRD that uses one feature.
type Case struct {
	Name string
	// Spec is the schema of the custom resource's spec, in YAML.
	Spec string
	// OnRoot and OnVersion are further keys of the whole schema and of its version, in YAML, each with a final comma.
	OnRoot, OnVersion string
	// Installs lists the releases that take the CRD, as in "1.31+" or "1.29-1.33". It is empty if none does.
	Installs string
}

// Manifest returns the case's CRD, in YAML.
func (c Case) Manifest() string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - {name: v1, served: true, storage: true, %s
       schema: {openAPIV3Schema: {type: object, %s properties: {spec: %s}}}}
`, c.OnVersion, c.OnRoot, c.Spec)
}

// fields are those of the spec in the cases that withRule makes.
const fields = `{
  host: {type: string, maxLength: 60}, text: {type: string}, size: {type: integer}, ratio: {type: number},
  continue: {type: boolean}, tags: {type: array, maxItems: 10, items: {type: string, maxLength: 10}}}`

// withRule returns the case of a spec that has one CEL rule.
func withRule(rule, installs string) Case {
	return withValidation(rule, "rule: "+strconv.Quote(rule), installs)
}

// withValidation returns the case of a spec whose one item of x-kubernetes-validations has the given keys.
func withValidation(name, keys, installs string) Case {
	spec := fmt.Sprintf("{type: object, properties: %s, x-kubernetes-validations: [{%s}]}", fields, keys)
	return Case{Name: name, Spec: spec, Installs: installs}
}

// withItems returns the case of a spec that is a long list, whose items have the given keys and one CEL rule.
func withItems(name, keys, rule, installs string) Case {
	const spec = "{type: array, maxItems: 1000, items: {%s, x-kubernetes-validations: [{rule: %q}]}}"
	return Case{Name: name, Spec: fmt.Sprintf(spec, keys, rule), Installs: installs}
}

// Cases lists them all.
var Cases = []Case{
	{Name: "no dated feature", Spec: "{type: object}", Installs: "1.16+"},

	// These use the libraries and the syntax of CEL.
	withRule("self.size > 0", "1.23+"),
	withRule("self.size == oldSelf.size", "1.23+"),
	withRule("isURL(self.host) && self.tags.isSorted() && self.host.find('a') == ''", "1.23+"),
	withRule("!has(self.__continue__)", "1.23+"),
	withRule("self.?size.orValue(1) > 0", "1.29+"),
	withRule("isQuantity(self.host)", "1.29+"),
	withRule("self.size < self.ratio", "1.29+"),
	withRule("sets.contains(self.tags, ['a'])", "1.30+"),
	withRule("'%d'.format([self.size]) != ''", "1.30+"),
	withRule("strings.quote(self.host) != ''", "1.30+"),
	withRule("isIP(self.host)", "1.31+"),
	withRule("isCIDR(self.host)", "1.31+"),
	withRule("!format.dns1123Label().validate(self.host).hasValue()", "1.32+"),
	withRule("!has(self.continue)", "1.32+"),
	withRule("self.tags.all(i, tag, i < 5 || tag != '')", "1.33+"),
	withRule("self.tags.first().hasValue()", "1.33+"),
	withRule("self.tags.last().hasValue()", "1.33+"),
	withRule("optional.unwrap([self.?host]).size() < 2", "1.33+"),
	withRule("[self.?host].unwrapOpt().size() < 2", "1.33+"),
	withRule("isSemver(self.host)", "1.34+"),
	withRule("self.tags.distinct().size() == self.tags.size()", "1.35+"),
	withRule("self.tags.sort() == self.tags", "1.35+"),
	withRule("self.sise > 0", ""),

	// These use the other keys of a rule.
	withValidation("messageExpression", `rule: "self.size > 0", messageExpression: "self.host"`, "1.27+"),
	withValidation("format in a message", `rule: "self.size > 0", messageExpression: "'%d'.format([self.size])"`, "1.30+"),
	withValidation("reason", `rule: "self.size > 0", reason: FieldValueForbidden`, "1.28+"),
	withValidation("fieldPath", `rule: "self.size > 0", fieldPath: .size`, "1.28+"),
	withValidation("optionalOldSelf", `rule: "!oldSelf.hasValue() || self.size > 0", optionalOldSelf: true`, "1.30+"),

	// These differ in their estimated cost.
	withRule("self.tags.filter(tag, tag != '').all(tag, tag != 'a')", "1.30+"),
	withRule("self.tags.map(tag, size(tag)).exists(length, length > 1)", "1.30+"),
	withRule("self.tags.filter(tag, tag != '').size() < 5", "1.23+"),
	withRule("quantity(self.host) == quantity('1Gi')", "1.32+"),
	withRule("ip(self.host) == ip('10.0.0.1')", "1.32+"),
	withRule("self.text.contains(self.text)", ""),
	withItems("the length of an enum", "type: string, enum: [a, b]", "self.contains('a')", "1.29+"),
	withItems("the length of an int-or-string",
		"x-kubernetes-int-or-string: true, maxLength: 9", "type(self) == int || self.contains('%')", "1.34+"),
	withItems("parsing a string of any length", "type: string", "isQuantity(self)", "1.29"),
	withItems("matches as a function", "type: string", "matches(self, 'a')", "1.28-1.36"),
	{
		Name: "the length of a name", Spec: "{type: object}", Installs: "1.37+",
		OnRoot: `x-kubernetes-validations: [{rule: "self.metadata.name.contains(self.metadata.name)"}],`,
	},
	{
		Name: "the cost of all rules", Installs: "1.29+",
		Spec: `{type: array, maxItems: 30, items: {type: string, enum: [a], x-kubernetes-validations: [
			{rule: "self.contains('a')"}, {rule: "self.contains('b')"}, {rule: "self.contains('c')"}, {rule: "self.contains('d')"},
			{rule: "self.contains('e')"}, {rule: "self.contains('f')"}, {rule: "self.contains('g')"}, {rule: "self.contains('h')"},
			{rule: "self.contains('i')"}, {rule: "self.contains('j')"}, {rule: "self.contains('k')"}]}}`,
	},

	// These use no CEL.
	{Name: "a deprecated version", Spec: "{type: object}", OnVersion: "deprecated: true,", Installs: "1.19+"},
	{
		Name: "selectableFields", Spec: "{type: object, properties: {host: {type: string}}}", Installs: "1.30+",
		OnVersion: "selectableFields: [{jsonPath: .spec.host}],",
	},
	{Name: "a new format", Spec: "{type: string, format: k8s-short-name}", Installs: "1.16+"},
	{
		Name: "an optional key of a list", Installs: "1.16-1.17",
		Spec: `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
			items: {type: object, properties: {name: {type: string}}}}`,
	},
	{Name: "a field without a type", Spec: "{description: anything}"},
}
