package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
)

// scope is a module as one call gives it its variables. A root module has no parent and no call.
type scope struct {
	*module
	config   *Config
	parent   *scope
	children map[string]*scope
	// call is the module block, and arguments is the part of it that sets variables.
	call, arguments *hclsyntax.Block
	// prefix begins the addresses in the scope: "module.network."
	prefix string

	// symbols has the variables, locals and outputs that have been asked for, by their addresses.
	symbols map[string]symbol
	// supposition is what this copy of a scope takes for granted, and variants has such copies of it.
	supposition
	variants map[supposition]*scope
}

// supposition makes a scope answer a question that begins with "what if".
type supposition struct {
	// isValidating hides the values of all variables, as they are hidden from "terraform validate".
	isValidating bool
	// nullName is the address of a variable or a local that is taken to be null.
	nullName string
}

// newScope returns the scope of a module without any children yet.
func newScope(config *Config, m *module, parent *scope, call *hclsyntax.Block) *scope {
	s := &scope{module: m, config: config, parent: parent, call: call, children: map[string]*scope{}, symbols: map[string]symbol{}}
	if parent != nil {
		s.prefix = parent.prefix + AddressOf(call) + "."
		s.arguments = argumentsOf(call)
	}
	return s
}

// supposing returns a copy of the scope that evaluates its names under an assumption: that no variable has a value yet,
// or that one variable or local is null. The copy is kept, so that its values are worked out once.
func (s *scope) supposing(what supposition) *scope {
	if s.variants[what] == nil {
		variant := newScope(s.config, s.module, s.parent, s.call)
		variant.children = s.children
		variant.supposition = what
		if s.variants == nil {
			s.variants = map[supposition]*scope{}
		}
		s.variants[what] = variant
	}
	return s.variants[what]
}

// lineage lists the scopes from the root module's down to this one.
func (s *scope) lineage() []*scope {
	if s.parent == nil {
		return []*scope{s}
	}
	return append(s.parent.lineage(), s)
}

// rootModule returns the root module from which this scope's module is called, or that module itself if it is a root.
func (s *scope) rootModule() *module { return s.lineage()[0].module }

// eachScope calls visit with this scope, and then with each one below it.
func (s *scope) eachScope(visit func(*scope)) {
	visit(s)
	for _, name := range slices.Sorted(maps.Keys(s.children)) {
		s.children[name].eachScope(visit)
	}
}

// site returns the line of a range, with the full address of the block that it is in.
func (s *scope) site(at hcl.Range, address string) usage.Site {
	return usage.Site{File: at.Filename, Line: at.Start.Line, Address: s.prefix + address}
}
