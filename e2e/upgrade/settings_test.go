//go:build e2e

package upgrade

import (
	"slices"
	"strings"
)

// setting is something that a resource's block has beside its name.
type setting struct {
	subject string
	// path names the nested blocks to write, if any, and then the argument, with dots between them.
	path string
	// value is the argument's expression. A "@" in it stands for some string.
	value string
}

// settings has the settings of each effect. Terraform refuses an argument that a block's schema lacks, so most
// settings mean the same if they are accepted. They can be, since JSON writes a block and an object alike.
var settings = map[effect][]setting{
	unaffected: {
		{"acme_queue", "tags", `{ legacy = @, tenant_id = "t" }`},
		{"acme_queue", "zones", `[@]`},
		{"acme_queue", "limits.rate", `@`},
		{"acme_queue", "backend", `{ host = @ }`},
		{"acme_queue", "lifecycle.ignore_changes", `[tags["legacy"]]`},
		{"acme_queue", "lifecycle.ignore_changes", `[limits[0].rate]`},
		{"acme_bucket", "legacy", `@`},
		{"acme_bucket", "rule.action", `@`},
		{"acme_bucket", "lifecycle.ignore_changes", `[legacy]`},
	},
	sameIfAccepted: {
		{"acme_queue", "tenant_id", `@`},
		{"acme_queue", "legacy", `null`},
		{"acme_queue", "port", `"80"`},
		{"acme_queue", "port", `8080`},
		{"acme_queue", "subnets", `[@]`},
		{"acme_queue", "rule.action", `@`},
		{"acme_queue", "network.cidr", `@`},
		{"acme_queue", "mount", `[{ path = @ }, { path = "/b" }]`},
		{"acme_queue", "mount", `[for name in ["a", "b"] : { path = name }]`},
		{"acme_queue", "owner", `{ email = @ }`},
		{"acme_queue", "limits.unit_name", `@`},
		{"acme_queue", "lifecycle.ignore_changes", `[tenant_id]`},
		{"acme_queue", "lifecycle.ignore_changes", `[rule]`},
		{"acme_topic", "region", `@`},
		{"acme_firewall", "ingress.cidr", `@`},
	},
	altered: {
		{"acme_queue", "legacy", `@`},
		{"acme_queue", "limits.burst", `@`},
		{"acme_archive", "lifecycle.ignore_changes", `[name]`},
		{"data.acme_zone", "filter", `@`},
		// Converting an object to a nested type drops the attributes that the type lacks, without a word.
		{"acme_queue", "backend", `{ host = "h", weight = @ }`},
		{"acme_queue", "rule.note", `@`},
		// A value of the wrong type passes validate while it is unknown, and fails in a plan.
		{"acme_queue", "port", `"http"`},
		{"acme_queue", "port", `@`},
		{"acme_queue", "labels", `[@]`},
		// Validation stops at a dynamic block whose for_each is unknown, so only a plan may refuse the limits after it.
		{"acme_queue", "limits.window.start", `@`},
		// A set loses the order and the duplicate.
		{"acme_queue", "subnets", `["b", "a", "b"]`},
		// These paths no longer lead anywhere.
		{"acme_queue", "lifecycle.ignore_changes", `[legacy]`},
		{"acme_queue", "lifecycle.ignore_changes", `[network[0].cidr]`},
		{"acme_queue", "lifecycle.ignore_changes", `[limits[0].burst]`},
		{"acme_queue", "lifecycle.ignore_changes", `[subnets[0]]`},
		// These lack what is now required. The test provider takes a null for it, which a real one would not.
		{"acme_topic", "lifecycle.ignore_changes", `[name]`},
		{"acme_topic", "region", `null`},
		{"acme_topic", "retry.delay", `@`},
	},
}

// lostInOverrides lists the arguments and blocks that the new release lacks, or has only in the other syntax. In an
// override file, Terraform passes over those without a word, so there they are accepted and no longer take effect.
var lostInOverrides = []string{"legacy", "tenant_id", "rule", "network", "mount", "owner", "ingress"}

// addSetting declares a resource with a setting, which goes in its block, in its "_" block or in an override file.
func (g *generator) addSetting(s setting) {
	resource, address := g.newResource(s.subject)
	override := resource
	resource.arguments = []argument{{"name", `"n"`}}
	if s.path == "retry.delay" {
		// With its region, this topic lacks only the nested argument.
		resource.arguments = append(resource.arguments, argument{"region", `"r"`})
	}

	switch g.random.IntN(8) {
	case 0:
		// Validation looks into a resource even if it has no instances.
		resource.arguments = append(resource.arguments, argument{"count", "0"})
	case 1:
		resource.arguments = append(resource.arguments, argument{"count", g.condition() + " ? 1 : 0"})
	case 2:
		resource.arguments = append(resource.arguments, argument{"for_each", `toset(["a", "b"])`})
	default:
		g.output(address + ".name")
	}

	path := strings.Split(s.path, ".")
	switch {
	case path[0] == "lifecycle":
		resource.blocks = []block{{kind: "lifecycle", arguments: []argument{{path[1], s.value}}}}
	case g.oneIn(6):
		escaping := block{kind: "_"}
		g.set(&escaping, path, s.value)
		resource.blocks = []block{escaping}
	case g.oneIn(5):
		g.set(&override, path, s.value)
		g.module.overrides = append(g.module.overrides, override)
		if slices.Contains(lostInOverrides, path[0]) && s.subject != "acme_bucket" {
			g.result.mayChangeMeaning = true
		}
	default:
		g.set(&resource, path, s.value)
	}
	g.add(resource)
}

// set adds an argument to a block, inside the nested blocks that the path names. Each of those is static or dynamic,
// and some come twice.
func (g *generator) set(parent *block, path []string, value string) {
	name := path[0]
	if len(path) == 1 {
		parent.arguments = append(parent.arguments, argument{name, g.valueOf(value)})
		return
	}

	count := 1
	isLimitedToOne := name == "network"
	if !isLimitedToOne && g.oneIn(3) {
		count = 2
	}
	for range count {
		parent.blocks = append(parent.blocks, g.nestedBlock(path, value))
	}
}

// nestedBlock returns a static or a dynamic block for the first name in a path, with the rest of the path set in it.
func (g *generator) nestedBlock(path []string, value string) block {
	if g.oneIn(2) {
		static := block{kind: path[0]}
		g.set(&static, path[1:], value)
		return static
	}

	dynamic, item := g.dynamicBlock(path[0], g.collectionOfStrings())
	content := block{kind: "content"}
	g.set(&content, path[1:], substitute(value, item))
	dynamic.blocks = []block{content}
	return dynamic
}

// dynamicBlock returns a dynamic block that has no content yet, and the expression for its current item.
func (g *generator) dynamicBlock(kind, collection string) (dynamic block, item string) {
	dynamic = block{kind: "dynamic", labels: []string{kind}, arguments: []argument{{"for_each", collection}}}
	if g.oneIn(2) {
		return dynamic, kind + ".value"
	}
	iterator := "each_" + kind
	dynamic.arguments = append(dynamic.arguments, argument{"iterator", iterator})
	return dynamic, iterator + ".value"
}

// collectionOfStrings returns a collection with at most one string, for a dynamic block to go through.
func (g *generator) collectionOfStrings() string {
	switch g.random.IntN(4) {
	case 0:
		return g.variable("list(string)", `["a"]`)
	case 1:
		return g.condition() + ` ? ["a"] : []`
	default:
		return pick(g, []string{`["a"]`, `[]`, `{ key = "a" }`, `toset(["a"])`})
	}
}

// valueOf returns an expression for a setting's value, which may come by way of a few layers.
func (g *generator) valueOf(value string) string {
	if strings.Contains(value, ".value") {
		return value // A dynamic block's iterator exists only where it stands.
	}
	if strings.Contains(value, "@") {
		value = substitute(value, g.someString())
	}
	if value == "null" {
		return value // Several layers refuse a null.
	}

	c := g.wrap(carrier{expression: value}, 1)
	return c.expression + map[shape]string{inList: "[0]", inMap: `["a"]`}[c.shape]
}

// someString returns a constant, a variable, or an attribute of an object variable that has a default for it.
func (g *generator) someString() string {
	switch g.random.IntN(4) {
	case 0:
		return g.variable("string", `"word"`)
	case 1:
		return g.variable(`object({ word = optional(string, "word") })`, "{}") + ".word"
	default:
		return `"word"`
	}
}
