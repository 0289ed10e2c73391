package config

import (
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Probe holds what a probe of a Terraform provider cannot invent.
type Probe struct {
	// Providers has the arguments of each provider block, by the provider's name.
	Providers map[string]Argument `yaml:"providers"`
	// Seeds has arguments and attributes for each type of resource.
	Seeds map[string]Argument `yaml:"seeds"`
}

// Argument is a value as it was typed. What it means depends on the type that the provider gives it.
type Argument struct {
	Line int
	// At most one of these is set. For null, all are nil.
	Text    *string
	Items   []Argument
	Members map[string]Argument
}

// fillArgument decodes a value under the config's "probe" section, which is an argument for a Terraform provider or
// resource and can have any shape: a mapping, a list, a scalar or null. A scalar is kept as text, since only the
// provider's schema tells its type. name is what error messages call the node.
func (d *decoder) fillArgument(node *yaml.Node, name string, target *Argument) error {
	target.Line = node.Line
	switch {
	case node.Kind == yaml.MappingNode:
		return d.fillMap(node, name, reflect.ValueOf(&target.Members).Elem())
	case node.Kind == yaml.SequenceNode:
		return d.fillSlice(node, name, reflect.ValueOf(&target.Items).Elem())
	case !isNull(node):
		target.Text = &node.Value
	}
	return nil
}

// Expand replaces ${path.root} in the text of a probe's argument with the repository's root. A probed
// provider runs in another folder, so it could not find a file by a relative path.
func (c Config) Expand(text string) string {
	root, _ := filepath.Abs(c.root) // A config from a commit has none, and then the working directory serves.
	return strings.ReplaceAll(text, "${path.root}", root)
}
