package refkube

import (
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// autonamedKey marks inputs whose name was generated. The engine shows no key that starts like this.
const autonamedKey = "__autonamed"

// A CronJob's name has the lowest limit, 52 characters.
const maxStem, suffixLength = 43, 8

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func isAutonamed(inputs resource.PropertyMap) bool { return inputs[autonamedKey].V == true }

// fillName gives inputs a name at a path if they have none: the one generated before, that of
// an unfinished create, or a new one. For a replacement the engine sends no old inputs, so the name is new.
func (c *call) fillName(inputs resource.PropertyMap, seed []byte, unfinished func() (string, error), path ...string) (err error) {
	if !valueAt(inputs, path...).IsNull() {
		return nil
	}
	name := textAt(c.oldInputs, path...)
	if !isAutonamed(c.oldInputs) {
		if name, err = unfinished(); refusal(err) != nil {
			return err
		}
	}
	if name == "" {
		if name, err = resource.NewUniqueName(seed, stemOf(c.urn.Name())+"-", suffixLength, 0, nil); err != nil {
			return err
		}
	}
	fill(inputs, name, path...)
	inputs[autonamedKey] = resource.NewProperty(true)
	return nil
}

// stemOf makes a resource's name fit for every kind: a Service's must start with a letter.
func stemOf(name string) string {
	stem := strings.Trim(notInName.ReplaceAllString(strings.ToLower(name), "-"), "-")
	if stem == "" || stem[0] < 'a' {
		stem = "r" + stem
	}
	return strings.TrimRight(stem[:min(len(stem), maxStem)], "-")
}

// fill sets a property that is absent, making the objects on the way to it.
func fill(inputs resource.PropertyMap, value string, path ...string) {
	key := resource.PropertyKey(path[0])
	switch {
	case len(path) == 1 && inputs[key].IsNull():
		inputs[key] = resource.NewProperty(value)
	case len(path) > 1 && inputs[key].IsNull():
		inputs[key] = resource.NewProperty(resource.PropertyMap{})
		fallthrough
	case len(path) > 1 && inputs[key].IsObject():
		fill(inputs[key].ObjectValue(), value, path[1:]...)
	}
}

// splitID reads "namespace/name", or a name alone.
func splitID(id, fallbackNamespace string) (namespace, name string) {
	if namespace, name, ok := strings.Cut(id, "/"); ok {
		return namespace, name
	}
	return fallbackNamespace, id
}
