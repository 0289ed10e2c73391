package k8sversions

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// storedType is a type as table.json has it. It lists the fields under the releases that have them, with spaces
// between: "hostname" has no fields of its own, and "containers:[core.v1.Container" is a list of that type.
type storedType map[kuberelease.Releases]string

// Decode reads the lifecycle table, which says what each Kubernetes release serves, from the JSON that Encode writes
// and that is embedded as table.json. There, a type's fields are grouped by the releases that have them, with spaces
// between.
func Decode(raw []byte) (*Table, error) {
	var stored struct {
		Specs kuberelease.Releases  `json:"specs"`
		APIs  []*API                `json:"apis"`
		Types map[string]storedType `json:"types"`
	}
	if err := json.Unmarshal(raw, &stored, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}

	table := &Table{Specs: stored.Specs, APIs: stored.APIs, types: map[string]func() definition{}}
	for typeName, fields := range stored.Types {
		table.types[typeName] = sync.OnceValue(fields.toDefinition)
	}
	return table, nil
}

// toDefinition unpacks a type from the compact form of table.json.
func (s storedType) toDefinition() definition {
	unpacked := definition{}
	for releases, fields := range s {
		for field := range strings.FieldsSeq(fields) {
			name, holds := parseStoredField(field)
			unpacked.add(name, holds, releases)
		}
	}
	return unpacked
}

// parseStoredField splits a field, as the embedded table.json stores it, into its name and its type. After the colon,
// "[" stands for a list and "{" for a map, so "containers:[core.v1.Container" is a list of that type. A bare "hostname"
// is a value with no fields of its own.
func parseStoredField(field string) (name string, t fieldType) {
	name, typeText, _ := strings.Cut(field, ":")
	object := strings.TrimLeft(typeText, listMark+mapMark)
	return name, fieldType{nesting: strings.TrimSuffix(typeText, object), object: object}
}

// Encode writes the table as JSON with a line for each API and type, so that a new release is a readable diff.
func (t *Table) Encode() ([]byte, error) {
	specs, err := json.Marshal(t.Specs)
	if err != nil {
		return nil, err
	}

	var apiLines [][]byte
	for _, api := range t.APIs {
		line, err := json.Marshal(api, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		apiLines = append(apiLines, line)
	}

	var typeLines [][]byte
	for _, name := range slices.Sorted(maps.Keys(t.types)) {
		object, err := json.Marshal(map[string]storedType{name: t.definitionOf(name).toStored()}, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		withoutBraces := object[1 : len(object)-1]
		typeLines = append(typeLines, withoutBraces)
	}

	const layout = "{\"specs\":%s,\n\"apis\":[\n%s\n],\n\"types\":{\n%s\n}}\n"
	separator := []byte(",\n")
	return fmt.Appendf(nil, layout, specs, bytes.Join(apiLines, separator), bytes.Join(typeLines, separator)), nil
}

// toStored puts a type in the compact form of table.json, which groups its fields by the releases that have them:
// {"1.14+": "containers:[core.v1.Container hostname"}.
func (d definition) toStored() storedType {
	fieldsByReleases := map[kuberelease.Releases][]string{}
	for name, types := range d {
		for t, releases := range types {
			field := strings.TrimSuffix(name+":"+t.nesting+t.object, ":")
			fieldsByReleases[releases] = append(fieldsByReleases[releases], field)
		}
	}

	stored := storedType{}
	for releases, fields := range fieldsByReleases {
		slices.Sort(fields)
		stored[releases] = strings.Join(fields, " ")
	}
	return stored
}
