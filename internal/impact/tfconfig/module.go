package tfconfig

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// program is Terraform or OpenTofu, by the extension of the files that it prefers.
type program string

const (
	terraform program = "tf"
	openTofu  program = "tofu"
)

// Folder is the files of one module.
type Folder struct {
	Dir   string
	Files []*File
	// IsPartial says that only some of the folder's files were given, so that the others are not among Files.
	IsPartial bool

	// modules has the module that each program makes of the files.
	modules map[program]*module
}

// filesFor lists the folder's files that Terraform or OpenTofu reads, whichever p is. Where main.tf and main.tofu stand
// side by side, each reads its own.
func (f *Folder) filesFor(p program) []*File {
	exists := map[string]bool{}
	for _, file := range f.Files {
		exists[file.Path] = true
	}
	isPassedOver := func(file *File) bool {
		preferred := file.pathPreferredBy(p)
		return preferred != file.Path && exists[preferred]
	}
	return lists.Reject(f.Files, isPassedOver)
}

// differsByProgram reports whether Terraform and OpenTofu read different files of the folder. They do if OpenTofu
// passes over a file, as it does main.tf where there is a main.tofu.
func (f *Folder) differsByProgram() bool { return len(f.filesFor(openTofu)) < len(f.Files) }

// moduleFor returns the module that Terraform or OpenTofu, whichever p is, makes of the folder's files. The two differ
// where main.tf and main.tofu both exist. The result is cached.
func (f *Folder) moduleFor(p program) *module {
	if f.modules[p] != nil {
		return f.modules[p]
	}

	m := &module{
		Folder:           f,
		named:            map[string]*hclsyntax.Block{},
		locals:           map[string]hclsyntax.Expression{},
		providers:        map[string]string{},
		isOnlyInOverride: map[*hclsyntax.Attribute]bool{},
		variables:        map[string]*variable{},
	}
	files := f.filesFor(p)
	ordinary := lists.Reject(files, (*File).IsOverride)
	overrides := lists.Filter(files, (*File).IsOverride)

	// Files such as override.tf come last, since they are merged into the blocks of the others.
	for _, file := range slices.Concat(ordinary, overrides) {
		for _, block := range file.Body.Blocks {
			m.add(block, file.IsOverride())
		}
	}

	if f.modules == nil {
		f.modules = map[program]*module{}
	}
	f.modules[p] = m
	return m
}

// module is the blocks of one folder, with the overrides merged in.
type module struct {
	*Folder
	blocks []*hclsyntax.Block
	// named has the blocks by their addresses: var.size, data.acme_queue.jobs.
	named  map[string]*hclsyntax.Block
	locals map[string]hclsyntax.Expression
	// providers gives the type of each provider that has a source, by its local name.
	providers map[string]string
	// isOnlyInOverride has the attributes of override files that the blocks which they override do not set.
	isOnlyInOverride map[*hclsyntax.Attribute]bool
	// variables has the declarations that have been asked for.
	variables map[string]*variable
	// foundCalls has the calls of providers' functions, once isSearchedForCalls is set.
	foundCalls         []functionCall
	isSearchedForCalls bool
}

// subjectKinds are the blocks that declare an object of a provider's, by its type and its name.
var subjectKinds = map[string]schema.SubjectKind{
	"resource":  schema.KindResource,
	"data":      schema.KindDataSource,
	"ephemeral": schema.KindEphemeralResource,
	"action":    schema.KindAction,
}

// AddressOf returns the name by which a module knows a top-level block, such as acme_queue.jobs or var.size.
func AddressOf(block *hclsyntax.Block) string {
	names := slices.Clone(block.Labels)
	switch block.Type {
	case "resource":
	case "variable":
		names = slices.Insert(names, 0, "var")
	default:
		names = slices.Insert(names, 0, block.Type)
	}

	if block.Type == "provider" {
		if alias := TextOf(Argument(block, "alias")); alias != "" {
			names = append(names, alias)
		}
	}
	return strings.Join(names, ".")
}

// add takes in a top-level block. It leaves the block itself unchanged, since both programs' modules share it.
func (m *module) add(block *hclsyntax.Block, isOverride bool) {
	address := AddressOf(block)
	switch {
	case block.Type == "locals":
		for name, attribute := range block.Body.Attributes {
			m.locals[name] = attribute.Expr
		}
	case block.Type == "terraform":
		m.addRequiredProviders(block)
	case isOverride && m.named[address] != nil:
		base := m.named[address]
		for name, attribute := range block.Body.Attributes {
			earlier := base.Body.Attributes[name]
			m.isOnlyInOverride[attribute] = earlier == nil || m.isOnlyInOverride[earlier]
		}
		base.Body = overridden(base.Body, block.Body)
	default:
		own := *block
		if block.Type == "check" {
			for _, data := range BlocksOf(block, "data") {
				if len(data.Labels) == labelCounts["data"] {
					m.add(data, isOverride)
				}
			}
			own.Body = &hclsyntax.Body{Blocks: BlocksOf(block, "assert")}
		}
		m.blocks = append(m.blocks, &own)
		m.named[address] = &own
	}
}

// addRequiredProviders notes the providers' types that a terraform block gives.
func (m *module) addRequiredProviders(settings *hclsyntax.Block) {
	for _, required := range BlocksOf(settings, "required_providers") {
		for name, attribute := range required.Body.Attributes {
			if from := TextOf(memberOf(attribute.Expr, "source")); from != "" {
				m.providers[name] = strings.ToLower(path.Base(from))
			}
		}
	}
}

// overridden returns a block's body with that of its counterpart in an override file merged in, by Terraform's rules.
// An attribute replaces the one of its name, and nested blocks replace all those of their type. The exceptions are
// lifecycle and the escape block "_", whose contents are merged in the same way.
func overridden(base, override *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	maps.Copy(merged.Attributes, base.Attributes)
	maps.Copy(merged.Attributes, override.Attributes)

	replacing := lists.ByKey(override.Blocks, FieldOf)
	for _, block := range base.Blocks {
		others := replacing[FieldOf(block)]
		switch {
		case len(others) == 0:
			merged.Blocks = append(merged.Blocks, block)
		case block.Type == "lifecycle", block.Type == escapeBlock:
			both := *block
			both.Body = overridden(block.Body, others[0].Body)
			replacing[block.Type] = []*hclsyntax.Block{&both}
		}
	}
	for _, field := range lists.Distinct(override.Blocks, FieldOf) {
		merged.Blocks = append(merged.Blocks, replacing[field]...)
	}
	return merged
}

// keyOf returns the subject of a block that declares a type, such as resource "acme_queue". The block may be nil.
func (m *module) keyOf(kind schema.SubjectKind, typeName string, block *hclsyntax.Block) schema.Key {
	provider, _, _ := strings.Cut(typeName, "_")
	if chosen := TraversalOf(Argument(block, "provider")); chosen != nil {
		provider = chosen.RootName()
	}
	return schema.Key{Kind: kind, Name: typeName, Provider: m.providerType(provider)}
}

// subjectOf returns the subject that a top-level block declares, and reports whether it declares one.
func (m *module) subjectOf(block *hclsyntax.Block) (schema.Key, bool) {
	if block.Type == "provider" {
		name := m.providerType(block.Labels[0])
		return schema.Key{Kind: schema.KindProvider, Name: name, Provider: name}, true
	}

	kind, isOfProvider := subjectKinds[block.Type]
	if !isOfProvider {
		return schema.Key{}, false
	}
	return m.keyOf(kind, block.Labels[0], block), true
}

// providerType returns the type of the provider that the module knows by a local name.
func (m *module) providerType(localName string) string {
	return cmp.Or(m.providers[localName], localName)
}

// isMetaArgument reports whether a name in a top-level block is one of Terraform's own, such as count, which no
// provider or module sees.
func isMetaArgument(block *hclsyntax.Block, name string) bool {
	switch block.Type {
	case "provider":
		return slices.Contains([]string{"alias", "version", "for_each"}, name)
	case "module":
		return slices.Contains([]string{"source", "version", "count", "for_each", "providers", "depends_on", "lifecycle"}, name)
	}
	return slices.Contains([]string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}, name)
}

// BodiesOf returns the bodies that hold what a top-level block passes to its provider or its module. The first is its
// own, without meta-arguments such as count and lifecycle. The others are those of its "_" blocks, which set arguments
// that have such a reserved name. An action has its arguments in its config block instead.
func BodiesOf(block *hclsyntax.Block) []*hclsyntax.Body {
	bodyOf := func(nested *hclsyntax.Block) *hclsyntax.Body { return nested.Body }
	if block.Type == "action" {
		return lists.Map(BlocksOf(block, "config"), bodyOf)
	}

	own := &hclsyntax.Body{Attributes: maps.Clone(block.Body.Attributes)}
	maps.DeleteFunc(own.Attributes, func(name string, _ *hclsyntax.Attribute) bool { return isMetaArgument(block, name) })
	own.Blocks = lists.Reject(block.Body.Blocks, func(nested *hclsyntax.Block) bool {
		return nested.Type == escapeBlock || isMetaArgument(block, nested.Type)
	})
	return append([]*hclsyntax.Body{own}, lists.Map(BlocksOf(block, escapeBlock), bodyOf)...)
}

// argumentsOf returns the bodies of a top-level block as one block.
func argumentsOf(block *hclsyntax.Block) *hclsyntax.Block {
	joined := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, body := range BodiesOf(block) {
		maps.Copy(joined.Attributes, body.Attributes)
		joined.Blocks = append(joined.Blocks, body.Blocks...)
	}
	return &hclsyntax.Block{TypeRange: block.TypeRange, Body: joined}
}
