package refkube

import (
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// autonamedKey marks inputs whose name was generated. The engine shows no key that starts with two underscores.
const autonamedKey = "__autonamed"

// A generated name is a prefix, a hyphen and a random suffix. It must fit the lowest limit of any kind,
// which is the 52 characters of a CronJob's name.
const (
	maxPrefixLength = 43
	suffixLength    = 8
)

// notAlphanumeric matches a run of anything but lower-case letters and digits, such as "_" in "my_app".
var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)

// isAutonamed reports whether refkube generated the name in a resource's inputs, because the program gave none. A
// replacement then gets another name, and so can be created before the old object is deleted.
func isAutonamed(inputs resource.PropertyMap) bool { return inputs[autonamedKey].V == true }

// autoname sets a name at path in a resource's inputs, if the user's program gave none. It takes the first of these:
// 1. the name that was generated in an earlier run, so that the name is stable;
// 2. the name of an object that a killed create left in the cluster, which findUnfinished looks up;
// 3. a new name, made of the Pulumi resource's name and a random suffix from seed.
//
// For a replacement, Pulumi sends no old inputs, so the replacement gets a new name.
func (c *call) autoname(
	inputs resource.PropertyMap, seed []byte, findUnfinished func() (string, error), path ...string,
) error {
	if !valueAt(inputs, path...).IsNull() {
		return nil
	}

	var name string
	var err error
	if isAutonamed(c.oldInputs) {
		name = stringAt(c.oldInputs, path...)
	} else {
		name, err = findUnfinished()
		if ignoreInconclusive(err) != nil {
			return err
		}
	}
	if name == "" {
		name, err = resource.NewUniqueName(seed, namePrefix(c.urn.Name())+"-", suffixLength, 0, nil)
		if err != nil {
			return err
		}
	}

	setDefault(inputs, name, path...)
	inputs[autonamedKey] = resource.NewProperty(true)
	return nil
}

// namePrefix turns a Pulumi resource's name into the start of a name that is valid for every Kubernetes kind:
// "My_App" gives "my-app". Since a Service's name must start with a letter, "1st" gives "r1st".
func namePrefix(resourceName string) string {
	prefix := notAlphanumeric.ReplaceAllString(strings.ToLower(resourceName), "-")
	prefix = strings.Trim(prefix, "-")

	startsWithLetter := prefix != "" && prefix[0] >= 'a'
	if !startsWithLetter {
		prefix = "r" + prefix
	}
	prefix = prefix[:min(len(prefix), maxPrefixLength)]
	return strings.TrimRight(prefix, "-")
}

// splitID reads a resource's ID, which is "namespace/name", or a name alone in the fallback namespace.
func splitID(id, fallbackNamespace string) (namespace, name string) {
	if namespace, name, ok := strings.Cut(id, "/"); ok {
		return namespace, name
	}
	return fallbackNamespace, id
}
