package impact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// program is a Pulumi YAML program, or a component in one.
type program struct {
	*contents
	// named has what each resource and variable stands for, as a read that can go on.
	named map[string]usage.Read
}

func (c *contents) readProgram(root document.Node, prefix string) {
	p := program{c, map[string]usage.Read{}}
	resources, variables := root.Get("resources").Open().Members, root.Get("variables").Open().Members
	for _, resource := range resources {
		p.declare(resource.Name, prefix+resource.Name, resource.Open())
	}
	// A variable may stand for a later one.
	for known := -1; known < len(p.named); {
		known = len(p.named)
		for _, variable := range variables {
			if read, isOne := p.standsFor(variable.Open(), prefix+variable.Name); isOne {
				p.named[variable.Name] = read
			}
		}
	}
	for _, resource := range resources {
		p.visit(resource.Open(), prefix+resource.Name, true)
	}
	for _, variable := range variables {
		_, isFollowed := p.named[variable.Name]
		p.visit(variable.Open(), prefix+variable.Name, !isFollowed)
	}
	for _, output := range root.Get("outputs").Open().Members {
		p.visit(output.Open(), prefix+"outputs."+output.Name, true)
	}
	for _, component := range root.Get("components").Open().Members {
		c.readProgram(component.Open(), component.Name+".")
	}
}

func (p program) declare(name, address string, resource document.Node) {
	key := p.tokenKey(schema.KindResource, resource.Get("type").Text())
	if key.Name == "" {
		p.Problems = append(p.Problems, resource.Errorf("the resource %s has no type", name))
		return
	}
	object := p.add(key, address, resource.Value, resource.Get("properties").Value)
	object.Name, p.named[name] = name, usage.Read{Key: key}
	if own := resource.Get("name").Text(); own != "" {
		object.Name = own
	}
	if resource.Get("get").Exists() {
		object.Arguments = func() *usage.Value { return &usage.Value{Site: object.Site, Form: usage.Record, Partial: true} }
	}
}

func (p program) add(key schema.Key, address string, at, arguments document.Value) *usage.Object {
	object := &usage.Object{Site: usage.SiteOf(at, address), Key: key, Role: schema.Inputs}
	object.Arguments = sync.OnceValue(func() *usage.Value {
		if !arguments.Exists() {
			return &usage.Value{Site: object.Site, Form: usage.Record}
		}
		return usage.FromDocument(arguments, address, computed)
	})
	p.Objects = append(p.Objects, object)
	return object
}

// interpolation also matches the escape $$, so that what follows it is not taken for one.
var (
	interpolation = regexp.MustCompile(`\$\$|\$\{([^}]+)\}`)
	accessor      = regexp.MustCompile(`\["((?:[^"\\]|\\.)*)"\]|\[\d+\]|([^.\[\]]+)`)
)

func expressionsIn(text string) (expressions []string) {
	for _, match := range interpolation.FindAllStringSubmatch(text, -1) {
		if match[1] != "" {
			expressions = append(expressions, match[1])
		}
	}
	return expressions
}

// builtIn is the function that an object calls, or "".
func builtIn(part document.Node) string {
	if len(part.Members) == 1 && strings.HasPrefix(strings.ToLower(part.Members[0].Name), "fn::") {
		return part.Members[0].Name
	}
	return ""
}

// computed is the unknown value of an expression, and nil for anything else.
func computed(part document.Node) *usage.Value {
	if expressions := expressionsIn(part.Text()); len(expressions) > 0 {
		return &usage.Value{Doubt: "it depends on " + text.AsCode(expressions[0])}
	} else if name := builtIn(part); name != "" {
		return &usage.Value{Doubt: "it depends on " + text.AsCode(name)}
	}
	return nil
}

// invocation reads fn::invoke, or its short form fn::TOKEN.
func (p program) invocation(part document.Node, at usage.Site) (result usage.Read, arguments document.Value, isOne bool) {
	name := builtIn(part)
	if name == "" {
		return result, arguments, false
	}
	call, token := part.Members[0].Open(), name[len("fn::"):]
	if arguments = call.Value; strings.EqualFold(token, "invoke") {
		token, arguments = call.Get("function").Text(), call.Get("arguments").Value
		if returned := call.Get("return"); returned.Exists() {
			result.Steps = []usage.Step{{Site: usage.SiteOf(returned.Value, at.Address), Name: returned.Text()}}
		}
	}
	result.Site, result.Key = at, p.tokenKey(schema.KindFunction, token)
	return result, arguments, strings.Contains(token, ":")
}

// standsFor is the read that a variable only gives a name to.
func (p program) standsFor(variable document.Node, address string) (usage.Read, bool) {
	at := usage.SiteOf(variable.Value, address)
	if expressions := expressionsIn(variable.Text()); len(expressions) == 1 && variable.Text() == "${"+expressions[0]+"}" {
		return p.read(expressions[0], at)
	}
	result, _, isOne := p.invocation(variable, at)
	return result, isOne
}

func (p program) read(expression string, at usage.Site) (read usage.Read, isKnown bool) {
	for i, match := range accessor.FindAllStringSubmatch(expression, -1) {
		step := usage.Step{Site: at, Name: match[1] + match[2]}
		if i == 0 {
			read, isKnown = p.named[step.Name]
			continue
		}
		if step.Name == "" {
			step.Kind = usage.ByPosition
		}
		read.Steps = append(slices.Clip(read.Steps), step)
	}
	read.Site = at
	return read, isKnown
}

// visit notes the calls and the reads in a part of the program. whole says that its own value is not followed.
func (p program) visit(part document.Node, address string, whole bool) {
	at := usage.SiteOf(part.Value, address)
	note := func(read usage.Read) {
		read.Whole = whole
		p.Reads = append(p.Reads, read)
	}
	for _, expression := range expressionsIn(part.Text()) {
		if read, isKnown := p.read(expression, at); isKnown {
			note(read)
		}
	}
	if result, arguments, isOne := p.invocation(part, at); isOne {
		p.add(result.Key, address, part.Members[0].Value, arguments)
		note(result)
	}
	for _, member := range part.Members {
		p.visit(member.Open(), address, true)
	}
}
