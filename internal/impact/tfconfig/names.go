package tfconfig

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// environment is where an expression stands, which decides what its references mean.
type environment struct {
	*scope
	// address is that of the block or the local that the expression is in.
	address string
	// bound has the names that the blocks around it give: self, each, and the iterators of dynamic blocks.
	bound map[string]symbol
}

// inBlock returns the environment in which the references in a top-level block are resolved. It has the module's names,
// with "self" in a block that declares a provider's object, and "each" in one with for_each.
func (s *scope) inBlock(block *hclsyntax.Block) environment {
	env := environment{scope: s, address: AddressOf(block)}
	if kind, isOfProvider := subjectKinds[block.Type]; isOfProvider {
		env = env.binding("self", s.instanceOf(kind, block.Labels[0], block))
	}
	if each := Argument(block, "for_each"); each != nil {
		env = env.binding("each", iterator{forEach: env.forEachDefinition(each)})
	}
	return env
}

// forEachDefinition returns the symbol whose value is expr, the for_each of the environment's block. It is cached, so
// that the expression is evaluated once however often the block is entered.
func (env environment) forEachDefinition(expr hclsyntax.Expression) *definition {
	define := func() symbol { return &definition{expr: expr, in: env, destination: tfeval.ToForEach} }
	cached := env.cachedSymbol(env.address+".for_each", define)
	return cached.(*definition) // Nothing else is cached under that address.
}

// inDynamicBlock returns the environment for the content of a dynamic block, which adds the block's iterator: "rule" in
// dynamic "rule" { … }.
func (env environment) inDynamicBlock(dynamic *hclsyntax.Block) environment {
	name := IteratorOf(dynamic)
	each := Argument(dynamic, "for_each")
	if each == nil {
		return env.binding(name, unknown{name: name})
	}
	return env.binding(name, iterator{forEach: &definition{expr: each, in: env, destination: tfeval.ToDynamicBlock}})
}

// binding returns a copy of the environment in which a name, such as "each", refers to the given symbol.
func (env environment) binding(name string, meaning symbol) environment {
	bound := map[string]symbol{}
	maps.Copy(bound, env.bound)
	bound[name] = meaning
	env.bound = bound
	return env
}

// resolve returns the variable, local, resource or other symbol that a reference begins with, and how many of the
// reference's steps name it: two for var.sizes.small, and three for data.acme_queue.jobs.arn.
func (env environment) resolve(reference hcl.Traversal) (meaning symbol, length int) {
	root := reference.RootName()
	if bound := env.bound[root]; bound != nil {
		return bound, 1
	}

	name := NameAt(reference, 1)
	kind, isKind := subjectKinds[root]
	switch {
	case name == "":
		return unknown{name: root}, len(reference)
	case root == "var":
		return env.variable(name), 2
	case root == "local":
		return env.local(name), 2
	case root == "module":
		return env.resolveModule(reference)
	case root == "count":
		return unknown{name: "count." + name, valueType: cty.Number}, 2
	case root == "path", root == "terraform", root == "tofu":
		return unknown{name: root + "." + name, valueType: cty.String}, 2
	case isKind && NameAt(reference, 2) != "":
		return env.resource(kind, root, name, NameAt(reference, 2)), 3
	}
	return env.resource(schema.KindResource, "resource", root, name), 2
}

// resolveModule returns the symbol that a reference such as module.network.id begins with, and how many of its steps
// name it. That is the one output where the reference names one, and otherwise the call with all its outputs.
func (s *scope) resolveModule(reference hcl.Traversal) (meaning symbol, length int) {
	name := NameAt(reference, 1)
	child := s.children[name]
	if child == nil {
		return unknown{name: strings.Join(NamesOf(reference), ".")}, len(reference)
	}

	// An output is resolved by itself where that is possible, since two modules may each use an output of the other.
	outputAt := 2
	if isRepeated(child.call) {
		outputAt++ // An instance's key comes first, as in module.network["a"].id.
	}
	if output := NameAt(reference, outputAt); output != "" {
		return child.output(output), outputAt + 1
	}
	return s.cachedSymbol("module."+name, func() symbol { return newModuleCall(child) }), 2
}

// isRepeated reports whether a block has count or for_each, so that its name stands for a collection of instances.
func isRepeated(block *hclsyntax.Block) bool {
	return Argument(block, "count") != nil || Argument(block, "for_each") != nil
}

// cachedSymbol returns the scope's symbol for an address such as local.size. It calls makeSymbol only the first time,
// so that each value is worked out once. In a scope that supposes this address to be null, the symbol is null.
func (s *scope) cachedSymbol(address string, makeSymbol func() symbol) symbol {
	if address == s.nullName {
		return fixed{value: cty.NullVal(cty.DynamicPseudoType)}
	}
	if s.symbols[address] == nil {
		s.symbols[address] = makeSymbol()
	}
	return s.symbols[address]
}

// local returns the symbol of one of the scope's locals.
func (s *scope) local(name string) symbol {
	address := "local." + name
	return s.cachedSymbol(address, func() symbol {
		if s.locals[name] == nil {
			return unknown{name: address}
		}
		return &definition{expr: s.locals[name], in: environment{scope: s, address: address}}
	})
}

// output returns what a reference to one of the module's outputs resolves to: the expression of its value, which is
// evaluated on demand and only once. An output that is not declared, or has no value, is unknown.
func (s *scope) output(name string) symbol {
	address := "output." + name
	return s.cachedSymbol(address, func() symbol {
		value := Argument(s.named[address], "value")
		if value == nil {
			nameInCaller := s.prefix + name // Reports name it as the caller does: module.network.id.
			return unknown{name: nameInCaller}
		}
		return &definition{expr: value, in: environment{scope: s, address: address}}
	})
}

// resource returns the symbol of a resource, a data source or the like. blockType is the type of the block that
// declares it.
func (s *scope) resource(kind schema.SubjectKind, blockType, typeName, name string) symbol {
	address := AddressOf(&hclsyntax.Block{Type: blockType, Labels: []string{typeName, name}})
	return s.cachedSymbol(address, func() symbol {
		block := s.named[address]
		return resource{instance: s.instanceOf(kind, typeName, block), block: block}
	})
}

// instanceOf returns what a reference to one instance of a resource, a data source or the like resolves to. block is
// its declaration, which may choose its provider. block is nil if it is in no file that was read.
func (s *scope) instanceOf(kind schema.SubjectKind, typeName string, block *hclsyntax.Block) instance {
	// The files may know the provider by another name than its schema does, such as google-beta for google.
	keyInFiles := s.keyOf(kind, typeName, block)
	return instance{config: s.config, key: s.config.withProviderAsInSchema(keyInFiles)}
}
