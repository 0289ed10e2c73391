package tfconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// reference is a part of an object or, with module set, the outputs of a module.
type reference struct {
	key    schema.Key
	steps  []usage.Step
	module *scope
	// wraps are the collections around it that the configuration made, as count and a splat do, the outermost
	// last. Each is the key that the reference is under, or anyKey.
	wraps []string
	// isPortable says that a try has it in two shapes.
	isPortable bool
}

const anyKey = ""

func wrapped(references []reference, key string) []reference {
	references = slices.Clone(references)
	for i, r := range references {
		references[i].wraps = append(slices.Clip(r.wraps), key)
	}
	return references
}

// either joins what two expressions may be. Without the check for repeats, a chain of locals would double it at each link.
func either(references, others []reference) []reference {
	for _, other := range others {
		if !slices.ContainsFunc(references, func(r reference) bool {
			return r.key == other.key && r.module == other.module && slices.Equal(r.wraps, other.wraps) && slices.Equal(r.steps, other.steps)
		}) {
			references = append(slices.Clip(references), other)
		}
	}
	return references
}

// markPortable marks the alternatives of a try that take one attribute in different shapes.
func markPortable(references []reference) []reference {
	references = slices.Clone(references)
	for i, r := range references {
		references[i].isPortable = r.isPortable || slices.ContainsFunc(references, func(other reference) bool {
			return other.key == r.key && !slices.EqualFunc(r.steps, other.steps, func(a, b usage.Step) bool { return a.Kind == b.Kind }) && slices.Equal(r.names(), other.names())
		})
	}
	return references
}

func (r reference) names() (names []string) {
	for _, step := range r.steps {
		if step.Kind == usage.ByName {
			names = append(names, step.Name)
		}
	}
	return names
}

// root is what a traversal begins with, and the number of its steps that name that.
func (t tracer) root(traversal hcl.Traversal) (references []reference, used int) {
	names := namesOf(traversal)
	if bound, isBound := t.bound[names[0]]; isBound || len(names) == 1 {
		return bound, 1
	}
	address := names[0] + "." + names[1]
	if bound, isBound := t.bound[address]; isBound {
		return bound, 2
	}
	kind, isPrefix := kinds[names[0]]
	switch used = 2; {
	case names[0] == "var" || names[0] == "local":
		return t.defined(t.scope, names[0], names[1]), used
	case names[0] == "module" && t.children[names[1]] == nil:
		return nil, used
	case names[0] == "module":
		return []reference{{module: t.children[names[1]], wraps: instances(t.named[address])}}, used
	case isPrefix && len(names) > 2:
		names, address, used = names[1:], strings.TrimPrefix(address+"."+names[2], "resource."), 3
	default:
		kind = schema.KindResource
	}
	block := t.named[address]
	r := reference{key: t.keyOf(kind, names[0], block), wraps: instances(block)}
	// One that is declared in a file that was not given shows its instances only by an index.
	if block == nil && len(traversal) > used {
		if _, isIndexed := traversal[used].(hcl.TraverseIndex); isIndexed {
			r.wraps = []string{anyKey}
		}
	}
	return []reference{r}, used
}

func instances(block *hclsyntax.Block) []string {
	if argument(block, "count") != nil || argument(block, "for_each") != nil {
		return []string{anyKey}
	}
	return nil
}

type tracedName struct {
	address string
	exposed bool
}

// defined is what a variable, a local or an output of a scope stands for.
func (t tracer) defined(of *scope, kind, name string) []reference {
	key := tracedName{kind + "." + name, t.exposed}
	if _, known := of.traced[key]; !known {
		of.traced[key] = nil // A cycle ends here.
		if expr, in, address := of.definition(kind, name); expr != nil {
			there := in.tracer(address)
			if each := argument(of.call, "for_each"); kind == "var" && each != nil {
				there = there.binding("each.value", there.over(each))
			}
			of.traced[key] = there.exposing(t.exposed).trace(expr)
		}
	}
	return of.traced[key]
}

func (t tracer) traverse(references []reference, traversal hcl.Traversal, in hclsyntax.Expression) []reference {
	for _, step := range traversal {
		at := t.site(step.SourceRange(), t.address)
		if at.File == "" {
			at = t.at(in)
		}
		switch step := step.(type) {
		case hcl.TraverseRoot:
			references = t.step(references, usage.Step{Site: at, Name: step.Name})
		case hcl.TraverseAttr:
			references = t.step(references, usage.Step{Site: at, Name: step.Name})
		case hcl.TraverseIndex:
			references = t.step(references, indexStep(step.Key, at))
		}
	}
	return references
}

func indexStep(key cty.Value, at usage.Site) usage.Step {
	switch {
	case !key.IsKnown() || key.IsNull():
		return usage.Step{Site: at, Kind: usage.ByUnknownKey}
	case key.Type() == cty.String:
		return usage.Step{Site: at, Name: key.AsString()}
	}
	return usage.Step{Site: at, Kind: usage.ByPosition}
}

// step takes each reference one step further.
func (t tracer) step(references []reference, step usage.Step) (further []reference) {
	for _, r := range references {
		switch last := len(r.wraps) - 1; {
		case last >= 0 && step.Kind == usage.ByName && r.wraps[last] != anyKey && r.wraps[last] != step.Name:
			continue
		case last >= 0:
			r.wraps = r.wraps[:last]
		case len(r.steps) == 0 && step.Kind != usage.ByName:
		case r.module != nil:
			further = either(further, t.defined(r.module, "output", step.Name))
			continue
		default:
			r.steps = append(slices.Clip(r.steps), step)
		}
		further = append(further, r)
	}
	return further
}
