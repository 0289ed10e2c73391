package guide

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// object is a JSON object in a generated schema.
type object = map[string]any

// linkedTypes describes a schema whose types T0, T1 and so on refer to each other. Each loses a field in the new release.
type linkedTypes struct {
	name string
	// links lists the types that type i of count has fields of.
	links func(i, count int) []int
	// hasOneUser says that only T0 has a resource or a kind. Otherwise each type has one of its own.
	hasOneUser bool
	// requiresLinks makes the fields that link the types required.
	requiresLinks bool
	// hadBeta says that each kind was also served as v1beta1 in the old release. It means nothing in a Pulumi schema.
	hadBeta bool
	// keepsFields says that the types lose nothing.
	keepsFields bool
}

// inRing links each type to the next, and the last to the first.
func inRing(i, count int) []int { return []int{(i + 1) % count} }

// inChain links each type to the next, and the last to none.
func inChain(i, count int) []int {
	if i == count-1 {
		return nil
	}
	return []int{i + 1}
}

// densely links each type to eight that are scattered over the schema, so that any type is a few steps from any other.
func densely(i, count int) []int {
	var links []int
	for offset := range 8 {
		links = append(links, (i*8+offset+1)%count)
	}
	return links
}

// throughHub links T0 to all the other types, and each of those back to T0.
func throughHub(i, count int) []int {
	if i > 0 {
		return []int{0}
	}
	var links []int
	for other := 1; other < count; other++ {
		links = append(links, other)
	}
	return links
}

// linkedShapes are the ways of linking types that could make a guide grow faster than its schema.
var linkedShapes = []linkedTypes{
	{name: "ring", links: inRing},
	{name: "ring with one user", links: inRing, hasOneUser: true},
	{name: "chain", links: inChain},
	{name: "chain with one user", links: inChain, hasOneUser: true},
	{name: "dense", links: densely},
	{name: "dense with one user", links: densely, hasOneUser: true},
	{name: "dense and required", links: densely, requiresLinks: true},
	{name: "dense with versions removed", links: densely, hadBeta: true},
	{name: "hub", links: throughHub},
}

// definitions are count types, with names that start with prefix. refPrefix leads from the schema's root to them.
func (l linkedTypes) definitions(count int, isOld bool, refPrefix, prefix string) object {
	types := object{}
	for i := range count {
		properties := object{}
		required := []string{}
		for _, other := range l.links(i, count) {
			field := fmt.Sprint("to", other)
			properties[field] = object{"$ref": fmt.Sprint(refPrefix, prefix, other)}
			if l.requiresLinks {
				required = append(required, field)
			}
		}
		if isOld && !l.keepsFields {
			properties[fmt.Sprint("gone", i)] = object{"type": "string"}
		}
		types[fmt.Sprint(prefix, i)] = object{"type": "object", "properties": properties, "required": required}
	}
	return types
}

// userCount is how many resources or kinds a schema of count types has.
func (l linkedTypes) userCount(count int) int {
	if l.hasOneUser {
		return 1
	}
	return count
}

// pulumiSchema is one side of a Pulumi package with count linked types.
func (l linkedTypes) pulumiSchema(count int, isOld bool) object {
	resources := object{}
	for i := range l.userCount(count) {
		rule := object{"$ref": fmt.Sprint("#/types/acme:index:T", i)}
		resources[fmt.Sprint("acme:index:R", i)] = object{"inputProperties": object{"rule": rule}}
	}
	return object{"name": "acme", "resources": resources, "types": l.definitions(count, isOld, "#/types/", "acme:index:T")}
}

// kubernetesSpec is one side of an OpenAPI spec with count linked definitions.
func (l linkedTypes) kubernetesSpec(count int, isOld bool) object {
	versions := []string{"v1"}
	if l.hadBeta && isOld {
		versions = append(versions, "v1beta1")
	}

	definitions := l.definitions(count, isOld, "#/definitions/", "com.acme.v1.T")
	for i := range l.userCount(count) {
		kind := fmt.Sprint("R", i)
		for _, version := range versions {
			definitions["com.acme."+version+"."+kind] = object{
				"type":                            "object",
				"properties":                      object{"spec": object{"$ref": fmt.Sprint("#/definitions/com.acme.v1.T", i)}},
				"x-kubernetes-group-version-kind": []object{{"group": "acme.com", "version": version, "kind": kind}},
			}
		}
	}
	return object{"swagger": "2.0", "paths": object{}, "definitions": definitions}
}

// guide compares the two releases of a schema with count linked types, in Pulumi's format or in Kubernetes'.
func (l linkedTypes) guide(t testing.TB, format schema.Format, count int) *Guide {
	t.Helper()
	generate := l.pulumiSchema
	if format == schema.Kubernetes {
		generate = l.kubernetesSpec
	}
	return guideFor(t, writeJSON(t, generate(count, true)), writeJSON(t, generate(count, false)))
}

// writeJSON writes a schema to a temporary file, and returns the file's path.
func writeJSON(t testing.TB, content object) string {
	t.Helper()
	encoded, err := json.Marshal(content)
	if err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "schema.json", string(encoded))
}

// linkedFormats are the formats that have named types.
var linkedFormats = []schema.Format{schema.Pulumi, schema.Kubernetes}

func TestAGuideGrowsNoFasterThanItsLinkedTypes(t *testing.T) {
	const count = 2 * mostListedUsers
	for _, format := range linkedFormats {
		for _, shape := range linkedShapes {
			t.Run(string(format)+"/"+shape.name, func(t *testing.T) {
				small := shape.guide(t, format, count).Markdown()
				large := shape.guide(t, format, 2*count).Markdown()

				// The names are a little longer in the larger schema.
				if ratio := float64(len(large)) / float64(len(small)); ratio > 2.3 {
					t.Errorf("twice the types make a guide %.1f times as long", ratio)
				}
				for i := range count {
					if field := fmt.Sprintf("gone%d`", i); !strings.Contains(small, field) {
						t.Fatalf("nothing tells of %s", field)
					}
				}
			})
		}
	}
}

func TestAWidelyUsedTypeCountsItsUsersAndIsShownInTheNearest(t *testing.T) {
	written := linkedTypes{links: inRing}.guide(t, schema.Pulumi, mostListedUsers+1).Markdown()

	expectInOrder(t, written, "\n## Widely used types\n",
		"### `acme:index:T7`\n\nUsed by `acme:index:R0`, `acme:index:R1`, `acme:index:R10` and 98 more.\n\n- Input `gone7` was removed.",
		"type: acme:index:R7\n    properties:\n      rule:\n        gone7: example\n")
}

func TestATypeTooDeepForAPathIsNamedInstead(t *testing.T) {
	written := linkedTypes{links: inChain, hasOneUser: true}.guide(t, schema.Pulumi, longestPath+1).Markdown()

	expectInOrder(t, written, "### `acme:index:R0`", ".to14.to15.gone15`", "`acme:index:T16.gone16`")
}

func TestASearchForLostFieldsThatIsCutShortSaysSo(t *testing.T) {
	written := linkedTypes{links: inChain, hasOneUser: true, hadBeta: true}.guide(t, schema.Kubernetes, 2*longestPath).Markdown()

	expectInOrder(t, written, "That version lacks `spec.gone0`, `spec.to1.gone1`", ", and perhaps other fields, so change more")
}

func TestASearchForLostFieldsSkipsDefinitionsThatWereNotEdited(t *testing.T) {
	shape := linkedTypes{links: inChain, hasOneUser: true, hadBeta: true, keepsFields: true}
	written := shape.guide(t, schema.Kubernetes, 2*longestPath).Markdown()

	expectInOrder(t, written, "use `acme.com/v1`.\n")
}

// BenchmarkLinkedTypes writes guides for compared schemas of growing size. The time per type should stay level.
func BenchmarkLinkedTypes(b *testing.B) {
	for _, format := range linkedFormats {
		for _, shape := range linkedShapes {
			for _, count := range []int{200, 800, 3200} {
				b.Run(fmt.Sprintf("%s/%s/%d", format, shape.name, count), func(b *testing.B) {
					g := shape.guide(b, format, count)
					for b.Loop() {
						if _, _, err := g.Into("guide.md", nil); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/type")
				})
			}
		}
	}
}
