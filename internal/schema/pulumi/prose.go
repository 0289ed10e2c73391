package pulumi

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// described lists the objects whose description the decoder passes over. "*" is any name or item.
// Elsewhere, as in a default or among methods, that key is data.
var described = map[schema.SubjectKind][][]string{
	schema.KindResource: {{}, {"inputProperties", "*"}, {"properties", "*"}, {"stateInputs"}, {"stateInputs", "properties", "*"}},
	schema.KindFunction: {{}, {"inputs"}, {"inputs", "properties", "*"}, {"outputs"}, {"outputs", "properties", "*"}},
	schema.KindType:     {{}, {"properties", "*"}, {"enum", "*"}},
}

func isProse(kind schema.SubjectKind, path [][]byte) bool {
	last := len(path) - 1
	return last >= 0 && string(path[last]) == "description" && slices.ContainsFunc(described[kind], func(holder []string) bool {
		return slices.EqualFunc(holder, path[:last], func(wanted string, key []byte) bool { return wanted == "*" || wanted == string(key) })
	})
}
