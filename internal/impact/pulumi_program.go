package impact

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// program reads one Pulumi YAML program, or one component in it, into the user's objects and reads.
type program struct {
	pulumiReader
	// project is the name of the program's project, or "" if the files do not tell it.
	project string
	// addressPrefix stands before each address: "" in the program itself, and "NAME." in a component.
	addressPrefix string
	// symbols has the resources and variables that an expression can start from, each as a read that more steps may
	// follow. A resource is a read without steps, and the variable "retry: ${jobs.retry}" is a read with one.
	symbols map[string]usage.Read
}

// readProgram adds the resources, the function calls and the reads of a Pulumi YAML program,
// and then those of each component that it defines. Their addresses begin with addressPrefix.
func (r pulumiReader) readProgram(root document.Node, project, addressPrefix string) {
	p := program{pulumiReader: r, project: project, addressPrefix: addressPrefix, symbols: map[string]usage.Read{}}
	resources := keyword(root, "resources").Open().Members
	variables := keyword(root, "variables").Open().Members

	// An expression may name what is declared further down, so all names are collected first.
	for _, resource := range resources {
		p.declareResource(resource.Name, resource.Open())
	}
	p.declareVariables(variables)

	for _, resource := range resources {
		p.addUsesOfResource(resource.Name, resource.Open())
	}
	for _, variable := range variables {
		p.addUsesOfVariable(variable.Name, variable.Open())
	}
	for _, output := range keyword(root, "outputs").Open().Members {
		p.addUsesWithin(output.Open(), addressPrefix+"outputs."+output.Name)
	}

	for _, component := range keyword(root, "components").Open().Members {
		r.readProgram(component.Open(), project, component.Name+".")
	}
}

// keyword returns the member that one of Pulumi YAML's own keys names, such as "properties". The runtime takes such a
// key in any case, and of two it takes the later. The names of a provider's inputs, unlike these, have to be exact.
func keyword(holder document.Node, key string) document.Node {
	for _, member := range slices.Backward(holder.Members) {
		if strings.EqualFold(member.Name, key) {
			return member
		}
	}
	return document.Node{}
}

// declaresProgram reports whether a document has any of the sections in which a Pulumi YAML program can use a provider.
func declaresProgram(root document.Node) bool {
	sections := []string{"resources", "variables", "outputs", "components"}
	return slices.ContainsFunc(sections, func(section string) bool { return keyword(root, section).IsObject() })
}

// declareResource adds the object for one of a program's resources, and lets expressions refer to it by name.
func (p program) declareResource(name string, resource document.Node) {
	key := p.tokens.resolve(schema.KindResource, keyword(resource, "type").Text())
	if key.Name == "" {
		p.Problems = append(p.Problems, resource.Errorf("the resource %s has no type", name))
		return
	}
	p.symbols[name] = usage.Read{Key: key}

	site := usage.SiteOf(resource.Value, p.addressPrefix+name)
	object := objectInProgram(site, key, keyword(resource, "properties").Value)
	object.Project = p.project
	// A stack knows the resource by its "name", if it has one. One in a component is not the program's own of that name.
	object.Name = p.addressPrefix + cmp.Or(keyword(resource, "name").Text(), name)
	// With "get", the program looks up a resource that exists, so it neither sets inputs nor leaves any out.
	if keyword(resource, "get").Exists() {
		object.Arguments = func() *usage.Value { return &usage.Value{Site: site, Form: usage.Record, Partial: true} }
	}
	p.Objects = append(p.Objects, object)
}

// objectInProgram returns the object for a resource or a function call in a Pulumi YAML program. Its inputs may be absent.
func objectInProgram(site usage.Site, key schema.Key, inputs document.Value) *usage.Object {
	arguments := sync.OnceValue(func() *usage.Value {
		if !inputs.Exists() {
			return &usage.Value{Site: site, Form: usage.Record}
		}
		return usage.FromDocument(inputs, site.Address, overrideInProgram)
	})
	return &usage.Object{Site: site, Key: key, Role: schema.Inputs, Arguments: arguments}
}

// declareVariables records each variable of a Pulumi YAML program that is only another name for a resource's value or a
// function's result, such as "retry: ${jobs.retry}". A later "${retry.count}" can then be traced to the resource. A
// variable may refer to one further down, so the loop repeats until it finds no more.
func (p program) declareVariables(variables []document.Node) {
	for {
		knownBefore := len(p.symbols)
		for _, variable := range variables {
			if read, isRead := p.variableAsRead(variable.Name, variable.Open()); isRead {
				p.symbols[variable.Name] = read
			}
		}
		if len(p.symbols) == knownBefore {
			return
		}
	}
}

// variableAsRead reports whether a Pulumi YAML variable is only another name for a value of the provider's, and returns
// the read that leads to that value. It is for "${jobs.retry}" and for the call of a provider's function. It is not for
// "https://${jobs.host}", which builds a new string.
func (p program) variableAsRead(name string, variable document.Node) (usage.Read, bool) {
	site := usage.SiteOf(variable.Value, p.addressPrefix+name)

	expressions := expressionsIn(variable.Text())
	if len(expressions) == 1 && variable.Text() == "${"+expressions[0]+"}" {
		return p.resolve(expressions[0], site)
	}
	call, isCall := p.asFunctionCall(variable, site)
	return call.result, isCall
}

// resolve works out which subject and fields a Pulumi YAML expression reads: for "jobs.retry[0].count", the type
// of the resource jobs and three steps into it. It reports false if the first name is not a known resource or
// variable, as with a config value.
func (p program) resolve(expression string, site usage.Site) (usage.Read, bool) {
	steps := stepsIn(expression, site)
	if len(steps) == 0 {
		return usage.Read{}, false
	}

	read, isKnown := p.symbols[steps[0].Name]
	read.Site = site
	read.Steps = slices.Concat(read.Steps, steps[1:])
	return read, isKnown
}

// functionCall is a program's call of one of a provider's functions.
type functionCall struct {
	// result is the read of what the function returns. Its key is the function.
	result usage.Read
	// body is all that stands under the "fn::" key, and inputs is the part of that which is passed to the function.
	body, inputs document.Value
}

// asFunctionCall reads a part of a program as the call of a provider's function, and reports whether it is one.
// A call has a long and a short form. Pulumi's own functions, such as fn::join, have no colon in their names.
//
//	fn::invoke: {function: "acme:getQueue", arguments: {name: jobs}, return: id}
//	fn::acme:getQueue: {name: jobs}
func (p program) asFunctionCall(part document.Node, site usage.Site) (functionCall, bool) {
	key := functionKey(part)
	if key == "" {
		return functionCall{}, false
	}

	body := part.Members[0].Open()
	token := key[len(functionPrefix):]
	call := functionCall{result: usage.Read{Site: site}, body: body.Value, inputs: body.Value}
	if strings.EqualFold(token, "invoke") {
		token = keyword(body, "function").Text()
		call.inputs = keyword(body, "arguments").Value
		if output := keyword(body, "return"); output.Exists() {
			step := usage.Step{Site: usage.SiteOf(output.Value, site.Address), Kind: usage.ByName, Name: output.Text()}
			call.result.Steps = []usage.Step{step}
		}
	}

	call.result.Key = p.tokens.resolve(schema.KindFunction, token)
	return call, strings.Contains(token, ":")
}

// addUsesOfResource records the function calls, and the expressions such as ${jobs.url}, in one resource of a Pulumi
// YAML program. Each expression counts as using the whole of the value that it reads, so any field inside that may
// matter.
func (p program) addUsesOfResource(name string, resource document.Node) {
	address := p.addressPrefix + name

	for _, member := range resource.Members {
		readsBefore := len(p.Reads)
		p.addUsesWithin(member.Open(), address)

		// The reads just added are marked Whole, which means that any field inside the value may be used. Among the
		// options, that is wrong for a bare resource: "dependsOn: [${jobs}]" only points at it. A read that names a
		// field, such as ${jobs.url}, still uses all of that field.
		if strings.EqualFold(member.Name, "options") {
			for i := readsBefore; i < len(p.Reads); i++ {
				namesField := len(p.Reads[i].Steps) > 0
				p.Reads[i].Whole = namesField
			}
		}
	}

	// "get: {state: {name: jobs}}" looks up an existing resource by some of its fields.
	lookup := keyword(resource, "get").Open()
	for _, field := range keyword(lookup, "state").Open().Members {
		p.addReadOfLookup(p.symbols[name].Key, field, address)
	}
}

// addReadOfLookup records a field by which a program looks up a resource that exists. The runtime checks such a field
// against the resource's outputs, so it counts as a read of that output. key is the resource's type, and address names
// the resource in reports.
func (p program) addReadOfLookup(key schema.Key, field document.Node, address string) {
	site := usage.SiteOf(field.Value, address)
	step := usage.Step{Site: site, Kind: usage.ByName, Name: field.Name}
	// The field may hold an object or a list. Whole makes changes anywhere inside it count too.
	p.Reads = append(p.Reads, usage.Read{Site: site, Key: key, Steps: []usage.Step{step}, Whole: true})
}

// addUsesOfVariable records the function calls and the reads in a variable of a Pulumi YAML program. A variable in
// p.symbols, such as "retry: ${jobs.retry}", is traced into the expressions that use it, so exactly which fields are read
// is known. Any other variable counts as using the whole of each value that it reads.
func (p program) addUsesOfVariable(name string, variable document.Node) {
	_, isFollowed := p.symbols[name]
	p.addUses(variable, p.addressPrefix+name, !isFollowed)
}

// addUsesWithin records the function calls and the reads in a part of a Pulumi YAML program, such as a
// resource or an output. A value that is read there cannot be traced any further, so it counts as used
// whole: any field inside it may matter.
func (p program) addUsesWithin(part document.Node, address string) {
	p.addUses(part, address, true)
}

// addUses searches a part of a Pulumi YAML program, at every depth, for uses of the provider. It adds an object
// for each call of a provider's function, and a read for each call's result and each ${…} that names a resource or
// a variable. isWhole says that the values which this part reads directly cannot be traced further, so that any
// field inside them may matter.
func (p program) addUses(part document.Node, address string, isWhole bool) {
	site := usage.SiteOf(part.Value, address)

	for _, expression := range expressionsIn(part.Text()) {
		if read, isKnown := p.resolve(expression, site); isKnown {
			read.Whole = isWhole
			p.Reads = append(p.Reads, read)
		}
	}

	if call, isCall := p.asFunctionCall(part, site); isCall {
		p.Objects = append(p.Objects, objectInProgram(usage.SiteOf(call.body, address), call.result.Key, call.inputs))
		call.result.Whole = isWhole
		p.Reads = append(p.Reads, call.result)
	}

	for _, member := range part.Members {
		p.addUsesWithin(member.Open(), address)
	}
}
