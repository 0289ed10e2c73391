package pulumi

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// describedObjects lists, for each kind of entry, the paths of the objects whose description the decoder passes over.
// "*" is any name or item. Elsewhere, as in a default or among methods, a key "description" is data.
var describedObjects = map[schema.SubjectKind][][]string{
	schema.KindResource: {
		{}, {"inputProperties", "*"}, {"properties", "*"}, {"stateInputs"}, {"stateInputs", "properties", "*"},
	},
	schema.KindFunction: {{}, {"inputs"}, {"inputs", "properties", "*"}, {"outputs"}, {"outputs", "properties", "*"}},
	schema.KindType:     {{}, {"properties", "*"}, {"enum", "*"}},
}

// isProse reports whether a path of keys inside an entry leads to a description, which nothing compares.
// Two entries that differ only in such places need not be decoded.
func isProse(kind schema.SubjectKind, path [][]byte) bool {
	last := len(path) - 1
	if last < 0 || string(path[last]) != "description" {
		return false
	}

	matches := func(wanted string, key []byte) bool { return wanted == "*" || wanted == string(key) }
	for _, pattern := range describedObjects[kind] {
		if slices.EqualFunc(pattern, path[:last], matches) {
			return true
		}
	}
	return false
}
