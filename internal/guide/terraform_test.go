package guide

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// dumpOf is a dump of the provider at an address, whose resource_schemas are given as YAML on one line.
func dumpOf(address, resources string) string {
	return "{format_version: '1.0', provider_schemas: {'" + address + "': {resource_schemas: {" + resources + "}}}}"
}

// terraformGuide is the guide from v1.0.0 to v2.0.0 of a provider, with the resource_schemas of each.
func terraformGuide(t *testing.T, before, after string) *Guide {
	t.Helper()
	const address = "registry.terraform.io/acme/acme"
	return guideFor(t, writeFile(t, "v1.0.0.yaml", dumpOf(address, before)), writeFile(t, "v2.0.0.yaml", dumpOf(address, after)))
}

// onlyExampleOf returns both halves of a guide's one example.
func onlyExampleOf(t *testing.T, g *Guide) (before, after string) {
	t.Helper()
	examples := examplePair.FindAllStringSubmatch(g.Markdown(), -1)
	if len(examples) != 1 {
		t.Fatalf("there is not one example in\n%s", g.Markdown())
	}
	return examples[0][1], examples[0][2]
}

// queueWithTagBlock and queueWithTagAttribute give acme_queue a list of tags with some attributes, in each syntax.
func queueWithTagBlock(attributes string) string {
	return "acme_queue: {block: {block_types: {tag: {nesting_mode: list, block: {attributes: {" + attributes + "}}}}}}"
}

func queueWithTagAttribute(attributes string) string {
	return "acme_queue: {block: {attributes: {tag: {optional: true, nested_type: {nesting_mode: list, attributes: {" + attributes + "}}}}}}"
}

const requiredKey = "key: {type: string, required: true}"

func TestAnExampleIsWhatTheEditorMakesOfIt(t *testing.T) {
	g := terraformGuide(t, queueWithTagBlock(requiredKey), queueWithTagAttribute(requiredKey))
	before, after := onlyExampleOf(t, g)

	pair := g.schemas[""]
	queue := schema.Key{Kind: schema.KindResource, Name: "acme_queue", Provider: "acme"}
	fixed, left := impact.FixCode(t.Context(), pair.before, pair.after, queue, g.Verdict.Findings, before)
	if after != fixed || len(left) > 0 {
		t.Errorf("the guide has\n%s\nand the editor leaves %d hits in\n%s", after, len(left), fixed)
	}
}

func TestTheEditorFinishesAnExampleThatNeedsEditsByHand(t *testing.T) {
	cases := map[string]struct{ oldAttributes, newAttributes, wantInTag string }{
		"a removal":      {requiredKey + ", colour: {type: string, optional: true}", requiredKey, `key = "example"`},
		"a new argument": {requiredKey, requiredKey + ", size: {type: number, required: true}", "key  = \"example\"\n      size = 1"},
		"another type":   {requiredKey, "key: {type: [map, number], required: true}", "key = { key = 1 }"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			_, after := onlyExampleOf(t, terraformGuide(t, queueWithTagBlock(c.oldAttributes), queueWithTagAttribute(c.newAttributes)))
			// Only the editor gives each item of a list its own lines.
			expectInOrder(t, after, "  tag = [\n    {\n      "+c.wantInTag+"\n    },\n  ]\n")
		})
	}
}

// guideRenaming is the guide to a release that renames acme_deadletter, with some remarks on its state.
func guideRenaming(t *testing.T, remarks ...finding.Statement) *Guide {
	t.Helper()
	const body = ": {block: {attributes: {" + requiredKey + "}}}"
	g := terraformGuide(t, "acme_deadletter"+body, "acme_dead_letter"+body)
	g.Verdict.Findings[0].Change.Remarks = remarks
	return g
}

func TestARenamedResourceSaysHowToKeepItsState(t *testing.T) {
	const movedBlock = "moved {\n  from = acme_deadletter.example\n  to   = acme_dead_letter.example\n}\n"
	const commands = "`terraform state rm acme_deadletter.example` and `terraform import acme_dead_letter.example ID`"
	cases := map[string]struct {
		remarks               []finding.Statement
		wantMoved, wantImport bool
	}{
		"not asked": {nil, true, true},
		"may move":  {[]finding.Statement{{Form: finding.StateMayMove}}, true, true},
		"moves":     {[]finding.Statement{{Form: finding.StateMoves}}, true, false},
		"stays":     {[]finding.Statement{{Form: finding.StateStays}}, false, true},
	}
	for name, c := range cases {
		g := guideRenaming(t, c.remarks...)
		_, after := onlyExampleOf(t, g)
		isRetyped := strings.HasPrefix(after, `resource "acme_dead_letter"`)
		if !isRetyped || strings.Contains(after, movedBlock) != c.wantMoved || strings.Contains(g.Markdown(), commands) != c.wantImport {
			t.Errorf("%s:\n%s", name, g.Markdown())
		}
	}
}

func TestAListOfRenamesSaysWhichAdviceIsForWhich(t *testing.T) {
	var before, after []string
	for _, name := range []string{"bus", "queue", "topic"} {
		body := ": {block: {attributes: {" + name + ": {type: string, required: true}}}}"
		before = append(before, "acme_dead"+name+body)
		after = append(after, "acme_dead_"+name+body)
	}
	g := terraformGuide(t, strings.Join(before, ", "), strings.Join(after, ", "))
	g.Verdict.Findings[2].Change.Remarks = []finding.Statement{{Form: finding.StateStays}}

	expectInOrder(t, g.Markdown(),
		"To keep an existing `acme_deadbus` or `acme_deadqueue`, add a `moved` block",
		"To keep an existing `acme_deadtopic`, take it out of the state")
}

func TestTheConstraintHasOnlyWhatIsKnown(t *testing.T) {
	cases := []struct{ address, newFile, want string }{
		{"registry.terraform.io/acme/acme", "v2.0.0", "acme = {\n      source  = \"acme/acme\"\n      version = \"~> 2.0\"\n"},
		{"registry.opentofu.org/acme/acme", "v2.1.3", "source  = \"acme/acme\"\n      version = \"~> 2.1, >= 2.1.3\"\n"},
		{"example.com/test/acme", "v0.5.0", "source  = \"example.com/test/acme\"\n      version = \"~> 0.5.0\"\n"},
		{"local/acme", "v2.0.0-rc.1", "```hcl\nversion = \"2.0.0-rc.1\"\n```"},
		{"registry.terraform.io/-/acme", "v2.0.0", "```hcl\nversion = \"~> 2.0\"\n```"},
		{"registry.terraform.io/acme/acme", "new", "init -upgrade`.\n\n`schemadiff impact"},
	}
	for _, c := range cases {
		before := writeFile(t, "v0.1.0.yaml", dumpOf(c.address, queueWithTagBlock(requiredKey)))
		after := writeFile(t, c.newFile+".yaml", dumpOf(c.address, queueWithTagAttribute(requiredKey)))
		expectInOrder(t, guideFor(t, before, after).Markdown(), c.want)
	}
}

func TestAnExampleThatPeopleDeletedDoesNotReturnInTheEditorsLayout(t *testing.T) {
	g := terraformGuide(t, queueWithTagBlock(requiredKey), queueWithTagAttribute(requiredKey))
	earlier := replaceOnce(t, g.Markdown(), "[\n    {\n      key = \"example\"\n    },\n  ]", "[{\n    key = \"example\"\n  }]")
	recorded := parseBlocks(strings.Split(earlier, "\n"), func(string) bool { return true })
	earlier += "\n" + recordLine(g.span, recorded) + "\n"

	updated, _ := mergeInto(t, g, earlier)
	want, _ := mergeInto(t, g, "")
	if updated != want {
		t.Errorf("the unedited guide became\n%s", updated)
	}

	updated, _ = mergeInto(t, g, examplePair.ReplaceAllString(earlier, ""))
	expectAbsent(t, updated, beforeLabel)
}
