package tfconfig

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// scope is a module as one call gives it its variables. A root module has no parent and no call.
type scope struct {
	*module
	parent   *scope
	call     *hclsyntax.Block
	children map[string]*scope
	found    *usage.Usage
	// prefix begins the addresses: "module.network."
	prefix string

	// traced and evaluated remember what variables, locals and outputs stand for.
	traced    map[tracedName][]reference
	evaluated map[string]evaluation
}

func newScope(m *module, parent *scope, call *hclsyntax.Block, found *usage.Usage) *scope {
	s := &scope{
		module: m, parent: parent, call: call, found: found,
		children: map[string]*scope{}, traced: map[tracedName][]reference{}, evaluated: map[string]evaluation{},
	}
	if parent != nil {
		s.prefix = parent.prefix + addressOf(call) + "."
	}
	return s
}

// names are those of the calls that lead to the scope.
func (s *scope) names() []string {
	if s.parent == nil {
		return nil
	}
	return append(s.parent.names(), s.call.Labels[0])
}

func (s *scope) isWithin(m *module) bool { return s != nil && (s.module == m || s.parent.isWithin(m)) }

func (s *scope) site(at hcl.Range, address string) usage.Site {
	return usage.Site{File: at.Filename, Line: at.Start.Line, Address: s.prefix + address}
}

// visit notes the objects and the reads of the scope, and of those below it.
func (s *scope) visit() {
	for _, block := range s.blocks {
		s.declare(block)
		s.tracer(addressOf(block)).topLevel(block)
	}
	for _, name := range slices.Sorted(maps.Keys(s.locals)) {
		s.tracer("local." + name).follow(s.locals[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.children)) {
		s.children[name].visit()
	}
}

// ownNames are the language's arguments and blocks, which no provider sees.
var ownNames = map[string][]string{
	"provider": {"alias", "version", "for_each"},
	"":         {"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"},
}

func (s *scope) declare(block *hclsyntax.Block) {
	at := s.site(block.TypeRange, addressOf(block))
	w := writer{s, addressOf(block)}
	add := func(key schema.Key, arguments func() *usage.Value) {
		s.found.Objects = append(s.found.Objects, &usage.Object{Site: at, Key: key, Name: at.Address, Arguments: sync.OnceValue(arguments)})
	}
	switch kind, isOfProvider := kinds[block.Type]; {
	case block.Type == "provider":
		name := s.providerType(block.Labels[0])
		add(schema.Key{Kind: schema.KindProvider, Name: name, Provider: name}, func() *usage.Value { return w.block(block, ownNames["provider"]) })
	case block.Type == "action":
		config := append(blocksOf(block, "config"), &hclsyntax.Block{Body: &hclsyntax.Body{}, TypeRange: block.TypeRange})[0]
		add(s.keyOf(kind, block.Labels[0], block), func() *usage.Value { return w.block(config, nil) })
	case isOfProvider:
		add(s.keyOf(kind, block.Labels[0], block), func() *usage.Value { return w.block(block, ownNames[""]) })
	case block.Type == "import" && argument(block, "identity") != nil:
		if names := namesOf(traversalOf(argument(block, "to"))); len(names) >= 2 {
			add(s.keyOf(schema.KindIdentity, names[len(names)-2], block), func() *usage.Value { return w.expression(argument(block, "identity")) })
		}
	}
}

// namesOf lists a traversal's names, without its indexes.
func namesOf(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}

// definition is the expression behind var.NAME, local.NAME or output.NAME, with the scope and
// the address that it is written in. It is nil for a variable that no call sets.
func (s *scope) definition(kind, name string) (expr hclsyntax.Expression, in *scope, address string) {
	switch {
	case kind == "local":
		return s.locals[name], s, "local." + name
	case kind == "output":
		return argument(s.named["output."+name], "value"), s, "output." + name
	case s.parent != nil:
		return argument(s.call, name), s.parent, addressOf(s.call)
	}
	return nil, s, ""
}
