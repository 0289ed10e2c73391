package k8sversions

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// storedType lists a type's fields under the releases that have them, with spaces between:
// "hostname" has no fields of its own, and "containers:[core.v1.Container" is a list of that type.
type storedType map[Releases]string

// Decode reads what Encode writes.
func Decode(raw []byte) (*Table, error) {
	var stored struct {
		Specs Releases              `json:"specs"`
		APIs  []*API                `json:"apis"`
		Types map[string]storedType `json:"types"`
	}
	if err := json.Unmarshal(raw, &stored, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	table := &Table{Specs: stored.Specs, APIs: stored.APIs, types: map[string]definition{}}
	for name, groups := range stored.Types {
		for releases, fields := range groups {
			for field := range strings.FieldsSeq(fields) {
				field, holds, _ := strings.Cut(field, ":")
				target := strings.TrimLeft(holds, "[{")
				table.addField(name, field, link{nesting: strings.TrimSuffix(holds, target), target: target}, releases)
			}
		}
	}
	return table, nil
}

// Encode writes the table as JSON with a line for each API and type, so that a new release is a readable diff.
func (t *Table) Encode() ([]byte, error) {
	specs, err := json.Marshal(t.Specs)
	if err != nil {
		return nil, err
	}
	var apis, types [][]byte
	for _, api := range t.APIs {
		line, err := json.Marshal(api, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		apis = append(apis, line)
	}
	for _, name := range slices.Sorted(maps.Keys(t.types)) {
		line, err := json.Marshal(map[string]storedType{name: t.types[name].stored()}, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		types = append(types, line[1:len(line)-1])
	}
	between := []byte(",\n")
	return fmt.Appendf(nil, "{\"specs\":%s,\n\"apis\":[\n%s\n],\n\"types\":{\n%s\n}}\n", specs, bytes.Join(apis, between), bytes.Join(types, between)), nil
}

func (d definition) stored() storedType {
	groups := map[Releases][]string{}
	for name, links := range d {
		for to, releases := range links {
			groups[releases] = append(groups[releases], strings.TrimSuffix(name+":"+to.nesting+to.target, ":"))
		}
	}
	stored := storedType{}
	for releases, fields := range groups {
		slices.Sort(fields)
		stored[releases] = strings.Join(fields, " ")
	}
	return stored
}
