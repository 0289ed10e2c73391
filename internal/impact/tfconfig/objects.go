package tfconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// addObjects adds to the configuration's Objects each use that the module makes of a provider: its resources, data
// sources and provider blocks, the identities in its import blocks, and its calls of provider functions.
func (s *scope) addObjects() {
	for _, block := range s.blocks {
		if key, isSubject := s.subjectOf(block); isSubject {
			s.addDeclared(key, block)
		}
		if block.Type == "import" {
			s.addImportedIdentity(block)
		}
	}
	for _, call := range s.functionCalls() {
		s.addObject(call.key, call.at, call.address)
	}
}

// addObject records that the module uses a subject, at a range of the block or local with the given address. It returns
// the new object, whose arguments the caller may fill in.
func (s *scope) addObject(key schema.Key, at hcl.Range, address string) *usage.Object {
	site := s.site(at, address)
	projectDir := s.rootModule().Dir // A Terraform project is a root module, with one state for all that it calls.
	object := &usage.Object{Site: site, Key: s.config.withProviderAsInSchema(key), Project: projectDir, Name: site.Address}
	s.config.Objects = append(s.config.Objects, object)
	return object
}

// addDeclared adds the object that a resource's, a data source's or a provider's block declares.
func (s *scope) addDeclared(key schema.Key, block *hclsyntax.Block) {
	object := s.addObject(key, block.TypeRange, AddressOf(block))
	object.Alias = s.aliasOf(block)
	object.IsNeverMade = sync.OnceValue(func() bool { return s.isNeverMade() || s.inBlock(block).hasNoInstances(block) })

	object.Arguments = sync.OnceValue(func() *usage.Value {
		// A block without instances is only validated, and no variable has its value then.
		env := s.inBlock(block)
		if object.IsNeverMade() {
			env = env.whenValidating()
		}

		// The converter notes which arguments may be null. It is given the block so that it can leave out a null that
		// the block's count or for_each rules out, as "count = var.size != null ? 1 : 0" does for var.size.
		convert := converter{environment: env, enclosingBlocks: []*hclsyntax.Block{block}}
		arguments := argumentsOf(block)
		return convert.block(arguments)
	})
}

// aliasOf returns the alias of the provider configuration that a block declares or uses, or "" for the default one. For
// a resource it follows the module calls upwards, so "providers = { acme = acme.west }" in a call gives "west".
func (s *scope) aliasOf(block *hclsyntax.Block) string {
	if block.Type == "provider" {
		return TextOf(Argument(block, "alias"))
	}

	// Unless the block chooses a provider, the first word of its type names it: acme for acme_queue.
	provider, _, _ := strings.Cut(block.Labels[0], "_")
	provider = cmp.Or(addressIn(block, "provider"), provider)
	for in := s; in.parent != nil; in = in.parent {
		passed, _ := Argument(in.call, "providers").(*hclsyntax.ObjectConsExpr)
		provider = cmp.Or(providerPassedAs(passed, provider), provider)
	}
	_, alias, _ := strings.Cut(provider, ".")
	return alias
}

// providerPassedAs looks up a called module's name for a provider in the call's providers argument, and returns the
// caller's name for it: "acme.west" for "acme" in { acme = acme.west }. It returns "" if the provider is not passed.
func providerPassedAs(providers *hclsyntax.ObjectConsExpr, name string) string {
	if providers == nil {
		return ""
	}
	for _, item := range providers.Items {
		key := item.KeyExpr
		if wrapper, isWrapped := key.(*hclsyntax.ObjectConsKeyExpr); isWrapped {
			key = wrapper.Wrapped
		}
		if addressWithoutKeys(TraversalOf(key)) == name {
			return addressWithoutKeys(TraversalOf(item.ValueExpr))
		}
	}
	return ""
}

// addImportedIdentity records the "identity = { … }" of an import block as an object, so that it is held against the
// identity schema of the resource type that the block imports to. It does nothing for an import by ID.
func (s *scope) addImportedIdentity(block *hclsyntax.Block) {
	identity := Argument(block, "identity")
	target := NamesOf(TraversalOf(Argument(block, "to")))
	if identity == nil || len(target) < 2 {
		return
	}

	typeName := target[len(target)-2] // An address ends in a type and a name.
	object := s.addObject(s.keyOf(schema.KindIdentity, typeName, block), block.TypeRange, AddressOf(block))
	object.Arguments = sync.OnceValue(func() *usage.Value { return converter{environment: s.inBlock(block)}.expression(identity) })
}

// functionCall is a call of one of a provider's functions, in the block or the local with an address.
type functionCall struct {
	key     schema.Key
	at      hcl.Range
	address string
}

// functionCalls lists the module's calls of providers' functions, which are written as provider::acme::parse_id(…).
func (m *module) functionCalls() []functionCall {
	if m.isSearchedForCalls {
		return m.foundCalls
	}
	m.isSearchedForCalls = true

	search := func(root hclsyntax.Node, address string) {
		Walk(root, func(node hclsyntax.Node) {
			call, isCall := node.(*hclsyntax.FunctionCallExpr)
			if !isCall || !strings.HasPrefix(call.Name, "provider::") {
				return
			}
			parts := strings.Split(call.Name, "::")
			key := schema.Key{Kind: schema.KindFunction, Name: parts[len(parts)-1], Provider: m.providerType(parts[1])}
			m.foundCalls = append(m.foundCalls, functionCall{key: key, at: call.Range(), address: address})
		})
	}
	for _, block := range m.blocks {
		search(block.Body, AddressOf(block))
	}
	for _, name := range slices.Sorted(maps.Keys(m.locals)) {
		search(m.locals[name], "local."+name)
	}
	return m.foundCalls
}
