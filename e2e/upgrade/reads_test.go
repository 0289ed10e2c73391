//go:build e2e

package upgrade

import (
	"fmt"
	"strings"
)

// read is a way to get a string out of a resource.
type read struct {
	subject string
	// attribute is the attribute to take from the resource. If it is empty, the pattern gets the whole resource.
	attribute string
	// pattern makes a string of that value, for which "@" stands.
	pattern string
}

// reads has the reads of each effect. No layer looks into a value, so a read has its effect however the value reaches it.
// A read of a removed attribute is thus altered also where try, lookup or optional() turn the error into a null, and
// where validate has lost track of the type so that only a plan fails.
var reads = map[effect][]read{
	unaffected: {
		{"acme_queue", "name", `@`},
		{"acme_queue", "arn", `@`},
		{"acme_queue", "zones", `@[0]`},
		{"acme_queue", "zones", `join(",", @)`},
		{"acme_queue", "endpoints", `@[0].host`},
		{"acme_queue", "endpoints", `join(",", @[*].host)`},
		{"acme_queue", "limits", `join(",", ["x"], [for limit in @ : limit.rate])`},
		{"acme_bucket", "legacy", `@`},
		{"acme_bucket", "metadata", `@[0].revision`},
		{"acme_bucket", "", `jsonencode(@.metadata)`},
		{"acme_user", "name", `@`},
		{"data.acme_zone", "name", `@`},
	},
	// These are written to work with both releases.
	sameIfAccepted: {
		{"acme_queue", "", `try(@.tenant, @.tenant_id)`},
		{"acme_queue", "", `try(@.tenant_id, @.tenant)`},
		{"acme_queue", "", `(can(@.tenant) ? @.tenant : @.tenant_id)`},
		{"acme_queue", "", `coalesce(lookup(@, "tenant", null), lookup(@, "tenant_id", null))`},
		{"acme_queue", "metadata", `try(@.revision, @[0].revision)`},
		{"acme_queue", "metadata", `try(@[0].revision, @.revision)`},
		{"acme_queue", "metadata", `one(@[*].revision)`},
		{"acme_queue", "metadata", `join(",", @.*.revision)`},
		{"acme_queue", "metadata", `flatten([@])[0].revision`},
		{"acme_queue", "status", `one(@[*].phase)`},
		{"acme_queue", "subnets", `tostring(length(@))`},
		{"acme_queue", "subnets", `tostring(contains(@, "a"))`},
		{"acme_queue", "subnets", `join(",", sort(@))`},
		{"data.acme_zone", "soa", `one(@[*].contact)`},
	},
	altered: {
		// These read what is gone.
		{"acme_queue", "legacy", `@`},
		{"acme_queue", "tenant_id", `@`},
		{"acme_queue", "", `try(@.legacy, "none")`},
		{"acme_queue", "", `tostring(can(@.legacy))`},
		{"acme_queue", "endpoints", `@[0].scheme`},
		{"acme_queue", "endpoints", `join(",", @[*].scheme)`},
		{"acme_queue", "limits", `join(",", [for limit in @ : limit.burst])`},
		{"acme_queue", "limits", `@[0].unit_name`},
		{"acme_queue", "backend", `@.weight`},
		{"acme_archive", "name", `@`},
		{"data.acme_bucket", "name", `@`},
		{"data.acme_zone", "serial", `@`},
		// These rely on the old type.
		{"acme_queue", "metadata", `@[0].revision`},
		{"acme_queue", "metadata", `@.0.revision`},
		{"acme_queue", "metadata", `one(@).revision`},
		{"acme_queue", "metadata", `element(@, 0).revision`},
		{"acme_queue", "metadata", `join(",", [for entry in @ : entry.revision])`},
		{"acme_queue", "metadata", `try(@[0].revision, "none")`},
		{"acme_queue", "network", `@[0].cidr`},
		{"acme_queue", "owner", `@.email`},
		{"acme_queue", "status", `@.phase`},
		{"acme_queue", "status", `lookup(@, "phase", "none")`},
		{"acme_queue", "subnets", `@[0]`},
		{"acme_queue", "subnets", `element(@, 0)`},
		{"acme_queue", "subnets", `join(",", concat(@, ["a"]))`},
		{"acme_queue", "labels", `@[0]`},
		{"acme_queue", "labels", `join(",", @)`},
		{"data.acme_zone", "soa", `@[0].contact`},
		// These go on working, and give another value. A list of no blocks becomes null, and a set has its own order.
		{"acme_queue", "rule", `jsonencode(@)`},
		{"acme_queue", "subnets", `tolist(@)[0]`},
		{"acme_queue", "port", `tostring(@ == "80")`},
		{"acme_queue", "metadata", `jsonencode(@)`},
		{"acme_queue", "", `jsonencode(@)`},
		// What is made of a sensitive value is sensitive too, and a root module's output has to say so.
		{"acme_user", "token", `@`},
		{"acme_user", "", `jsonencode(@)`},
	},
}

// addRead declares a resource, and reads from it into an output. Layers come before, between and after the read's steps.
func (g *generator) addRead(r read) {
	c := g.instanceOf(r.subject)
	plainReference := c.expression
	c = g.wrap(c, 3)
	if r.subject == "acme_user" && c.expression != plainReference {
		// Many functions make their whole result sensitive if any part of an argument is, as a user's token now is.
		g.result.mayChangeMeaning = true
	}

	finish := func(c carrier) carrier {
		if r.attribute != "" && g.oneIn(2) {
			c = g.wrap(g.takeAttribute(c, r.attribute), 1)
			return g.makeText(c, r.pattern)
		}
		if r.attribute != "" {
			return g.makeText(c, substitute(r.pattern, "@."+r.attribute))
		}
		return g.makeText(c, r.pattern)
	}
	if g.oneIn(5) {
		c = g.throughModule(c, g.typeConstraint(c.shape, r), finish)
	} else {
		c = finish(c)
	}
	g.output(g.wrap(c, 1).expression)
}

// instanceOf declares a resource with one instance, here or in a module, and returns a carrier of that instance.
// The resource sets only its name, so that nothing but the read can break.
func (g *generator) instanceOf(subject string) carrier {
	if g.oneIn(8) {
		return g.fromModule(nil, func() carrier { return g.instanceOf(subject) })
	}

	resource, address := g.newResource(subject)
	resource.arguments = []argument{{"name", `"n"`}}
	c := carrier{expression: address, item: wholeResource}
	switch g.random.IntN(6) {
	case 0:
		resource.arguments = append(resource.arguments, argument{"count", pick(g, []string{"1", g.condition() + " ? 1 : 0"})})
		c.shape = inList
	case 1:
		resource.arguments = append(resource.arguments, argument{"for_each", `toset(["a"])`})
		c.shape = inMap
	}
	g.add(resource)
	return c
}

// typeConstraint returns the type of a variable that takes a resource in a shape, and keeps what a read needs of it.
func (g *generator) typeConstraint(s shape, r read) string {
	if r.attribute == "" || g.oneIn(4) {
		return "any"
	}

	attributeType := "any"
	if r.pattern == "@" {
		attributeType = "string"
	}
	if g.oneIn(2) {
		attributeType = "optional(" + attributeType + ")"
	}
	object := fmt.Sprintf("object({ %s = %s })", r.attribute, attributeType)
	return substitute(map[shape]string{alone: "@", inList: "list(@)", inMap: "map(@)"}[s], object)
}

// takeAttribute turns a carrier of a resource into a carrier of one of its attributes.
func (g *generator) takeAttribute(c carrier, attribute string) carrier {
	patterns := map[shape][]string{
		alone:  {`@.NAME`, `@.NAME`, `@["NAME"]`, `lookup(@, "NAME", null)`, `try(@.NAME, null)`},
		inList: {`(@[*].NAME)`, `(@.*.NAME)`, `[for item in @ : item.NAME]`},
		inMap:  {`{ for key, item in @ : key => item.NAME }`},
	}
	pattern := strings.ReplaceAll(pick(g, patterns[c.shape]), "NAME", attribute)
	return carrier{expression: substitute(pattern, c.expression), shape: c.shape, item: anything}
}

// makeText applies a read's pattern to a carrier's item. It gets at an item in a collection by an index, by a for
// expression, or by way of a bucket that repeats itself or a block for each item.
func (g *generator) makeText(c carrier, pattern string) carrier {
	if c.shape == alone {
		return carrier{expression: substitute(pattern, c.expression), item: text}
	}
	if g.oneIn(3) {
		index := map[shape]string{inList: "[0]", inMap: `["a"]`}[c.shape]
		return carrier{expression: substitute(pattern, c.expression+index), item: text}
	}

	result := carrier{shape: inList, item: text}
	bucket, address := g.newResource("acme_bucket")
	switch {
	case g.oneIn(3):
		result.expression = fmt.Sprintf("[for element in %s : %s]", c.expression, substitute(pattern, "element"))
		return result
	case g.oneIn(2):
		dynamic, item := g.dynamicBlock("rule", c.expression)
		dynamic.blocks = []block{{kind: "content", arguments: []argument{{"action", substitute(pattern, item)}}}}
		bucket.arguments = []argument{{"name", `"n"`}}
		bucket.blocks = []block{dynamic}
		result.expression = "(" + address + ".rule[*].action)"
	case c.shape == inMap:
		bucket.arguments = []argument{{"for_each", c.expression}, {"name", substitute(pattern, "each.value")}}
		result.expression = "(values(" + address + ")[*].name)"
	default:
		list := g.local(c.expression)
		bucket.arguments = []argument{{"count", "length(" + list + ")"}, {"name", substitute(pattern, list+"[count.index]")}}
		result.expression = "(" + address + "[*].name)"
	}
	g.add(bucket)
	return result
}
