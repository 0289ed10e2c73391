//go:build e2e

package upgrade

import (
	"slices"
	"strings"
)

// shape is how an expression holds the item that the generator is following. Every collection has exactly one item, so
// that any layer can follow any other.
type shape int

const (
	// alone is the item itself.
	alone shape = iota
	// inList is a list or a tuple of the item.
	inList
	// inMap is a map or an object that has the item under the key "a".
	inMap
)

// itemKind is what is known about the item.
type itemKind int

const (
	// anything may be a collection, and may differ in type between the releases.
	anything itemKind = iota
	// wholeResource is an instance of a resource or a data source.
	wholeResource
	// text is a string, or something that converts to one.
	text
)

// carrier is an expression that holds an item. An index or an attribute can be appended to it without parentheses.
type carrier struct {
	expression string
	shape      shape
	item       itemKind
}

// layer is an expression around a carrier, for which "@" stands. It hands the item on, perhaps in another shape, and
// does not look into it. So it has no effect of its own on what a configuration means.
type layer struct {
	from, to shape
	pattern  string
	// only lists the kinds of item that the layer can take. If it is empty, the layer takes any.
	only []itemKind
}

var (
	onlyResources = []itemKind{wholeResource}
	onlyText      = []itemKind{text}
	noCollections = []itemKind{wholeResource, text}
)

var layers = []layer{
	{alone, alone, `try(@, null)`, nil},
	{alone, alone, `(can(@) ? @ : null)`, nil},
	{alone, alone, `coalesce(null, @)`, nil},
	{alone, alone, `{ inner = @, other = 1 }.inner`, nil},
	{alone, alone, `merge(@, { extra = "x" })`, onlyResources},
	{alone, alone, `{ for key, value in @ : key => value }`, onlyResources},
	{alone, alone, `"${@}"`, nil},
	{alone, alone, `"x-${@}"`, onlyText},
	{alone, alone, `"%{if true}${@}%{endif}"`, onlyText},
	{alone, alone, `format("%s", @)`, onlyText},
	{alone, alone, `urlencode(@)`, onlyText},
	{alone, alone, `jsonencode({ value = @ })`, onlyText},
	{alone, inList, `[@]`, nil},
	{alone, inList, `tolist([@])`, nil},
	{alone, inList, `(@[*])`, noCollections},
	{alone, inMap, `{ a = @ }`, nil},
	{alone, inMap, `tomap({ a = @ })`, nil},

	{inList, alone, `@[0]`, nil},
	{inList, alone, `one(@)`, nil},
	{inList, alone, `element(@, 0)`, nil},
	{inList, alone, `try(@[0], null)`, nil},
	{inList, alone, `(length(@) > 0 ? @[0] : null)`, nil},
	{inList, alone, `merge(@...)`, onlyResources},
	{inList, alone, `join(",", @)`, onlyText},
	{inList, alone, `"%{for part in @}${part}%{endfor}"`, onlyText},
	{inList, inList, `concat(@, [])`, nil},
	{inList, inList, `[for item in @ : item if item != null]`, nil},
	{inList, inList, `reverse(@)`, nil},
	{inList, inList, `slice(@, 0, 1)`, nil},
	{inList, inList, `coalescelist(@, [])`, nil},
	{inList, inList, `chunklist(@, 1)[0]`, nil},
	{inList, inList, `matchkeys(@, ["k"], ["k"])`, nil},
	{inList, inList, `flatten([@, []])`, noCollections},
	{inList, inList, `flatten([for outer in [1] : [for item in @ : item]])`, noCollections},
	{inList, inMap, `{ for item in @ : "a" => item }`, nil},
	{inList, inMap, `zipmap(["a"], @)`, nil},

	{inMap, alone, `@["a"]`, nil},
	{inMap, alone, `@.a`, nil},
	{inMap, alone, `lookup(@, "a", null)`, nil},
	{inMap, inList, `values(@)`, nil},
	{inMap, inList, `[for key, item in @ : item]`, nil},
	{inMap, inList, `[for key in keys(@) : @[key]]`, nil},
	{inMap, inMap, `merge({}, @)`, nil},
	{inMap, inMap, `{ for key, item in @ : key => item }`, nil},
}

// wrap puts up to most random layers around a carrier. Locals, conditionals and modules are among them.
func (g *generator) wrap(c carrier, most int) carrier {
	for range g.random.IntN(most + 1) {
		switch g.random.IntN(10) {
		case 0, 1:
			c.expression = g.local(c.expression)
		case 2:
			c.expression = substitute("("+g.condition()+" ? @ : null)", c.expression)
		case 3:
			c = g.throughModule(c, "any", func(inside carrier) carrier { return g.wrap(inside, 1) })
		default:
			c = g.addLayer(c)
		}
	}
	return c
}

// addLayer puts one of the layers that fit around a carrier.
func (g *generator) addLayer(c carrier) carrier {
	var fitting []layer
	for _, l := range layers {
		takesItem := len(l.only) == 0 || slices.Contains(l.only, c.item)
		if l.from == c.shape && takesItem {
			fitting = append(fitting, l)
		}
	}

	chosen := pick(g, fitting)
	repeatsCarrier := strings.Count(chosen.pattern, "@") > 1
	if repeatsCarrier && strings.Contains(c.expression, " ") {
		c.expression = g.local(c.expression) // This keeps a line short enough to read.
	}
	c.expression = substitute(chosen.pattern, c.expression)
	c.shape = chosen.to
	return c
}

// throughModule passes a carrier to a new module, in a variable with a type constraint. There work makes another
// carrier of it, which comes back as an output.
func (g *generator) throughModule(c carrier, typeConstraint string, work func(carrier) carrier) carrier {
	return g.fromModule([]argument{{"input", c.expression}}, func() carrier {
		g.add(block{kind: "variable", labels: []string{"input"}, arguments: []argument{{"type", typeConstraint}}})
		c.expression = "var.input"
		return work(c)
	})
}

// fromModule has build make a carrier inside a new module, and returns the output that holds it.
func (g *generator) fromModule(arguments []argument, build func() carrier) carrier {
	var result carrier
	var outputName string
	call := g.inChildModule(arguments, func() {
		result = build()
		outputName = g.output(result.expression)
	})
	result.expression = call + "." + outputName
	return result
}
