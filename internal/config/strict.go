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
	"github.com/schemarelease/schemarelease/internal/finding"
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
// In its methods, name is what an error calls the node, such as "waivers" or "an item of waivers".
type decoder struct {
	file string
	// nodesRead is held to maxConfigNodes.
	nodesRead int
	// lenientStruct is the one type whose unknown keys are passed over, or nil.
	lenientStruct reflect.Type
}

// decodeStrictly fills target from the raw bytes of a config. A key that target does not have is an error.
func decodeStrictly[T any](file string, raw []byte, target *T) error {
	d := decoder{file: file}
	return d.decodeFile(raw, reflect.ValueOf(target).Elem())
}

// decodeKnownKeys fills target from the raw bytes of a config, and ignores the top-level keys that target does not
// have. It is for reading one section alone. Within that section, an unknown key is still an error.
func decodeKnownKeys[T any](file string, raw []byte, target *T) error {
	d := decoder{file: file, lenientStruct: reflect.TypeFor[T]()}
	return d.decodeFile(raw, reflect.ValueOf(target).Elem())
}

// decodeFile fills target from the one YAML document in a config's raw bytes. An empty file leaves it as it is.
func (d *decoder) decodeFile(raw []byte, target reflect.Value) error {
	file, err := source.NewFile(d.file, d.file, raw)
	if err != nil {
		return err
	}

	isFirst := true
	for top, err := range document.YAMLDocuments(file) {
		if err != nil {
			return err
		}
		if !isFirst {
			return d.errorf(top, "a second YAML document starts here, and a config is one")
		}
		if err := d.decode(top, "the config", target); err != nil {
			return err
		}
		isFirst = false
	}
	return nil
}

// errorf makes an error that begins with the config's file and the node's line.
func (d *decoder) errorf(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.file, node.Line, fmt.Errorf(format, args...))
}

// isNull reports whether a YAML node is null, as the value of a key with nothing after it is.
func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// resolveAlias gives the node that an alias stands for, or the node itself. Every value that is read goes through it,
// so it also counts them, and refuses a config whose aliases expand to too many.
func (d *decoder) resolveAlias(node *yaml.Node) (*yaml.Node, error) {
	d.nodesRead++
	if d.nodesRead > maxConfigNodes {
		const tooMany = "with its YAML aliases expanded, the config exceeds the limit of %d values"
		return nil, d.errorf(node, tooMany, maxConfigNodes)
	}

	if node.Kind == yaml.AliasNode {
		return node.Alias, nil
	}
	return node, nil
}

// decode fills target, which is any part of the config, from a YAML node, and then calls its Validate method if it has
// one. name is what error messages call the node, such as "waivers". A pointer stays nil for null. A waiver also gets
// its line number, which reports point to.
func (d *decoder) decode(node *yaml.Node, name string, target reflect.Value) error {
	node, err := d.resolveAlias(node)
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

	filled := target.Addr().Interface()
	switch entry := filled.(type) {
	case *Waiver:
		entry.Line = node.Line
	case *Rename:
		entry.Line = node.Line
	}
	if validator, ok := filled.(Validator); ok {
		if err := validator.Validate(); err != nil {
			return d.errorf(node, "%w", err)
		}
	}
	return nil
}

// fill sets target from a YAML node, choosing the method by target's Go type. Special types come first: strings with a
// fixed set of choices, a probe's arguments, and types with their own UnmarshalYAML. Any other is filled as a struct, a
// map, a list or a scalar. name is what error messages call the node.
func (d *decoder) fill(node *yaml.Node, name string, target reflect.Value) error {
	if choices := choicesOf(target); choices != nil {
		return d.fillChoice(node, name, choices, target)
	}
	if argument, ok := target.Addr().Interface().(*Argument); ok {
		return d.fillArgument(node, name, argument)
	}
	// A top-level "probe: true" is a likely mistake, and gets an error that says where it belongs.
	if target.Type() == reflect.TypeFor[Probe]() && node.ShortTag() == "!!bool" {
		const misplaced = `"probe: %s" belongs to an item of schemas; here, probe takes providers and seeds`
		return d.errorf(node, misplaced, node.Value)
	}
	if isNull(node) {
		return nil
	}
	if unmarshaler, ok := target.Addr().Interface().(yaml.Unmarshaler); ok {
		if err := unmarshaler.UnmarshalYAML(node); err != nil {
			return d.errorf(node, "%w", err)
		}
		return nil
	}
	// Some structs may be written as one value, such as "Chart.yaml" for "path: Chart.yaml".
	if short, ok := target.Interface().(jsonschema.ShortFormed); ok && node.Kind == yaml.ScalarNode {
		node = longForm(short.ShortFormKey(), node)
	}

	switch target.Kind() {
	case reflect.Struct:
		return d.fillStruct(node, name, target)
	case reflect.Map:
		return d.fillMap(node, name, target)
	case reflect.Slice:
		return d.fillSlice(node, name, target)
	}
	return d.fillScalar(node, name, target)
}

// longForm builds the YAML mapping {key: scalar}. It expands the config's shorthand, in which "Chart.yaml" stands for
// "path: Chart.yaml", so that both spellings are decoded by the same code.
func longForm(key string, scalar *yaml.Node) *yaml.Node {
	keyNode := &yaml.Node{Kind: yaml.ScalarNode, Value: key, Line: scalar.Line}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{keyNode, scalar}, Line: scalar.Line}
}

// fillScalar sets a boolean, a number or a string of the config from a YAML node. If the node does not fit, the error
// says what the key called name takes, as in "checkRun takes true or false".
func (d *decoder) fillScalar(node *yaml.Node, name string, target reflect.Value) error {
	// The library would round 1.5 down to a whole number.
	wouldBeRounded := node.ShortTag() == "!!float" && (target.CanInt() || target.CanUint())
	if node.Kind == yaml.ScalarNode && !wouldBeRounded {
		if err := node.Decode(target.Addr().Interface()); err == nil {
			return nil
		}
	}
	return d.errorf(node, "%s takes %s", name, describeScalar(target))
}

// describeScalar says which values a scalar in the config accepts, in words that can follow "takes" in an error.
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

// choicesOf returns the allowed values of a config field whose type takes only a fixed set, such as a severity or a
// rule's ID. It returns nil for any other type. The decoder and the config's JSON Schema both use it.
func choicesOf(target reflect.Value) []string {
	switch typed := target.Addr().Interface().(type) {
	case Chooser:
		return typed.Choices()
	case *finding.RuleID:
		return finding.RuleNames()
	case *schema.SubjectKind:
		return jsonschema.Names(schema.SubjectKinds()...)
	}
	return nil
}

// fillChoice sets a string that has to be one of choices. For any other value, the error lists the choices
// if they are few, and suggests the nearest.
func (d *decoder) fillChoice(node *yaml.Node, name string, choices []string, target reflect.Value) error {
	const fewEnoughToList = 6
	if slices.Contains(choices, node.Value) {
		target.SetString(node.Value)
		return nil
	}

	suggestion := text.Suggest(node.Value, choices)
	switch {
	case target.Type() == reflect.TypeFor[finding.RuleID]():
		return d.errorf(node, "unknown rule %q%s", node.Value, suggestion)
	case node.Value == "":
		return d.errorf(node, "%s takes %s", name, text.List(choices, "or"))
	case len(choices) <= fewEnoughToList:
		return d.errorf(node, "%s takes %s, not %q%s", name, text.List(choices, "or"), node.Value, suggestion)
	}
	return d.errorf(node, "unknown %s %q%s", name, node.Value, suggestion)
}

// fillStruct sets a struct's fields from a YAML mapping. An unknown key is an error, which suggests a known one.
func (d *decoder) fillStruct(node *yaml.Node, name string, target reflect.Value) error {
	pairs, err := d.pairsOf(node, name)
	if err != nil {
		return err
	}

	fields := fieldsByYAMLKey(target.Type())
	for _, pair := range pairs {
		key := pair.Key.Value
		index, isKnown := fields[key]
		// When only one section of the config is read, lenientStruct is the top level, whose other keys are skipped.
		if !isKnown && target.Type() == d.lenientStruct {
			continue
		}
		if !isKnown {
			suggestion := text.Suggest(key, slices.Sorted(maps.Keys(fields)))
			return d.errorf(pair.Key, "unknown key %q in %s%s", key, name, suggestion)
		}
		if err := d.decode(pair.Value, key, target.FieldByIndex(index)); err != nil {
			return err
		}
	}
	return nil
}

// fieldsByYAMLKey maps the key in each yaml tag of a struct to its field's index, for reflect's FieldByIndex.
func fieldsByYAMLKey(structType reflect.Type) map[string][]int {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(structType) {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if key != "" && key != "-" {
			fields[key] = field.Index
		}
	}
	return fields
}

// fillMap sets a Go map in the config from a YAML mapping. Keys go through the same decoding and validation as values,
// so that an unknown rule under "rules" is an error. name is what error messages call the mapping.
func (d *decoder) fillMap(node *yaml.Node, name string, target reflect.Value) error {
	pairs, err := d.pairsOf(node, name)
	if err != nil {
		return err
	}

	target.Set(reflect.MakeMap(target.Type()))
	for _, pair := range pairs {
		key := reflect.New(target.Type().Key()).Elem()
		if err := d.decode(pair.Key, "a key of "+name, key); err != nil {
			return err
		}
		value := reflect.New(target.Type().Elem()).Elem()
		if err := d.decode(pair.Value, pair.Key.Value, value); err != nil {
			return err
		}
		target.SetMapIndex(key, value)
	}
	return nil
}

// fillSlice sets a Go slice from a YAML list.
func (d *decoder) fillSlice(node *yaml.Node, name string, target reflect.Value) error {
	if node.Kind != yaml.SequenceNode {
		return d.errorf(node, `%s takes a list, with "- " before each item`, name)
	}

	target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		if err := d.decode(item, "an item of "+name, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// pairsOf returns the key-value pairs of a YAML mapping, including those that YAML's merge key "<<" brings in. The
// merged pairs come first, so that the mapping's own override them. It fails if the node, or one that is merged in, is
// not a mapping or repeats a key. name is what error messages call the node.
func (d *decoder) pairsOf(mapping *yaml.Node, name string) ([]document.YAMLPair, error) {
	return document.YAMLPairs(mapping, func(node *yaml.Node) error { return d.checkMapping(node, name) })
}

// checkMapping refuses a node that should be a YAML mapping and is none, or that sets a key twice.
// It also counts the keys towards the limit on a config's size.
func (d *decoder) checkMapping(node *yaml.Node, name string) error {
	node, err := d.resolveAlias(node)
	if err != nil {
		return err
	}
	if node.Kind != yaml.MappingNode {
		return d.errorf(node, `%s takes "key: value" pairs`, name)
	}

	lineOfKey := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if line, isRepeated := lineOfKey[key.Value]; isRepeated {
			return d.errorf(key, "%q is already set on line %d", key.Value, line)
		}
		lineOfKey[key.Value] = key.Line
		d.nodesRead++
	}
	return nil
}
