package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/jsonschema"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Chooser is a string type in the config that takes one of a fixed set of values.
type Chooser interface{ Choices() []string }

// Validator is a type in the config that checks itself once it is read. Its error is given the line.
type Validator interface{ Validate() error }

// maxConfigNodes bounds what YAML aliases can expand a config to.
const maxConfigNodes = 1_000_000

// decoder fills Go values from YAML by their yaml tags, and words each mistake with its line.
type decoder struct {
	file  string
	nodes int
	// passOver lets the top level hold unknown keys.
	passOver bool
}

func decodeStrictly[T any](file string, raw []byte, target *T) error {
	return (&decoder{file: file}).document(raw, reflect.ValueOf(target).Elem())
}

func decodeKnown[T any](file string, raw []byte, target *T) error {
	return (&decoder{file: file, passOver: true}).document(raw, reflect.ValueOf(target).Elem())
}

const topLevel = "the config"

func (d *decoder) document(raw []byte, target reflect.Value) error {
	file, err := source.NewFile(d.file, d.file, raw)
	if err != nil {
		return err
	}
	seen := false
	for top, err := range document.YAMLDocuments(file) {
		if err != nil {
			return err
		}
		if seen {
			return d.errorf(top, "a second YAML document starts here, and a config is one")
		}
		seen = true
		if err := d.value(top, topLevel, target); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) errorf(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.file, node.Line, fmt.Errorf(format, args...))
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (d *decoder) follow(node *yaml.Node) (*yaml.Node, error) {
	if d.nodes++; d.nodes > maxConfigNodes {
		return nil, d.errorf(node, "with its YAML aliases expanded, the config exceeds the limit of %d values", maxConfigNodes)
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias, nil
	}
	return node, nil
}

// value fills target from node. Messages call it name.
func (d *decoder) value(node *yaml.Node, name string, target reflect.Value) error {
	node, err := d.follow(node)
	if err != nil {
		return err
	}
	if target.Kind() == reflect.Pointer {
		if isNull(node) {
			return nil
		}
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	if err := d.fill(node, name, target); err != nil {
		return err
	}
	if waiver, ok := target.Addr().Interface().(*Waiver); ok {
		waiver.Line = node.Line
	}
	if validator, ok := target.Addr().Interface().(Validator); ok {
		if err := validator.Validate(); err != nil {
			return d.errorf(node, "%w", err)
		}
	}
	return nil
}

func (d *decoder) fill(node *yaml.Node, name string, target reflect.Value) error {
	if choices := choicesOf(target); choices != nil {
		return d.choice(node, name, choices, target)
	}
	if argument, ok := target.Addr().Interface().(*Argument); ok {
		return d.argument(node, name, argument)
	}
	if target.Type() == reflect.TypeFor[Probe]() && node.ShortTag() == "!!bool" {
		return d.errorf(node, `"probe: %s" belongs to an item of schemas; here, probe takes providers and seeds`, node.Value)
	}
	if isNull(node) {
		return nil
	}
	if own, ok := target.Addr().Interface().(yaml.Unmarshaler); ok {
		if err := own.UnmarshalYAML(node); err != nil {
			return d.errorf(node, "%w", err)
		}
		return nil
	}
	if short, ok := target.Interface().(jsonschema.ShortFormed); ok && node.Kind == yaml.ScalarNode {
		key := &yaml.Node{Kind: yaml.ScalarNode, Value: short.ShortFormKey(), Line: node.Line}
		node = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, node}, Line: node.Line}
	}
	switch target.Kind() {
	case reflect.Struct:
		return d.fields(node, name, target)
	case reflect.Map:
		return d.entries(node, name, target)
	case reflect.Slice:
		return d.items(node, name, target)
	}
	// The library would round 1.5 down to a whole number.
	fraction := node.ShortTag() == "!!float" && (target.CanInt() || target.CanUint())
	if node.Kind != yaml.ScalarNode || fraction || node.Decode(target.Addr().Interface()) != nil {
		return d.errorf(node, "%s takes %s", name, describeScalar(target))
	}
	return nil
}

func describeScalar(target reflect.Value) string {
	switch {
	case target.Kind() == reflect.Bool:
		return "true or false"
	case target.CanUint():
		return "a whole number, 0 or more"
	case target.CanInt():
		return "a whole number"
	case target.CanFloat():
		return "a number"
	}
	return "text"
}

// choicesOf lists the values that a part of the config may take, or gives nil when it is free.
func choicesOf(target reflect.Value) []string {
	switch typed := target.Addr().Interface().(type) {
	case Chooser:
		return typed.Choices()
	case *diff.RuleID:
		return diff.RuleNames()
	case *schema.SubjectKind:
		return jsonschema.Names(schema.SubjectKinds()...)
	}
	return nil
}

func (d *decoder) choice(node *yaml.Node, name string, choices []string, target reflect.Value) error {
	const fewEnoughToList = 6
	switch {
	case slices.Contains(choices, node.Value):
		target.SetString(node.Value)
		return nil
	case target.Type() == reflect.TypeFor[diff.RuleID]():
		return d.errorf(node, "unknown rule %q%s", node.Value, text.Suggest(node.Value, choices))
	case node.Value == "":
		return d.errorf(node, "%s takes %s", name, text.List(choices, "or"))
	case len(choices) <= fewEnoughToList:
		return d.errorf(node, "%s takes %s, not %q%s", name, text.List(choices, "or"), node.Value, text.Suggest(node.Value, choices))
	}
	return d.errorf(node, "unknown %s %q%s", name, node.Value, text.Suggest(node.Value, choices))
}

func (d *decoder) fields(node *yaml.Node, name string, target reflect.Value) error {
	pairs, err := d.pairs(node, name)
	if err != nil {
		return err
	}
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			fields[key] = field.Index
		}
	}
	for _, pair := range pairs {
		key := pair.key.Value
		if index, known := fields[key]; known {
			if err := d.value(pair.value, key, target.FieldByIndex(index)); err != nil {
				return err
			}
		} else if !d.passOver || name != topLevel {
			return d.errorf(pair.key, "unknown key %q in %s%s", key, name, text.Suggest(key, slices.Sorted(maps.Keys(fields))))
		}
	}
	return nil
}

func (d *decoder) entries(node *yaml.Node, name string, target reflect.Value) error {
	pairs, err := d.pairs(node, name)
	if err != nil {
		return err
	}
	target.Set(reflect.MakeMap(target.Type()))
	for _, pair := range pairs {
		key, value := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
		if err := d.value(pair.key, "a key of "+name, key); err != nil {
			return err
		}
		if err := d.value(pair.value, pair.key.Value, value); err != nil {
			return err
		}
		target.SetMapIndex(key, value)
	}
	return nil
}

func (d *decoder) items(node *yaml.Node, name string, target reflect.Value) error {
	if node.Kind != yaml.SequenceNode {
		return d.errorf(node, `%s takes a list, with "- " before each item`, name)
	}
	target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		if err := d.value(item, "an item of "+name, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

type pair struct{ key, value *yaml.Node }

// pairs lists what "<<" merges into a mapping, then its own pairs, which therefore win.
func (d *decoder) pairs(node *yaml.Node, name string) ([]pair, error) {
	node, err := d.follow(node)
	switch {
	case err != nil:
		return nil, err
	case node.Kind != yaml.MappingNode:
		return nil, d.errorf(node, `%s takes "key: value" pairs`, name)
	}
	var merged, own []pair
	lines := map[string]int{}
	for entry := range slices.Chunk(node.Content, 2) {
		key, value := entry[0], entry[1]
		if line, repeated := lines[key.Value]; repeated {
			return nil, d.errorf(key, "%q is already set on line %d", key.Value, line)
		}
		lines[key.Value] = key.Line
		d.nodes++
		if key.ShortTag() != "!!merge" {
			own = append(own, pair{key, value})
			continue
		}
		parents := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			parents = value.Content
		}
		for _, parent := range slices.Backward(parents) {
			inherited, err := d.pairs(parent, name)
			if err != nil {
				return nil, err
			}
			merged = append(merged, inherited...)
		}
	}
	return append(merged, own...), nil
}
