//go:build e2e

package upgrade

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/testkit/acme"
)

// effect is what the upgrade does to a piece of code. The tables of reads and settings state it for each entry.
// Whether validate refuses the piece is never stated, since the real programs are asked.
type effect int

const (
	// unaffected code uses only what has not changed.
	unaffected effect = iota
	// sameIfAccepted code uses something that has changed, but means the same wherever the new release accepts it.
	sameIfAccepted
	// altered code may mean something else under the new release even if validate accepts it: a plan fails, a value
	// differs, or a setting is lost.
	altered
)

// configuration is a generated root module, with the modules that it calls.
type configuration struct {
	// id starts the name of each of its files, folders and objects, so that many configurations can share a folder.
	id    string
	files files
	// mayChangeMeaning says that some piece of it is altered. The rest of the code only hands values on.
	mayChangeMeaning bool
}

// versionsFile is the one file that every module has, with the same content.
const versionsFile = "versions.tf"

var requiredProviders = fmt.Sprintf("terraform {\n  required_providers {\n    acme = { source = %q }\n  }\n}\n", acme.Address)

// generator builds one configuration.
type generator struct {
	random *rand.Rand
	result configuration
	// names counts the names that have been given out.
	names int
	// module is the module that new blocks go to.
	module *module
}

// module is a module that is being built.
type module struct {
	dir       string
	blocks    []block
	overrides []block
}

// generate returns the configuration with a number in the series of a seed. It has one piece of any effect and up to
// two that are unaffected, so that a hit on one break cannot hide that another was missed.
func generate(seed uint64, number int) configuration {
	g := &generator{
		random: rand.New(rand.NewPCG(seed, uint64(number))),
		result: configuration{id: fmt.Sprintf("c%04d", number), files: files{}},
		module: &module{},
	}

	g.addPiece(pick(g, []effect{unaffected, sameIfAccepted, sameIfAccepted, altered, altered, altered}))
	for range g.random.IntN(3) {
		g.addPiece(unaffected)
	}
	g.writeModule()
	return g.result
}

// addPiece adds code with an effect, which either reads from a resource or sets something in one.
func (g *generator) addPiece(wanted effect) {
	if wanted == altered {
		g.result.mayChangeMeaning = true
	}
	if g.oneIn(2) {
		g.addRead(pick(g, reads[wanted]))
		return
	}

	chosen := pick(g, settings[wanted])
	if g.oneIn(4) {
		g.inChildModule(nil, func() { g.addSetting(chosen) })
		return
	}
	g.addSetting(chosen)
}

func pick[Choice any](g *generator, choices []Choice) Choice {
	return choices[g.random.IntN(len(choices))]
}

// oneIn reports true once in n calls, on average.
func (g *generator) oneIn(n int) bool {
	return g.random.IntN(n) == 0
}

// newName returns a name that nothing else has, in this configuration or in another.
func (g *generator) newName(word string) string {
	g.names++
	return fmt.Sprintf("%s_%s%d", g.result.id, word, g.names)
}

func (g *generator) add(b block) {
	g.module.blocks = append(g.module.blocks, b)
}

// local declares a local value, and returns a reference to it.
func (g *generator) local(expression string) string {
	name := g.newName("value")
	g.add(block{kind: "locals", arguments: []argument{{name, expression}}})
	return "local." + name
}

// variable declares a variable that no caller sets, and returns a reference to it. The default has to be valid JSON too.
func (g *generator) variable(typeConstraint, defaultValue string) string {
	name := g.newName("setting")
	g.add(block{
		kind:      "variable",
		labels:    []string{name},
		arguments: []argument{{"type", typeConstraint}, {"default", defaultValue}},
	})
	return "var." + name
}

// condition returns an expression that is true in a plan. Some are unknown to validate.
func (g *generator) condition() string {
	if g.oneIn(3) {
		return g.local("true")
	}
	return g.variable("bool", "true")
}

// output declares an output, and returns its name.
func (g *generator) output(expression string) string {
	name := g.newName("result")
	g.add(block{kind: "output", labels: []string{name}, arguments: []argument{{"value", expression}}})
	return name
}

// inChildModule calls a new local module with some arguments, and has fill add that module's blocks.
// It returns a reference to the call.
func (g *generator) inChildModule(arguments []argument, fill func()) string {
	name := g.newName("module")
	source := argument{"source", fmt.Sprintf("%q", "./"+name)}
	g.add(block{kind: "module", labels: []string{name}, arguments: append([]argument{source}, arguments...)})

	caller := g.module
	g.module = &module{dir: path.Join(caller.dir, name)}
	fill()
	g.writeModule()
	g.module = caller
	return "module." + name
}

// writeModule adds the current module's files to the result.
func (g *generator) writeModule() {
	g.result.files[path.Join(g.module.dir, versionsFile)] = requiredProviders
	g.writeFile("main", g.module.blocks)
	if len(g.module.overrides) > 0 {
		g.writeFile("override", g.module.overrides)
	}
}

// writeFile adds a file to the current module, in either syntax.
func (g *generator) writeFile(stem string, blocks []block) {
	name := path.Join(g.module.dir, g.result.id+"_"+stem)
	if g.oneIn(6) {
		g.result.files[name+".tf.json"] = jsonFile(blocks)
		return
	}

	var texts []string
	for _, b := range blocks {
		texts = append(texts, b.native(""))
	}
	g.result.files[name+".tf"] = strings.Join(texts, "\n")
}

// newResource returns a block with a new name and no content, and its address. The subject is a resource's type, or
// "data." and a data source's type.
func (g *generator) newResource(subject string) (resource block, address string) {
	name := g.newName("it")
	resource = block{kind: "resource", labels: []string{subject, name}}
	dataType, isData := strings.CutPrefix(subject, "data.")
	if isData {
		resource = block{kind: "data", labels: []string{dataType, name}}
	}
	return resource, subject + "." + name
}

// substitute puts an expression in the place of each "@" in a pattern.
func substitute(pattern, expression string) string {
	return strings.ReplaceAll(pattern, "@", expression)
}
