// Package tfconfig reads Terraform and OpenTofu configuration for what it declares, sets and reads.
package tfconfig

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

var extension = regexp.MustCompile(`\.(tf|tofu)(\.json)?$`)

// IsConfiguration tells a file of a module by its name.
func IsConfiguration(name string) bool { return extension.MatchString(name) }

func isJSON(name string) bool { return strings.HasSuffix(name, ".json") }

// module is the blocks of one folder.
type module struct {
	dir    string
	blocks []*hclsyntax.Block
	// named has the blocks that expressions can refer to, by their addresses: var.size, data.acme_queue.jobs.
	named  map[string]*hclsyntax.Block
	locals map[string]hclsyntax.Expression
	// providers gives the type of each provider that has a source, by its local name.
	providers map[string]string
}

// kinds are the blocks that declare an object of a provider's, by type and name.
var kinds = map[string]schema.SubjectKind{
	"resource": schema.KindResource, "data": schema.KindDataSource, "ephemeral": schema.KindEphemeralResource, "action": schema.KindAction,
}

var addressPrefixes = map[string]string{"resource": "", "variable": "var."}

func addressOf(block *hclsyntax.Block) string {
	prefix, special := addressPrefixes[block.Type]
	if !special {
		prefix = block.Type + "."
	}
	address := strings.TrimSuffix(prefix+strings.Join(block.Labels, "."), ".")
	if alias := textOf(argument(block, "alias")); block.Type == "provider" && alias != "" {
		address += "." + alias
	}
	return address
}

// labelCounts gives the labels of each block that has any, or that JSON has to be told is one.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "provider": 1, "module": 1, "variable": 1, "output": 1, "check": 1,
	"provisioner": 1, "dynamic": 1,
}

func newModule(dir string, files []source.File) (m *module, problems []error) {
	m = &module{dir: dir, named: map[string]*hclsyntax.Block{}, locals: map[string]hclsyntax.Expression{}, providers: map[string]string{}}
	isOverride := func(file source.File) bool {
		name := extension.ReplaceAllString(path.Base(file.Path), "")
		return name == "override" || strings.HasSuffix(name, "_override")
	}
	for _, overriding := range []bool{false, true} {
		for _, file := range files {
			if isOverride(file) != overriding {
				continue
			}
			body, err := parse(file)
			if err != nil {
				problems = append(problems, err)
				continue
			}
			for _, block := range body.Blocks {
				if want := labelCounts[block.Type]; want > 0 && len(block.Labels) != want {
					problems = append(problems, fmt.Errorf("%s:%d: a %s block takes %d labels, and this has %d", file.Name, block.TypeRange.Start.Line, block.Type, want, len(block.Labels)))
				} else {
					m.add(block, overriding)
				}
			}
		}
	}
	return m, problems
}

func parse(file source.File) (*hclsyntax.Body, error) {
	if isJSON(file.Path) {
		return parseJSON(file)
	}
	parsed, diagnostics := hclsyntax.ParseConfig(file.Data, file.Path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, syntaxError(file, diagnostics)
	}
	return parsed.Body.(*hclsyntax.Body), nil
}

// syntaxError is the first fault. The others mostly follow from it.
func syntaxError(file source.File, diagnostics hcl.Diagnostics) error {
	first := diagnostics[0]
	return fmt.Errorf("%s:%d: %s: %s", file.Name, cmp.Or(first.Subject, &hcl.Range{}).Start.Line, first.Summary, text.SingleSpaced(first.Detail))
}

func (m *module) add(block *hclsyntax.Block, overriding bool) {
	switch earlier := m.named[addressOf(block)]; {
	case block.Type == "locals":
		for name, attribute := range block.Body.Attributes {
			m.locals[name] = attribute.Expr
		}
	case block.Type == "terraform":
		for _, required := range blocksOf(block, "required_providers") {
			for name, attribute := range required.Body.Attributes {
				if from := textOf(memberOf(attribute.Expr, "source")); from != "" {
					m.providers[name] = strings.ToLower(path.Base(from))
				}
			}
		}
	case overriding && earlier != nil:
		maps.Copy(earlier.Body.Attributes, block.Body.Attributes)
		earlier.Body.Blocks = append(slices.DeleteFunc(earlier.Body.Blocks, func(nested *hclsyntax.Block) bool {
			return slices.ContainsFunc(block.Body.Blocks, func(other *hclsyntax.Block) bool { return nameOf(other) == nameOf(nested) })
		}), block.Body.Blocks...)
	default:
		if block.Type == "check" {
			for _, data := range blocksOf(block, "data") {
				m.add(data, overriding)
			}
			block.Body.Blocks = blocksOf(block, "assert")
		}
		m.blocks, m.named[addressOf(block)] = append(m.blocks, block), block
	}
}

// keyOf is the subject of a block that declares a type, such as resource "acme_queue". The block may be nil.
func (m *module) keyOf(kind schema.SubjectKind, typeName string, block *hclsyntax.Block) schema.Key {
	provider, _, _ := strings.Cut(typeName, "_")
	if chosen := traversalOf(argument(block, "provider")); chosen != nil {
		provider = chosen.RootName()
	}
	return schema.Key{Kind: kind, Name: typeName, Provider: m.providerType(provider)}
}

func (m *module) providerType(localName string) string {
	return cmp.Or(m.providers[localName], localName)
}

// nameOf is the field that a nested block is for.
func nameOf(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}

func blocksOf(parent *hclsyntax.Block, blockType string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(parent.Body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != blockType })
}

// argument is nil where the block is, or lacks it.
func argument(block *hclsyntax.Block, name string) hclsyntax.Expression {
	if block == nil || block.Body.Attributes[name] == nil {
		return nil
	}
	return block.Body.Attributes[name].Expr
}

func memberOf(expr hclsyntax.Expression, name string) hclsyntax.Expression {
	if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if textOf(item.KeyExpr) == name {
				return item.ValueExpr
			}
		}
	}
	return nil
}

// constant is the value of an expression that refers to nothing, and otherwise unknown.
func constant(expr hclsyntax.Expression) cty.Value {
	if expr != nil {
		if value, diagnostics := expr.Value(nil); !diagnostics.HasErrors() {
			return value
		}
	}
	return cty.DynamicVal
}

// textOf is a constant string, and otherwise "".
func textOf(expr hclsyntax.Expression) string {
	if value := constant(expr); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

// traversalOf reads a reference that is not evaluated, which JSON and old configurations put in quotes. It may give nil.
func traversalOf(expr hclsyntax.Expression) hcl.Traversal {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal
	case *hclsyntax.IndexExpr:
		return traversalOf(expr.Collection)
	}
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(textOf(expr)), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil
	}
	return traversal
}
